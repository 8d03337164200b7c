use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use super::Report;
use crate::Keyword;

/// A JSON number.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Num {
    Integer(i128),
    /// Above `i128::MAX`.
    Huge(u128),
    Float(f64),
}

/// Every integer up to here has a float of its own.
const EXACT: f64 = (1_u64 << 53) as f64;

impl Num {
    /// Parses a well-formed JSON number. `None` if it is beyond `f64`.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let float = || text.parse().ok().filter(|float: &f64| float.is_finite()).map(Self::Float);
        if text.bytes().any(|byte| matches!(byte, b'.' | b'e' | b'E')) {
            return float();
        }
        text.parse()
            .map(Self::Integer)
            .or_else(|_| text.parse().map(Self::Huge))
            .ok()
            .or_else(float)
    }

    /// Whether a well-formed JSON number is within the range of `f64`.
    pub(crate) fn is_finite(text: &str) -> bool {
        (text.len() < 300 && !text.contains(['e', 'E'])) || Self::parse(text).is_some()
    }

    /// The number that a string spells, exactly as JSON would.
    pub(crate) fn spelled(text: &str) -> Option<Self> {
        let is_json = text.parse::<serde_json::Number>().is_ok();
        is_json.then(|| Self::parse(text)).flatten()
    }

    /// The integer that a map's key spells. Each has one spelling, or two keys could become one.
    pub(crate) fn of_key(key: &str) -> Option<Self> {
        Self::spelled(key).filter(|number| !matches!(number, Self::Float(_)) && key != "-0")
    }

    #[inline]
    pub(crate) fn of(number: &serde_json::Number) -> Option<Self> {
        let integer = number.as_i128().map(Self::Integer);
        integer
            .or_else(|| number.as_u128().map(Self::Huge))
            .or_else(|| number.as_f64().map(Self::Float))
    }

    #[inline]
    pub(crate) fn as_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Huge(integer) => integer as f64,
            Self::Float(float) => float,
        }
    }

    /// A whole float as the integer that it is sure to have been written for.
    pub(crate) fn normalised(self) -> Self {
        match self {
            Self::Float(float) if float.abs() < EXACT && float as i64 as f64 == float => {
                Self::Integer(float as i64 as i128)
            }
            other => other,
        }
    }

    #[inline(always)]
    pub(crate) fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left.cmp(&right),
            (Self::Float(left), Self::Float(right)) => {
                left.partial_cmp(&right).unwrap_or(Ordering::Equal)
            }
            // A small integer converts exactly, and far more quickly than 128 bits do.
            (Self::Float(left), Self::Integer(right)) if right as i32 as i128 == right => {
                left.partial_cmp(&f64::from(right as i32)).unwrap_or(Ordering::Equal)
            }
            (Self::Integer(left), Self::Float(right)) if left as i32 as i128 == left => {
                f64::from(left as i32).partial_cmp(&right).unwrap_or(Ordering::Equal)
            }
            _ => self.compare_mixed(other),
        }
    }

    fn compare_mixed(self, other: Self) -> Ordering {
        let rounded = self.as_f64().partial_cmp(&other.as_f64()).unwrap_or(Ordering::Equal);
        // Equal as floats means that both are whole, and may differ in the digits that a float
        // drops.
        let exact = |number| match number {
            Self::Integer(integer) if integer < 0 => (integer, 0),
            Self::Integer(integer) => (0, integer as u128),
            Self::Huge(integer) => (0, integer),
            Self::Float(float) => (float.min(0.0) as i128, float as u128),
        };
        rounded.then_with(|| exact(self).cmp(&exact(other)))
    }

    /// In decimal, so that 0.07 is a multiple of 0.01.
    fn is_multiple_of(self, step: Self) -> bool {
        match (self.normalised(), step.normalised()) {
            (Self::Integer(value), Self::Integer(step)) => {
                return value.checked_rem(step) == Some(0);
            }
            (Self::Huge(value), Self::Integer(step)) => {
                return value.is_multiple_of(step.unsigned_abs());
            }
            _ => {}
        }
        let (value, step) = (self.as_f64(), step.as_f64());
        let units = |number: f64, scale: f64| (number * scale).round();
        let mut scales = (0..=22).map(|places| 10_f64.powi(places));
        match scales.find(|scale| units(step, *scale) / scale == step) {
            Some(scale) if units(value, scale).abs() < EXACT => {
                units(value, scale) / scale == value
                    && units(value, scale) % units(step, scale) == 0.0
            }
            _ => (value / step).fract() == 0.0,
        }
    }
}

