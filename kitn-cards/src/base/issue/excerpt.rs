//! Untrusted text in messages, which end up in logs, terminals and prompts.

use std::fmt::{self, Write};

const MAX_CHARACTERS: usize = 40;

/// How many of the values that are allowed a message lists.
pub(crate) const LISTED: usize = 20;

/// The start of the text, quoted and escaped.
pub(crate) fn excerpt(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| match text.char_indices().nth(MAX_CHARACTERS) {
        Some((end, _)) => write!(f, "{:?}…", &text[..end]),
        None => write!(f, "{text:?}"),
    })
}

/// The text with whatever could steer a terminal or hide other text escaped.
pub(crate) fn printable(text: &str) -> impl fmt::Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|character| match character {
            '"' | '\'' | '\\' => f.write_char(character),
            _ => write!(f, "{}", character.escape_debug()),
        })
    })
}

/// Another library's message, which may quote a value whole.
pub(crate) fn abridged(message: &str) -> String {
    let kept = &message[..message.floor_char_boundary(200)];
    format!("{}{}", printable(kept), if kept.len() < message.len() { "…" } else { "" })
}
