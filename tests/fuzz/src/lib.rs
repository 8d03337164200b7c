//! What the targets share. An input is one byte, which makes the target's choices, and then text.

pub mod cards;
pub mod chat;
#[path = "../../src/kept.rs"]
pub mod kept;
mod mutate;

use kitn_cards::{Repair, RepairKind};
use serde::Serialize;
use serde_json::Value;

pub use mutate::Mutator;

/// Declares a target, whose mutations draw on the JSON of its seeds.
#[macro_export]
macro_rules! target {
    ($check:ident, $seeds:literal) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            if let Some((choice, text)) = input.split_first() {
                $check(usize::from(*choice), text);
            }
        });

        libfuzzer_sys::fuzz_mutator!(|input: &mut [u8], len: usize, max_len: usize, seed: u32| {
            static MUTATOR: std::sync::LazyLock<$crate::Mutator> = std::sync::LazyLock::new(|| {
                $crate::Mutator::new(include_str!(concat!("../../seeds/", $seeds)))
            });
            MUTATOR.mutate(input, len, max_len, seed)
        });
    };
}

pub fn json(value: impl Serialize) -> Value {
    serde_json::to_value(value).unwrap()
}

/// Parses JSON that the library wrote.
pub fn parse(text: &str) -> Value {
    serde_json::from_str(text).unwrap_or_else(|error| panic!("{error} in {text}"))
}

/// The jsonschema crate, as an independent judge.
pub fn judge(schema: &Value) -> jsonschema::Validator {
    let options = jsonschema::options().should_validate_formats(true).offline();
    options.build(schema).unwrap_or_else(|error| panic!("{error} in {schema}"))
}

/// Whether the test holds for the value or for any inside it.
pub fn any_part(value: &Value, test: &impl Fn(&Value) -> bool) -> bool {
    test(value)
        || match value {
            Value::Array(items) => items.iter().any(|item| any_part(item, test)),
            Value::Object(members) => members.values().any(|member| any_part(member, test)),
            _ => false,
        }
}

/// Whether it holds a number too large for a float to tell from its neighbours.
pub fn has_huge_number(value: &Value) -> bool {
    any_part(value, &|part| part.as_f64().is_some_and(|number| number.abs() >= 2f64.powi(53)))
}

/// Whether it holds an object that a tool call would read as a strict mode's encoding.
pub fn has_encoding(value: &Value) -> bool {
    any_part(value, &|part| part.get("kai_json").or(part.get("kai_value")).is_some())
}

/// Whether a valid value could need them: 5.0 is an integer to JSON Schema.
pub fn are_harmless(repairs: &[Repair]) -> bool {
    repairs.iter().all(|repair| repair.kind == RepairKind::FloatAsInteger)
}
