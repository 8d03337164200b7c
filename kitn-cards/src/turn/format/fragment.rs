//! Short cuts for the events that add one fragment to a block, which are nearly all of a stream.
//!
//! Each gives `None` for anything else, and the format's typed event reads that.

use jiter::Jiter;

use super::pattern::{Holes, Pattern, Reading, has_escape, members, number};

/// More of the block or item at an index.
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

    fn scan(
        &mut self,
        json: &str,
        walk: impl FnOnce(&mut Jiter<'_>, &mut Holes) -> Option<(u64, Piece)>,
    ) -> Option<Fragment<'_>> {
        let Reading { meaning: (index, piece), text, .. } = self.0.read(json, walk)?;
        Some(Fragment { index, piece, text })
    }
}

fn expect(json: &mut Jiter<'_>, text: &[u8]) -> Option<()> {
    (json.next_bytes().ok()? == text).then_some(())
}
