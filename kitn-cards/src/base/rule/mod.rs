//! The checks on single strings and numbers, shared by the reader and by forms.

mod decimal;
pub(crate) mod format;
mod number;
mod pattern;
mod string;
pub(crate) mod url;
mod weight;

pub(crate) use decimal::{Decimal, DecimalBound};
#[cfg(any(feature = "a2ui", feature = "conversation"))]
pub(crate) use number::may_be_rounded;
pub(crate) use number::{Num, NumberRules, is_exact, is_large_integer, widen};
pub(crate) use pattern::{Pattern, PatternBudget};
pub(crate) use string::{StringRule, StringRules, same_bytes};
pub(crate) use weight::{text_weight, weight};

use std::ops::RangeInclusive;

use crate::Keyword;
use crate::base::issue::Issue;

/// A sink for issues. The message is built only if the issue is kept.
pub(crate) trait Report {
    fn report(&mut self, keyword: Keyword, message: &dyn Fn() -> String);

    /// For an issue that is hard whatever its keyword.
    fn report_hard(&mut self, keyword: Keyword, message: &dyn Fn() -> String);
}

impl Report for Vec<Issue> {
    fn report(&mut self, keyword: Keyword, message: &dyn Fn() -> String) {
        self.push(Issue::of(keyword, message()));
    }

    fn report_hard(&mut self, keyword: Keyword, message: &dyn Fn() -> String) {
        self.push(Issue { keyword, ..Issue::hard(message()) });
    }
}

/// As in "1 item" and "2 items".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// Checks how many characters, items or keys a value has. The keywords are the two bounds'.
#[inline]
pub(crate) fn check_count(
    count: usize,
    allowed: RangeInclusive<usize>,
    keywords: [Keyword; 2],
    report: &mut impl Report,
) {
    if !allowed.contains(&count) {
        miscounted(count, allowed.into_inner(), keywords, report);
    }
}

#[cold]
fn miscounted(
    count: usize,
    (min, max): (usize, usize),
    [low, high]: [Keyword; 2],
    report: &mut dyn Report,
) {
    let (keyword, side, limit) =
        if count < min { (low, "at least", min) } else { (high, "at most", max) };
    let side = if min == max { "exactly" } else { side };
    let noun = match low {
        Keyword::MinLength => "character",
        Keyword::MinItems => "item",
        _ => "key",
    };
    report
        .report(keyword, &|| format!("must have {side} {}, but has {count}", counted(limit, noun)));
}
