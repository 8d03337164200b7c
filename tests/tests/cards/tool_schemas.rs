//! The spellings that real tools use keep their meaning in every mode.

use kitn_cards::provider::{Anthropic, Gemini, OpenAi, Provider, Strict, StrictRelaxed};
use kitn_cards::{Card, CardData, Keyword, Validator, relaxations};
use kitn_cards_tests::oracle::validator;
use kitn_cards_tests::wire::{every_mode, registry_of, round_trip};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{parsed, read, tool_of};

/// An object with this one optional property, `p`.
fn holding(property: Value) -> Value {
    json!({"type": "object", "properties": {"p": property}})
}

fn tool<P: Provider>(schema: &Value) -> Value {
    parsed(registry_of(schema).tools::<P>().unwrap().iter().next().unwrap().schema())
}

/// These values of `p`, and its absence, survive each mode that does not refuse the schema.
fn assert_kept(schema: &Value, values: Value) {
    let values = values.as_array().unwrap().iter().map(|value| json!({"p": value}));
    let (registry, values) = (registry_of(schema), Vec::from_iter(values.chain([json!({})])));
    for target in every_mode() {
        if target.strict() != Some(target) || registry.tools_for(target).is_ok() {
            round_trip(&registry, target, &values).unwrap_or_else(|it| panic!("{target:?}: {it}"));
        }
    }
}

fn faults(schema: &Value, data: Value) -> Vec<Keyword> {
    let issues = registry_of(schema).validate("document", &data).unwrap_err();
    issues.iter().map(|issue| issue.keyword).collect()
}

#[test]
fn a_default_does_not_make_a_property_required() {
    for default in [json!(null), json!("a")] {
        let schema = holding(json!({"type": "string", "default": default}));
        assert_eq!(tool::<Strict<Anthropic>>(&schema).get("required"), None);
        assert_kept(&schema, json!(["a", "b"]));
    }
}

#[test]
fn absent_and_null_can_both_be_said() {
    for property in [
        json!({"type": ["string", "null"]}),
        json!({"anyOf": [{"type": "string"}, {"type": "null"}], "default": null}),
        json!({"type": ["string", "integer", "null"]}),
        json!({"enum": ["a", 1, null]}),
        json!({}),
    ] {
        let schema = holding(property);
        assert_kept(&schema, json!(["a", null]));
        let refusal = registry_of(&schema).tools::<Strict<OpenAi>>().unwrap_err();
        assert_eq!(refusal.keywords(), ["type"]);
    }
    assert_kept(&holding(json!({"enum": ["a", 1]})), json!(["a", 1]));
    assert_kept(&holding(json!({"type": "null"})), json!([null]));
}

#[test]
fn a_derived_default_is_told_from_null() {
    #[derive(Debug, PartialEq, Serialize, Deserialize, CardData)]
    struct Days(Option<u8>);

    /// Set a reminder.
    #[derive(Serialize, Deserialize, Card)]
    struct Reminder {
        #[serde(default = "a_week")]
        after: Days,
    }

    fn a_week() -> Days {
        Days(Some(7))
    }

    let judge = validator(&tool_of::<Reminder, StrictRelaxed<OpenAi>>().0);
    for (after, days) in [(json!({"kai_json": null}), Some(7)), (json!(null), None)] {
        let sent = json!({"after": after});
        assert!(judge.is_valid(&sent));
        assert_eq!(read::<Reminder>(&sent.to_string()).data.after, Days(days));
    }
    assert_eq!(relaxations::<Reminder, StrictRelaxed<OpenAi>>()[0].path, "after");
}

#[test]
fn a_nested_object_that_describes_no_property_is_any_object() {
    assert_kept(&holding(json!({"type": "object", "properties": {}})), json!([{}, {"a": [1]}]));
    assert_kept(&holding(json!({"type": "object", "required": ["a"]})), json!([{"a": 1, "b": 2}]));
    let no_arguments = json!({"type": "object", "properties": {}});
    assert_eq!(tool::<Strict<OpenAi>>(&no_arguments)["properties"], json!({}));
}

#[test]
fn what_no_value_fits_is_not_offered() {
    for never in [json!({"not": {}}), json!(false)] {
        let schema = holding(json!({"anyOf": [never, {"type": "string"}]}));
        assert_eq!(
            tool::<Strict<Anthropic>>(&schema)["properties"]["p"],
            json!({"type": "string"})
        );
        assert_kept(&schema, json!(["a"]));
        let schema = holding(never);
        assert_eq!(tool::<Strict<OpenAi>>(&schema)["properties"], json!({}));
        assert_kept(&schema, json!([]));
    }
}

