//! What a value costs to copy, for the limits on work that repeats one.

use serde_json::Value;

/// One for each value and key, and one for each 64 bytes of their text.
pub(crate) fn weight(value: &Value) -> usize {
    match value {
        Value::String(text) => text_weight(text),
        Value::Array(items) => 1 + items.iter().map(weight).sum::<usize>(),
        Value::Object(members) => {
            1 + members.iter().map(|(key, member)| text_weight(key) + weight(member)).sum::<usize>()
        }
        _ => 1,
    }
}

pub(crate) fn text_weight(text: &str) -> usize {
    1 + text.len() / 64
}
