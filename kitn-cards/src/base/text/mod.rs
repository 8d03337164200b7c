//! Building text in `const fn`s.

mod buffer;
mod escaped;
mod message;

pub(crate) use buffer::{Filled, Text};
pub use escaped::{Escaped, GENERIC_ESCAPED_SIZE, escaped_size, text_or};
pub(crate) use message::Message;
pub use message::{raise, refuse};

/// A `for` loop over a slice, which a `const fn` cannot write itself.
macro_rules! each {
    (for $item:pat in $($slice:ident).+ $body:block) => {{
        let mut rest: &[_] = $($slice).+;
        while let [$item, tail @ ..] = rest {
            rest = tail;
            $body
        }
    }};
}
pub(crate) use each;

pub(crate) const fn same(left: &str, right: &str) -> bool {
    let (mut left, mut right) = (left.as_bytes(), right.as_bytes());
    // From the end, where names of one family differ.
    while let ([left_head @ .., a], [right_head @ .., b]) = (left, right) {
        if *a != *b {
            return false;
        }
        (left, right) = (left_head, right_head);
    }
    matches!((left, right), ([], []))
}

pub(crate) const fn contains(list: &[&str], wanted: &str) -> bool {
    each!(for item in list {
        if same(item, wanted) {
            return true;
        }
    });
    false
}

/// The text that a JSON string stands for, given without its quotes.
pub(crate) fn unescape(escaped: &str) -> String {
    serde_json::from_str(&format!("\"{escaped}\"")).expect("schema text is JSON-escaped")
}
