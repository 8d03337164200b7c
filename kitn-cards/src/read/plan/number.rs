use std::ops::RangeInclusive;

use crate::Keyword;
use crate::base::rule::{Num, NumberRules};

pub(crate) struct NumberPlan {
    pub(crate) integer: bool,
    pub(crate) precision: Precision,
    /// What the Rust type holds.
    held: RangeInclusive<Num>,
    nonzero: bool,
    pub(crate) rules: NumberRules,
    /// Numbers that are valid however they round. An integer among them is exact as a float.
    pub(super) safe: RangeInclusive<f64>,
}

/// What the number goes into.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Precision {
    Single,
    /// An `f64`, or a Rust integer.
    Double,
    /// A `serde_json::Number`.
    Json,
}

impl NumberPlan {
    pub(super) fn new(
        (integer, precision): (bool, Precision),
        held: RangeInclusive<Num>,
        nonzero: bool,
        rules: NumberRules,
    ) -> Self {
        const EXACT: f64 = 1e15;
        let (mut low, mut high) = (if nonzero { 1.0 } else { -EXACT }, EXACT);
        let of_type = [(Keyword::Minimum, *held.start()), (Keyword::Maximum, *held.end())];
        for (keyword, limit) in of_type.iter().chain(&rules.0) {
            let (limit, single) = (limit.as_f64(), limit.as_f64() as f32);
            let (above, below) = match precision {
                Precision::Single => (single.next_up().into(), single.next_down().into()),
                _ => (limit.next_up(), limit.next_down()),
            };
            let rounds = precision == Precision::Single && f64::from(single) != limit;
            match keyword {
                Keyword::Minimum if !rounds => low = low.max(limit),
                Keyword::Maximum if !rounds => high = high.min(limit),
                Keyword::Minimum | Keyword::ExclusiveMinimum => low = low.max(above),
                Keyword::Maximum | Keyword::ExclusiveMaximum => high = high.min(below),
                _ => high = f64::NEG_INFINITY,
            }
        }
        Self { integer, precision, held, nonzero, rules, safe: low..=high }
    }

    /// The bound of the Rust type that the number breaks.
    pub(crate) fn broken_by(&self, number: Num) -> Option<(Keyword, Num)> {
        let (min, max) = (*self.held.start(), *self.held.end());
        match number {
            _ if number.compare(min).is_lt() => Some((Keyword::Minimum, min)),
            _ if number.compare(max).is_gt() => Some((Keyword::Maximum, max)),
            Num::Integer(0) if self.nonzero => Some((Keyword::Not, number)),
            _ => None,
        }
    }
}
