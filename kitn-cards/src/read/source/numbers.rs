//! A quick path through JSON numbers. Whatever is rare or wrong is left to jiter.

use crate::rule::Num;

/// So few digits and their power of ten are both exact as floats, so one division rounds rightly.
const MAX_LEN: usize = 15;
const POWERS: [f64; MAX_LEN] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

/// The number at the start and its length, if it is short and has no sign or exponent.
#[inline(always)]
pub(super) fn short_number(bytes: &[u8]) -> Option<(Num, usize)> {
    if let [b'0', b'0'..=b'9', ..] = bytes {
        return None;
    }
    let (mut digits, mut fraction) = (0_i64, 0);
    for (len, byte) in bytes.iter().take(MAX_LEN).enumerate() {
        match byte {
            b'0'..=b'9' => digits = digits * 10 + i64::from(byte - b'0'),
            b'.' if len > 0 && fraction == 0 => fraction = len + 1,
            b'.' | b'e' | b'E' => return None,
            _ if len == fraction => return None,
            _ if fraction == 0 => return Some((Num::Integer(digits.into()), len)),
            _ => return Some((Num::Float(digits as f64 / POWERS[len - fraction]), len)),
        }
    }
    None
}
