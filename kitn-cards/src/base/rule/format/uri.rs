//! URLs by RFC 3986. iri-string validates them, after a fast path for ordinary ones.

use iri_string::spec::UriSpec;

pub(super) fn is_uri(text: &str) -> bool {
    is_ordinary(text.as_bytes()) || iri_string::validate::iri::<UriSpec>(text).is_ok()
}

pub(super) fn is_reference(text: &str) -> bool {
    is_ordinary(text.as_bytes()) || iri_string::validate::iri_reference::<UriSpec>(text).is_ok()
}

/// Whether it is a well-formed `data:` URL, or an http(s) one with just a name for its authority.
fn is_ordinary(url: &[u8]) -> bool {
    if let Some(rest) = url.strip_prefix(b"https://").or_else(|| url.strip_prefix(b"http://")) {
        let rest = &rest[rest.iter().take_while(|byte| IN_HOST[usize::from(**byte)]).count()..];
        return matches!(rest, [] | [b'/' | b'?' | b'#', ..]) && is_tail(rest);
    }
    url.strip_prefix(b"data:").is_some_and(|rest| !rest.starts_with(b"/") && is_tail(rest))
}

/// Whether it is a path, a query and a fragment.
fn is_tail(mut rest: &[u8]) -> bool {
    let mut in_fragment = false;
    loop {
        rest = match skip_plain(rest) {
            [] => return true,
            [b'%', high, low, rest @ ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                rest
            }
            [b'#', rest @ ..] if !std::mem::replace(&mut in_fragment, true) => rest,
            _ => return false,
        };
    }
}

#[inline(always)]
fn is_within(byte: u8, first: u8, last: u8) -> bool {
    byte.wrapping_sub(first) <= last - first
}

static IN_HOST: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte.is_ascii() {
        table[byte as usize] = byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.');
        byte += 1;
    }
    table
};

/// Letters, digits and `-._~!$&'()*+,;=:@/?`.
#[inline(always)]
fn is_in_tail(byte: u8) -> bool {
    let is_in_run =
        is_within(byte, b'&', b';') | is_within(byte, b'?', b'Z') | is_within(byte, b'a', b'z');
    is_in_run | (byte == b'!') | (byte == b'$') | (byte == b'=') | (byte == b'_') | (byte == b'~')
}

/// Skips the leading bytes that may stand in a path, a query or a fragment. With no branches in the
/// test, a block is checked in a few vector operations.
#[inline(always)]
fn skip_plain(mut bytes: &[u8]) -> &[u8] {
    let has = is_in_tail;
    let has_all =
        |block: &[u8; 16]| block.iter().fold(0, |out, byte| out | u8::from(!has(*byte))) == 0;
    let last = bytes.last_chunk();
    while let Some((block, rest)) = bytes.split_first_chunk()
        && has_all(block)
    {
        bytes = rest;
    }
    if bytes.len() < 16 && last.is_some_and(has_all) {
        return &[];
    }
    &bytes[bytes.iter().take_while(|byte| has(**byte)).count()..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ordinary_url_is_one_that_iri_string_accepts() {
        let starts =
            ["https://", "http://a.b", "https://a/b?c", "http://a#", "data:", "data:a/b,%4"];
        for start in starts {
            for pair in 0..128 * 128_u32 {
                let (first, second) = ((pair / 128) as u8 as char, (pair % 128) as u8 as char);
                for end in ["", "0:x/abcdefgh#i"] {
                    let url = format!("{start}{first}{second}{end}");
                    if is_ordinary(url.as_bytes()) {
                        assert!(iri_string::validate::iri::<UriSpec>(&url).is_ok(), "{url}");
                    }
                }
            }
        }
    }
}
