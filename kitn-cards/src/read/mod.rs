//! From a model's arguments to a validated value, in three stages: [`json`] parses, [`check`]
//! checks against the [`plan`], and [`build`] hands what was checked to serde.

mod arguments;
mod build;
mod check;
pub(crate) mod draft;
pub(crate) mod json;
mod log;
mod options;
pub(crate) mod plan;
mod recheck;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use arguments::Arguments;
pub(crate) use arguments::{parse, unwrap};
pub(crate) use options::{Options, Source};
pub(crate) use plan::Plan;

use crate::base::issue::{Issue, Issues, Repair, Tier};
use crate::schema::data::{Built, Checks, Found};
use crate::schema::may_alter;
use crate::{CardData, Limits};
use check::Checker;
use json::{Json, Writer};

/// How serde_json's names for raw text and for long numbers start. Tests pin what it does with them.
const SERDE_JSON_PRIVATE: &str = "$serde_json::private::";

/// For what we wrote ourselves. A resolution is one level around an answer.
pub(crate) const UNLIMITED: Limits =
    Limits { bytes: usize::MAX, depth: Limits::DEFAULT.depth + 1, issues: usize::MAX };

/// All that reading a value gave.
pub(crate) struct Outcome<T> {
    /// Present if the type could hold the input, valid or not.
    pub(crate) value: Option<T>,
    pub(crate) issues: Vec<Issue>,
    pub(crate) repairs: Vec<Repair>,
}

impl<T> Default for Outcome<T> {
    fn default() -> Self {
        Self { value: None, issues: Vec::new(), repairs: Vec::new() }
    }
}

impl<T> Outcome<T> {
    pub(crate) fn refused(issue: Issue) -> Self {
        Self { issues: vec![issue], ..Self::default() }
    }

    #[inline(always)]
    pub(crate) fn map<U>(self, convert: impl FnOnce(T) -> U) -> Outcome<U> {
        Outcome { value: self.value.map(convert), issues: self.issues, repairs: self.repairs }
    }

    /// Whatever the type can hold, valid or not.
    pub(crate) fn held(self) -> Result<T, Issues> {
        self.value.ok_or(Issues(self.issues))
    }

    /// The value, if it has no issue.
    pub(crate) fn valid(self) -> Result<T, Issues> {
        match self.value {
            Some(value) if self.issues.is_empty() => Ok(value),
            _ => Err(Issues(self.issues)),
        }
    }
}

/// The first two stages, which are the same code for every type.
pub(crate) fn check(
    plan: &Plan,
    arguments: Arguments<'_>,
    options: Options,
    limits: &Limits,
) -> Outcome<Json> {
    let mut outcome = Outcome::default();
    match parse(arguments, options, limits, &mut outcome.repairs) {
        Ok(json) => Checker::new(plan, json, options, limits).run(plan.root, &mut outcome),
        Err(issue) => outcome = Outcome::refused(issue),
    }
    outcome
}

fn check_json(plan: &Plan, json: Json, options: Options, limits: &Limits) -> Outcome<Json> {
    let mut outcome = Outcome::default();
    Checker::new(plan, json, options, limits).run(plan.root, &mut outcome);
    outcome
}

/// All three stages. What was built is what was checked, or there is an issue.
#[inline]
pub(crate) fn read<T: CardData + Serialize + DeserializeOwned>(
    plan: &Plan,
    arguments: Arguments<'_>,
    options: Options,
    limits: &Limits,
) -> Outcome<T> {
    let mut checked = check(plan, arguments, options, limits);
    // As a constant, this spares most types the code of the second look too.
    let value = if const { may_alter(T::NODE) } {
        build_and_recheck(plan, &mut checked, limits)
    } else {
        checked.build(limits, None)
    };
    Outcome { value, issues: checked.issues, repairs: checked.repairs }
}

