//! URL schemes as a browser reads them, which is more leniently than RFC 3986 does.

use std::borrow::Cow;

use super::{Report, same_bytes};
use crate::Keyword;
use crate::base::issue::excerpt;

/// The values of `format` that make a string a URL.
pub(crate) const FORMATS: &[&str] = &["uri", "uri-reference", "iri", "iri-reference", "url"];

/// The scheme in lower case, and what follows its colon. A browser drops leading spaces and
/// control characters, and tabs and newlines anywhere, so `" java\nscript:"` has one.
#[inline]
pub(crate) fn split_scheme(url: &str) -> Option<(Cow<'_, str>, &str)> {
    if let Some(rest) = url.strip_prefix("https:") {
        return Some((Cow::Borrowed("https"), rest));
    }
    split_any_scheme(url)
}

fn split_any_scheme(url: &str) -> Option<(Cow<'_, str>, &str)> {
    let is_dropped = |byte: u8| matches!(byte, b'\t' | b'\n' | b'\r');
    let url = url.trim_start_matches(|character| character <= ' ');
    let mut is_canonical = true;
    for (at, byte) in url.bytes().enumerate() {
        match byte {
            b'a'..=b'z' => {}
            b'0'..=b'9' | b'+' | b'-' | b'.' if at > 0 => {}
            b':' if at > 0 && is_canonical => {
                return Some((Cow::Borrowed(&url[..at]), &url[at + 1..]));
            }
            b':' if at > 0 => {
                let kept = url[..at].bytes().filter(|byte| !is_dropped(*byte));
                return Some((
                    kept.map(|byte| byte.to_ascii_lowercase() as char).collect(),
                    &url[at + 1..],
                ));
            }
            _ if byte.is_ascii_uppercase() || is_dropped(byte) => is_canonical = false,
            _ => return None,
        }
    }
    None
}

/// A relative URL passes: it takes the page's own scheme.
pub(crate) fn check_scheme(
    url: &str,
    allowed: &[impl AsRef<str>],
    needs_host: bool,
    report: &mut impl Report,
) {
    let Some((scheme, rest)) = split_scheme(url) else { return };
    if !allowed.iter().any(|allowed| same_bytes(allowed.as_ref().as_bytes(), scheme.as_bytes())) {
        report.report(Keyword::Schemes, &|| {
            let allowed: Vec<_> = allowed.iter().map(AsRef::as_ref).collect();
            format!("the scheme must be one of {}, but is {}", allowed.join(", "), excerpt(&scheme))
        });
    } else if needs_host && matches!(&*scheme, "http" | "https") && !has_host(rest) {
        report
            .report_hard(Keyword::Format, &|| format!("must have a host, but is {}", excerpt(url)));
    }
}

pub(crate) fn check_no_script(url: &str, report: &mut impl Report) {
    if let Some((scheme, _)) = split_scheme(url)
        && matches!(&*scheme, "javascript" | "vbscript")
    {
        report.report(Keyword::Schemes, &|| format!("must not be a {scheme}: URL"));
    }
}

/// Whether a well-formed URL has a host, given what follows its scheme.
fn has_host(rest: &str) -> bool {
    let Some(rest) = rest.as_bytes().strip_prefix(b"//") else { return false };
    let is_end = |byte: &u8| matches!(byte, b'/' | b'?' | b'#');
    let host = match rest.contains(&b'@') {
        true => rest.split(is_end).next().and_then(|part| part.rsplit(|byte| *byte == b'@').next()),
        false => Some(rest),
    };
    host.and_then(<[u8]>::first).is_some_and(|first| *first != b':' && !is_end(first))
}

/// Percent-encodes what is not ASCII in a URL's path, query and fragment. A host has another
/// encoding, and a space may be a mistake of any kind, so those are left to be refused.
pub(crate) fn encode_non_ascii(url: &str) -> Option<String> {
    let (_, rest) = split_scheme(url)?;
    let after_host = rest
        .strip_prefix("//")
        .map_or(rest, |rest| &rest[rest.find(['/', '?', '#']).unwrap_or(rest.len())..]);
    let mut encoded = url[..url.len() - after_host.len()].to_owned();
    for character in after_host.chars() {
        if character.is_ascii() || character.is_whitespace() || character.is_control() {
            encoded.push(character);
        } else {
            encoded.extend(
                character.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("%{byte:02X}")),
            );
        }
    }
    super::format::Format::Uri.is_match(&encoded).then_some(encoded)
}
