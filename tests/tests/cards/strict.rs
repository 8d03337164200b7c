use kitn_cards::builtin::{Choice, Confirm, Form, Tasks};
use kitn_cards::provider::*;
use kitn_cards::*;
use serde_json::{Value, json};

use crate::{read, refusal, tool_of};

/// The keywords that `P` refuses in an otherwise faultless tool with this one property.
fn refused<P: StrictProvider>(property: Value) -> String {
    let schema = json!({"type": "object", "properties": {"p": property}, "required": ["p"], "additionalProperties": false});
    check_subset::<P>([("t", &schema)])
        .err()
        .map(|error| error.keywords().join(" "))
        .unwrap_or_default()
}

#[test]
fn the_two_subsets_differ_where_the_providers_do() {
    let text = |keyword: &str, value: Value| json!({"type": "string", keyword: value});
    let list = |keyword: &str, value: Value| json!({"type": "array", "items": {"type": "null"}, keyword: value});
    let closed = |properties: Value| json!({"type": "object", "properties": properties, "additionalProperties": false});
    for (property, openai, anthropic) in [
        (text("maxLength", json!(3)), "", "maxLength"),
        (text("format", json!("uri")), "format", ""),
        (text("format", json!("slug")), "format", "format"),
        (text("pattern", json!(r"^\d{2,5}[\b(?=]\\b$")), "", ""),
        (text("pattern", json!(r"\bword")), "", "pattern"),
        (text("pattern", json!("a{1,5000}")), "", "pattern"),
        (text("pattern", json!("(?<!a)b")), "pattern", "pattern"),
        (text("pattern", json!(r"(a)\1")), "pattern", "pattern"),
        (text("pattern", json!(r"\p{L}")), "pattern", "pattern"),
        (text("enum", json!(["a\nb", "c"])), "enum", ""),
        (text("enum", json!(["5\"", "c"])), "enum", ""),
        (text("const", json!("\"")), "enum", ""),
        (text("enum", json!(["a\tb", "c\\", "\\n"])), "", ""),
        (json!({"type": "integer", "format": "int64"}), "", "format"),
        (json!({"type": ["integer", "null"], "format": "uint8"}), "", "format"),
        (json!({"type": "number", "format": "double"}), "", "format"),
        (json!({"type": "number", "format": "money"}), "format", "format"),
        (text("format", json!("int64")), "format", "format"),
        (text("default", json!("a")), "", ""),
        (text("novel", json!(1)), "novel", "novel"),
        (list("minItems", json!(1)), "", ""),
        (list("minItems", json!(2)), "", "minItems"),
        (list("uniqueItems", json!(true)), "uniqueItems", "uniqueItems"),
        (json!({"type": "array"}), "type", "type"),
        (json!({"type": ["string", "null"], "enum": ["a", null]}), "", "enum"),
        (json!({"type": "string", "anyOf": [{"const": "a"}, {"const": "b"}]}), "anyOf", "anyOf"),
        (json!({"oneOf": [{"type": "string"}, {"type": "null"}]}), "oneOf", "oneOf"),
        (json!({"allOf": [{"type": "string"}, {"enum": ["a"]}]}), "allOf", ""),
        (json!({"allOf": [{"type": "string"}, {"type": "null"}]}), "type allOf", "type allOf"),
        (json!({"$ref": "#"}), "", "$ref"),
        (json!({"$ref": "#", "description": "Again."}), "$ref", "$ref"),
        (json!({"$ref": "https://example.com/a"}), "type $ref", "type $ref"),
        (closed(json!({"a": {"type": "null"}})), "required", ""),
        (closed(json!({"a b": {"type": "null"}})), "required", "properties"),
    ] {
        assert_eq!(
            (&*refused::<OpenAi>(property.clone()), &*refused::<Anthropic>(property.clone())),
            (openai, anthropic),
            "{property}"
        );
    }
}

