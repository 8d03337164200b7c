//! Links as plain text. Brackets that are no link, as in `[0, 1]` or `rows[i][j]`, stay.

use std::collections::HashMap;

type Targets<'a> = HashMap<String, &'a str>;

/// Keeps each link's text, and its target too if that is a web address.
pub(super) fn unlinked<'a>(mut rest: &'a str, targets: &Targets<'a>) -> String {
    let mut text = String::new();
    while let Some(at) = rest.find(['`', '\\', '[', '<']) {
        text += &rest[..at];
        rest = &rest[at..];
        let follows_word = text.ends_with(|last: char| last.is_alphanumeric() || last == ']');
        if let Some((label, target, after)) = link(rest, follows_word, targets) {
            let label = unlinked(label, targets);
            text += &match (is_web(target), label == target) {
                (true, false) => format!("{label} ({target})"),
                _ => without_kind(&label),
            };
            rest = after;
        } else if let Some(after) = rest.strip_prefix('\\').filter(|it| it.starts_with(['[', ']']))
        {
            text += &after[..1];
            rest = &after[1..];
        } else {
            let (kept, after) = rest.split_at(code_span(rest).unwrap_or(1));
            text += kept;
            rest = after;
        }
    }
    text + rest
}

/// The text and the target of the link at the start, and what follows it.
fn link<'a>(
    text: &'a str,
    follows_word: bool,
    targets: &Targets<'a>,
) -> Option<(&'a str, &'a str, &'a str)> {
    if let Some((url, after)) = enclosed(text, b"<>") {
        return (is_web(url) && !url.contains(' ')).then_some((url, url, after));
    }
    let (label, after) = enclosed(text, b"[]")?;
    if let Some((inside, after)) = enclosed(after, b"()") {
        let (target, title) = inside.trim().split_once(' ').unwrap_or((inside.trim(), ""));
        let is_link = title.is_empty() || title.starts_with(['"', '\'']);
        if is_link && (!follows_word || is_web(target)) {
            return Some((label, target.trim_matches(['<', '>']), after));
        }
    }
    let resolve = |name: &'a str| {
        let defined = targets.get(&name.to_lowercase()).map(|it| it.trim_matches(['<', '>']));
        defined.or(is_item(name).then_some(name)).filter(|_| !follows_word)
    };
    let reference = enclosed(after, b"[]").and_then(|(name, after)| {
        Some((label, resolve(if name.is_empty() { label } else { name })?, after))
    });
    reference.or_else(|| Some((label, resolve(label)?, after)))
}

/// What is between a bracket at the start and its partner, and what follows.
fn enclosed<'a>(text: &'a str, &[open, close]: &[u8; 2]) -> Option<(&'a str, &'a str)> {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 1, 1);
    bytes.first().filter(|first| **first == open)?;
    while depth > 0 {
        let byte = *bytes.get(at)?;
        depth += i32::from(byte == open) - i32::from(byte == close);
        at += if byte == b'`' { code_span(&text[at..])? } else { 1 };
    }
    Some((&text[1..at - 1], &text[at..]))
}

/// The length of the code span at the start, or of its backticks if it never ends.
fn code_span(text: &str) -> Option<usize> {
    let (marks, rest) = text.split_at(text.find(|it| it != '`').unwrap_or(text.len()));
    (!marks.is_empty()).then(|| rest.find(marks).map_or(marks.len(), |at| at + 2 * marks.len()))
}

fn is_web(target: &str) -> bool {
    target.starts_with("https://") || target.starts_with("http://")
}

/// Whether a label names a Rust item. A bare word such as `[optional]` or `[USD]` is prose.
fn is_item(label: &str) -> bool {
    let path = label.trim_matches('`');
    let is_path = path.starts_with(|first: char| first.is_alphabetic() || "_&:".contains(first))
        && path.chars().all(|it| it.is_alphanumeric() || "_:<>()!@&".contains(it));
    let is_type = path.starts_with(char::is_uppercase) && path.contains(char::is_lowercase);
    let is_code = label.starts_with('`') && label.ends_with('`') && !path.contains('`');
    is_code || (is_path && (is_type || path.contains("::") || path.ends_with("()")))
}

/// Without the `struct@` that tells rustdoc which item is meant.
fn without_kind(label: &str) -> String {
    const KINDS: &[&str] = &[
        "const", "derive", "enum", "field", "fn", "macro", "method", "mod", "prim", "static",
        "struct", "trait", "type", "variant",
    ];
    match label.trim_start_matches('`').split_once('@') {
        Some((kind, _)) if KINDS.contains(&kind) => label.replacen(&format!("{kind}@"), "", 1),
        _ => label.to_owned(),
    }
}
