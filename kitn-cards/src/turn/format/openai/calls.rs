//! Which call a Chat Completions fragment belongs to. The servers that copy the API disagree.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::turn::assembly::Assembly;
use crate::turn::cause::ErrorCause;
use crate::turn::delta::Emit;
use crate::turn::fields::Fields;
use crate::turn::lenient::Str;
use crate::turn::syntax::{Syntax, syntax};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
pub(super) struct CallPart<'a> {
    index: Option<i64>,
    id: Str<'a>,
    function: Option<Function<'a>>,
    custom: Option<Function<'a>>,
    #[serde(rename = "type")]
    _type: IgnoredAny,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Function<'a> {
    name: Str<'a>,
    #[serde(alias = "input")]
    arguments: Str<'a>,
}

#[derive(Default)]
pub(super) struct Calls {
    /// The call that each index last meant.
    open: BTreeMap<i64, usize>,
    latest: Option<usize>,
    /// By call.
    traces: Vec<Trace>,
}

/// How a call arrived.
#[derive(Default)]
struct Trace {
    index: Option<i64>,
    /// The first id that it was sent with, which another call may share.
    id: String,
    /// Where the last fragment starts.
    last: usize,
    /// Some fragment did not start with the one before it.
    incremental: bool,
    /// Some fragment was longer than the one before it.
    grew: bool,
}

impl Calls {
    pub(super) fn add(
        &mut self,
        fragment: &mut CallPart<'_>,
        whole: bool,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        let (index, id, nothing) = (fragment.index, fragment.id.trim(), Function::default());
        let function = fragment.function.as_ref().or(fragment.custom.as_ref()).unwrap_or(&nothing);
        let (name, arguments) = (function.name.trim(), &*function.arguments);
        let position = match self.continued(index, id, name, arguments, turn).filter(|_| !whole) {
            Some(position) => position,
            None if id.is_empty() && name.is_empty() && arguments.is_empty() => return Ok(()),
            None => {
                let position = turn.open()?;
                self.traces.push(Trace { index, ..Trace::default() });
                position
            }
        };
        self.latest = Some(position);
        self.open.extend(index.map(|index| (index, position)));

        let trace = &mut self.traces[position];
        if trace.id.is_empty() && !id.is_empty() {
            id.clone_into(&mut trace.id);
            turn.identify(position, id);
        }
        let call = &mut turn.calls[position];
        call.custom |= fragment.function.is_none() && fragment.custom.is_some();
        // A name is repeated, sent as it grows, or sent in pieces.
        call.name.push_str(name.strip_prefix(call.name.as_str()).unwrap_or(name));
        if !arguments.is_empty() {
            let previous = &call.arguments[trace.last..];
            trace.incremental |= !arguments.starts_with(previous);
            trace.grew |= !previous.is_empty() && arguments.len() > previous.len();
            trace.last = call.arguments.len();
        }
        if !fragment.rest.is_empty() {
            turn.admit(fragment.rest.values())?;
            let rest = std::mem::take(&mut fragment.rest).into_iter();
            turn.calls[position].rest.extend(rest.filter(|(_, value)| !value.is_null()));
        }
        // More of the name may follow a piece that came alone.
        if name.is_empty() || !arguments.is_empty() {
            turn.extend_arguments(position, arguments, emit);
        }
        Ok(())
    }

    /// The call that a fragment continues. No one of index, id and name can be trusted alone.
    fn continued(
        &self,
        index: Option<i64>,
        id: &str,
        name: &str,
        arguments: &str,
        turn: &Assembly,
    ) -> Option<usize> {
        let position = index.map_or(self.latest, |index| self.open.get(&index).copied())?;
        let (trace, call) = (&self.traces[position], &turn.calls[position]);
        if !id.is_empty() && id != trace.id {
            let known = turn.call_with_id(id);
            if let Some(known) =
                known.filter(|&it| index.is_none() || self.traces[it].index == index)
            {
                return Some(known);
            }
            if !trace.id.is_empty() && !name.is_empty() {
                return None;
            }
        }
        let follows = !name.is_empty() && !call.name.is_empty() && call.arguments.ends_with('}');
        let anonymous = index.is_none() && id.is_empty() && trace.id.is_empty();
        let another = follows && (name != call.name || anonymous && arguments.starts_with('{'));
        (!another).then_some(position)
    }

    pub(super) fn finish(&self, turn: &mut Assembly) {
        for (trace, call) in self.traces.iter().zip(&mut turn.calls) {
            // Each fragment held all the arguments so far. A valid stream can look like that too,
            // so it is believed only if the joined text could never be JSON.
            if !trace.incremental
                && trace.grew
                && !call.custom
                && syntax(&call.arguments) == Syntax::Malformed
            {
                call.arguments.drain(..trace.last);
            }
        }
    }
}
