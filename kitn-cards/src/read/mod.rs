//! From a model's arguments to a validated value.

mod arguments;
mod limits;
mod log;
pub(crate) mod plan;
mod source;
mod stop;
mod walk;

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::Value;

pub use arguments::Arguments;
pub(crate) use arguments::unwrap;
pub use limits::Limits;
pub(crate) use limits::is_within;
pub(crate) use plan::Plan;
pub use plan::PlanCache;
pub(crate) use walk::Manner;

use crate::data::Checks;
use crate::issue::{Issue, Repair, RepairKind};
use crate::{CardData, Keyword};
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
        Arguments::Value(value) => {
            walk(&mut Walker::new(ValueSource::new(value), plan, State::new(manner, limits), Some))
        }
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
    let mut walker = Walker::new(TextSource::new(text, 0), plan, State::new(manner, limits), Some);
    if manner.repairs && !text.starts_with('{') {
        let (text, start) = unwrap(text, |kind| walker.state.log.repair(kind));
        walker.source = TextSource::new(text, start);
    }
    walk(&mut walker)
}

#[inline(always)]
fn walk<'s, T: CardData + DeserializeOwned>(
    walker: &mut Walker<'s, 's, impl Source<'s>>,
) -> Outcome<T> {
    let built = walker.root(walker.plan.root, |walker, value: T| {
        let log = &mut walker.state.log;
        let mut checks = Checks { issues: Vec::new(), room: log.room_left() };
        value.run_checks(&mut checks);
        if !checks.issues.is_empty() {
            checks.issues.iter().for_each(|issue| log.add(issue.keyword, &|| issue.clone()));
        }
        let (issues, repairs) = log.finish();
        Outcome { value: Some(value), issues, repairs }
    });
    built.unwrap_or_else(|| unbuilt(walker))
}

#[cold]
fn unbuilt<'s, T>(walker: &mut Walker<'s, 's, impl Source<'s>>) -> Outcome<T> {
    // What seemed wrong in text that is not JSON may only have seemed so.
    if let Some(fault) = walker.source.fault() {
        return Outcome::refused(fault);
    }
    let (mut issues, repairs) = walker.state.log.finish();
    if issues.is_empty() {
        issues.push(Issue::hard("the card's type cannot hold the value"));
    }
    Outcome { value: None, issues, repairs }
}

/// One finished value of a card that is still streaming, if it is valid.
pub(crate) fn read_part(plan: &Plan, part: plan::Id, text: &str, limits: &Limits) -> Option<Value> {
    let state = State::new(Manner { draft: true, ..Manner::call(true) }, limits);
    let mut walker = Walker::new(TextSource::new(text, 0), plan, state, |_| None);
    walker.root(part, |walker, value| (walker.state.log.score.issues == 0).then_some(value))?
}

/// Any JSON, within the limits and with no key twice.
pub(crate) fn parse_json(json: Arguments<'_>, limits: &Limits) -> Outcome<Value> {
    static PLANS: PlanCache = PlanCache::new();
    read(PLANS.get(Value::NODE), json, Manner::EXACT, limits)
}

/// The issues of [`parse_json`], with nothing built.
pub(crate) fn check_json(text: &str, limits: &Limits) -> Vec<Issue> {
    #[derive(serde::Deserialize, CardData)]
    #[card(as = Value)]
    struct Unbuilt(IgnoredAny);

    static PLANS: PlanCache = PlanCache::new();
    read_text::<Unbuilt>(PLANS.get(Value::NODE), text, Manner::EXACT, limits).issues
}
