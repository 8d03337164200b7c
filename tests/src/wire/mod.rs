//! The strict modes' encodings, written from the schemas alone so that they can judge the reader.

mod decode;
mod encode;
mod round_trip;
mod text;

use std::cell::RefCell;
use std::collections::HashMap;

use jsonschema::Validator;
use serde_json::Value;

pub use round_trip::{every_mode, registry_of, round_trip};

use crate::oracle::{parse, validator};

/// A tool's schema, beside the card's own.
pub struct Wire {
    schema: Value,
    plain: Value,
    /// By the address of a part of `schema`, since compiling one is slow.
    validators: RefCell<HashMap<*const Value, Validator>>,
}

impl Wire {
    pub fn new(schema: &str, plain: &str) -> Self {
        Self { schema: parse(schema), plain: parse(plain), validators: RefCell::default() }
    }

    fn accepts(&self, part: &Value, instance: &Value) -> bool {
        let mut validators = self.validators.borrow_mut();
        let compile = || validator(&standalone(part, &self.schema));
        validators.entry(part).or_insert_with(compile).is_valid(instance)
    }
}

/// A part of `root`, with the definitions that it may refer to.
fn standalone(part: &Value, root: &Value) -> Value {
    let mut part = part.clone();
    if let Some(definitions) = root.get("$defs") {
        part["$defs"] = definitions.clone();
    }
    part
}

fn target<'a>(schema: &Value, root: &'a Value) -> Option<&'a Value> {
    Some(root.pointer(&schema["$ref"].as_str()?[1..]).expect("a target"))
}

fn is_entries(schema: &Value) -> bool {
    schema["items"]["required"] == serde_json::json!(["key", "value"])
}

/// The schema that the description of a `kai_json` member quotes.
fn quoted(member: &Value) -> Option<Value> {
    Some(parse(member["description"].as_str()?.split_once(" that fits this schema: ")?.1))
}