#[test]
fn openais_size_limits_hold_to_the_last_one() {
    let object = |properties: serde_json::Map<String, Value>| json!({"type": "object", "required": Vec::from_iter(properties.keys()), "properties": properties, "additionalProperties": false});
    let nested = |levels| {
        (0..levels).fold(json!({"type": "null"}), |inner, _| {
            object([("a".to_owned(), inner)].into_iter().collect())
        })
    };
    let wide = |count| {
        object((0..count).map(|index| (format!("k{index}"), json!({"type": "null"}))).collect())
    };
    let listed = |count, width: usize| json!({"type": "string", "enum": Vec::from_iter((0..count).map(|index| format!("{index:é>width$}")))});
    for (fits, exceeds) in [
        (nested(9), nested(10)),
        (wide(4999), wide(5000)),
        (listed(1000, 4), listed(1001, 4)),
        (listed(300, 50), listed(300, 51)),
        (listed(119, 1000), listed(120, 1000)),
    ] {
        assert_eq!(
            (refused::<OpenAi>(fits).is_empty(), refused::<OpenAi>(exceeds).is_empty()),
            (true, false)
        );
    }
}

#[derive(CardSet)]
#[card(reserve(tools = 1, optional = 2))]
enum Mixed {
    Confirm(Confirm),
    Tasks(Tasks),
    #[card(non_strict)]
    Form(Box<Form>),
}

#[derive(CardSet)]
#[card(limits(optional = 100))]
enum Roomy {
    Choice(Choice),
    Form(Form),
}

#[test]
fn a_set_can_exempt_a_card_reserve_budget_or_raise_the_limits() {
    let tools = tools::<Mixed, StrictRelaxed<Anthropic>>();
    assert_eq!(
        Vec::from_iter(tools.iter().map(|tool| (tool.is_strict(), tool.budget().optional))),
        [(true, 3), (true, 5), (false, 0)]
    );
    assert!(
        relaxations::<Mixed, StrictRelaxed<Anthropic>>()
            .iter()
            .all(|finding| finding.card != "form")
    );
    assert_eq!(
        Registry::new().add::<Mixed>().tools::<StrictRelaxed<Anthropic>>().unwrap().json(),
        tools.json()
    );
    assert_eq!(kitn_cards::tools::<Roomy, StrictRelaxed<Anthropic>>().len(), 2);

    let mut registry = Registry::new();
    let error = registry
        .add::<Confirm>()
        .reserve(Budget { optional: 22, ..Budget::ZERO })
        .tools::<StrictRelaxed<Anthropic>>()
        .unwrap_err();
    assert_eq!(
        (&error.excess[..], error.shares[0].1.optional),
        (&["25 optional parameters, and the limit is 24".to_owned()][..], 3)
    );
}

#[test]
fn a_relaxed_constraint_is_restated_and_still_enforced() {
    let actions = &tool_of::<Confirm, StrictRelaxed<Anthropic>>().0["properties"]["actions"];
    assert!(
        actions.get("maxItems").is_none()
            && actions["description"].as_str().unwrap().contains("Maximum number of items: 4.")
    );
    let five: Vec<_> = (0..5).map(|id| json!({"id": id.to_string(), "label": "A"})).collect();
    assert_eq!(
        refusal::<Confirm>(&json!({"actions": five}).to_string()),
        ["(root).actions maxItems soft"]
    );
}

#[test]
fn encoded_values_give_the_same_envelope() {
    let encoded = r#"{"actions":[{"id":"a","label":"A","payload":{"kai_json":"null"}},{"id":"b","label":"B","payload":{"kai_json":null}}]}"#;
    assert_eq!(
        read::<Confirm>(encoded),
        read::<Confirm>(
            r#"{"actions":[{"id":"a","label":"A","payload":null},{"id":"b","label":"B"}]}"#
        )
    );

    let entries = r#"[{"key":"z","value":{"type":"array","items":{"kai_json":"{\"type\":\"string\"}"}}},{"value":{"type":"number"},"key":"a"}]"#;
    let form = format!(r#"{{"type":"object","properties":{entries}}}"#);
    assert_eq!(
        serde_json::to_string(&read::<Form>(&form).data.properties).unwrap(),
        r#"{"z":{"type":"array","items":{"type":"string"}},"a":{"type":"number"}}"#
    );
    assert!(read::<Form>(&form).repairs().is_empty() && Form::validate(&form).is_err());
    assert_eq!(
        refusal::<Form>(&form.replace(r#""key":"a""#, r#""key":"z""#)),
        ["(root).properties syntax hard"]
    );
}
