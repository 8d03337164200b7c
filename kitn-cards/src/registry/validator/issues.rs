//! The jsonschema crate's errors, in the reader's terms.

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

use super::meter::is_late;
use crate::base::issue::{Path, Segment, abridged};
use crate::{Issue, Keyword, Tier};

/// Adds nothing once there are more than `room`.
pub(super) fn convert(
    error: &ValidationError<'_>,
    root: &Value,
    room: usize,
    issues: &mut Vec<Issue>,
) {
    let issue =
        |keyword, message: String| Issue { path: path(error, root), ..Issue::of(keyword, message) };
    let keyword = Keyword::from_name(error.kind().keyword());
    match error.kind() {
        _ if issues.len() > room => {}
        Kind::AnyOf { context } | Kind::OneOfNotValid { context } if !context.is_empty() => {
            let start = issues.len();
            // The nearest branch is of the right kind, has the right tag, and has the fewest issues.
            let is_foreign = |inner: &&ValidationError<'_>| match inner.kind() {
                Kind::Type { .. } => inner.instance_path() == error.instance_path(),
                kind => matches!(kind, Kind::Constant { .. }),
            };
            let mut branches: Vec<_> = context.iter().collect();
            branches.sort_by_cached_key(|it| (it.iter().filter(is_foreign).count(), it.len()));
            for branch in branches {
                if issues.len() == start {
                    branch.iter().for_each(|inner| convert(inner, root, room, issues));
                }
            }
            issues[start..].iter_mut().for_each(|issue| issue.tier = Tier::Hard);
        }
        _ if is_late(error) => {}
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
