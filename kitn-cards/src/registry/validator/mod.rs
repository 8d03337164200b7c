//! Any JSON Schema, by the jsonschema crate, within limits.

mod issues;
mod meter;
mod reach;

use std::cell::Cell;
use std::fmt;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{PatternOptions, ValidationError};
use serde_json::Value;

use super::RegistryError;
use crate::base::issue::abridged;
use crate::base::limits::is_within;
use crate::read::{Options, parse};
use crate::schema::document;
use crate::{Arguments, Issue, Issues, Keyword, Limits};
use meter::{Metered, Place};

/// The schemas that may be open at once, which fits a 2 MiB stack.
const MAX_OPEN_SCHEMAS: usize = 1024;

/// Errors to collect beyond the issues that are kept: most belong to branches that are not listed.
const SPARE_ERRORS: usize = 4096;

/// Validates any JSON against any JSON Schema.
///
/// Formats are checked, patterns run in linear time, and a `$ref` never reaches the network or a
/// file. A schema whose references go round in a circle on one value is refused.
///
/// ```
/// use serde_json::json;
///
/// let validator = kitn_cards::Validator::new(&json!({"items": {"format": "email"}})).unwrap();
/// let issues = validator.validate(r#"["a@example.com", "b"]"#).unwrap_err();
/// assert_eq!(issues[0].path.pointer(), "/1");
/// ```
///
/// Needs the default feature `registry`.
pub struct Validator {
    schema: jsonschema::Validator<Metered>,
    /// The most schemas that one level of a value keeps open.
    chain: usize,
    limits: Limits,
}

impl Validator {
    /// Compiles a schema: draft 2020-12, unless its `$schema` names another.
    pub fn new(schema: &Value) -> Result<Self, RegistryError> {
        document::check_depth(schema).map_err(RegistryError::schema)?;
        let chain = reach::longest_chain(schema).map_err(RegistryError::schema)?;
        let options = jsonschema::options_for::<Metered>()
            .should_validate_formats(true)
            .with_pattern_options(PatternOptions::regex())
            .offline();
        let schema = options.build(schema).map_err(|error| unusable(&error))?;
        Ok(Self { schema, chain, limits: Limits::DEFAULT })
    }

    /// Sets the limits on the input.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Checks data exactly, with no repairs.
    pub fn validate<'a>(&self, data: impl Into<Arguments<'a>>) -> Result<(), Issues> {
        let mut issues = Vec::new();
        match data.into() {
            Arguments::Value(value) if is_within(value, self.limits.depth) => {
                self.add_issues(value, &self.limits, &mut issues)
            }
            data => {
                let json = parse(data, Options::EXACT, &self.limits, &mut Vec::new())?;
                self.add_issues(&json.root().to_value(), &self.limits, &mut issues)
            }
        }
        if issues.is_empty() { Ok(()) } else { Err(Issues(issues)) }
    }

    /// Adds those that no known issue is at or under.
    pub(super) fn add_issues(&self, value: &Value, limits: &Limits, known: &mut Vec<Issue>) {
        let room = limits.issues.max(1);
        let mut more = self.issues(value, limits.depth, room);
        more.retain(|new| !known.iter().any(|known| known.path.starts_with(&new.path)));
        known.append(&mut more);
        if known.len() > room {
            known.truncate(room);
            known.push(Issue::too_many(room));
        }
    }

    /// It stops soon after `room`.
    fn issues(&self, value: &Value, max_depth: usize, room: usize) -> Vec<Issue> {
        let depth = MAX_OPEN_SCHEMAS / self.chain;
        if depth < max_depth && !is_within(value, depth) {
            let message = format!("the JSON is nested more than this schema's {depth} levels deep");
            return vec![Issue::of(Keyword::Limit, message)];
        }
        let mut issues = Vec::new();
        if self.schema.is_valid(Place::root(value, None)) {
            return issues;
        }
        let errors_left = Cell::new(room.saturating_add(SPARE_ERRORS));
        for error in self.schema.iter_errors(Place::root(value, Some(&errors_left))) {
            issues::convert(&error, value, room, &mut issues);
        }
        if issues.len() <= room && (errors_left.get() == 0 || issues.is_empty()) {
            let message = "breaks the schema, and finding all of the faults would take too long";
            issues.push(Issue::of(Keyword::Limit, message));
        }
        issues
    }
}

fn unusable(error: &ValidationError<'_>) -> RegistryError {
    let reason = match error.kind() {
        Kind::Format { format } if format == "regex" => format!(
            "the pattern {} is not valid, or needs lookaround or backreferences",
            error.instance()
        ),
        _ => error.to_string(),
    };
    let pointer = Some(error.instance_path().to_string()).filter(|path| !path.is_empty());
    RegistryError::BadSchema { reason: abridged(&reason), pointer }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator").finish_non_exhaustive()
    }
}
