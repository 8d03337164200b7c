//! Host names (RFC 1123) and e-mail addresses (RFC 5321).

use std::net::{Ipv4Addr, Ipv6Addr};

pub(super) fn is_hostname(text: &str) -> bool {
    text.len() <= 253 && text.as_bytes().split(|byte| *byte == b'.').all(is_label)
}

fn is_label(label: &[u8]) -> bool {
    let is_plain =
        label.len() <= 63 && label.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'-');
    match label {
        [] | [b'-', ..] | [.., b'-'] => false,
        [b'x' | b'X', b'n' | b'N', b'-', b'-', encoded @ ..] => {
            is_plain && super::idna::is_a_label(encoded)
        }
        _ => is_plain,
    }
}

pub(super) fn is_email(text: &str) -> bool {
    let Some(at) = text.bytes().rposition(|byte| byte == b'@') else { return false };
    let (local, domain) = (&text.as_bytes()[..at], &text[at + 1..]);
    let is_local = match local {
        [b'"', quoted @ .., b'"'] => is_quoted(quoted),
        _ => local.split(|byte| *byte == b'.').all(is_atom),
    };
    let is_domain = match domain.strip_prefix('[').and_then(|literal| literal.strip_suffix(']')) {
        Some(literal) => match literal.strip_prefix("IPv6:") {
            Some(address) => address.parse::<Ipv6Addr>().is_ok(),
            None => literal.parse::<Ipv4Addr>().is_ok(),
        },
        None => is_hostname(domain),
    };
    local.len() <= 64 && is_local && is_domain
}

fn is_atom(atom: &[u8]) -> bool {
    const IN_ATOM: [bool; 256] = {
        let (mut set, mut byte) = ([false; 256], b'!');
        while byte <= b'~' {
            set[byte as usize] = !matches!(byte, b'"' | b'(' | b')' | b',' | b':'..=b'<' | b'>' | b'@' | b'['..=b']');
            byte += 1;
        }
        set
    };
    !atom.is_empty() && atom.iter().all(|byte| IN_ATOM[usize::from(*byte)])
}

fn is_quoted(mut text: &[u8]) -> bool {
    loop {
        text = match text {
            [] => return true,
            [b'\\', b' '..=b'~', rest @ ..] => rest,
            [b'\\' | b'"', ..] => return false,
            [b' '..=b'~', rest @ ..] => rest,
            _ => return false,
        };
    }
}
