//! Quick paths through JSON strings. Whatever is rare or wrong is left to jiter.

const BLOCK: usize = 16;

/// A bit for each quote, backslash or control character.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[expect(
    unsafe_code,
    reason = "safe code gets no `pmovmskb`, and long strings take 15 to 60% longer"
)]
#[inline(always)]
fn specials(block: &[u8; BLOCK]) -> u32 {
    use std::arch::x86_64::*;
    let block = u128::from_le_bytes(*block);
    // SAFETY: these touch no memory, and need only SSE2, which the `cfg` ensures.
    let mask = unsafe {
        let bytes = _mm_set_epi64x((block >> 64) as i64, block as i64);
        let is = |byte: u8| _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8));
        let control = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(0x1F)));
        _mm_movemask_epi8(_mm_or_si128(control, _mm_or_si128(is(b'"'), is(b'\\'))))
    };
    mask as u32
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
use specials_by_words as specials;

#[cfg(any(test, not(all(target_arch = "x86_64", target_feature = "sse2"))))]
#[inline(always)]
fn specials_by_words(block: &[u8; BLOCK]) -> u32 {
    const ONES: u64 = u64::MAX / 255;
    let of_word = |word: &[u8; 8]| {
        let word = u64::from_le_bytes(*word);
        // The top bit of each byte says whether the byte is at least `limit`.
        let reaches =
            |word: u64, limit: u64| ((word & (ONES * 0x7F)) + ONES * (0x80 - limit)) | word;
        // Flipping bit 1 turns a quote into the byte just above the control characters.
        let plain = reaches(word ^ (ONES * 2), 0x21) & reaches(word ^ (ONES * u64::from(b'\\')), 1);
        // The product gathers the eight bits in its top byte.
        (((!plain >> 7) & ONES).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    };
    let (words, _) = block.as_chunks();
    of_word(&words[0]) | of_word(&words[1]) << 8
}

/// Of the block at `at`. What lies past the end is special.
#[inline(always)]
fn specials_at(bytes: &[u8], at: usize) -> u32 {
    let rest = bytes.get(at..).unwrap_or_default();
    match (rest.first_chunk(), bytes.last_chunk()) {
        (Some(block), _) => specials(block),
        (None, Some(last)) => (specials(last) | u32::MAX << BLOCK) >> (BLOCK - rest.len()),
        (None, None) => specials_of_short(rest),
    }
}

#[cold]
fn specials_of_short(bytes: &[u8]) -> u32 {
    specials(&std::array::from_fn(|at| bytes.get(at).copied().unwrap_or(0)))
}

/// The position of the first quote, backslash or control character from `at` on, or of the end.
#[inline(always)]
pub(super) fn plain_end(bytes: &[u8], mut at: usize) -> usize {
    if let Some(last) = bytes.len().checked_sub(BLOCK) {
        while at <= last
            && let Some(block) = bytes[at..].first_chunk()
        {
            match specials(block) {
                0 => at += BLOCK,
                found => return at + found.trailing_zeros() as usize,
            }
        }
    }
    plain_end_in_tail(bytes, at)
}

#[cold]
fn plain_end_in_tail(bytes: &[u8], at: usize) -> usize {
    at + specials_at(bytes, at).trailing_zeros() as usize
}

/// `push_str` of a part of the text. Copying a fixed size and cutting back saves a call to `memcpy`.
#[inline(always)]
fn push_part(decoded: &mut String, text: &str, start: usize, end: usize) -> Option<()> {
    const SHORT: usize = 4 * BLOCK;
    match text.get(start..).and_then(|rest| rest.get(..SHORT)) {
        Some(longer) if end - start <= SHORT => {
            let len = decoded.len() + (end - start);
            decoded.push_str(longer);
            decoded.truncate(len);
        }
        _ => decoded.push_str(text.get(start..end)?),
    }
    Some(())
}

/// Decodes the string whose content starts at `start`, if it has only the common escapes, and
/// gives the position after its closing quote.
pub(super) fn unescape(text: &str, start: usize, decoded: &mut String) -> Option<usize> {
    decoded.clear();
    decoded.reserve(text.len().min(1000));
    let (bytes, mut block, mut copied) = (text.as_bytes(), start, start);
    loop {
        let mut found = specials_at(bytes, block);
        while found != 0 {
            let at = block + found.trailing_zeros() as usize;
            found &= found - 1;
            // The second character of an escape.
            if at < copied {
                continue;
            }
            push_part(decoded, text, copied, at)?;
            match bytes[at..] {
                [b'\\', b'n', ..] => decoded.push('\n'),
                [b'\\', b'"', ..] => decoded.push('"'),
                [b'\\', b'\\', ..] => decoded.push('\\'),
                [b'\\', b't', ..] => decoded.push('\t'),
                [b'"', ..] => return Some(at + 1),
                [b'\\', b'r', ..] => decoded.push('\r'),
                [b'\\', b'u', a, b, c, d, ..] => {
                    decoded.push(from_hex([a, b, c, d])?);
                    copied = at + 6;
                    continue;
                }
                _ => return None,
            }
            copied = at + 2;
        }
        block += BLOCK;
    }
}

/// As [`unescape`], but keeps nothing.
pub(super) fn escaped_end(bytes: &[u8], start: usize) -> Option<usize> {
    let (mut block, mut passed) = (start, start);
    loop {
        let mut found = specials_at(bytes, block);
        while found != 0 {
            let at = block + found.trailing_zeros() as usize;
            found &= found - 1;
            match bytes.get(at..)? {
                _ if at < passed => {}
                [b'\\', b'n' | b'"' | b'\\' | b't' | b'r', ..] => passed = at + 2,
                [b'"', ..] => return Some(at + 1),
                &[b'\\', b'u', a, b, c, d, ..] if from_hex([a, b, c, d]).is_some() => {}
                _ => return None,
            }
        }
        block += BLOCK;
    }
}

/// `None` for half of a surrogate pair too.
#[inline]
fn from_hex(digits: [u8; 4]) -> Option<char> {
    let digit = |code, digit: &u8| Some(code * 16 + char::from(*digit).to_digit(16)?);
    char::from_u32(digits.iter().try_fold(0, digit)?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_is_classed_at_every_position() {
        for (byte, at) in (0..=255).flat_map(|byte| (0..BLOCK).map(move |at| (byte, at))) {
            let mut block = [b'a'; BLOCK];
            block[at] = byte;
            let special = u32::from(matches!(byte, ..b' ' | b'"' | b'\\'));
            assert_eq!(specials(&block), special << at);
            assert_eq!(specials_by_words(&block), special << at);
        }
    }

    #[test]
    fn strings_decode_as_in_serde_json_wherever_the_blocks_fall() {
        let pieces = [
            "", "é", r"\n", r"\\", r#"\""#, r"\t\r", r"\u00E9", r"\u12", r"\udc00", r"\", "\n",
            "\"",
        ];
        for (lead, first) in (0..40).flat_map(|lead| pieces.map(|first| (lead, first))) {
            for (second, end) in pieces.iter().flat_map(|second| [(second, ""), (second, "\"")]) {
                let text = format!("\"{}{first}{second}{end}", "x".repeat(lead));
                let mut decoded = String::new();
                let end = unescape(&text, 1, &mut decoded);
                assert_eq!(escaped_end(text.as_bytes(), 1), end, "{text}");
                let ours = end.map(|_| decoded);
                let theirs = serde_json::Deserializer::from_str(&text).into_iter().next();
                assert_eq!(ours, theirs.and_then(Result::<String, _>::ok), "{text}");
            }
        }
    }
}
