//! Plain text as Markdown that reads the same.

use crate::view::{Url, without_overrides};

/// Escapes all that could be markup, a link or a block's marker. Punctuation that cannot be is
/// left, since a renderer without Markdown shows the backslashes.
pub(super) fn escape(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for (at, line) in without_overrides(text).replace("\r\n", "\n").split(['\n', '\r']).enumerate()
    {
        out.push_str(if at > 0 { "  \n" } else { "" });
        let words = line.trim_start_matches([' ', '\t']);
        // An indent would start a code block.
        out.extend(std::iter::repeat_n('\u{a0}', line.len() - words.len()));
        let digits = words.bytes().take_while(u8::is_ascii_digit).count();
        for (at, letter) in words.char_indices() {
            let next = words[at + letter.len_utf8()..].chars().next();
            let ends_word = next.is_none_or(char::is_whitespace);
            let is_markup = match letter {
                ',' | ';' | '?' | '!' | '\'' | '"' | '(' | '%' | '/' => false,
                '-' | '+' | '=' => at == 0,
                '.' | ')' if at == digits && ends_word => true,
                ')' => false,
                // Some renderers make links of `example.com` and `https://..`.
                '.' if words[..at].ends_with(char::is_numeric) => {
                    next.is_some_and(char::is_alphabetic)
                }
                '.' => next.is_some_and(char::is_alphanumeric),
                ':' => !ends_word && !next.is_some_and(|it| it.is_ascii_digit()),
                _ => letter.is_ascii_punctuation(),
            };
            out.extend(is_markup.then_some('\\').into_iter().chain([letter]));
        }
    }
    out
}

/// [`escape`], on one line and with no space around it.
pub(super) fn inline(text: &str) -> String {
    escape(&text.trim().replace(['\r', '\n'], " "))
}

pub(super) fn strong(text: &str) -> String {
    let text = inline(text);
    if text.is_empty() { text } else { format!("**{text}**") }
}

/// A checked URL has no space, angle bracket or backslash, but it may look like an entity.
pub(super) fn link(label: &str, url: &Url) -> String {
    format!("[{}](<{}>)", inline(label), url.as_str().replace('&', "\\&"))
}

/// A code block, whose fence is longer than any that the code has.
pub(super) fn fenced(code: &str) -> String {
    let fence = |mark: char| {
        let longest = code.split(|letter| letter != mark).map(str::len).max().unwrap_or(0);
        mark.to_string().repeat(longest.max(2) + 1)
    };
    let fence = std::cmp::min_by_key(fence('`'), fence('~'), String::len);
    format!("{fence}\n{}\n{fence}", without_overrides(code))
}

/// Markdown as a list's item.
pub(super) fn item(markdown: &str) -> String {
    // A marker with nothing after it could be a rule, or the underline of a heading.
    let filler = if markdown.is_empty() || markdown.starts_with(' ') { "\u{a0}" } else { "" };
    format!("- {filler}{}", markdown.replace('\n', "\n  "))
}

pub(super) fn quoted(markdown: &str) -> String {
    format!("> {}", markdown.replace('\n', "\n> "))
}
