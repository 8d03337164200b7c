//! Strings and numbers in JSON text.

/// Why a token is not JSON.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BadToken {
    CutOff,
    Malformed(&'static str),
}

/// Whether it is a quote, a backslash or a control character. Flipping bit 1 makes a quote the
/// byte just above the control characters.
#[inline(always)]
const fn is_special(byte: u8) -> bool {
    (byte ^ 2 <= b' ') | (byte == b'\\')
}

static SPECIAL: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < 256 {
        table[byte] = is_special(byte as u8);
        byte += 1;
    }
    table
};

/// The position of the first special byte from `at` on, or of the end.
#[inline(always)]
pub(crate) fn plain_end(bytes: &[u8], mut at: usize) -> usize {
    let position = |run: &[u8]| run.iter().position(|byte| SPECIAL[usize::from(*byte)]);
    while let Some(block) = bytes.get(at..at + 16) {
        // With no branch for each byte, this test compiles to a few vector operations.
        if block.iter().fold(0, |any, byte| any | u8::from(is_special(*byte))) != 0
            && let Some(found) = position(block)
        {
            return at + found;
        }
        at += 16;
    }
    position(&bytes[at..]).map_or(bytes.len(), |found| at + found)
}

/// The character that the escape at the start stands for, and the escape's length.
#[inline]
pub(crate) fn unescape(bytes: &[u8]) -> Result<(char, usize), BadToken> {
    let character = match bytes {
        [] | [b'\\'] => return Err(BadToken::CutOff),
        [b'\\', b'n', ..] => '\n',
        [b'\\', plain @ (b'"' | b'\\' | b'/'), ..] => char::from(*plain),
        [b'\\', b't', ..] => '\t',
        [b'\\', b'r', ..] => '\r',
        [b'\\', b'b', ..] => '\u{8}',
        [b'\\', b'f', ..] => '\u{c}',
        [b'\\', b'u', ..] => return unicode_escape(bytes),
        [b'\\', ..] => return Err(INVALID_ESCAPE),
        _ => return Err(CONTROL),
    };
    Ok((character, 2))
}

const INVALID_ESCAPE: BadToken = BadToken::Malformed("a string has an invalid escape");
const CONTROL: BadToken = BadToken::Malformed(
    "a string has a raw line break or control character, which must be escaped",
);

fn unicode_escape(bytes: &[u8]) -> Result<(char, usize), BadToken> {
    const LONE: BadToken =
        BadToken::Malformed("a `\\u` escape is a lone surrogate, half of a character");
    let unit = |start: usize| {
        (start + 2..start + 6).try_fold(0, |unit, at| {
            let digit = char::from(*bytes.get(at).ok_or(BadToken::CutOff)?).to_digit(16);
            Ok(unit * 16 + digit.ok_or(INVALID_ESCAPE)? as u16)
        })
    };
    let first = unit(0)?;
    match (char::from_u32(first.into()), &bytes[6..]) {
        (Some(character), _) => Ok((character, 6)),
        (None, [] | [b'\\'] | [b'\\', b'u', ..]) if first < 0xDC00 => {
            let pair = char::decode_utf16([first, unit(6)?]).next();
            Ok((pair.and_then(Result::ok).ok_or(LONE)?, 12))
        }
        _ => Err(LONE),
    }
}

/// A number, where an `i64` or an `f64` plainly holds what was written.
pub(super) enum Number {
    Integer(i64),
    /// With its count of decimals.
    Float(f64, u8),
    Other,
}

/// The number at `start`, and where it ends.
#[inline(always)]
pub(super) fn number(bytes: &[u8], start: usize) -> Result<(Number, usize), BadToken> {
    /// Up to 15 digits and their power of ten are exact as floats, so one division rounds rightly.
    const POWERS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    const MALFORMED: BadToken = BadToken::Malformed("a number is malformed");
    let negative = bytes[start] == b'-';
    let (first, mut value) = (start + usize::from(negative), 0_i64);
    let mut digits = |start: usize| {
        let mut at = start;
        while let Some(digit @ 0..=9) = bytes.get(at).map(|byte| byte.wrapping_sub(b'0')) {
            (value, at) = (value.wrapping_mul(10).wrapping_add(digit.into()), at + 1);
        }
        match at {
            _ if at > start => Ok(at),
            _ if at >= bytes.len() => Err(BadToken::CutOff),
            _ => Err(MALFORMED),
        }
    };
    let point = digits(first)?;
    if point > first + 1 && bytes[first] == b'0' {
        return Err(MALFORMED);
    }
    let end = if bytes.get(point) == Some(&b'.') { digits(point + 1)? } else { point };
    if let Some(b'e' | b'E') = bytes.get(end) {
        let signed = matches!(bytes.get(end + 1), Some(b'+' | b'-'));
        return Ok((Number::Other, digits(end + 1 + usize::from(signed))?));
    }
    let number = match (end - point, end - first) {
        (0, _) if negative && end == first + 1 && value == 0 => Number::Float(-0.0, 0),
        (0, ..=18) => Number::Integer(if negative { -value } else { value }),
        (fraction @ 1.., ..=16) => {
            let size = value as f64 / POWERS[fraction - 1];
            Number::Float(if negative { -size } else { size }, fraction as u8 - 1)
        }
        _ => Number::Other,
    };
    Ok((number, end))
}

#[cfg(test)]
mod tests {
    use super::plain_end;

    #[test]
    fn every_byte_is_classed_at_every_position() {
        for (byte, at) in (0..=255).flat_map(|byte| (0..100).map(move |at| (byte, at))) {
            let mut bytes = [0xC3; 100];
            bytes[at] = byte;
            let is_special = matches!(byte, ..b' ' | b'"' | b'\\');
            assert_eq!(plain_end(&bytes, 0), if is_special { at } else { 100 });
        }
    }
}
