//! From a model's arguments to a validated value, in three stages: [`json`] parses, [`check`]
//! checks against the [`plan`], and [`build`] hands what was checked to serde.

mod arguments;
mod build;
mod check;
pub(crate) mod draft;
pub(crate) mod index;
pub(crate) mod json;
mod log;
mod options;
pub(crate) mod plan;
mod recheck;
mod round_trip;
pub(crate) mod skipped;
mod write;

use serde::Serialize;
use serde::de::DeserializeOwned;

pub use arguments::Arguments;
pub(crate) use arguments::{parse, unwrap};
pub(crate) use options::{Options, Source};
pub(crate) use plan::Plan;
pub(crate) use round_trip::issues_of_written;
pub(crate) use write::{Serialized, write, write_value};

use crate::base::issue::{Issue, Issues, Path, Repair, RepairKind};
use crate::schema::data::{Built, CheckEntry, Checks, Context};
use crate::schema::{Audience, may_alter};
use crate::{CardData, Limits};
use check::Checker;
use json::Json;

/// How serde_json's names for raw text and for long numbers start. Tests pin what it does with
/// them.
const SERDE_JSON_PRIVATE: &str = "$serde_json::private::";

/// The limits on JSON that this crate wrote. The extra level is for the resolution around an
/// answer.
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

    #[cold]
    pub(crate) fn note_repaired_name(&mut self) {
        self.repairs.insert(0, Repair { path: Path::default(), kind: RepairKind::ToolName });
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

/// The first two stages, which are the same code for every type. `card_type` is empty for no card.
pub(crate) fn check(
    plan: &Plan,
    card_type: &str,
    arguments: Arguments<'_>,
    options: Options,
    limits: &Limits,
) -> Outcome<Json> {
    let mut outcome = Outcome::default();
    match parse(arguments, options, limits, &mut outcome.repairs) {
        Ok(json) => Checker::new(plan, json, options, limits).run_call(card_type, &mut outcome),
        Err(issue) => outcome = Outcome::refused(issue),
    }
    outcome
}

pub(crate) fn check_json(
    plan: &Plan,
    json: Json,
    options: Options,
    limits: &Limits,
) -> Outcome<Json> {
    let mut outcome = Outcome::default();
    Checker::new(plan, json, options, limits).run(plan.root, &mut outcome);
    outcome
}

/// All three stages, with no context for check functions.
#[cfg(feature = "registry")]
pub(crate) fn read<T: CardData + Serialize + DeserializeOwned>(
    plan: &Plan,
    card_type: &str,
    arguments: Arguments<'_>,
    options: Options,
    limits: &Limits,
) -> Outcome<T> {
    check(plan, card_type, arguments, options, limits).typed(
        None,
        plan,
        options,
        limits,
        Context::Missing,
    )
}

/// [`read`] without the recheck, for a type that cannot be written.
pub(crate) fn read_only<T: CardData + DeserializeOwned>(value: &serde_json::Value) -> Outcome<T> {
    // The app chose this type, which may be for only some of the fields.
    let (options, limits) =
        (Options { drops_unknown_keys: true, ..Options::of(Source::Browser) }, &Limits::DEFAULT);
    let mut checked = check(Plan::of(T::NODE), "", value.into(), options, limits);
    let value = checked.build(
        None,
        Checks::new(limits.issues, false, Context::Missing, false),
        limits,
        None,
    );
    checked.with(value)
}

/// Whatever the type can hold of a stored value, valid or not. Each member that the type has no
/// field for is listed as a repair.
pub(crate) fn open<T: CardData + DeserializeOwned>(stored: Json) -> Outcome<T> {
    let mut checked = check_json(Plan::of(T::NODE), stored, Options::of(Source::Store), &UNLIMITED);
    let value = checked.deserialize();
    checked.with(value)
}

impl Outcome<Json> {
    /// The third stage. What was built is what was checked, or there is an issue.
    ///
    /// If the JSON was written from an `original`, the check functions get that, since it still has
    /// any value that serde skipped.
    #[inline]
    pub(crate) fn typed<T: CardData + Serialize + DeserializeOwned>(
        mut self,
        original: Option<&T>,
        plan: &Plan,
        options: Options,
        limits: &Limits,
        context: Context<'_>,
    ) -> Outcome<T> {
        let is_filled = options.audience > Audience::Model;
        let checks =
            |wants_variants| Checks::new(limits.issues, wants_variants, context, is_filled);
        // As a constant, this spares most types the code of the recheck too.
        if const { !may_alter(T::NODE) } {
            let value = self.build(original, checks(false), limits, None);
            return self.with(value);
        }
        let mut variants = Vec::new();
        let value = self.build(original, checks(true), limits, Some(&mut variants));
        if let (Some(value), Some(checked)) = (&value, &self.value) {
            recheck::Recheck { plan, checked, variants: &variants, options, limits }
                .run(value, &mut self.issues);
        }
        self.with(value)
    }

    #[inline]
    fn with<T>(self, value: Option<T>) -> Outcome<T> {
        Outcome { value, issues: self.issues, repairs: self.repairs }
    }

    #[inline(never)] // Inlining a card's moves and drops into its callers is slow to compile.
    fn deserialize<T: DeserializeOwned>(&mut self) -> Option<T> {
        T::deserialize(self.value.as_ref()?.root()).map_err(|error| self.add_refusal(error)).ok()
    }

    /// Builds the value and runs its check functions. `variants` collects its untagged enums'.
    #[inline]
    fn build<T: CardData + DeserializeOwned>(
        &mut self,
        original: Option<&T>,
        mut checks: Checks<'_>,
        limits: &Limits,
        variants: Option<&mut Vec<Built>>,
    ) -> Option<T> {
        let value: Option<T> = self.deserialize();
        value.as_ref().inspect(|value| original.unwrap_or(value).run_checks(&mut checks));
        if checks.mark() > 0 {
            self.add_found(checks, variants, limits);
        }
        value
    }

    fn add_found(
        &mut self,
        checks: Checks,
        mut variants: Option<&mut Vec<Built>>,
        limits: &Limits,
    ) {
        for found in checks.found {
            match found {
                CheckEntry::Issue(issue) => self.issues.push(issue),
                CheckEntry::Variant(built) => variants.as_mut().map_or((), |all| all.push(built)),
            }
        }
        Issues::cap(&mut self.issues, limits.issues);
    }

    /// Adds serde's error, unless there is an issue at or under that value already.
    fn add_refusal(&mut self, error: build::Error) {
        let Some(issue) = self.value.as_ref().map(|json| error.into_issue(json)) else { return };
        if !self.issues.iter().any(|known| known.path.starts_with(&issue.path)) {
            self.issues.push(issue);
        }
    }
}
