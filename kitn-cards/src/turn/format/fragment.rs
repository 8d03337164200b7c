//! Short cuts for the events that carry one fragment, which are nearly all of a stream.
//!
//! Each gives `None` for anything else, and the format's typed event reads that.

use jiter::{Jiter, Peek};

use super::pattern::{Holes, Pattern};

/// More of the block, item or call at an index.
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

#[derive(Default)]
pub(super) struct Shortcut(Pattern<(u64, Piece)>);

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
        self.scan(json, |json, holes| {
            let (mut is_delta, mut index, mut piece) = (None, None, None);
            members! { json,
                b"type" => is_delta = Some(expect(json, b"content_block_delta")?),
                b"index" => index = Some(number(json)?),
                b"delta" => members! { json,
                    b"type" => _ = json.next_bytes().ok()?,
                    b"partial_json" => piece = Some(holes.fragment(json, Piece::Arguments)?),
                    b"text" => piece = Some(holes.fragment(json, Piece::Text)?),
                    b"thinking" => piece = Some(holes.fragment(json, Piece::Thinking)?),
                    _ => return None,
                },
                _ => return None,
            }
            is_delta.and(index).zip(piece)
        })
    }

    pub(super) fn responses(&mut self, json: &str) -> Option<Fragment<'_>> {
        self.scan(json, |json, holes| {
            let (mut index, mut piece) = (None, None);
            members! { json,
                b"type" => piece = Some(match json.next_bytes().ok()? {
                    b"response.function_call_arguments.delta" => Piece::Arguments,
                    b"response.output_text.delta" => Piece::Text,
                    b"response.reasoning_summary_text.delta" => Piece::Thinking,
                    b"response.reasoning_text.delta" => Piece::Thinking,
                    _ => return None,
                }),
                b"delta" => holes.fragment(json, ())?,
                b"output_index" => index = Some(number(json)?),
                b"sequence_number" | b"obfuscation" => holes.noise(json)?,
                b"item" | b"response" | b"arguments" | b"error" => return None,
                key if has_escape(key) => return None,
                _ => json.next_skip().ok()?,
            }
            index.zip(piece)
        })
    }

    pub(super) fn bedrock(&mut self, json: &str) -> Option<Fragment<'_>> {
        self.scan(json, |json, holes| {
            let (mut index, mut piece) = (None, None);
            members! { json,
                b"contentBlockDelta" => members! { json,
                    b"contentBlockIndex" => index = Some(number(json)?),
                    b"delta" => members! { json,
                        b"text" => piece = Some(holes.fragment(json, Piece::Text)?),
                        b"toolUse" => members! { json,
                            b"input" => piece = Some(holes.fragment(json, Piece::Arguments)?),
                            _ => return None,
                        },
                        _ => return None,
                    },
                    // Padding.
                    b"p" => holes.noise(json)?,
                    _ => return None,
                },
                _ => return None,
            }
            index.zip(piece)
        })
    }

    pub(super) fn openai(&mut self, json: &str) -> Option<Fragment<'_>> {
        self.scan(json, |json, holes| {
            let mut meaning = None;
            members! { json,
                b"choices" => meaning = Some(only_item(json, holes, openai_choice)?),
                b"created" | b"obfuscation" | b"usage" => holes.noise(json)?,
                key if key == b"error" || has_escape(key) => return None,
                _ => json.next_skip().ok()?,
            }
            meaning
        })
    }

    fn scan(
        &mut self,
        json: &str,
        walk: impl FnOnce(&mut Jiter<'_>, &mut Holes) -> Option<(u64, Piece)>,
    ) -> Option<Fragment<'_>> {
        self.0.read(json, walk).map(|((index, piece), text)| Fragment { index, piece, text })
    }
}

fn openai_choice(json: &mut Jiter<'_>, holes: &mut Holes) -> Option<(u64, Piece)> {
    let mut meaning = None;
    members! { json,
        b"index" => _ = number(json).filter(|index| *index == 0)?,
        b"delta" => members! { json,
            b"role" => json.next_skip().ok()?,
            b"content" => meaning = openai_text(json, holes, Piece::Text)?.or(meaning),
            b"reasoning_content" => meaning = openai_text(json, holes, Piece::Thinking)?.or(meaning),
            b"tool_calls" => meaning = Some(only_item(json, holes, openai_call)?),
            _ => json.next_null().ok()?,
        },
        _ => json.next_null().ok()?,
    }
    meaning
}

/// `Some(None)` for `null`.
fn openai_text(
    json: &mut Jiter<'_>,
    holes: &mut Holes,
    piece: Piece,
) -> Option<Option<(u64, Piece)>> {
    match json.peek().ok()? {
        Peek::Null => json.known_null().ok().map(|()| None),
        _ => holes.fragment(json, Some((0, piece))),
    }
}

fn openai_call(json: &mut Jiter<'_>, holes: &mut Holes) -> Option<(u64, Piece)> {
    let (mut index, mut piece) = (None, None);
    members! { json,
        b"index" => index = Some(number(json)?),
        b"type" => json.next_skip().ok()?,
        b"function" => members! { json,
            b"arguments" => piece = Some(holes.fragment(json, Piece::Arguments)?),
            _ => json.next_null().ok()?,
        },
        _ => json.next_null().ok()?,
    }
    index.zip(piece)
}

fn only_item<T>(
    json: &mut Jiter<'_>,
    holes: &mut Holes,
    read: fn(&mut Jiter<'_>, &mut Holes) -> Option<T>,
) -> Option<T> {
    json.next_array().ok()??;
    read(json, holes).filter(|_| matches!(json.array_step(), Ok(None)))
}

/// An escape may spell a key that matters.
fn has_escape(key: &[u8]) -> bool {
    key.contains(&b'\\')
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
