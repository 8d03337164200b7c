//! A plain mode gets only the keywords of its subset, and the rest in words or encoded.

use kitn_cards::builtin::Confirm;
use kitn_cards::provider::OpenAiCompatible;
use kitn_cards::{Card, Registry, relaxations, tools};
use kitn_cards_tests::keywords::assert_compatible;
use kitn_cards_tests::oracle::parse;
use kitn_cards_tests::{for_each_builtin, for_each_shape};
use serde_json::json;

for_each_shape!(keeps_to_the_subset);
for_each_builtin!(keeps_to_the_subset);

fn keeps_to_the_subset<C: Card>() {
    let mut registry = Registry::new();
    registry.add::<C>().add_schema("document", parse(C::SCHEMA)).unwrap();
    for tool in &registry.tools::<OpenAiCompatible>().unwrap() {
        assert_compatible(&parse(tool.schema()));
    }
}

#[test]
fn any_json_is_encoded_and_listed() {
    let schema = parse(tools::<Confirm, OpenAiCompatible>().iter().next().unwrap().schema());
    let payload = &schema["properties"]["actions"]["items"]["properties"]["payload"];
    assert_eq!(payload["required"], json!(["kai_json"]));
    let listed = relaxations::<Confirm, OpenAiCompatible>();
    assert!(listed.iter().any(|it| it.path == "actions[].payload" && it.keyword == "type"));
}

#[test]
fn each_dropped_constraint_is_said_and_listed() {
    let (text, count) = (json!({"type": "string"}), json!({"type": "integer"}));
    let cases = [
        ("pattern", json!({"type": "string", "pattern": "^a"}), "`^a`"),
        ("maxItems", json!({"type": "array", "items": text, "maxItems": 2}), "items: 2"),
        ("not", json!({"type": "string", "not": {"const": "a"}}), "`not`"),
        ("not", json!(false), "leave it out"),
        ("oneOf", json!({"oneOf": [count, {"type": "number"}]}), "exactly one"),
        ("propertyNames", json!({"type": "object", "propertyNames": {"maxLength": 2}}), "Each key"),
        ("enum", json!({"enum": [1, "a"]}), "One of 1"),
    ];
    for (keyword, property, words) in cases {
        let mut registry = Registry::new();
        registry.add_schema("a", json!({"properties": {"p": property}})).unwrap();
        let tools = registry.tools::<OpenAiCompatible>().unwrap();
        let schema = parse(tools.iter().next().unwrap().schema());
        assert_compatible(&schema);
        let description = schema["properties"]["p"]["description"].as_str().unwrap();
        assert!(description.contains(words), "{description}");
        let listed = registry.relaxations::<OpenAiCompatible>();
        assert!(listed.iter().any(|it| it.keyword == keyword), "{keyword}: {listed:?}");
    }
}
