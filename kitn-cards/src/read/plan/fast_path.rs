use std::ops::{Range, RangeInclusive};

use super::{Expect, ShapePlan};
use crate::read::json::Node;

/// Recognises the scalars that are valid without a full check, as most are.
#[derive(Clone)]
pub(crate) struct FastPath {
    /// Of strings, in bytes.
    lengths: Range<usize>,
    /// Numbers that are valid however they round.
    numbers: RangeInclusive<f64>,
    fractions: bool,
    booleans: bool,
}

impl FastPath {
    pub(super) const NOTHING: Self =
        Self { lengths: 0..0, numbers: 1.0..=0.0, fractions: false, booleans: false };

    pub(super) fn of(expect: &Expect) -> Self {
        match &expect.shape {
            _ if !expect.allowed.is_empty() => Self::NOTHING,
            ShapePlan::Any => Self {
                lengths: 0..usize::MAX,
                numbers: f64::MIN..=f64::MAX,
                fractions: true,
                booleans: true,
            },
            ShapePlan::Boolean => Self { booleans: true, ..Self::NOTHING },
            ShapePlan::String(rules) => Self { lengths: rules.safe_lengths(), ..Self::NOTHING },
            ShapePlan::Number(plan) => {
                Self { numbers: plan.safe.clone(), fractions: !plan.integer, ..Self::NOTHING }
            }
            _ => Self::NOTHING,
        }
    }

    #[inline(always)]
    pub(crate) fn accepts(&self, node: &Node) -> bool {
        match *node {
            Node::String(span) => self.lengths.contains(&span.len()),
            Node::Integer(integer) => self.numbers.contains(&(integer as f64)),
            // An `f32` may round a tiny one to 0.
            Node::Float(float, _) => {
                self.fractions
                    && self.numbers.contains(&float)
                    && (float.abs() > 1e-30 || float == 0.0)
            }
            Node::Bool(_) => self.booleans,
            _ => false,
        }
    }
}
