//! The checks on single strings and numbers, shared by the reader and by forms.

pub(crate) mod format;
mod number;
mod pattern;
mod string;
pub(crate) mod url;
mod weight;

pub(crate) use number::{Num, NumberRules};
pub(crate) use pattern::{Pattern, PatternBudget};
pub(crate) use string::{Content, StringRules, same_text};
pub(crate) use weight::{text_weight, weight};

use std::fmt::{self, Write};

use crate::Keyword;
use crate::base::issue::Issue;

/// Takes issues. The message is built only if the issue is kept.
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

/// `format!` with room for a usual message, which would otherwise be grown twice or more.
pub(crate) fn message(arguments: fmt::Arguments<'_>) -> String {
    let mut message = String::with_capacity(120);
    let _ = message.write_fmt(arguments);
    message
}

/// As in "1 item" and "2 items".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
