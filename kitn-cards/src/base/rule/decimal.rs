//! Exact bounds on a decimal that is sent as a string.

use std::cmp::Ordering;

use super::Report;
use super::number::demand;
use crate::Keyword;
use crate::base::issue::excerpt;

/// What `rust_decimal` holds: 96 bits of digits, with at most 28 of them after the point.
#[derive(Clone, Copy)]
pub(crate) struct Decimal {
    /// Without zeros at the end of the fraction.
    digits: i128,
    scale: u32,
}

impl Decimal {
    /// Each bound, and its keyword on a string. JSON Schema's own apply only to numbers.
    pub(crate) const BOUNDS: [(Keyword, &str); 5] = [
        (Keyword::Minimum, "x-kai-minimum"),
        (Keyword::Maximum, "x-kai-maximum"),
        (Keyword::ExclusiveMinimum, "x-kai-exclusive-minimum"),
        (Keyword::ExclusiveMaximum, "x-kai-exclusive-maximum"),
        (Keyword::MultipleOf, "x-kai-multiple-of"),
    ];

    pub(crate) const fn keyword(bound: Keyword) -> &'static str {
        let mut at = 0;
        while Self::BOUNDS[at].0 as u8 != bound as u8 {
            at += 1;
        }
        Self::BOUNDS[at].1
    }

    pub(crate) const fn new(digits: i128, scale: u32) -> Option<Self> {
        let fits = digits.unsigned_abs() >> 96 == 0 && scale <= 28;
        if fits { Some(Self { digits, scale }) } else { None }
    }

    /// Reads `-12.50`. `None` for other text, and for a number that would be rounded.
    pub(crate) const fn parse(text: &str) -> Option<Self> {
        let (sign, mut rest) = match text.as_bytes() {
            [b'-', rest @ ..] => (-1, rest),
            rest => (1, rest),
        };
        let [b'0'..=b'9', ..] = rest else { return None };
        let (mut digits, mut scale, mut in_fraction) = (0_i128, 0, false);
        // Zeros of the fraction count only once another digit follows them.
        let mut zeros = 0;
        while let [byte, tail @ ..] = rest {
            rest = tail;
            match (*byte, in_fraction) {
                (b'.', false) if !tail.is_empty() => in_fraction = true,
                (b'0', true) => zeros += 1,
                (b'0'..=b'9', _) if zeros < 28 => {
                    let Some(shifted) = digits.checked_mul(10_i128.pow(zeros as u32 + 1)) else {
                        return None;
                    };
                    digits = shifted.saturating_add((*byte - b'0') as i128);
                    scale += if in_fraction { zeros as u32 + 1 } else { 0 };
                    zeros = 0_usize;
                }
                _ => return None,
            }
        }
        Self::new(sign * digits, scale)
    }

    pub(crate) const fn compare(self, other: Self) -> Ordering {
        // Only the one with fewer places is shifted. If it saturates, it is the further from 0.
        let left = self.digits.saturating_mul(10_i128.pow(other.scale.saturating_sub(self.scale)));
        let right =
            other.digits.saturating_mul(10_i128.pow(self.scale.saturating_sub(other.scale)));
        match left.saturating_sub(right) {
            ..0 => Ordering::Less,
            0 => Ordering::Equal,
            1.. => Ordering::Greater,
        }
    }

    fn is_multiple_of(self, step: Self) -> bool {
        let shift = |rest: i128, _| Some(rest * 10 % step.digits);
        let rest = self.digits.checked_rem(step.digits).filter(|_| self.scale <= step.scale);
        rest.and_then(|rest| (self.scale..step.scale).try_fold(rest, shift)) == Some(0)
    }
}

/// An author's bound on a decimal.
pub(crate) struct DecimalBound {
    pub(crate) keyword: Keyword,
    pub(crate) limit: Decimal,
    /// The limit, as the author wrote it.
    pub(crate) shown: String,
}

impl DecimalBound {
    pub(super) fn check(&self, text: &str, report: &mut impl Report) {
        let holds = Decimal::parse(text).is_some_and(|value| match self.keyword {
            Keyword::Minimum => value.compare(self.limit).is_ge(),
            Keyword::Maximum => value.compare(self.limit).is_le(),
            Keyword::ExclusiveMinimum => value.compare(self.limit).is_gt(),
            Keyword::ExclusiveMaximum => value.compare(self.limit).is_lt(),
            _ => value.is_multiple_of(self.limit),
        });
        if !holds {
            report.report(self.keyword, &|| {
                format!("must be {} {}, but is {}", demand(self.keyword), self.shown, excerpt(text))
            });
        }
    }
}
