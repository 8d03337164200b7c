//! What makes a form impossible to draw or to submit, though it fits its schema.

use indexmap::IndexMap;
use serde_json::Number;

use super::submission::Submission;
use super::{FieldType, Form, FormField};
use crate::base::issue::{Segment, excerpt};
use crate::base::rule::{Num, PatternBudget};
use crate::{Issue, Limits};

pub(super) fn check_form(form: &Form) -> Result<(), Vec<Issue>> {
    let mut checker = FormChecker::default();
    checker.members(&form.properties, &form.required);
    if checker.issues.is_empty() { Ok(()) } else { Err(checker.issues) }
}

/// A switch is never empty: it is off.
fn stays_empty(field: &FormField) -> bool {
    field.read_only && field.starting_value().is_none() && field.kind != Some(FieldType::Boolean)
}

#[derive(Default)]
struct FormChecker<'f> {
    issues: Vec<Issue>,
    patterns: PatternBudget,
    /// One for all the defaults, so that they share its limits.
    defaults: Submission<'f>,
}

impl<'f> FormChecker<'f> {
    fn is_full(&self) -> bool {
        self.issues.len() > Limits::DEFAULT.issues
    }

    fn members(&mut self, fields: &'f IndexMap<String, FormField>, required: &[String]) {
        for (index, key) in required.iter().enumerate() {
            let reason = match fields.get(key) {
                None => "is not a key of `properties`",
                Some(field) if stays_empty(field) => "is read-only, so it needs a `default`",
                Some(_) => continue,
            };
            if !self.is_full() {
                let message = format!("{} {reason}", excerpt(key));
                self.issues.push(Issue::hard(message).at("required").at(index));
            }
        }
        for (key, field) in fields {
            if self.is_full() {
                return;
            }
            let start = self.issues.len();
            if field.kind.is_none() && field.widget.is_none() {
                let message = "is required: a field without it cannot be drawn";
                self.issues.push(Issue::hard(message).at("type"));
            }
            self.field(field);
            self.place(start, &["properties", key]);
        }
    }

    fn field(&mut self, field: &'f FormField) {
        let earlier = self.issues.len();
        if let Some(Err(reason)) = field.pattern.as_deref().map(|it| self.patterns.admit(it)) {
            self.issues.push(Issue::hard(format!("cannot be used: {reason}")).at("pattern"));
        }
        let number = |number: &Option<Number>| number.as_ref().and_then(Num::of);
        let numbers = number(&field.minimum).zip(number(&field.maximum));
        let crosses = |min: Option<usize>, max: Option<usize>| max.is_some() && min > max;
        for (min, max, crossed) in [
            ("minimum", "maximum", numbers.is_some_and(|(min, max)| min.compare(max).is_gt())),
            ("minLength", "maxLength", crosses(field.min_length, field.max_length)),
            ("minItems", "maxItems", crosses(field.min_items, field.max_items)),
        ] {
            if crossed {
                self.issues.push(Issue::hard(format!("must not be above {max}")).at(min));
            }
        }
        if let Some(item) = &field.items {
            let start = self.issues.len();
            self.field(item);
            self.place(start, &["items"]);
        }
        self.members(&field.properties, &field.required);
        // No default fits rules that are themselves at fault.
        if self.issues.len() == earlier {
            self.issues.extend(self.defaults.issues_of_default(field));
            self.place(earlier, &["default"]);
        }
    }

    /// Moves the issues since `start` under these keys.
    fn place(&mut self, start: usize, keys: &[&str]) {
        for issue in &mut self.issues[start..] {
            keys.iter().rev().for_each(|key| issue.path.prepend(Segment::from(*key)));
        }
    }
}
