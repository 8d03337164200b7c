//! The schema is valid, and each non-strict tool is a plain schema that takes every valid value.

use kitn_cards::provider::{Anthropic, JsonSchema, OpenAi, OpenAiResponses};
use kitn_cards::{Card, Tools, tools};
use kitn_cards_tests::oracle::{parse, validator};
use kitn_cards_tests::{for_each_builtin, for_each_shape};
use serde_json::Value;

use crate::instances::{Validate, accepted, generator};

for_each_shape!(projects);
for_each_builtin!(projects);

fn projects<C: Card>() {
    let all = [
        (tools::<C, OpenAi>(), "/0/function/parameters"),
        (tools::<C, OpenAiResponses>(), "/0/parameters"),
        (tools::<C, Anthropic>(), "/0/input_schema"),
        (tools::<C, JsonSchema>(), "/0/schema"),
    ];
    check(C::SCHEMA, &all, |value| C::validate(value).map(drop));
}

fn check(schema: &str, all: &[(Tools<'_>, &str)], validate: Validate) {
    assert!(jsonschema::draft202012::meta::is_valid(&parse(schema)), "{schema}");
    let instances = accepted(&generator(schema), validate);
    for (tools, pointer) in all {
        let schema = parse(tools.iter().next().unwrap().schema());
        assert_eq!(parse(tools.json()).pointer(pointer), Some(&schema), "{}", tools.json());
        assert_eq!(schema["type"], "object", "{schema}");
        for keyword in ["anyOf", "oneOf", "allOf", "not", "if", "enum", "$ref"] {
            assert!(schema.get(keyword).is_none(), "{keyword} at the root of {schema}");
        }
        assert_stripped(&schema);
        let validator = validator(&schema);
        for instance in &instances {
            if let Err(error) = validator.validate(instance) {
                panic!("{error}: {instance} against {schema}");
            }
        }
    }
}

fn assert_stripped(schema: &Value) {
    schema.as_array().into_iter().flatten().for_each(assert_stripped);
    for (key, value) in schema.as_object().into_iter().flatten() {
        assert!(key != "$schema" && key != "$id" && !key.starts_with("x-"), "{key} in {schema}");
        match key.as_str() {
            "properties" | "$defs" => value.as_object().unwrap().values().for_each(assert_stripped),
            "const" | "enum" | "default" | "examples" => {}
            _ => assert_stripped(value),
        }
    }
}
