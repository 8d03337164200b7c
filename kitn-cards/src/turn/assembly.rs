//! A turn while it is read: the rules that every format shares.

use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasher, RandomState};
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;
use serde_json::value::RawValue;

use super::call::TurnKey;
use super::cause::ErrorCause;
use super::delta::Emit;
use super::details::Details;
use super::fields::Fields;
use super::limits::{KEPT_DEPTH, at_most, over, values_in, values_of};
use super::replay::short_id;
use super::syntax::{Syntax, only_value, syntax};
use super::{Delta, Part, ToolCall, TurnErrorKind, TurnLimits};
use crate::base::digest::digest;
use crate::base::issue::excerpt;
use crate::base::limits::is_within;

#[derive(Default)]
pub(super) struct Assembly {
    pub(super) limits: TurnLimits,
    pub(super) text: String,
    pub(super) refusal: String,
    pub(super) calls: Vec<ToolCall>,
    pub(super) parts: Vec<Part>,
    /// Some event was in this format.
    pub(super) recognized: bool,
    pub(super) ended: bool,
    pub(super) paused: bool,
    /// The stop reason, if it was a bad one. Reading goes on, since the usage follows it.
    pub(super) bad_stop: Option<ErrorCause>,
    pub(super) details: Details,
    /// A digest of the reply's start, which mostly has the reply's id and time.
    seed: Option<u64>,
    /// The JSON values that are kept.
    values: usize,
    /// By call: how many bytes of its arguments were passed on.
    emitted: Vec<usize>,
    /// The calls before this one have been released.
    released: usize,
    ids: HashMap<String, usize>,
    /// From the provider's index to a position in `parts`.
    slots: BTreeMap<u64, usize>,
}

impl Assembly {
    pub(super) fn note(&mut self, event: &str) {
        self.seed.get_or_insert_with(|| digest(&[&event.as_bytes()[..event.len().min(1024)]]));
    }

    pub(super) fn say(&mut self, text: &str, emit: Emit<'_>) {
        if !text.is_empty() {
            self.text.push_str(text);
            emit(Delta::Text(text));
        }
    }

    pub(super) fn think(&mut self, text: &str, emit: Emit<'_>) {
        if !text.is_empty() {
            self.details.reasoning.push_str(text);
            emit(Delta::Reasoning(text));
        }
    }

    /// Begins a call whose id and name may come later.
    pub(super) fn open(&mut self) -> Result<usize, ErrorCause> {
        let call = self.calls.len();
        at_most(call + 1, self.limits.calls, "calls")?;
        // A stop reason that came before this call does not show that the call is whole.
        self.ended = false;
        self.calls.push(ToolCall::blank());
        self.emitted.push(0);
        self.parts.push(Part::Call(call));
        Ok(call)
    }

    /// Begins a call whose id, if it has one, is known.
    pub(super) fn open_as(
        &mut self,
        id: &str,
        name: &str,
        rest: Fields,
    ) -> Result<usize, ErrorCause> {
        self.admit(rest.values())?;
        let call = self.open()?;
        self.identify(call, id);
        self.calls[call].name = name.to_owned();
        self.calls[call].rest = rest;
        Ok(call)
    }

    /// Gives a call its final id, unless it has one. Cards are keyed by id, so no two may share
    /// one.
    pub(super) fn identify(&mut self, position: usize, id: &str) {
        let call = &mut self.calls[position];
        if call.id.is_empty() {
            call.invented_id = id.trim().is_empty() || self.ids.contains_key(id);
            call.id =
                if call.invented_id { short_id(unique(self.seed) as u64) } else { id.to_owned() };
            self.ids.insert(call.id.clone(), position);
        }
    }

    pub(super) fn call_with_id(&self, id: &str) -> Option<usize> {
        self.ids.get(id).copied().filter(|&call| call < self.calls.len())
    }

    /// Adds to a call's arguments, and passes on all that is new once the id and name are known.
    pub(super) fn extend_arguments(&mut self, position: usize, fragment: &str, emit: Emit<'_>) {
        let (call, emitted) = (&mut self.calls[position], &mut self.emitted[position]);
        call.arguments.push_str(fragment);
        // A gateway may send `{}` ahead of the real arguments.
        if *emitted == 0 && call.arguments.starts_with("{}") {
            *emitted = 2;
        }
        let text = call.arguments.get(*emitted..).unwrap_or_default();
        if !(text.is_empty() || call.id.is_empty() || call.name.is_empty() || call.custom) {
            emit(Delta::Arguments { call: position, id: &call.id, name: &call.name, text });
            *emitted = call.arguments.len();
        }
    }

    /// Takes arguments that came as JSON rather than as text, unless there are some already.
    pub(super) fn set_arguments(
        &mut self,
        position: usize,
        json: Option<&RawValue>,
        emit: Emit<'_>,
    ) {
        if let Some(json) = json.filter(|_| self.calls[position].arguments.is_empty()) {
            self.extend_arguments(position, json.get(), emit);
        }
    }

