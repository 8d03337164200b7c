//! Short cuts for the events that carry one fragment, which are nearly all of a stream.
//!
//! Each gives `None` for anything else, and the format's typed event reads that.

use jiter::Jiter;

/// More of the block at an index.
pub(super) struct Fragment<'a> {
    pub(super) index: u64,
    pub(super) piece: Piece,
    pub(super) text: &'a str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Piece {
    Text,
    Arguments,
    Thinking,
}

/// Buffers that serve every event.
#[derive(Default)]
pub(super) struct Shortcut {
    text: String,
    tape: Vec<u8>,
}

/// Reads an object with its members in any order. Keys are matched as written, escapes and all.
macro_rules! members {
    ($json:ident, $($key:pat $(if $guard:expr)? => $read:expr,)*) => {{
        let mut next = $json.next_object_bytes().ok()?;
        while let Some(key) = next {
            match key {
                $($key $(if $guard)? => $read,)*
            }
            next = $json.next_key_bytes().ok()?;
        }
    }};
}

impl Shortcut {
    pub(super) fn anthropic(&mut self, json: &str) -> Option<Fragment<'_>> {
        self.scan(json, |json, text| {
            let (mut is_delta, mut index, mut piece) = (None, None, None);
            members! { json,
                b"type" => is_delta = Some(expect(json, b"content_block_delta")?),
                b"index" => index = Some(number(json)?),
                b"delta" => members! { json,
                    b"type" => _ = json.next_bytes().ok()?,
                    b"partial_json" => take(json, text, &mut piece, Piece::Arguments)?,
                    b"text" => take(json, text, &mut piece, Piece::Text)?,
                    b"thinking" => take(json, text, &mut piece, Piece::Thinking)?,
                    _ => return None,
                },
                _ => return None,
            }
            is_delta.and(index).zip(piece)
        })
    }

    pub(super) fn responses(&mut self, json: &str) -> Option<Fragment<'_>> {
        self.scan(json, |json, text| {
            let (mut index, mut piece, mut delta) = (None, None, None);
            members! { json,
                b"type" => piece = Some(match json.next_bytes().ok()? {
                    b"response.function_call_arguments.delta" => Piece::Arguments,
                    b"response.output_text.delta" => Piece::Text,
                    b"response.reasoning_summary_text.delta" => Piece::Thinking,
                    b"response.reasoning_text.delta" => Piece::Thinking,
                    _ => return None,
                }),
                b"delta" => take(json, text, &mut delta, ())?,
                b"output_index" => index = Some(number(json)?),
                b"item_id" | b"obfuscation" => _ = json.next_bytes().ok()?,
                b"sequence_number" | b"content_index" | b"summary_index" => _ = number(json)?,
                b"item" | b"response" | b"arguments" | b"error" => return None,
                // An escape may spell one of those.
                key if key.contains(&b'\\') => return None,
                _ => json.next_skip().ok()?,
            }
            delta.and(index).zip(piece)
        })
    }

    fn scan(
        &mut self,
        json: &str,
        read: impl FnOnce(&mut Jiter<'_>, &mut String) -> Option<(u64, Piece)>,
    ) -> Option<Fragment<'_>> {
        let mut json = Jiter::with_tape(json.as_bytes(), std::mem::take(&mut self.tape));
        let read = read(&mut json, &mut self.text).filter(|_| json.finish().is_ok());
        self.tape = json.into_tape();
        read.map(|(index, piece)| Fragment { index, piece, text: &self.text })
    }
}

/// Reads the event's one fragment, and notes what it is.
fn take<T>(json: &mut Jiter<'_>, text: &mut String, seen: &mut Option<T>, kind: T) -> Option<()> {
    json.next_str().ok()?.clone_into(text);
    seen.replace(kind).is_none().then_some(())
}

fn expect(json: &mut Jiter<'_>, text: &[u8]) -> Option<()> {
    (json.next_bytes().ok()? == text).then_some(())
}

fn number(json: &mut Jiter<'_>) -> Option<u64> {
    let add = |sum: u64, digit: &u8| {
        sum.checked_mul(10)?.checked_add(char::from(*digit).to_digit(10)?.into())
    };
    json.next_number_bytes().ok()?.iter().try_fold(0, add)
}
