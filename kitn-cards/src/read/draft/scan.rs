//! Finding where JSON tokens end, in text that may stop anywhere.

use jiter::Jiter;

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
    Fault,
}

/// Decodes as much of a string's content as it can, and says how much of the text that took.
pub(super) fn decode(text: &str, decoded: &mut String) -> (usize, TextEnd) {
    let (bytes, mut at) = (text.as_bytes(), 0);
    loop {
        let plain = bytes[at..].iter().take_while(|byte| !matches!(byte, b'"' | b'\\' | ..b' '));
        let start = at;
        at += plain.count();
        decoded.push_str(&text[start..at]);
        let len = match bytes[at..] {
            [] => return (at, TextEnd::More),
            [b'"', ..] => return (at + 1, TextEnd::Quote),
            [b'\\', b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', ..] => 12,
            [b'\\', b'u', ..] => 6,
            [b'\\', ..] => 2,
            _ => return (at, TextEnd::Fault),
        };
        let Some(escape) = bytes.get(at..at + len) else { return (at, TextEnd::More) };
        let Some(character) = unescape(escape) else { return (at, TextEnd::Fault) };
        decoded.push(character);
        at += len;
    }
}

fn unescape(escape: &[u8]) -> Option<char> {
    match escape {
        br"\n" => Some('\n'),
        br#"\""# => Some('"'),
        _ => Jiter::new(&[b"\"", escape, b"\""].concat()).next_str().ok()?.parse().ok(),
    }
}
