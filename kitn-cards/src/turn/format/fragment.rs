//! Short cuts for the events that carry one fragment, which are nearly all of a stream.
//!
//! Each gives `None` for anything else, and the format's typed event reads that.

use std::ops::Range;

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
    found: Found,
    tape: Vec<u8>,
    /// The last event that was walked, since the next is likely to differ in its fragment alone.
    pattern: Pattern,
}

/// An event's one fragment.
#[derive(Default)]
struct Found {
    text: String,
    /// Of the string in the event.
    span: Option<Range<usize>>,
}

#[derive(Default)]
struct Pattern {
    before: Vec<u8>,
    after: Vec<u8>,
    meaning: Option<(u64, Piece)>,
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
        self.scan(json, |json, found| {
            let (mut is_delta, mut index, mut piece) = (None, None, None);
            members! { json,
                b"type" => is_delta = Some(expect(json, b"content_block_delta")?),
                b"index" => index = Some(number(json)?),
                b"delta" => members! { json,
                    b"type" => _ = json.next_bytes().ok()?,
                    b"partial_json" => piece = Some(found.take(json, Piece::Arguments)?),
                    b"text" => piece = Some(found.take(json, Piece::Text)?),
                    b"thinking" => piece = Some(found.take(json, Piece::Thinking)?),
                    _ => return None,
                },
                _ => return None,
            }
            is_delta.and(index).zip(piece)
        })
    }

    pub(super) fn responses(&mut self, json: &str) -> Option<Fragment<'_>> {
        self.scan(json, |json, found| {
            let (mut index, mut piece, mut delta) = (None, None, None);
            members! { json,
                b"type" => piece = Some(match json.next_bytes().ok()? {
                    b"response.function_call_arguments.delta" => Piece::Arguments,
                    b"response.output_text.delta" => Piece::Text,
                    b"response.reasoning_summary_text.delta" => Piece::Thinking,
                    b"response.reasoning_text.delta" => Piece::Thinking,
                    _ => return None,
                }),
                b"delta" => delta = Some(found.take(json, ())?),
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

    pub(super) fn bedrock(&mut self, json: &str) -> Option<Fragment<'_>> {
        self.scan(json, |json, found| {
            let (mut index, mut piece) = (None, None);
            members! { json,
                b"contentBlockDelta" => members! { json,
                    b"contentBlockIndex" => index = Some(number(json)?),
                    b"delta" => members! { json,
                        b"text" => piece = Some(found.take(json, Piece::Text)?),
                        b"toolUse" => members! { json,
                            b"input" => piece = Some(found.take(json, Piece::Arguments)?),
                            _ => return None,
                        },
                        _ => return None,
                    },
                    // Padding.
                    b"p" => _ = json.next_bytes().ok()?,
                    _ => return None,
                },
                _ => return None,
            }
            index.zip(piece)
        })
    }

    fn scan(
        &mut self,
        json: &str,
        walk: impl FnOnce(&mut Jiter<'_>, &mut Found) -> Option<(u64, Piece)>,
    ) -> Option<Fragment<'_>> {
        let json = json.as_bytes();
        let (index, piece) = self.like_the_last(json).or_else(|| {
            let meaning =
                self.read(json, |json, found| walk(json, found).filter(|_| json.finish().is_ok()))?;
            let span = self.found.span.take()?;
            json[..span.start].clone_into(&mut self.pattern.before);
            json[span.end..].clone_into(&mut self.pattern.after);
            self.pattern.meaning = Some(meaning);
            Some(meaning)
        })?;
        Some(Fragment { index, piece, text: &self.found.text })
    }

    fn like_the_last(&mut self, json: &[u8]) -> Option<(u64, Piece)> {
        let meaning = self.pattern.meaning?;
        let rest = json.strip_prefix(&*self.pattern.before)?;
        self.read(rest, |json, found| found.take(json, ()))?;
        let (after, known) = (&rest[self.found.span.take()?.end..], &self.pattern.after);
        // Anthropic pads its events with spaces among the closing braces.
        let is_alike =
            after == known || braces(after).is_some_and(|count| braces(known) == Some(count));
        is_alike.then_some(meaning)
    }

    fn read<T>(
        &mut self,
        json: &[u8],
        read: impl FnOnce(&mut Jiter<'_>, &mut Found) -> Option<T>,
    ) -> Option<T> {
        self.found.span = None;
        let mut json = Jiter::with_tape(json, std::mem::take(&mut self.tape));
        let read = read(&mut json, &mut self.found);
        self.tape = json.into_tape();
        read
    }
}

impl Found {
    /// Reads the fragment and gives `kind`, unless the event had one already.
    fn take<T>(&mut self, json: &mut Jiter<'_>, kind: T) -> Option<T> {
        let start = json.current_index();
        json.next_str().ok()?.clone_into(&mut self.text);
        self.span.replace(start..json.current_index()).is_none().then_some(kind)
    }
}

/// How many closing braces the text has, if it has nothing else but spaces.
fn braces(text: &[u8]) -> Option<usize> {
    text.iter().try_fold(0, |count, byte| match byte {
        b'}' => Some(count + 1),
        b' ' => Some(count),
        _ => None,
    })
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
