//! What goes back to the provider as it came.

use serde_json::Value;

/// Members whose meaning is the provider's own.
pub(super) type Fields = serde_json::Map<String, Value>;

/// Extends a string member, or makes it.
pub(super) fn append(fields: &mut Fields, key: &str, text: &str) {
    match fields.get_mut(key) {
        Some(Value::String(kept)) => kept.push_str(text),
        _ => drop(fields.insert(key.to_owned(), text.into())),
    }
}

/// Extends an array member, or makes it.
pub(super) fn extend(fields: &mut Fields, key: &str, items: Vec<Value>) {
    match fields.get_mut(key) {
        Some(Value::Array(kept)) => kept.extend(items),
        _ => drop(fields.insert(key.to_owned(), items.into())),
    }
}

/// A string member, or nothing.
pub(super) fn string<'a>(fields: &'a Fields, key: &str) -> &'a str {
    fields.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// Removes a member that should be a string. As with `Str`, any other value is its JSON text.
pub(super) fn take_text(fields: &mut Fields, key: &str) -> String {
    match fields.shift_remove(key) {
        Some(Value::String(text)) => text,
        None | Some(Value::Null) => String::new(),
        Some(value) => value.to_string(),
    }
}

/// An array member's items, or none.
pub(super) fn items<'a>(fields: &'a Fields, key: &str) -> &'a [Value] {
    fields.get(key).and_then(Value::as_array).map_or(&[], Vec::as_slice)
}

/// An object's members, followed by those of `rest` that it lacks.
pub(super) fn joined(object: Value, rest: &Fields) -> Fields {
    let mut fields = if let Value::Object(fields) = object { fields } else { Fields::new() };
    for (key, value) in rest {
        fields.entry(key).or_insert_with(|| value.clone());
    }
    fields
}
