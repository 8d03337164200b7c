use std::ops::RangeInclusive;

use crate::Keyword;
use crate::base::rule::{Num, NumberRules};

pub(crate) struct NumberPlan {
    pub(crate) integer: bool,
    /// What the Rust type holds.
    min: Num,
    max: Num,
    nonzero: bool,
    pub(crate) rules: NumberRules,
    /// The least and the most that are valid at a glance, both so small that an integer is exact as a float.
    sure: (f64, f64),
}

impl NumberPlan {
    pub(super) fn new(
        integer: bool,
        held: RangeInclusive<Num>,
        nonzero: bool,
        rules: NumberRules,
    ) -> Self {
        const EXACT: f64 = 1e15;
        let (min, max) = held.into_inner();
        let (mut low, mut high) = (if nonzero { 1.0 } else { -EXACT }, EXACT);
        for (keyword, limit) in
            [(Keyword::Minimum, min), (Keyword::Maximum, max)].iter().chain(&rules.0)
        {
            match (keyword, limit.as_f64()) {
                (Keyword::Minimum, limit) => low = limit.max(low),
                (Keyword::Maximum, limit) => high = limit.min(high),
                (Keyword::ExclusiveMinimum, limit) => low = limit.next_up().max(low),
                (Keyword::ExclusiveMaximum, limit) => high = limit.next_down().min(high),
                _ => high = f64::NEG_INFINITY,
            }
        }
        Self { integer, min, max, nonzero, rules, sure: (low, high) }
    }

    /// Whether the number is valid at a glance.
    #[inline(always)]
    pub(crate) fn surely_allows(&self, number: Num) -> bool {
        let is_sure = |float: f64| self.sure.0 <= float && float <= self.sure.1;
        match number {
            Num::Integer(integer) => {
                i64::try_from(integer).is_ok_and(|small| is_sure(small as f64))
            }
            Num::Float(float) => !self.integer && is_sure(float),
            Num::Huge(_) => false,
        }
    }

    /// The bound of the Rust type that the number breaks.
    #[inline]
    pub(crate) fn broken_by(&self, number: Num) -> Option<(Keyword, Num)> {
        match number {
            _ if number.compare(self.min).is_lt() => Some((Keyword::Minimum, self.min)),
            _ if number.compare(self.max).is_gt() => Some((Keyword::Maximum, self.max)),
            Num::Integer(0) if self.nonzero => Some((Keyword::Not, number)),
            _ => None,
        }
    }
}
