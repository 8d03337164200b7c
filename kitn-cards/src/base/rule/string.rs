use std::ops::Range;

use super::format::Format;
use super::{DecimalBound, Pattern, Report, check_count, url};
use crate::Keyword;
use crate::base::issue::excerpt;

/// What a string must be. Lengths count code points.
pub(crate) struct StringRules {
    pub(crate) min: usize,
    pub(crate) max: usize,
    pub(crate) content: Vec<StringRule>,
}

pub(crate) enum StringRule {
    Pattern(Pattern),
    Format(Format),
    Schemes(Vec<String>),
    /// For a URL whose author named no schemes.
    NoScripts,
    /// A decimal that 96 bits hold without rounding.
    Decimal,
    Bound(DecimalBound),
}

impl Default for StringRules {
    fn default() -> Self {
        Self { min: 0, max: usize::MAX, content: Vec::new() }
    }
}

impl StringRules {
    /// The lengths in bytes at which any text is valid.
    pub(crate) fn safe_lengths(&self) -> Range<usize> {
        if self.content.is_empty() { self.fitting_lengths() } else { 0..0 }
    }

    /// A code point takes one to four bytes, so most strings need no counting.
    #[inline]
    fn fitting_lengths(&self) -> Range<usize> {
        self.min.saturating_mul(4).saturating_sub(3)..self.max.saturating_add(1)
    }

    /// Whether it must be a URL by RFC 3986, which has no letters but ASCII.
    #[inline]
    pub(crate) fn is_strict_url(&self) -> bool {
        self.content.iter().any(|content| matches!(content, StringRule::Format(Format::Uri)))
    }

    pub(crate) fn check(&self, text: &str, report: &mut impl Report) {
        if !self.fitting_lengths().contains(&text.len()) {
            let keywords = [Keyword::MinLength, Keyword::MaxLength];
            check_count(text.chars().count(), self.min..=self.max, keywords, report);
        }
        let (mut well_formed, mut is_misspelled) = (false, false);
        for content in &self.content {
            match content {
                StringRule::Pattern(pattern) if !pattern.is_match(text) => {
                    is_misspelled = true;
                    report.report(Keyword::Pattern, &|| {
                        format!(
                            "must match the regex `{}`, but is {}",
                            pattern.source,
                            excerpt(text)
                        )
                    })
                }
                StringRule::Format(format) if !format.is_match(text) => {
                    let message =
                        || format!("must be {}, but is {}", format.description(), excerpt(text));
                    if format.is_url() {
                        // Any other issue with the URL would follow from this one.
                        return report.report_hard(Keyword::Format, &message);
                    }
                    report.report(Keyword::Format, &message);
                }
                StringRule::Format(format) => well_formed |= *format == Format::Uri,
                StringRule::Schemes(schemes) => {
                    url::check_scheme(text, schemes, well_formed, report)
                }
                StringRule::NoScripts => url::check_no_script(text, report),
                StringRule::Decimal if !fits_96_bits(text) => {
                    is_misspelled = true;
                    report.report(Keyword::Type, &|| {
                        format!("must have at most 28 digits, but is {}", excerpt(text))
                    });
                }
                StringRule::Bound(bound) if !is_misspelled => bound.check(text, report),
                StringRule::Pattern(_) | StringRule::Decimal | StringRule::Bound(_) => {}
            }
        }
    }
}

fn fits_96_bits(decimal: &str) -> bool {
    let decimal = if decimal.contains('.') { decimal.trim_end_matches('0') } else { decimal };
    let mut digits = decimal.chars().filter_map(|character| character.to_digit(10));
    let append =
        |value: u128, digit| Some(value * 10 + u128::from(digit)).filter(|it| it >> 96 == 0);
    digits.try_fold(0, append).is_some()
}

/// `==` for names, which are mostly too short to be worth a call to `memcmp`.
#[inline(always)]
pub(crate) fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    #[inline(always)]
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk()
            && left.last_chunk::<N>() == right.last_chunk()
    }
    left.len() == right.len()
        && match left.len() {
            4..8 => same_ends::<4>(left, right),
            8..=16 => same_ends::<8>(left, right),
            2..4 => same_ends::<2>(left, right),
            _ => left == right,
        }
}
