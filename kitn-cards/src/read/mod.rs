//! From a model's arguments to a validated value.

mod arguments;
mod limits;
mod log;
pub(crate) mod plan;
mod quick;
mod source;
mod stop;
mod walk;

use std::marker::PhantomData;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use arguments::Arguments;
pub(crate) use arguments::unwrap;
pub use limits::Limits;
pub(crate) use limits::is_within;
pub(crate) use plan::Plan;
pub use plan::PlanCache;
pub(crate) use walk::Manner;

use crate::data::Checks;
use crate::issue::{Issue, Issues, Repair, RepairKind};
use crate::{CardData, Keyword};
use log::Log;
use quick::Quick;
use source::{Source, TextSource, ValueSource};
use walk::{State, Walker};

impl Manner {
    /// Just what the schema says.
    pub(crate) const EXACT: Self =
        Self { decodes: false, null_as_absent: false, repairs: false, draft: false };
    /// An envelope's data, perhaps written by other software.
    pub(crate) const STORED: Self = Self { null_as_absent: true, ..Self::EXACT };

    pub(crate) const fn call(repairs: bool) -> Self {
        Self { decodes: true, null_as_absent: true, repairs, draft: false }
    }
}

/// All that reading a value gave.
pub(crate) struct Outcome<T> {
    /// Present if the type could hold the input, valid or not.
    pub(crate) value: Option<T>,
    pub(crate) issues: Vec<Issue>,
    pub(crate) repairs: Vec<Repair>,
}

impl<T> Outcome<T> {
    #[cold]
    pub(crate) fn refused(issue: Issue) -> Self {
        Self { value: None, issues: vec![issue], repairs: Vec::new() }
    }

    #[inline]
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome { value: self.value.map(convert), issues: self.issues, repairs: self.repairs }
    }
}

#[inline]
pub(crate) fn read<T: CardData + DeserializeOwned>(
    plan: &Plan,
    arguments: Arguments<'_>,
    manner: Manner,
    limits: &Limits,
) -> Outcome<T> {
    match arguments {
        Arguments::Text(text) => read_text(plan, text, manner, limits),
        Arguments::Bytes(bytes) if bytes.len() > limits.bytes => {
            Outcome::refused(too_large(bytes.len(), limits))
        }
        Arguments::Bytes(bytes) => match str::from_utf8(bytes) {
            Ok(text) => read_text(plan, text, manner, limits),
            Err(error) => Outcome::refused(Issue::of(
                Keyword::Syntax,
                format!("the text is not UTF-8, at byte {}", error.valid_up_to()),
            )),
        },
        // Some clients hand over text that they could not parse as a string.
        Arguments::Value(Value::String(text)) if manner.repairs => {
            let mut outcome = read_text(plan, text, manner, limits);
            outcome
                .repairs
                .insert(0, Repair { path: Default::default(), kind: RepairKind::StringAsJson });
            outcome
        }
        Arguments::Value(Value::Null) if manner.repairs => read_text(plan, "null", manner, limits),
        Arguments::Value(value) => attempt(plan, ValueSource::new(value), manner, limits, || {
            walk(plan, ValueSource::new(value), Log::new(limits), manner, limits)
        }),
    }
}

#[cold]
pub(crate) fn too_large(bytes: usize, limits: &Limits) -> Issue {
    Issue::of(
        Keyword::Limit,
        format!("the JSON is {bytes} bytes, and the limit is {}", limits.bytes),
    )
}

fn read_text<T: CardData + DeserializeOwned>(
    plan: &Plan,
    text: &str,
    manner: Manner,
    limits: &Limits,
) -> Outcome<T> {
    if text.len() > limits.bytes {
        return Outcome::refused(too_large(text.len(), limits));
    }
    let wrapped = manner.repairs && !text.starts_with('{');
    let in_full = || {
        let mut log = Log::new(limits);
        let (text, start) = if wrapped { unwrap(text, |kind| log.repair(kind)) } else { (text, 0) };
        walk(plan, TextSource::new(text, start), log, manner, limits)
    };
    if wrapped && !text.trim_ascii_start().starts_with('{') {
        return in_full();
    }
    attempt(plan, TextSource::new(text, 0), manner, limits, in_full)
}

/// Reads optimistically and, if that gives up, `in_full`.
#[inline(always)]
fn attempt<'s, T: CardData + DeserializeOwned>(
    plan: &'s Plan,
    source: impl Source<'s>,
    manner: Manner,
    limits: &Limits,
    in_full: impl FnOnce() -> Outcome<T>,
) -> Outcome<T> {
    if plan.optimistic && !manner.draft {
        let mut quick = Quick::new(source, plan, manner, limits);
        if let Ok(value) = quick.read(&plan[plan.root], PhantomData::<T>)
            && quick.is_sound()
            && quick.source.finish().is_ok()
        {
            let mut issues = checked(&value, limits.issues.max(1).saturating_add(1));
            if !issues.is_empty() {
                issues = Issues::capped_at(issues, limits.issues.max(1)).0;
            }
            return Outcome { value: Some(value), issues, repairs: quick.take_repairs() };
        }
    }
    in_full()
}

/// At most `room` of the issues that the check functions find.
#[inline(always)]
fn checked(value: &impl CardData, room: usize) -> Vec<Issue> {
    let mut checks = Checks { issues: Vec::new(), room };
    value.run_checks(&mut checks);
    checks.issues
}

#[inline(never)]
fn walk<'s, T: CardData + DeserializeOwned>(
    plan: &'s Plan,
    source: impl Source<'s>,
    log: Log,
    manner: Manner,
    limits: &Limits,
) -> Outcome<T> {
    let mut walker = Walker::new(source, plan, State::new(log, manner, limits.depth), Some);
    let value = walker.root(plan.root, PhantomData::<T>).ok().filter(|_| !walker.is_over());
    if walker.source.has_fault()
        && let Some(fault) = walker.source.fault()
    {
        // What seemed wrong in text that is not JSON may only have seemed so.
        return Outcome::refused(fault);
    }
    let log = &mut walker.state.log;
    if let Some(value) = &value {
        for issue in checked(value, log.room_left()) {
            log.add(issue.keyword, &|| issue.clone());
        }
    }
    let (mut issues, repairs) = log.finish();
    if value.is_none() && issues.is_empty() {
        issues.push(Issue::hard("the card's type cannot hold the value"));
    }
    Outcome { value, issues, repairs }
}

/// One finished value of a card that is still streaming, if it is valid.
pub(crate) fn read_part(plan: &Plan, part: plan::Id, text: &str, limits: &Limits) -> Option<Value> {
    let state =
        State::new(Log::new(limits), Manner { draft: true, ..Manner::call(true) }, limits.depth);
    let mut walker = Walker::new(TextSource::new(text, 0), plan, state, |_| None);
    let value = walker.root(part, PhantomData).ok()?;
    (!walker.is_over() && walker.state.log.score.issues == 0).then_some(value)
}
