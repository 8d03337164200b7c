//! Finding where JSON tokens end, in text that may stop anywhere.

use crate::read::json::{BadToken, plain_end, unescape};

/// Looks for the end of one value, a piece at a time.
#[derive(Clone, Copy, Default)]
pub(super) struct ValueEnd {
    depth: usize,
    in_string: bool,
    escaped: bool,
}

impl ValueEnd {
    /// The length of the rest of the value, if it ends in these bytes.
    pub(super) fn find(&mut self, bytes: &[u8]) -> Option<usize> {
        for (at, byte) in bytes.iter().enumerate() {
            match (self.in_string, byte) {
                _ if std::mem::take(&mut self.escaped) => continue,
                (true, b'\\') => self.escaped = true,
                (true, b'"') => self.in_string = false,
                (true, _) => continue,
                (false, b'"') => self.in_string = true,
                (false, b'[' | b'{') => self.depth += 1,
                // Only what follows a number or a word shows that it is whole.
                (false, b',' | b']' | b'}' | b' ' | b'\t' | b'\r' | b'\n') if self.depth == 0 => {
                    return Some(at);
                }
                (false, b']' | b'}') => self.depth -= 1,
                (false, _) => continue,
            }
            if self.depth == 0 && !self.in_string {
                return Some(at + 1);
            }
        }
        None
    }
}

/// Why the decoding of a string's content stopped.
pub(super) enum TextEnd {
    Quote,
    /// An escape is left until it is whole, and so is the first half of a surrogate pair.
    More,
    Malformed,
}

/// Decodes as much of a string's content as it can, and says how much of the text that took.
pub(super) fn decode(text: &str, decoded: &mut String) -> (usize, TextEnd) {
    let (bytes, mut start) = (text.as_bytes(), 0);
    loop {
        let end = plain_end(bytes, start);
        decoded.push_str(&text[start..end]);
        match unescape(&bytes[end..]) {
            _ if bytes.get(end) == Some(&b'"') => return (end + 1, TextEnd::Quote),
            Ok((character, len)) => {
                decoded.push(character);
                start = end + len;
            }
            Err(BadToken::CutOff) => return (end, TextEnd::More),
            Err(BadToken::Malformed(_)) => return (end, TextEnd::Malformed),
        }
    }
}

/// An object's first key and, if wanted and it is a string, its value. `None` until they have come.
pub(super) fn first_member(object: &str, wants_value: bool) -> Option<(String, String)> {
    let mut rest = object;
    let mut string_after = |mark: char| {
        let mut decoded = String::new();
        rest = rest.trim_ascii_start().strip_prefix(mark)?.trim_ascii_start();
        if let Some(content) = rest.strip_prefix('"') {
            let (len, TextEnd::Quote) = decode(content, &mut decoded) else { return None };
            rest = &content[len..];
        } else if rest.is_empty() {
            return None;
        }
        Some(decoded)
    };
    let key = string_after('{')?;
    let value = if wants_value && !key.is_empty() { string_after(':')? } else { String::new() };
    Some((key, value))
}
