//! Judges a schema by the keywords in it.

use serde_json::Value;

/// Panics unless the schema keeps to what `OpenAiCompatible` promises: few keywords, a type for
/// every value, and `items` for every array.
pub fn assert_compatible(schema: &Value) {
    let is_typed = ["type", "anyOf", "$ref"].iter().any(|keyword| schema.get(keyword).is_some());
    assert!(is_typed, "no type in {schema}");
    let is_array = schema["type"].to_string().contains("array");
    assert!(!is_array || schema.get("items").is_some(), "no items in {schema}");
    for (keyword, value) in schema.as_object().unwrap() {
        match (keyword.as_str(), value) {
            ("properties" | "$defs", Value::Object(all)) => {
                all.values().for_each(assert_compatible)
            }
            ("anyOf", Value::Array(all)) => all.iter().for_each(assert_compatible),
            ("additionalProperties", Value::Bool(_)) => {}
            ("items" | "additionalProperties", inner) => assert_compatible(inner),
            ("type" | "description" | "title" | "default" | "required" | "$ref", _) => {}
            ("enum" | "minimum" | "maximum", _) => {}
            _ => panic!("`{keyword}` in {schema}"),
        }
    }
}
