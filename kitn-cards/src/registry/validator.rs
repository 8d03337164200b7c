use std::fmt;

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{PatternOptions, ValidationError};
use serde_json::Value;

use super::RegistryError;
use crate::issue::{Path, Segment, abridged};
use crate::read::{Manner, Plan, is_within, read};
use crate::schema::Node;
use crate::{Arguments, Issue, Issues, Keyword, Limits, Tier};

/// Validates any JSON against any JSON Schema.
///
/// Formats are checked, patterns run in linear time, and a `$ref` never reaches the network or a
/// file.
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
    schema: jsonschema::Validator,
    limits: Limits,
}

impl Validator {
    /// Compiles a schema: draft 2020-12, unless its `$schema` names another.
    pub fn new(schema: &Value) -> Result<Self, RegistryError> {
        if !is_within(schema, Limits::DEFAULT.depth) {
            return Err(RegistryError::schema("it is nested over 128 levels deep"));
        }
        let options = jsonschema::options()
            .should_validate_formats(true)
            .with_pattern_options(PatternOptions::regex())
            .offline();
        match options.build(schema) {
            Ok(schema) => Ok(Self { schema, limits: Limits::DEFAULT }),
            Err(error) => Err(RegistryError::BadSchema {
                reason: abridged(&match error.kind() {
                    Kind::Format { format } if format == "regex" => {
                        format!(
                            "the pattern {} is not valid, or needs lookaround or backreferences",
                            error.instance()
                        )
                    }
                    _ => error.to_string(),
                }),
                pointer: Some(error.instance_path().to_string()).filter(|path| !path.is_empty()),
            }),
        }
    }

    /// Sets the limits on the input.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Checks data exactly, with no repairs.
    pub fn validate<'a>(&self, data: impl Into<Arguments<'a>>) -> Result<(), Issues> {
        let issues = match data.into() {
            Arguments::Value(value) if is_within(value, self.limits.depth) => {
                self.issues(value, &self.limits)
            }
            data => {
                let parsed =
                    read::<Value>(&Plan::new(Node::ANY, false), data, Manner::EXACT, &self.limits);
                parsed.value.map_or(parsed.issues, |value| self.issues(&value, &self.limits))
            }
        };
        if issues.is_empty() { Ok(()) } else { Err(Issues(issues)) }
    }

    pub(super) fn issues(&self, value: &Value, limits: &Limits) -> Vec<Issue> {
        let mut issues = Vec::new();
        if self.schema.is_valid(value) {
            return issues;
        }
        let room = limits.issues.max(1);
        for error in self.schema.iter_errors(value) {
            convert(&error, value, room, &mut issues);
            if issues.len() > room {
                issues.truncate(room);
                issues.push(Issue::too_many(room));
                break;
            }
        }
        issues
    }
}

impl fmt::Debug for Validator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator").finish_non_exhaustive()
    }
}

/// In the reader's terms.
fn convert(error: &ValidationError<'_>, root: &Value, room: usize, issues: &mut Vec<Issue>) {
    let issue =
        |keyword, message: String| Issue { path: path(error, root), ..Issue::of(keyword, message) };
    let keyword = Keyword::from_name(error.kind().keyword());
    match error.kind() {
        Kind::Required { property } => issues.push(
            issue(Keyword::Required, "is required".into())
                .at(property.as_str().unwrap_or_default()),
        ),
        Kind::AdditionalProperties { unexpected } | Kind::UnevaluatedProperties { unexpected } => {
            let keyword = keyword.unwrap_or(Keyword::AdditionalProperties);
            issues.extend(
                unexpected
                    .iter()
                    .take(room.saturating_add(1))
                    .map(|name| issue(keyword, "is not allowed".into()).at(&**name)),
            );
        }
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } if !context.is_empty() => {
            // The nearest branch is of the right kind, has the right tag, and has the fewest issues.
            let is_foreign = |inner: &&ValidationError<'_>| match inner.kind() {
                Kind::Type { .. } => inner.instance_path() == error.instance_path(),
                kind => matches!(kind, Kind::Constant { .. }),
            };
            let nearest = context
                .iter()
                .min_by_key(|branch| (branch.iter().filter(is_foreign).count(), branch.len()));
            let start = issues.len();
            nearest
                .into_iter()
                .flatten()
                .take(room.saturating_add(1))
                .for_each(|inner| convert(inner, root, room, issues));
            issues[start..].iter_mut().for_each(|issue| issue.tier = Tier::Hard);
        }
        kind => {
            let keyword = keyword.unwrap_or(match kind {
                Kind::MinContains { .. } | Kind::MaxContains { .. } => Keyword::Contains,
                Kind::AdditionalItems { .. } => Keyword::MaxItems,
                _ => Keyword::Not,
            });
            let issue = issue(keyword, abridged(&error.masked_with("the value").to_string()));
            let is_url = matches!(kind, Kind::Format { format } if format.starts_with("uri"));
            issues.push(if is_url { Issue { tier: Tier::Hard, ..issue } } else { issue });
        }
    }
}

/// Only the value tells an index from a key that looks like one.
fn path(error: &ValidationError<'_>, mut value: &Value) -> Path {
    let mut path = Path::default();
    for token in error.instance_path().as_str().split('/').skip(1) {
        let key = token.replace("~1", "/").replace("~0", "~");
        let segment;
        (value, segment) = match (value.is_array(), key.parse::<usize>()) {
            (true, Ok(index)) => (&value[index], Segment::Index(index)),
            _ => (&value[&key], Segment::Key(key.into())),
        };
        path.push(segment);
    }
    path
}