#[test]
fn a_map_inside_itself_reads_back() {
    let reference = json!({"$ref": "#/$defs/Tree"});
    for values in [reference.clone(), json!({"type": "array", "items": reference})] {
        let inner = if values["type"] == "array" { json!([{"b": []}]) } else { json!({"b": {}}) };
        let mut schema = holding(reference.clone());
        schema["$defs"] = json!({"Tree": {"type": "object", "additionalProperties": values}});
        assert_kept(&schema, json!([{}, {"a": inner}]));
    }
}

#[test]
fn an_open_tuple_has_items() {
    let (text, count) = (json!({"type": "string"}), json!({"type": "integer"}));
    for (property, valid, invalid) in [
        (json!({"type": "array", "items": [text]}), json!([[], ["a", 1]]), json!([1])),
        (json!({"type": "array", "prefixItems": [text]}), json!([["a", null]]), json!([1])),
        (
            json!({"type": "array", "prefixItems": [text], "items": count}),
            json!([["a", 1]]),
            json!(["a", "b"]),
        ),
        (
            json!({"type": "array", "prefixItems": [text], "items": false}),
            json!([["a"]]),
            json!(["a", "b"]),
        ),
    ] {
        let (schema, invalid) = (holding(property), json!({"p": invalid}));
        for tool in [tool::<OpenAi>(&schema), tool::<Gemini>(&schema)] {
            assert!(tool["properties"]["p"]["items"].is_object(), "{tool}");
        }
        assert_kept(&schema, valid);
        assert!(!validator(&tool::<OpenAi>(&schema)).is_valid(&invalid));
        assert!(!faults(&schema, invalid).is_empty());
    }
}

#[test]
fn lookaround_and_backreferences_are_enforced() {
    for (pattern, valid, invalid) in
        [(r"^(?!\.)(?!.*\.\.)[a-z.]+@[a-z]+$", "a.b@c", "a..b@c"), (r"^(\w)\1$", "aa", "ab")]
    {
        let schema = holding(json!({"type": "string", "pattern": pattern}));
        assert_kept(&schema, json!([valid]));
        assert_eq!(faults(&schema, json!({"p": invalid})), [Keyword::Pattern]);
    }
    let keyed = json!({"patternProperties": {"^(?!a)": {"type": "integer"}}});
    assert_eq!(faults(&keyed, json!({"a": "", "b": ""})), [Keyword::Type]);
}

#[test]
fn backtracking_has_a_budget() {
    let slow = json!({"type": "string", "pattern": r"^((?=a)a+)+\1b$"});
    let text = json!("a".repeat(40));
    assert_eq!(faults(&holding(slow.clone()), json!({"p": text})), [Keyword::Limit]);
    // Giving up is no proof that the text does not match.
    assert!(Validator::new(&json!({"not": slow})).unwrap().validate(&text).is_err());
    let quick = holding(json!({"type": "string", "pattern": "^(?!b)"}));
    assert_eq!(faults(&quick, json!({"p": "a".repeat(256 << 10)})), [Keyword::Limit]);
}

#[test]
fn a_root_any_of_asks_for_at_least_one() {
    let forms = json!([{"required": ["a"]}, {"required": ["b"]}]);
    for (keyword, words) in [("anyOf", "at least one"), ("oneOf", "exactly one")] {
        let tools =
            registry_of(&json!({"type": "object", keyword: forms})).tools::<OpenAi>().unwrap();
        assert!(tools.iter().next().unwrap().description().contains(words));
    }
    let registry = registry_of(&json!({"type": "object", "anyOf": forms}));
    for target in every_mode().filter(|target| target.strict() != Some(*target)) {
        round_trip(&registry, target, &[json!({"a": 1}), json!({"a": 1, "b": null})]).unwrap();
    }
}

#[test]
fn requiring_a_name_does_not_exempt_it_from_the_rule_for_others() {
    for mut schema in [
        json!({"unevaluatedProperties": false}),
        json!({"unevaluatedProperties": false, "patternProperties": {"^x": {}}}),
        json!({"additionalProperties": false, "patternProperties": {"^x": {}}}),
    ] {
        (schema["type"], schema["required"]) = (json!("object"), json!(["a"]));
        let nested = validator(&tool::<OpenAi>(&holding(schema.clone())));
        for value in [json!({}), json!({"a": 1})] {
            assert!(!nested.is_valid(&json!({"p": value})), "{value} in {schema}");
        }
        let is_listed = !registry_of(&schema).relaxations::<OpenAi>().is_empty();
        let root = validator(&tool::<OpenAi>(&schema));
        assert!(!root.is_valid(&json!({"a": 1})) && (is_listed || !root.is_valid(&json!({}))));
    }
}
