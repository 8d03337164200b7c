//! `xn--` labels (RFC 5890 to 5892). The idna crate would double this crate's dependencies, and
//! it follows UTS #46, which leaves out the rules on context that JSON Schema's tests ask for.

use std::sync::LazyLock;

use crate::base::rule::Pattern;

/// Labels that IDNA2008 forbids.
const FORBIDDEN: &[&str] = &[
    // Anything but lower-case letters, marks, digits and the exceptions of RFC 5892, section 2.6.
    r"[^\p{Ll}\p{Lo}\p{Lm}\p{Mn}\p{Mc}\p{Nd}\-\u00B7\u0375\u05F3\u05F4\u06FD\u06FE\u0F0B\u200C\u200D\u3007\u30FB]",
    r"[\u0640\u07FA\u302E\u302F\u3031-\u3035\u303B]",
    r"^\p{M}|^-|-$|^..--",
    // Appendix A: what must stand beside a middle dot, a keraia, a geresh and the joiners.
    r"(^|[^l])\u00B7|\u00B7([^l]|$)",
    r"\u0375(\P{Script=Greek}|$)",
    r"(^|\P{Script=Hebrew})[\u05F3\u05F4]",
    r"(^|\P{Grapheme_Link})\u200D",
    r"(^|[^\p{Grapheme_Link}\p{Script=Arabic}])\u200C",
    r"[\u0660-\u0669].*[\u06F0-\u06F9]|[\u06F0-\u06F9].*[\u0660-\u0669]",
    r"^[^\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]*\u30FB[^\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Han}]*$",
];

static RULES: LazyLock<Pattern> = LazyLock::new(|| {
    Pattern::simulated(&FORBIDDEN.join("|")).expect("the rules are a valid pattern")
});

/// `encoded` is what follows `xn--`.
pub(super) fn is_a_label(encoded: &[u8]) -> bool {
    decode(&encoded.to_ascii_lowercase())
        .is_some_and(|label| !label.is_ascii() && !RULES.is_match(&label))
}

/// Punycode (RFC 3492).
fn decode(encoded: &[u8]) -> Option<String> {
    let (basic, deltas) = match encoded.iter().rposition(|byte| *byte == b'-') {
        Some(at) => (&encoded[..at], &encoded[at + 1..]),
        None => (&[][..], encoded),
    };
    let mut label: Vec<char> = basic.iter().map(|byte| *byte as char).collect();
    let (mut code, mut place, mut bias, mut damp) = (128_u32, 0_u32, 72_u32, 700);
    let mut digits = deltas.iter().peekable();
    while digits.peek().is_some() {
        let (mut delta, mut weight) = (0_u32, 1_u32);
        for step in (36_u32..).step_by(36) {
            let digit = ((*digits.next()? as char).to_digit(36)? + 26) % 36;
            delta = delta.checked_add(digit.checked_mul(weight)?)?;
            let threshold = step.saturating_sub(bias).clamp(1, 26);
            if digit < threshold {
                break;
            }
            weight = weight.checked_mul(36 - threshold)?;
        }
        let places = label.len() as u32 + 1;
        place = place.checked_add(delta)?;
        code = code.checked_add(place / places)?;
        label.insert((place % places) as usize, char::from_u32(code)?);
        place = place % places + 1;

        (delta, damp, bias) = (delta / damp + delta / damp / places, 2, 0);
        while delta > 455 {
            (delta, bias) = (delta / 35, bias + 36);
        }
        bias += 36 * delta / (delta + 38);
    }
    Some(label.into_iter().collect())
}
