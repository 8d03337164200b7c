//! Untrusted text in messages, which end up in logs, terminals and prompts.

use std::fmt;

const MAX_CHARACTERS: usize = 40;

/// How many of the values that are allowed a message lists.
const LISTED: usize = 20;

/// The start of the text, quoted and escaped.
pub(crate) fn excerpt(text: &str) -> impl fmt::Display {
    let end = text.char_indices().nth(MAX_CHARACTERS).map_or(text.len(), |(end, _)| end);
    let (shown, more) = (&text[..end], if end < text.len() { "…" } else { "" });
    // Escaped quotes would be escaped again on their way to the model.
    let quote = if shown.contains('"') { '`' } else { '"' };
    fmt::from_fn(move |f| write!(f, "{quote}{}{quote}{more}", printable(shown)))
}

/// The text with whatever could steer a terminal or hide other text escaped.
pub(crate) fn printable(text: &str) -> impl fmt::Display {
    const KEPT: [char; 3] = ['"', '\'', '\\'];
    // Whole runs, because a combining mark is escaped only where it has no letter before it.
    fmt::from_fn(move |f| {
        text.split_inclusive(KEPT).try_for_each(|piece| {
            let (run, kept) = piece.split_at(piece.trim_end_matches(KEPT).len());
            write!(f, "{}{kept}", run.escape_debug())
        })
    })
}

/// Another library's message, which may quote a value whole.
pub(crate) fn abridged(message: &str) -> String {
    let kept = &message[..message.floor_char_boundary(200)];
    format!("{}{}", printable(kept), if kept.len() < message.len() { "…" } else { "" })
}

/// As in `one of "a", "b"`, with each value as it is to be shown.
pub(crate) fn one_of(values: impl ExactSizeIterator<Item = impl AsRef<str>>) -> String {
    let count = values.len();
    let mut list = String::from(if count > 1 { "one of " } else { "" });
    for (index, value) in values.take(LISTED).enumerate() {
        list.extend([if index > 0 { ", " } else { "" }, value.as_ref()]);
    }
    if count > LISTED {
        list += &format!(", and {} more", count - LISTED);
    }
    list
}

/// The known word that `word` is most like, if it is much like one.
pub(crate) fn nearest<'k>(word: &str, known: impl Iterator<Item = &'k str>) -> Option<&'k str> {
    let word = word[..word.floor_char_boundary(64)].to_lowercase();
    let scored = known.map(|known| (strsim::jaro_winkler(&word, &known.to_lowercase()), known));
    scored
        .filter(|(score, _)| *score > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|(_, known)| known)
}
