//! Any JSON Schema, by the jsonschema crate, within limits.

mod instance;
mod issues;
mod meter;
mod reach;
mod rules;

use std::fmt;
use std::sync::Arc;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{PatternOptions, ValidationError};
use serde_json::Value;

use super::RegistryError;
use crate::base::issue::abridged;
use crate::base::limits::is_within;
use crate::read::json::{Json, Node};
use crate::read::{Options, parse};
use crate::schema::document;
use crate::{Arguments, Issue, Issues, Keyword, Limits, Tier};
use instance::{Instance, Instances, MAX_SCANNED_MEMBERS};
use issues::IssueConverter;
use meter::Meter;
use rules::{Rules, is_of_rule};

/// The schemas that may be open at once, which fits a 2 MiB stack.
const MAX_OPEN_SCHEMAS: usize = 1024;

/// Errors to collect beyond the issues that are kept: most belong to branches that are not listed.
const SPARE_ERRORS: usize = 4096;

/// For a schema with lookaround or backreferences: the steps back that one match may take, and the
/// text that a value may have. Together they bound the whole check.
const MAX_BACKTRACKS: usize = 10_000;
const MAX_BACKTRACKED_BYTES: usize = 256 << 10;

/// Validates any JSON against any JSON Schema.
///
/// Formats are checked, and a `$ref` never reaches the network or a file. A schema whose references
/// go round in a circle on one value is refused. Patterns run in linear time, or within a budget if
/// they have lookaround or backreferences.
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
    schema: jsonschema::Validator<Instances>,
    /// Those of a registered document that has any.
    rules: Option<Arc<Rules>>,
    /// The most schemas that one level of a value keeps open.
    chain: usize,
    /// Whether a pattern needs the backtracking engine.
    backtracks: bool,
    limits: Limits,
}

impl Validator {
    /// Compiles a schema: draft 2020-12, unless its `$schema` names another.
    ///
    /// # Errors
    ///
    /// If the schema is invalid, refers to another document, or is past a limit on its depth or its
    /// references.
    pub fn new(schema: &Value) -> Result<Self, RegistryError> {
        document::check_depth(schema).map_err(RegistryError::schema)?;
        Self::compile(schema, None)
    }

    /// Also enforces the rules of a card. `schema` is the one that this was compiled from.
    pub(super) fn with_card_rules(self, schema: &Value) -> Result<Self, RegistryError> {
        let Some(guarded) = document::guarded(schema) else { return Ok(self) };
        let rules = Arc::new(Rules::new(guarded));
        Self::compile(&rules.schema, Some(Arc::clone(&rules)))
    }

    fn compile(schema: &Value, rules: Option<Arc<Rules>>) -> Result<Self, RegistryError> {
        let chain = reach::longest_chain(schema).map_err(RegistryError::schema)?;
        let mut options =
            jsonschema::options_for::<Instances>().should_validate_formats(true).offline();
        if let Some(rules) = rules.clone() {
            options =
                options.with_keyword(document::RULE, move |_, rule, _| Ok(rules.keyword(rule)));
        }
        let linear = options.clone().with_pattern_options(PatternOptions::regex()).build(schema);
        let backtracks = linear.as_ref().is_err_and(is_of_pattern);
        let budgeted = PatternOptions::fancy_regex().backtrack_limit(MAX_BACKTRACKS);
        let built =
            if backtracks { options.with_pattern_options(budgeted).build(schema) } else { linear };
        let schema = built.map_err(|error| unusable(&error))?;
        Ok(Self { schema, rules, chain, backtracks, limits: Limits::DEFAULT })
    }

