//! Finding where JSON tokens end, in text that may stop anywhere.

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

/// How much of a string's content can be decoded now, and whether the closing quote follows it.
/// An escape is left until it is whole, and so is the first half of a surrogate pair.
pub(super) fn decodable(bytes: &[u8]) -> (usize, bool) {
    let mut at = 0;
    loop {
        let len = match bytes[at..] {
            [] => return (at, false),
            [b'"', ..] => return (at, true),
            [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => 12,
            [b'\\', b'u', ..] => 6,
            [b'\\', ..] => 2,
            _ => 1,
        };
        if at + len > bytes.len() {
            return (at, false);
        }
        at += len;
    }
}
