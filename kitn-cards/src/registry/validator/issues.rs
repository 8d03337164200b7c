//! The jsonschema crate's errors, in the reader's terms.

use std::collections::HashSet;

use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use serde_json::Value;

use super::meter::{Meter, is_late};
use super::rules::{Rules, rule_of};
use crate::base::issue::{Path, Segment, abridged};
use crate::base::rule::url::FORMATS;
use crate::schema::document::BREAKS_RULE;
use crate::{Issue, Keyword, Limits, Tier};

/// Whether the keyword stops at its schema's first fault, and so may never come to a rule.
pub(super) fn hides_rules(keyword: Keyword) -> bool {
    use Keyword::*;
    matches!(keyword, UnevaluatedProperties | PropertyNames | Not | Limit)
}

pub(super) struct IssueConverter<'a> {
    pub(super) root: &'a Value,
    pub(super) rules: Option<&'a Rules>,
    pub(super) meter: &'a Meter,
    pub(super) limits: &'a Limits,
    pub(super) room: usize,
}

impl IssueConverter<'_> {
    pub(super) fn list<'e>(&self, errors: impl Iterator<Item = ValidationError<'e>>) -> Vec<Issue> {
        let (mut issues, mut seen) = (Vec::new(), HashSet::new());
        for error in errors {
            let start = issues.len();
            self.convert(&error, &mut issues);
            // A guarded copy has some schemas twice.
            if self.rules.is_some() {
                let new = issues.split_off(start);
                issues.extend(new.into_iter().filter(|issue| seen.insert(issue.to_string())));
            }
        }
        issues
    }

    /// Adds nothing once there are more than `room`.
    fn convert(&self, error: &ValidationError<'_>, issues: &mut Vec<Issue>) {
        let room = self.room;
        if issues.len() > room {
            return;
        }
        let (path, value) = locate(error, self.root);
        let issue =
            |keyword, message: String| Issue { path: path.clone(), ..Issue::of(keyword, message) };
        let keyword = Keyword::from_name(error.kind().keyword());
        let start = issues.len();
        self.add_causes(error, &path, value, issues);
        match error.kind() {
            _ if issues.len() > start => {}
            Kind::AnyOf { context } | Kind::OneOfNotValid { context } if !context.is_empty() => {
                // The nearest branch is of the right kind, has the right tag, and has the fewest
                // issues.
                let is_foreign = |inner: &&ValidationError<'_>| match inner.kind() {
                    Kind::Type { .. } => inner.instance_path() == error.instance_path(),
                    kind => matches!(kind, Kind::Constant { .. }),
                };
                let mut branches: Vec<_> = context.iter().collect();
                branches.sort_by_cached_key(|errors| {
                    let plain = errors.iter().filter(|inner| rule_of(inner).is_none());
                    (errors.iter().filter(is_foreign).count(), plain.count())
                });
                for branch in branches {
                    if issues.len() == start {
                        branch.iter().for_each(|inner| self.convert(inner, issues));
                    }
                }
                issues[start..].iter_mut().for_each(|issue| issue.tier = Tier::Hard);
            }
            _ if is_late(error) || rule_of(error).is_some() => {}
            Kind::BacktrackLimitExceeded { .. } => {
                issues.push(issue(Keyword::Limit, "takes too long to match to its pattern".into()))
            }
            Kind::Required { property } => issues.push(
                issue(Keyword::Required, "is required".into())
                    .at(property.as_str().unwrap_or_default()),
            ),
            Kind::AdditionalProperties { unexpected }
            | Kind::UnevaluatedProperties { unexpected } => {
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
                let is_url = matches!(kind, Kind::Format { format } if format.starts_with("uri") || FORMATS.contains(&&**format));
                issues.push(if is_url { Issue { tier: Tier::Hard, ..issue } } else { issue });
            }
        }
        if self.rules.is_some_and(|rules| may_hide_rules(error, rules)) {
            issues[start..].iter_mut().for_each(|issue| issue.tier = Tier::Hard);
        }
    }

    /// Adds the issues of the rules that the error is about.
    fn add_causes(
        &self,
        error: &ValidationError<'_>,
        path: &Path,
        value: &Value,
        issues: &mut Vec<Issue>,
    ) {
        match error.kind() {
            _ if self.rules.is_none() || is_late(error) => {}
            Kind::Custom { .. } => self.add_rules(rule_of(error), path, value, issues),
            // The rule says it in the reader's words.
            Kind::Format { format } if FORMATS.contains(&&**format) => {
                let mut own = Vec::new();
                self.add_broken(path, value, &mut own);
                issues.extend(own.into_iter().filter(|issue| issue.keyword == Keyword::Format));
            }
            Kind::PropertyNames { error } => self.add_key_rules(error, path, issues),
            Kind::UnevaluatedProperties { unexpected }
                if self.rules.is_some_and(|it| may_hide_rules(error, it)) =>
            {
                for key in unexpected {
                    self.add_broken(&joined(path, key.as_str().into()), &value[key], issues);
                }
            }
            Kind::UnevaluatedItems { .. } => self.add_broken(path, value, issues),
            Kind::Not { schema } if schema.get(BREAKS_RULE).is_some() => {
                self.add_broken(path, value, issues)
            }
            _ => {}
        }
    }

    /// The error is about a key of the object at `path`.
    fn add_key_rules(&self, error: &ValidationError<'_>, path: &Path, issues: &mut Vec<Issue>) {
        if let Kind::AnyOf { context } = error.kind() {
            context.iter().flatten().for_each(|inner| self.add_key_rules(inner, path, issues));
        } else if let Some(key) = error.instance().as_str() {
            self.add_rules(rule_of(error), &joined(path, key.into()), error.instance(), issues);
        }
    }

    /// Adds the issues of the rules that the meter saw broken, at the value or inside it.
    fn add_broken(&self, path: &Path, value: &Value, issues: &mut Vec<Issue>) {
        let broken = self.meter.broken.borrow();
        let mut waiting = vec![(0, None, value)];
        let mut steps: Vec<Option<Segment>> = Vec::new();
        while let Some((depth, step, value)) =
            waiting.pop().filter(|_| !broken.is_empty() && issues.len() <= self.room)
        {
            steps.truncate(depth);
            steps.push(step);
            if let Some(rules) = broken.get(&std::ptr::from_ref(value)) {
                let path = steps
                    .iter()
                    .flatten()
                    .cloned()
                    .fold(path.clone(), |it, step| joined(&it, step));
                self.add_rules(rules.iter().copied(), &path, value, issues);
            }
            let items = value.as_array().into_iter().flat_map(|it| it.iter().enumerate());
            let members = value.as_object().into_iter().flatten();
            let children = items
                .map(|(index, it)| (index.into(), it))
                .chain(members.map(|(key, it)| (key.as_str().into(), it)));
            waiting.extend(children.rev().map(|(step, it)| (depth + 1, Some(step), it)));
        }
    }

    fn add_rules(
        &self,
        positions: impl IntoIterator<Item = usize>,
        path: &Path,
        value: &Value,
        issues: &mut Vec<Issue>,
    ) {
        let Some(rules) = self.rules else { return };
        for mut issue in positions.into_iter().flat_map(|it| rules.issues(it, value, self.limits)) {
            issue.path.prepend_path(path);
            issues.push(issue);
        }
    }
}

fn may_hide_rules(error: &ValidationError<'_>, rules: &Rules) -> bool {
    matches!(error.kind(), Kind::UnevaluatedProperties { .. } | Kind::PropertyNames { .. })
        && rules.schema.pointer(error.schema_path().as_str()) != Some(&Value::Bool(false))
}

fn joined(path: &Path, segment: Segment) -> Path {
    let mut path = path.clone();
    path.push(segment);
    path
}

/// The error's path and value. Only the value tells an index from a key that looks like one.
fn locate<'v>(error: &ValidationError<'_>, mut value: &'v Value) -> (Path, &'v Value) {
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
    (path, value)
}
