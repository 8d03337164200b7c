//! Quick paths through JSON strings. Whatever is rare or wrong is left to jiter.

const BLOCK: usize = 16;

#[inline(always)]
fn is_special(byte: &u8) -> bool {
    matches!(byte, ..b' ' | b'"' | b'\\')
}

/// The position of the first special byte.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
#[expect(unsafe_code, reason = "the compiler finds no `pmovmskb` for safe code")]
#[inline(always)]
fn first_special(block: &[u8; BLOCK]) -> Option<usize> {
    use std::arch::x86_64::*;
    let block = u128::from_le_bytes(*block);
    // SAFETY: these touch no memory, and need only SSE2, which the `cfg` ensures.
    let mask = unsafe {
        let bytes = _mm_set_epi64x((block >> 64) as i64, block as i64);
        let is = |byte: u8| _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8));
        let control = _mm_cmpeq_epi8(bytes, _mm_min_epu8(bytes, _mm_set1_epi8(0x1F)));
        _mm_movemask_epi8(_mm_or_si128(control, _mm_or_si128(is(b'"'), is(b'\\'))))
    };
    (mask != 0).then(|| mask.trailing_zeros() as usize)
}

#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
#[inline(always)]
fn first_special(block: &[u8; BLOCK]) -> Option<usize> {
    // No early exit, so that it compiles to vector operations.
    let flags = u128::from_le_bytes(block.map(|byte| if is_special(&byte) { 0xFF } else { 0 }));
    (flags != 0).then(|| flags.trailing_zeros() as usize / 8)
}

/// The position of the first quote, backslash or control character from `at` on, or of the end.
#[inline(always)]
pub(super) fn plain_end(bytes: &[u8], mut at: usize) -> usize {
    while let Some(block) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        if let Some(plain) = first_special(block) {
            return at + plain;
        }
        at += BLOCK;
    }
    at + bytes.get(at..).unwrap_or_default().iter().take_while(|byte| !is_special(byte)).count()
}

/// Decodes the string whose content starts at `at`, if it has only the common escapes, and
/// gives the position after its closing quote.
pub(super) fn unescape(bytes: &[u8], mut at: usize, decoded: &mut Vec<u8>) -> Option<usize> {
    decoded.clear();
    decoded.reserve(bytes.len().min(1000));
    loop {
        // Copying a whole block and cutting it back is quicker than a copy of varying length.
        if let Some(block) = bytes.get(at..)?.first_chunk() {
            let len = decoded.len();
            decoded.extend_from_slice(block);
            let Some(plain) = first_special(block) else {
                at += BLOCK;
                continue;
            };
            decoded.truncate(len + plain);
            at += plain;
        } else {
            let end = plain_end(bytes, at);
            decoded.extend_from_slice(&bytes[at..end]);
            at = end;
        }
        decoded.push(match bytes[at..] {
            [b'\\', b'n', ..] => b'\n',
            [b'\\', same @ (b'"' | b'\\' | b'/'), ..] => same,
            [b'\\', b't', ..] => b'\t',
            [b'\\', b'r', ..] => b'\r',
            [b'"', ..] => return Some(at + 1),
            _ => return None,
        });
        at += 2;
    }
}
