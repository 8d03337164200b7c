//! Strings of a format, of a pattern, or just awkward.

use fastrand::Rng;
use regex_syntax::hir::{Class, Hir, HirKind};
use serde_json::Value;

use super::{pick, size};

const AWKWARD: &[char] = &[
    'a', 'b', 'Z', '7', ' ', '"', '\\', '/', '~', '\n', '\t', '\0', '{', ']', 'é', '日', '😀',
    '\u{2028}',
];

/// Exactly `len` characters, many of which need escaping or several bytes.
pub fn text(rng: &mut Rng, len: usize) -> String {
    (0..len).map(|_| *pick(rng, AWKWARD)).collect()
}

pub(super) fn string(schema: &Value, rng: &mut Rng) -> String {
    let schemes = schema.get("x-kai-schemes").map(|_| "uri");
    if let Some(samples) = schema["format"].as_str().or(schemes).and_then(samples) {
        return (*pick(rng, samples)).to_owned();
    }
    let Some(pattern) = schema["pattern"].as_str() else {
        let len = size(schema, "Length", 6, rng);
        return text(rng, len);
    };
    let pattern = jsonschema_regex::to_standard_regex(pattern).expect("a valid pattern");
    let mut out = String::new();
    matching(&regex_syntax::parse(&pattern).expect("a regular pattern"), rng, &mut out);
    out
}

fn samples(format: &str) -> Option<&'static [&'static str]> {
    Some(match format {
        "date-time" => &["2030-01-31T09:30:00Z", "1999-12-31T23:59:59.25-08:00"],
        "date" => &["2030-01-31", "2024-02-29", "0001-01-01"],
        "time" => &["09:30:00Z", "23:59:59.5+05:30"],
        "duration" => &["P1DT2H", "PT0S", "P3W"],
        "email" => &["ada@example.com", "a.b+c@mail.example.org"],
        "hostname" => &["example.com", "a-1.example"],
        "ipv4" => &["192.0.2.1", "0.0.0.0", "255.255.255.255"],
        "ipv6" => &["2001:db8::1", "::", "::ffff:192.0.2.1"],
        "uri" => &["https://example.com/", "https://example.org:8443/a%20b?q=1#top"],
        "uri-reference" => &["https://example.com/", "../a?b#c", ""],
        "uuid" => &["123e4567-e89b-12d3-a456-426614174000", "FFFFFFFF-0000-0000-0000-00000000000a"],
        _ => return None,
    })
}

fn matching(hir: &Hir, rng: &mut Rng, out: &mut String) {
    match hir.kind() {
        HirKind::Empty | HirKind::Look(_) => {}
        HirKind::Literal(literal) => out.push_str(&String::from_utf8_lossy(&literal.0)),
        HirKind::Class(Class::Unicode(class)) => {
            let range = pick(rng, class.ranges());
            out.push(rng.char(range.start()..=range.end()));
        }
        HirKind::Class(Class::Bytes(class)) => {
            let range = pick(rng, class.ranges());
            out.push(rng.u8(range.start()..=range.end()).into());
        }
        HirKind::Repetition(repeat) => {
            let max = repeat.max.unwrap_or(u32::MAX).min(repeat.min + 4);
            (0..rng.u32(repeat.min..=max)).for_each(|_| matching(&repeat.sub, rng, out));
        }
        HirKind::Capture(group) => matching(&group.sub, rng, out),
        HirKind::Concat(parts) => parts.iter().for_each(|part| matching(part, rng, out)),
        HirKind::Alternation(parts) => matching(pick(rng, parts), rng, out),
    }
}