/// [`read`] with no second look, for a value that was stored or that cannot be written.
pub(crate) fn open<T: CardData + DeserializeOwned>(
    arguments: Arguments<'_>,
    source: Source,
    limits: &Limits,
) -> Outcome<T> {
    let mut checked = check(Plan::of(T::NODE), arguments, Options::of(source), limits);
    let value = checked.build(limits, None);
    Outcome { value, issues: checked.issues, repairs: checked.repairs }
}

impl Outcome<Json> {
    /// Builds the value and runs its check functions. `variants` collects its untagged enums'.
    #[inline]
    fn build<T: CardData + DeserializeOwned>(
        &mut self,
        limits: &Limits,
        variants: Option<&mut Vec<Built>>,
    ) -> Option<T> {
        match T::deserialize(self.value.as_ref()?.root()) {
            Ok(value) => {
                let mut checks = Checks::new(limits.issues, variants.is_some());
                value.run_checks(&mut checks);
                if checks.mark() > 0 {
                    self.add_found(checks, variants, limits);
                }
                Some(value)
            }
            Err(error) => {
                self.add_refusal(error);
                None
            }
        }
    }

    fn add_found(
        &mut self,
        checks: Checks,
        mut variants: Option<&mut Vec<Built>>,
        limits: &Limits,
    ) {
        for found in checks.found {
            match found {
                Found::Issue(issue) => self.issues.push(issue),
                Found::Variant(built) => variants.as_mut().map_or((), |all| all.push(built)),
            }
        }
        Issues::cap(&mut self.issues, limits.issues);
    }

    /// What serde had against a value, unless our own rules have spoken.
    fn add_refusal(&mut self, error: build::Error) {
        let Some(issue) = self.value.as_ref().map(|json| error.into_issue(json)) else { return };
        if !self.issues.iter().any(|known| known.path.starts_with(&issue.path)) {
            self.issues.push(issue);
        }
    }
}

fn build_and_recheck<T: CardData + Serialize + DeserializeOwned>(
    plan: &Plan,
    checked: &mut Outcome<Json>,
    limits: &Limits,
) -> Option<T> {
    let mut variants = Vec::new();
    let value: T = checked.build(limits, Some(&mut variants))?;
    let Outcome { value: Some(json), issues, .. } = checked else { return None };
    let size_once_reopened = |written: Json| {
        let stored = check_json(Plan::of(T::NODE), written, Options::of(Source::Store), &UNLIMITED);
        Some(write(&T::deserialize(stored.value?.root()).ok()?).ok()?.nodes.len())
    };
    match write(&value) {
        Ok(written) => {
            recheck::recheck(plan, json, &written, &variants, limits, issues);
            let is_deep = limits.depth > UNLIMITED.depth;
            // A card with only soft issues can still be drawn and stored.
            if issues.iter().all(|issue| issue.tier == Tier::Soft)
                && !is_deep
                && Some(written.nodes.len()) != size_once_reopened(written)
            {
                issues.push(Issue::hard("the card's type would not read this value back as it is"));
            }
        }
        Err(error) => issues.push(Issue::hard(error.to_string())),
    }
    Issues::cap(issues, limits.issues);
    Some(value)
}

/// A value's JSON, as an envelope has it: a field that is `None` is left out, whatever its serde
/// attributes, because the front end breaks on `null`.
pub(crate) fn write<T: CardData + Serialize + ?Sized>(
    value: &T,
) -> Result<Json, serde_json::Error> {
    let mut writer = Writer::new();
    value.serialize(&mut writer)?;
    place_nones(writer, T::NODE)
}

/// Only the plan knows whether a `None` is an absent field or a `null`.
fn place_nones(
    writer: Writer,
    node: &'static crate::schema::Node<'static>,
) -> Result<Json, serde_json::Error> {
    let outcome = match writer.json.check_size() {
        Ok(()) if !writer.has_none => return Ok(writer.json),
        Ok(()) => check_json(Plan::of(node), writer.json, Options::of(Source::Rust), &UNLIMITED),
        Err(issue) => Outcome::refused(issue),
    };
    outcome.value.ok_or_else(|| serde::ser::Error::custom(Issues(outcome.issues)))
}
