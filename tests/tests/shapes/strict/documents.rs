//! A card's schema, registered as a document, reads the wire forms of its own strict tools.

use std::fmt::Debug;

use kitn_cards::provider::{Anthropic, OpenAi, OpenAiCompatible, StrictRelaxed};
use kitn_cards::{Arguments, Card, Reader, check_subset};
use kitn_cards_tests::oracle::{parse, validator};
use kitn_cards_tests::wire::Wire;
use kitn_cards_tests::{for_each_builtin, for_each_shape};
use serde_json::{Value, json};

use super::{only_schema, unlimited};
use crate::instances::{accepted, generator};

for_each_shape!(reads_as_a_document);
for_each_builtin!(reads_as_a_document);

fn reads_as_a_document<C: Card + Debug + PartialEq>() {
    let mut registry = unlimited();
    registry.add_schema("document", parse(C::SCHEMA)).unwrap().reader(Reader::new().repairs(false));
    let instances = accepted(&generator(C::SCHEMA), |value| C::validate(value).map(drop));
    for schema in [
        only_schema::<StrictRelaxed<OpenAi>>(&registry),
        only_schema::<StrictRelaxed<Anthropic>>(&registry),
        registry.tools::<OpenAiCompatible>().unwrap().iter().next().unwrap().schema().to_owned(),
    ] {
        let (wire, validator) = (Wire::new(&schema, C::SCHEMA), validator(&parse(&schema)));
        for data in &instances {
            let sent = wire.encode(data).unwrap_or_else(|| panic!("no form of {data} in {schema}"));
            assert!(validator.is_valid(&sent), "{sent} against {schema}");
            let text = sent.to_string();
            for arguments in [Arguments::from(text.as_str()), Arguments::from(&sent)] {
                let read = registry.tool_call("kai_document", arguments, "id").unwrap();
                let read = read.unwrap_or_else(|invalid| panic!("{}: {sent}", invalid.issues()));
                assert_eq!(read.data, *data, "{sent}");
            }
        }
    }
}

#[test]
fn an_enum_that_the_grammar_cannot_list_travels_as_text() {
    let mut registry = unlimited();
    let schema = json!({"type": "object", "properties": {"b": {"enum": ["x", [1], null]}}});
    registry.add_schema("document", schema).unwrap();
    let wire = parse(&only_schema::<StrictRelaxed<Anthropic>>(&registry));
    check_subset::<Anthropic>([("document", &wire)]).unwrap();
    let read = |text: &str| {
        let sent = json!({"b": {"kai_json": text}});
        assert!(validator(&wire).is_valid(&sent), "{wire}");
        registry.tool_call("kai_document", &sent, "id").unwrap().map(|card| json!(card.data)).ok()
    };
    assert_eq!((read("[1]"), read("[2]")), (Some(json!({"b": [1]})), None));
}

#[test]
fn writing_a_definition_in_place_stops_at_a_size() {
    let reference = json!({"$ref": "#/$defs/Word"});
    let properties =
        Value::from_iter((0..100).map(|index| (format!("p{index}"), reference.clone())));
    let word = json!({"type": "string", "description": "x".repeat(100_000)});
    let mut registry = unlimited();
    let schema = json!({"type": "object", "properties": properties, "$defs": {"Word": word}});
    registry.add_schema("document", schema).unwrap();
    assert_eq!(registry.tools::<StrictRelaxed<Anthropic>>().unwrap_err().keywords(), ["limit"]);
}
