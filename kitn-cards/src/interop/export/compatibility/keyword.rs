//! What each keyword means to the comparison.

use serde_json::Value;

use crate::base::rule::Decimal;

pub(super) const VERSION: &str = "x-kai-version";
pub(super) const SCHEMES: &str = "x-kai-schemes";

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    /// Says nothing of which values fit.
    Note,
    /// Brings in other schemas, and is expanded away.
    Applicator,
    /// Has a comparison of its own.
    Compared,
    /// Can only refuse values: adding one narrows, and removing one widens.
    Rule,
    /// Changes only how a value is drawn.
    Look,
    Unknown,
}

/// A known keyword with a value of the wrong form is unknown.
pub(super) fn role(name: &str, value: &Value) -> Role {
    let provided = |is_well_formed, role| if is_well_formed { role } else { Role::Unknown };
    let list_of = |is: fn(&Value) -> bool| value.as_array().is_some_and(|all| all.iter().all(is));
    match name {
        _ if is_prose(name) => Role::Note,
        // The default is compared with its field, and the version and dialect with their document.
        "$defs" | "definitions" | "$id" | "$schema" | "default" | VERSION => Role::Note,
        "uniqueItems" if *value == false => Role::Note,
        "anyOf" | "oneOf" if list_of(only_requires) => Role::Rule,
        "allOf" | "anyOf" | "oneOf" => provided(list_of(is_schema), Role::Applicator),
        "$ref" => provided(value.as_str().is_some_and(is_pointer), Role::Applicator),
        "type" => provided(is_type(value) || list_of(is_type), Role::Compared),
        "const" => Role::Compared,
        "enum" => provided(value.is_array(), Role::Compared),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" | "minLength"
        | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties" => {
            provided(value.is_number(), Role::Compared)
        }
        "required" | SCHEMES => provided(list_of(Value::is_string), Role::Compared),
        "properties" => provided(
            value.as_object().is_some_and(|all| all.values().all(is_schema)),
            Role::Compared,
        ),
        "prefixItems" => provided(list_of(is_schema), Role::Compared),
        "items" | "additionalProperties" | "propertyNames" => {
            provided(is_schema(value), Role::Compared)
        }
        "pattern" | "format" | "multipleOf" | "uniqueItems" | "x-kai-unique-by" | "not" | "if"
        | "contains" | "dependentRequired" | "dependentSchemas" => Role::Rule,
        _ if Decimal::BOUNDS.iter().any(|(_, bound)| *bound == name) => Role::Rule,
        // Each is compared as a part of its `if`.
        "then" | "else" => Role::Note,
        "x-kai-widget" | "x-kai-control" | "x-kai-placeholder" | "x-kai-step" => Role::Look,
        _ => Role::Unknown,
    }
}

/// The value of a keyword, without the prose of the schemas in it.
pub(super) fn without_prose(name: &str, value: &Value) -> Value {
    match (name, value) {
        ("allOf" | "anyOf" | "oneOf" | "prefixItems" | "items", Value::Array(all)) => {
            all.iter().map(schema_without_prose).collect()
        }
        (
            "properties" | "patternProperties" | "dependentSchemas" | "$defs" | "definitions",
            Value::Object(all),
        ) => all.iter().map(|(key, value)| (key.clone(), schema_without_prose(value))).collect(),
        (
            "not"
            | "if"
            | "then"
            | "else"
            | "contains"
            | "items"
            | "additionalProperties"
            | "propertyNames"
            | "unevaluatedProperties"
            | "unevaluatedItems",
            _,
        ) => schema_without_prose(value),
        _ => value.clone(),
    }
}

pub(super) fn schema_without_prose(schema: &Value) -> Value {
    let Value::Object(keywords) = schema else { return schema.clone() };
    let kept = keywords.iter().filter(|(name, _)| !is_prose(name));
    kept.map(|(name, value)| (name.clone(), without_prose(name, value))).collect()
}

fn is_prose(name: &str) -> bool {
    matches!(name, "title" | "description" | "examples" | "$comment" | "deprecated")
}

/// Anchors, other documents and percent-encoded pointers are not followed.
fn is_pointer(reference: &str) -> bool {
    (reference == "#" || reference.starts_with("#/")) && !reference.contains('%')
}

fn is_schema(value: &Value) -> bool {
    value.is_object() || value.is_boolean()
}

fn is_type(value: &Value) -> bool {
    matches!(
        value.as_str(),
        Some("null" | "boolean" | "integer" | "number" | "string" | "array" | "object")
    )
}

/// A union of these is a rule between fields, as `at_least_one_of` writes, and has no variants.
fn only_requires(schema: &Value) -> bool {
    schema.as_object().is_some_and(|it| it.len() == 1 && it.contains_key("required"))
}
