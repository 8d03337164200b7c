//! From a model's arguments to a validated value.

mod arguments;
pub(crate) mod draft;
mod log;
pub(crate) mod plan;
mod source;
mod stop;
mod walk;

use serde::de::DeserializeOwned;
use serde_json::Value;

pub use arguments::Arguments;
pub(crate) use arguments::{too_large, unwrap};
pub(crate) use plan::Plan;
pub(crate) use walk::Manner;

use crate::base::issue::{Issue, Repair};
use crate::schema::data::Checks;
use crate::{CardData, Limits};
use arguments::Json;
use log::{Log, Notes};
use source::{Source, TextSource, ValueSource};
use walk::{State, Walker};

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

    #[inline(always)]
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome { value: self.value.map(convert), issues: self.issues, repairs: self.repairs }
    }
}

/// Forced inline, with the value apart from the rest, so that a large card is moved less often.
#[inline(always)]
pub(crate) fn read<T: CardData + DeserializeOwned>(
    plan: &Plan,
    arguments: Arguments<'_>,
    manner: Manner,
    limits: &Limits,
) -> Outcome<T> {
    let mut notes = Notes::default();
    let value = match Json::of(arguments, manner, limits, &mut notes) {
        Some(Json::Text(text, start)) => {
            walk(TextSource::new(text, start), plan, manner, limits, &mut notes)
        }
        Some(Json::Value(value)) => walk(ValueSource::new(value), plan, manner, limits, &mut notes),
        None => None,
    };
    match notes {
        // Fresh ones are constants, where a copy would wait for the writes that made these.
        Notes { ref issues, ref repairs } if issues.is_empty() && repairs.is_empty() => {
            Outcome { value, issues: Vec::new(), repairs: Vec::new() }
        }
        Notes { issues, repairs } => Outcome { value, issues, repairs },
    }
}

#[inline(never)]
fn walk<'s, T: CardData + DeserializeOwned>(
    source: impl Source<'s>,
    plan: &'s Plan,
    manner: Manner,
    limits: &Limits,
    notes: &mut Notes,
) -> Option<T> {
    let mut walker = Walker::new(source, plan, State::new(manner, limits), Some);
    let value: Option<T> = walker.root(plan.root);
    let log = &mut walker.state.log;
    match &value {
        Some(value) => {
            let mut checks =
                Checks { found: Vec::new(), room: log.room_left(), wants_variants: false };
            value.run_checks(&mut checks);
            for found in checks.found {
                if let crate::schema::data::Found::Issue(issue) = found {
                    log.add(issue.keyword, &|| issue.clone());
                }
            }
            log.finish(notes);
        }
        None => explain(walker.source.fault(), log, notes),
    }
    value
}

/// Says why there is no value.
#[cold]
fn explain(fault: Option<Issue>, log: &mut Log, notes: &mut Notes) {
    match fault {
        // What seemed wrong in text that is not JSON may only have seemed so.
        Some(fault) => *notes = Notes { issues: vec![fault], repairs: Vec::new() },
        None => log.finish(notes),
    }
    if notes.issues.is_empty() {
        notes.issues.push(Issue::hard("the card's type cannot hold the value"));
    }
}

/// One finished value of a card that is still streaming, if it is valid.
pub(crate) fn read_part(plan: &Plan, part: plan::Id, text: &str, limits: &Limits) -> Option<Value> {
    let state = State::new(Manner { draft: true, ..Manner::call(true) }, limits);
    let mut walker = Walker::new(TextSource::new(text, 0), plan, state, |_| None);
    walker.root(part).filter(|_| walker.state.log.score.issues == 0)
}

/// Any JSON, within the limits and with no key twice.
#[cfg(feature = "registry")]
pub(crate) fn parse_json(json: Arguments<'_>, limits: &Limits) -> Outcome<Value> {
    read(Plan::of(Value::NODE), json, Manner::EXACT, limits)
}
