//! The jsonschema crate, as an independent judge.

use jsonschema::Validator;
use serde_json::Value;

/// Compiles a draft 2020-12 schema with formats on. Panics if it is not a valid one.
pub fn validator(schema: &Value) -> Validator {
    jsonschema::draft202012::options()
        .should_validate_formats(true)
        .build(schema)
        .unwrap_or_else(|error| panic!("{error} in {schema}"))
}

/// Parses JSON that the library wrote. Panics, showing the text, if it is malformed.
pub fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error} in {text}"))
}
