//! Which keywords hold schemas.

use serde_json::Value;

#[derive(Clone, Copy)]
enum Holds {
    Nothing,
    /// One schema, or a list of them.
    Schemas,
    Named,
}

fn holds(keyword: &str) -> Holds {
    match keyword {
        "allOf" | "anyOf" | "oneOf" | "not" | "if" | "then" | "else" => Holds::Schemas,
        "items" | "prefixItems" | "additionalItems" | "unevaluatedItems" => Holds::Schemas,
        "additionalProperties" | "unevaluatedProperties" | "propertyNames" => Holds::Schemas,
        "contains" | "contentSchema" => Holds::Schemas,
        "properties" | "patternProperties" | "dependentSchemas" | "dependencies" => Holds::Named,
        "$defs" | "definitions" => Holds::Named,
        _ => Holds::Nothing,
    }
}

/// The schemas directly inside a keyword's value.
pub(crate) fn subschemas<'v>(keyword: &str, value: &'v Value) -> Vec<&'v Value> {
    match (holds(keyword), value) {
        (Holds::Schemas, Value::Array(schemas)) => schemas.iter().collect(),
        (Holds::Schemas, schema) => vec![schema],
        (Holds::Named, Value::Object(schemas)) => schemas.values().collect(),
        _ => Vec::new(),
    }
}

pub(super) fn subschemas_mut<'v>(keyword: &str, value: &'v mut Value) -> Vec<&'v mut Value> {
    match (holds(keyword), value) {
        (Holds::Schemas, Value::Array(schemas)) => schemas.iter_mut().collect(),
        (Holds::Schemas, schema) => vec![schema],
        (Holds::Named, Value::Object(schemas)) => schemas.values_mut().collect(),
        _ => Vec::new(),
    }
}

/// Whether the keyword's schemas are about the same value as the one that it is on.
pub(crate) fn applies_in_place(keyword: &str) -> bool {
    matches!(keyword, "allOf" | "anyOf" | "oneOf" | "not" | "if" | "then" | "else")
        || matches!(keyword, "dependentSchemas" | "dependencies")
}