/// The same for numbers that compare as equal.
impl Hash for Num {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match *self {
            Self::Integer(integer) => integer.hash(state),
            Self::Huge(integer) => (integer as f64).to_bits().hash(state),
            Self::Float(float)
                if float.fract() == 0.0 && (-MAX_I128..MAX_I128).contains(&float) =>
            {
                (float as i128).hash(state)
            }
            Self::Float(float) => float.to_bits().hash(state),
        }
    }
}

const MAX_I128: f64 = i128::MAX as f64;

/// Whether it is a JSON integer of 2^53 or more, of either sign, which a float may not hold.
pub(crate) fn is_large_integer(text: &str) -> bool {
    let digits = text.strip_prefix('-').unwrap_or(text);
    !digits.starts_with(['0', '+'])
        && digits.parse::<u128>().is_ok_and(|size| size >= 1 << f64::MANTISSA_DIGITS)
}

/// Whether it is a large integer with just the digits that JavaScript writes for a float.
#[cfg(any(feature = "a2ui", feature = "conversation"))]
pub(crate) fn may_be_rounded(number: &serde_json::Number) -> bool {
    let text = number.to_string();
    is_large_integer(&text) && number.as_f64().is_some_and(|float| float.to_string() == text)
}

/// Whether the float has every digit of the JSON number that it was parsed from.
pub(crate) fn is_exact(text: &str, float: f64) -> bool {
    let significant = |text: &str| {
        let mantissa = text.split(['e', 'E']).next().unwrap_or_default();
        mantissa.replace(['-', '.'], "").trim_matches('0').to_owned()
    };
    let digits = significant(text);
    digits.len() <= 40
        && digits == significant(&format!("{float:.*e}", digits.len().saturating_sub(1)))
}

/// The `f64` with an `f32`'s own digits. A cast would make 0.10000000149 of 0.1.
pub(crate) fn widen(single: f32) -> f64 {
    // Trying the usual few decimals costs a tenth of printing and parsing.
    let rounded = |scale: f64| {
        (f64::from(single) * scale + 0.5_f64.copysign(single.into())) as i64 as f64 / scale
    };
    let mut short = [1.0, 1e1, 1e2, 1e3]
        .into_iter()
        .map(rounded)
        .filter(|_| (1e-3..1e3).contains(&single.abs()));
    // Rounded twice, the digits of 7.038531e-26 give its neighbour.
    let returns = |wide: &f64| *wide as f32 == single;
    let printed = || format!("{single:e}").parse().ok().filter(returns);
    short.find(returns).or_else(printed).unwrap_or(single.into())
}

impl fmt::Display for Num {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.normalised() {
            Self::Integer(integer) => integer.fmt(f),
            Self::Huge(integer) => integer.fmt(f),
            // `Debug` switches to an exponent, where `Display` would write 300 digits.
            Self::Float(float) => fmt::Debug::fmt(&float, f),
        }
    }
}

/// An author's bounds on a number.
#[derive(Default, Clone)]
pub(crate) struct NumberRules(pub(crate) Vec<(Keyword, Num)>);

impl NumberRules {
    /// Says whether the value is within them all.
    #[inline(always)]
    pub(crate) fn check(&self, value: Num, report: &mut impl Report) -> bool {
        let mut within = true;
        for (keyword, limit) in &self.0 {
            let holds = match keyword {
                Keyword::Minimum => value.compare(*limit).is_ge(),
                Keyword::Maximum => value.compare(*limit).is_le(),
                Keyword::ExclusiveMinimum => value.compare(*limit).is_gt(),
                Keyword::ExclusiveMaximum => value.compare(*limit).is_lt(),
                _ => value.is_multiple_of(*limit),
            };
            if !holds {
                Self::refuse(*keyword, *limit, value, report);
                within = false;
            }
        }
        within
    }

    #[cold]
    pub(crate) fn refuse(keyword: Keyword, limit: Num, value: Num, report: &mut dyn Report) {
        report.report(keyword, &|| format!("must be {} {limit}, but is {value}", demand(keyword)));
    }
}

/// The words before a bound's limit.
pub(super) fn demand(keyword: Keyword) -> &'static str {
    match keyword {
        Keyword::Minimum => "at least",
        Keyword::Maximum => "at most",
        Keyword::ExclusiveMinimum => "greater than",
        Keyword::ExclusiveMaximum => "less than",
        Keyword::MultipleOf => "a multiple of",
        _ => "other than",
    }
}
