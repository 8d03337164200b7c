use serde_json::Value;

use super::cause::{ErrorCause, TurnErrorKind};

/// How much a [`TurnReader`](super::TurnReader) takes. Past a limit it keeps nothing more, and the
/// turn fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TurnLimits {
    /// The JSON of one event.
    pub event_bytes: usize,
    /// All the input, framing and keep-alives included.
    pub bytes: usize,
    /// The number of calls.
    pub calls: usize,
    /// The JSON values in one event or response, and in all that the turn sends back. A value may
    /// take 2 bytes of text, and 200 once it is parsed.
    pub values: usize,
}

impl TurnLimits {
    /// 16 MiB an event, 128 MiB in all, 10,000 calls and 2,000,000 values.
    pub const DEFAULT: Self =
        Self { event_bytes: 16 << 20, bytes: 128 << 20, calls: 10_000, values: 2_000_000 };

    /// Whether JSON text is safe to parse.
    pub(super) fn check_values(&self, json: &str) -> Result<(), ErrorCause> {
        at_most(if json.len() > self.values { values_in(json) } else { 0 }, self.values, "values")
    }
}

impl Default for TurnLimits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

pub(super) const EVENT_BYTES: &str = "bytes in one event";

/// serde_json reads 128 levels, and a stored conversation or a request puts some around what is
/// kept.
pub(super) const KEPT_DEPTH: usize = 112;

pub(super) fn at_most(count: usize, limit: usize, unit: &str) -> Result<(), ErrorCause> {
    if count > limit { Err(over(limit, unit)) } else { Ok(()) }
}

pub(super) fn over(limit: usize, unit: &str) -> ErrorCause {
    ErrorCause::new(TurnErrorKind::Limit, format_args!("over {limit} {unit}"))
}

/// Counted without parsing, so an empty array or object counts twice.
pub(super) fn values_in(json: &str) -> usize {
    let (mut count, mut in_string, mut bytes) = (1, false, json.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => _ = bytes.next(),
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}

pub(super) fn values_of(value: &Value) -> usize {
    1 + match value {
        Value::Array(items) => items.iter().map(values_of).sum(),
        Value::Object(members) => members.values().map(values_of).sum(),
        _ => 0,
    }
}
