//! Escaping text that only the compiler can see, such as a description that is a constant. The
//! derive escapes literals itself.

use super::{Filled, Text};

/// The inside of a JSON string, in fewer than `N` bytes.
pub struct Escaped<const N: usize> {
    bytes: Filled<N>,
    len: usize,
}

impl<const N: usize> Escaped<N> {
    /// Fails the build if the text does not fit.
    #[track_caller]
    pub const fn new(text: &str) -> Self {
        let mut bytes = Filled::EMPTY;
        let len = escape(text, &mut bytes.text());
        assert!(len < N, "a generic type's `description` constant must be under 8 KiB: shorten it");
        Self { bytes, len }
    }

    /// The escaped text.
    pub const fn as_str(&self) -> &str {
        self.bytes.prefix(self.len)
    }
}

/// The `N` that this text needs.
pub const fn escaped_size(text: &str) -> usize {
    escape(text, &mut Text::discarding()) + 1
}

/// The `N` for text that depends on a type parameter, from which no size can be computed.
pub const GENERIC_ESCAPED_SIZE: usize = 8192;

/// Escapes the same characters as the derive, and gives the escaped length.
const fn escape(mut text: &str, out: &mut Text<'_>) -> usize {
    let mut rest = text.as_bytes();
    loop {
        let (code, tail) = match rest {
            [] => break,
            [byte @ (..0x20 | b'"' | b'\\' | 0x7f), tail @ ..]
            | [0xc2, byte @ 0x80..0xa0, tail @ ..] => (*byte as usize, tail),
            [0xe2, 0x80, byte @ (0xa8 | 0xa9), tail @ ..] => (0x2028 + (*byte as usize & 1), tail),
            [_, tail @ ..] => {
                rest = tail;
                continue;
            }
        };
        out.push(text.split_at(text.len() - rest.len()).0);
        match code {
            0x0a => out.push("\\n"),
            0x22 => out.push("\\\""),
            0x5c => out.push("\\\\"),
            _ => out.push_all(&["\\u", hex(code >> 12), hex(code >> 8), hex(code >> 4), hex(code)]),
        }
        (text, rest) = (text.split_at(text.len() - tail.len()).1, tail);
    }
    out.push(text);
    out.len()
}

/// The last hexadecimal digit.
const fn hex(number: usize) -> &'static str {
    "0123456789abcdef".split_at(number % 16).1.split_at(1).0
}

/// `text`, or `other` if it is empty. A card's description cannot be empty.
pub const fn text_or<'a>(text: &'a str, other: &'a str) -> &'a str {
    if text.is_empty() { other } else { text }
}
