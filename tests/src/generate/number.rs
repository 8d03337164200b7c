//! Numbers that favour their bounds.

use fastrand::Rng;
use serde_json::{Number, Value};

use super::pick;

pub(super) fn integer(schema: &Value, rng: &mut Rng) -> Value {
    let bound = |keyword: &str| {
        let number = schema[keyword].as_number()?;
        number.as_i128().or(number.as_f64().map(|float| float as i128))
    };
    let min = bound("minimum").max(bound("exclusiveMinimum").map(|n| n.saturating_add(1)));
    let max = bound("exclusiveMaximum").map(|n| n.saturating_sub(1)).or(bound("maximum"));
    // With no bound stated, keep to what both `i64` and `u64` hold on that side.
    let min = min.unwrap_or(i64::MIN.into()).max(i64::MIN.into());
    let max = max.unwrap_or(if min < 0 { i64::MAX.into() } else { u64::MAX.into() });
    let max = max.min(u64::MAX.into());
    let value = match rng.u8(..6) {
        0 => min,
        1 => max,
        2 => rng.i128(min..=max),
        _ => rng.i128(-20..100).clamp(min, max),
    };
    let step = bound("multipleOf").unwrap_or(1).max(1);
    Number::from_i128(value - value % step).into()
}

pub(super) fn float(schema: &Value, rng: &mut Rng) -> Value {
    let bound = |keyword: &str| schema[keyword].as_f64();
    let min = bound("minimum").or(bound("exclusiveMinimum").map(|n| n + 0.125));
    let max = bound("maximum").or(bound("exclusiveMaximum").map(|n| n - 0.125));
    let (min, max) = (min.unwrap_or(-1e20), max.unwrap_or(1e20));
    let eighths = f64::from(rng.i16(..)) / 8.0;
    let value = pick(rng, &[min, max, 0.0, 0.1, 1e-7, 3.0, eighths, eighths]).clamp(min, max);
    let value = bound("multipleOf").map_or(value, |step| (value / step).trunc() * step);
    if value.fract() == 0.0 && value.abs() < 1e9 && rng.bool() {
        (value as i64).into()
    } else {
        value.into()
    }
}