    /// Sets the limits on the input.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Checks data exactly, with no repairs.
    ///
    /// # Errors
    ///
    /// If the data is not JSON, is past a limit, or breaks the schema.
    pub fn validate<'a>(&self, data: impl Into<Arguments<'a>>) -> Result<(), Issues> {
        let mut issues = Vec::new();
        match data.into() {
            Arguments::Value(value) if is_within(value, self.limits.depth) => {
                self.add_issues(value, &self.limits, &mut issues)
            }
            data => {
                let json = parse(data, Options::EXACT, &self.limits, &mut Vec::new())?;
                if !self.surely_accepts(&json, &self.limits) {
                    self.add_issues(&json.root().to_value(), &self.limits, &mut issues);
                }
            }
        }
        Issues::into_result(issues)
    }

    /// Validates the nodes as they are. If this is false, `add_issues` has the verdict.
    pub(super) fn surely_accepts(&self, json: &Json, limits: &Limits) -> bool {
        let depth = MAX_OPEN_SCHEMAS / self.chain;
        let is_wide = |node: &Node| matches!(node, Node::Object { len, .. } if *len as usize > MAX_SCANNED_MEMBERS);
        let containers =
            json.nodes.iter().filter(|it| matches!(it, Node::Array { .. } | Node::Object { .. }));
        !self.backtracks
            && (depth >= limits.depth || containers.count() <= depth)
            && (json.nodes.len() <= 2 * MAX_SCANNED_MEMBERS || !json.nodes.iter().any(is_wide))
            && self.schema.is_valid(json.root().into())
    }

    /// Adds the value's issues, apart from those that a known issue covers.
    #[inline]
    pub(super) fn add_issues(&self, value: &Value, limits: &Limits, known: &mut Vec<Issue>) {
        let room = limits.issues.max(1);
        let mut more = self.issues(value, limits, room);
        if more.is_empty() {
            return;
        }
        // A soft issue must not hide one that may be all that keeps an unsafe URL from being drawn.
        let covers = |known: &Issue, new: &Issue| {
            let may_be_unsafe = self.rules.is_some()
                && new.tier == Tier::Hard
                && (is_of_rule(new) || issues::hides_rules(new.keyword));
            let says_as_much = known.tier == Tier::Hard
                || (known.keyword == new.keyword && known.path == new.path && is_of_rule(known));
            known.path.starts_with(&new.path) && (!may_be_unsafe || says_as_much)
        };
        more.retain(|new| !known.iter().any(|known| covers(known, new)));
        known.append(&mut more);
        Issues::cap(known, room);
    }

    /// Lists the value's issues, and stops soon after `room` of them.
    fn issues(&self, value: &Value, limits: &Limits, room: usize) -> Vec<Issue> {
        let depth = MAX_OPEN_SCHEMAS / self.chain;
        if depth < limits.depth && !is_within(value, depth) {
            let message = format!("the JSON is nested more than this schema's {depth} levels deep");
            return vec![Issue::of(Keyword::Limit, message)];
        }
        if self.backtracks && text_bytes(value) > MAX_BACKTRACKED_BYTES {
            let message = "has over 256 KiB of text, which is too much for this schema's patterns";
            return vec![Issue::of(Keyword::Limit, message)];
        }
        if self.schema.is_valid(Instance::Value(value, None, 0)) {
            return Vec::new();
        }
        let meter = Meter::new(room.saturating_add(SPARE_ERRORS));
        let errors = self.schema.iter_errors(Instance::Value(value, Some(&meter), 0));
        let converter = IssueConverter {
            root: value,
            rules: self.rules.as_deref(),
            meter: &meter,
            limits,
            room,
        };
        let mut issues = converter.list(errors);
        if issues.len() <= room && (meter.has_run_out() || issues.is_empty()) {
            let message = "breaks the schema, and finding all of the faults would take too long";
            issues.push(Issue::of(Keyword::Limit, message));
        }
        issues
    }
}

/// The bytes of a value's strings and keys. Each counts one more, since an empty one is matched
/// too.
fn text_bytes(value: &Value) -> usize {
    match value {
        Value::String(text) => text.len() + 1,
        Value::Array(items) => items.iter().map(text_bytes).sum(),
        Value::Object(members) => {
            members.iter().map(|(key, it)| key.len() + 1 + text_bytes(it)).sum()
        }
        _ => 0,
    }
}

fn is_of_pattern(error: &ValidationError<'_>) -> bool {
    matches!(error.kind(), Kind::Format { format } if format == "regex")
}

fn unusable(error: &ValidationError<'_>) -> RegistryError {
    let reason = match is_of_pattern(error) {
        true => format!("the pattern {} is not valid, or is too large", error.instance()),
        false => error.to_string(),
    };
    let pointer = Some(error.instance_path().to_string()).filter(|path| !path.is_empty());
    RegistryError::BadSchema { reason: abridged(&reason), pointer }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator").finish_non_exhaustive()
    }
}
