//! A quick path through JSON numbers. Whatever is rare or wrong is left to jiter.

use crate::base::rule::Num;

/// So few digits and their power of ten are both exact as floats, so one division rounds rightly.
const MAX_LEN: usize = 15;
const POWERS: [f64; MAX_LEN] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];

/// The number at the start and its length, if it is short and has no exponent.
#[inline(always)]
pub(super) fn short_number(bytes: &[u8]) -> Option<(Num, usize)> {
    let bytes = &bytes[..bytes.len().min(MAX_LEN)];
    let start = usize::from(*bytes.first()? == b'-');
    let sign = 1 - 2 * start as i64;
    let (mut digits, mut len) = (0_i64, start);
    let mut take_digits = |len: &mut usize| {
        let start = *len;
        while let Some(digit @ 0..=9) = bytes.get(*len).map(|byte| byte.wrapping_sub(b'0')) {
            (digits, *len) = (digits * 10 + i64::from(digit), *len + 1);
        }
        *len - start
    };
    let whole = take_digits(&mut len);
    if whole == 0 || (whole > 1 && bytes[start] == b'0') {
        return None;
    }
    match bytes.get(len)? {
        b'.' => len += 1,
        b'e' | b'E' => return None,
        _ => return Some((Num::Integer((sign * digits).into()), len)),
    }
    match (take_digits(&mut len), bytes.get(len)?) {
        (0, _) | (_, b'.' | b'e' | b'E') => None,
        (places, _) => {
            Some((Num::Float((digits as f64 / POWERS.get(places)?).copysign(sign as f64)), len))
        }
    }
}