    /// Replaces a call's fragments with its whole arguments.
    pub(super) fn restate(&mut self, position: usize, whole: &str, emit: Emit<'_>) {
        let arguments = &mut self.calls[position].arguments;
        match whole.strip_prefix(arguments.as_str()) {
            Some(rest) => self.extend_arguments(position, rest, emit),
            None if whole.is_empty() => {}
            None => {
                whole.clone_into(arguments);
                // What was passed on cannot be taken back, so nothing may follow it.
                self.emitted[position] = usize::MAX;
            }
        }
    }

    /// Stops waiting for ids, and passes on what was held back.
    pub(super) fn release(&mut self, emit: Emit<'_>) {
        for call in std::mem::replace(&mut self.released, self.calls.len())..self.calls.len() {
            self.identify(call, "");
            self.extend_arguments(call, "", emit);
        }
    }

    /// Takes back the calls from this position on.
    pub(super) fn withdraw(&mut self, first: usize, emit: Emit<'_>) {
        for (call, ToolCall { id, .. }) in (first..).zip(self.calls.drain(first..)) {
            emit(Delta::Withdrawn { call, id: &id });
        }
        self.emitted.truncate(first);
        self.released = self.released.min(first);
    }

    /// Maps the provider's index to the newest part.
    pub(super) fn file(&mut self, index: u64) {
        self.slots.insert(index, self.parts.len().saturating_sub(1));
    }

    /// Counts values that are about to be kept.
    pub(super) fn admit<'v>(
        &mut self,
        values: impl IntoIterator<Item = &'v Value>,
    ) -> Result<(), ErrorCause> {
        for value in values {
            if !is_within(value, KEPT_DEPTH) {
                return Err(over(KEPT_DEPTH, "levels"));
            }
            self.values += values_of(value);
        }
        at_most(self.values, self.limits.values, "values")
    }

    /// Adds a part that goes back as it came.
    pub(super) fn keep(&mut self, fields: Fields) -> Result<(), ErrorCause> {
        self.values += 1;
        self.admit(fields.values())?;
        self.parts.push(Part::Kept(fields));
        Ok(())
    }

    pub(super) fn keep_at(&mut self, index: u64, fields: Fields) -> Result<(), ErrorCause> {
        self.keep(fields).map(|()| self.file(index))
    }

    pub(super) fn part(&mut self, index: u64) -> Option<&mut Part> {
        self.parts.get_mut(*self.slots.get(&index)?)
    }

    /// Takes the provider's stop reason, if there is one, and what it said about it.
    pub(super) fn stop(&mut self, reason: &str, message: &str) {
        if !reason.is_empty() {
            self.ended = true;
            self.paused = matches!(reason, "pause_turn" | "compaction");
            self.bad_stop = self.bad_stop.take().or(ErrorCause::of_stop_reason(reason, message));
        }
    }

    /// Ends a turn that has no stop reason, unless a call may lack something.
    pub(super) fn end_if_whole(&mut self, emit: Emit<'_>) {
        let is_whole = |call: &ToolCall| {
            syntax(&call.arguments) == Syntax::Whole || only_value(&call.arguments).is_some()
        };
        if !self.ended && self.recognized && self.calls.iter().all(is_whole) {
            self.release(emit);
            self.ended = true;
        }
    }

    /// Makes the calls final, if the turn ended well.
    pub(super) fn conclude(&mut self) -> Result<(), ErrorCause> {
        if !self.ended {
            return Err(ErrorCause::new(TurnErrorKind::Dropped, "it has no stop reason"));
        }
        self.release(&mut |_| ());
        // A reply parses the arguments, even if they are inside a string.
        let arguments = || self.calls.iter().filter(|call| !call.custom).map(ToolCall::arguments);
        if self.values + arguments().map(str::len).sum::<usize>() > self.limits.values {
            let values = self.values
                + arguments().map(|text| values_in(text.trim_matches(['"', ' ']))).sum::<usize>();
            at_most(values, self.limits.values, "values")?;
        }
        for call in &mut self.calls {
            match if call.custom { Syntax::Whole } else { syntax(&call.arguments) } {
                Syntax::Whole => {}
                Syntax::Malformed => {
                    if let Some(only) = only_value(&call.arguments) {
                        call.arguments = only.to_owned();
                    }
                }
                Syntax::CutOff => {
                    let message =
                        format_args!("the arguments of {} stop short", excerpt(&call.name));
                    return Err(ErrorCause::new(TurnErrorKind::CutOff, message));
                }
            }
            if call.name.is_empty() {
                return Err(ErrorCause::new(TurnErrorKind::BadCall, "it has no name"));
            }
        }
        let turn = format!("{:032x}", unique(self.seed));
        for call in &mut self.calls {
            call.turn = TurnKey(Some(turn.clone()));
            if call.custom {
                call.arguments = Value::from(call.arguments.as_str()).to_string();
            } else if let "" | "null" = call.arguments.trim_ascii() {
                "{}".clone_into(&mut call.arguments);
            }
        }
        Ok(())
    }
}

/// 128 bits from keys that the operating system seeded, so that they differ across processes too.
/// On wasm32 those keys are the same in each instance, and only the seed differs.
fn unique(seed: Option<u64>) -> u128 {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    let (keys, count) = (RandomState::new(), COUNT.fetch_add(1, Ordering::Relaxed));
    u128::from(keys.hash_one((seed, count, 0))) << 64 | u128::from(keys.hash_one((seed, count, 1)))
}
