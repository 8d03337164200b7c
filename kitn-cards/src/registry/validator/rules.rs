//! A card's own rules, as a keyword of the jsonschema crate.

use std::sync::Arc;

use bumpalo::Bump;
use jsonschema::ValidationError;
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::json::Node as _;
use serde_json::Value;

use super::instance::{Instance, Instances};
use crate::base::rule::Decimal;
use crate::read::plan::ShapePlan;
use crate::read::{Options, Plan, check};
use crate::schema::document::{self, Guarded, RULE};
use crate::{Arguments, Issue, Keyword, Limits};

/// Each rule is a plan, so its issues are the reader's own.
pub(super) struct Rules {
    plans: Vec<Plan>,
    /// The schema that names them.
    pub(super) schema: Value,
}

impl Rules {
    pub(super) fn new(Guarded { schema, rules }: Guarded) -> Self {
        let plan = |rule| Plan::new(document::parse(rule, &Bump::new(), false).node, false);
        Self { plans: rules.iter().map(plan).collect(), schema }
    }

    pub(super) fn keyword(
        self: &Arc<Self>,
        position: &Value,
    ) -> Box<dyn for<'i> jsonschema::Keyword<'i, Instances>> {
        let position = position.as_u64().expect("the guarded copy wrote it") as usize;
        Box::new(Rule { rules: Arc::clone(self), position })
    }

    pub(super) fn issues(&self, rule: usize, value: &Value, limits: &Limits) -> Vec<Issue> {
        let mut issues =
            check(&self.plans[rule], "", Arguments::Value(value), Options::EXACT, limits).issues;
        issues.retain(is_of_rule);
        issues
    }
}

/// Whether the issue is of a kind that a rule gives.
pub(super) fn is_of_rule(issue: &Issue) -> bool {
    matches!(issue.keyword, Keyword::Schemes | Keyword::Format | Keyword::UniqueBy)
        || Decimal::BOUNDS.iter().any(|(keyword, _)| *keyword == issue.keyword)
}

/// The position of the rule that the error is of.
pub(super) fn rule_of(error: &ValidationError<'_>) -> Option<usize> {
    match error.kind() {
        Kind::Custom { keyword, message } if keyword == RULE => message.parse().ok(),
        _ => None,
    }
}

struct Rule {
    rules: Arc<Rules>,
    position: usize,
}

impl<'i> jsonschema::Keyword<'i, Instances> for Rule {
    fn is_valid(&self, instance: Instance<'i>) -> bool {
        let (plan, mut issues) = (&self.rules.plans[self.position], Vec::new());
        let holds = match (&plan[plan.root].shape, instance.as_string()) {
            (ShapePlan::String(rules), Some(text)) => {
                rules.check(&text, &mut issues);
                issues.is_empty()
            }
            (ShapePlan::Array(array), _) => {
                !array.unique_by.iter().any(|it| instance.repeats_field(it))
            }
            _ => true,
        };
        if let (false, Instance::Value(value, Some(meter), _)) = (holds, instance) {
            meter.broken.borrow_mut().entry(value).or_default().insert(self.position);
        }
        holds
    }

    /// Each error gets a copy of the value, so there is one however many issues it stands for.
    fn validate(&self, instance: Instance<'i>) -> Result<(), ValidationError<'i>> {
        match self.is_valid(instance) {
            true => Ok(()),
            false => Err(ValidationError::custom(self.position.to_string())),
        }
    }
}
