use kitn_cards::builtin::{Artifact, BuiltinCard, Embed};
use kitn_cards::provider::{Anthropic, JsonSchema, OpenAi, OpenAiResponses, Strict};
use kitn_cards::{Card, CardData, tools};
use serde::{Deserialize, Serialize};
use serde_json::{json, to_value};

use crate::{keys, parsed, tool_of};

/// Ping.
#[derive(Card, Serialize, Deserialize)]
struct Ping {
    loud: Option<bool>,
}

#[test]
fn each_provider_has_its_own_frame() {
    let schema = json!({"type": "object", "properties": {"loud": {"type": "boolean"}}});
    let function = json!({"name": "kai_ping", "description": "Ping.", "parameters": schema});
    assert_eq!(
        to_value(tools::<Ping, OpenAi>()).unwrap(),
        json!([{"type": "function", "function": function}])
    );
    assert_eq!(
        to_value(tools::<Ping, OpenAiResponses>()).unwrap(),
        json!([{"type": "function", "name": "kai_ping", "description": "Ping.", "parameters": schema, "strict": false}])
    );
    assert_eq!(
        to_value(tools::<Ping, Anthropic>()).unwrap(),
        json!([{"name": "kai_ping", "description": "Ping.", "input_schema": schema}])
    );
    assert_eq!(
        to_value(tools::<Ping, JsonSchema>()).unwrap(),
        json!([{"name": "kai_ping", "description": "Ping.", "schema": schema}])
    );
}

#[test]
fn strict_closes_objects_and_only_openai_requires_everything() {
    let openai = parsed(tools::<Ping, Strict<OpenAi>>().json());
    assert_eq!(openai[0]["function"]["strict"], true);
    assert_eq!(
        openai[0]["function"]["parameters"],
        json!({"type": "object", "properties": {"loud": {"type": ["boolean", "null"]}}, "required": ["loud"], "additionalProperties": false})
    );
    let anthropic = parsed(tools::<Ping, Strict<Anthropic>>().json());
    assert_eq!(anthropic[0]["strict"], true);
    assert_eq!(
        anthropic[0]["input_schema"],
        json!({"type": "object", "properties": {"loud": {"type": "boolean"}}, "additionalProperties": false})
    );
}

#[test]
fn iterating_gives_the_arrays_own_items() {
    let tools = tools::<BuiltinCard, OpenAi>();
    let items: Vec<_> = tools.iter().map(|tool| parsed(tool.json())).collect();
    assert_eq!(json!(items), parsed(tools.json()));
    assert_eq!(tools.iter().map(|tool| tool.name()).nth(3), Some("kai_form"));
}

#[derive(Card, Serialize, Deserialize)]
struct Hinted {
    #[serde(rename = "x-kai-order")]
    #[card("x-hint" = {"a": [1, null]})]
    order: String,
    #[serde(rename = "$id")]
    id: String,
}

#[test]
fn hints_are_stripped_but_properties_named_like_them_are_not() {
    assert_eq!(
        parsed(Hinted::SCHEMA)["properties"]["x-kai-order"]["x-hint"],
        json!({"a": [1, null]})
    );
    let (schema, _) = tool_of::<Hinted, OpenAi>();
    assert_eq!(keys(&schema), ["type", "properties", "required"]);
    assert_eq!(
        schema["properties"],
        json!({"x-kai-order": {"type": "string"}, "$id": {"type": "string"}})
    );
}

/// Draw.
#[derive(Card, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Figure {
    /// Round.
    Circle {
        size: u64,
        label: String,
    },
    Word {
        size: Size,
        label: String,
        bold: Option<bool>,
    },
}

#[derive(CardData, Serialize, Deserialize)]
enum Size {
    Small,
    Large,
}

#[test]
fn a_root_enum_is_one_object_with_its_rule_in_words() {
    let (schema, description) = tool_of::<Figure, Anthropic>();
    assert_eq!(
        schema,
        json!({"type": "object", "required": ["kind", "size", "label"], "properties": {
            "kind": {"type": "string", "enum": ["circle", "word"]},
            "size": {"anyOf": [{"type": "integer", "minimum": 0}, {"type": "string", "enum": ["Small", "Large"]}]},
            "label": {"type": "string"},
            "bold": {"type": "boolean"},
        }})
    );
    assert_eq!(
        description,
        "Draw. Send the fields of exactly one of these forms. (1) Round. Requires `kind` = \"circle\", `size`, `label`. \
         (2) Requires `kind` = \"word\", `size`, `label`. May have `bold`."
    );
}

#[test]
fn root_rules_move_into_the_description() {
    let (schema, description) = tool_of::<Artifact, OpenAi>();
    assert!(
        schema.get("anyOf").is_none()
            && description.ends_with("Give at least one of `src`, `files`.")
    );
    let (schema, description) = tool_of::<Embed, Anthropic>();
    assert!(
        schema.get("allOf").is_none()
            && description.contains("When `provider` is \"generic\", give `url`.")
    );
}

#[test]
fn the_seven_anthropic_tools_are_small() {
    let json = tools::<BuiltinCard, Anthropic>().json();
    assert!(json.len() <= 10_000, "{} bytes", json.len());
    for word in ["x-kai-widget", "textarea", "date-time", "readOnly", "x-kai-placeholder"] {
        assert!(json.contains(word), "the form tool does not teach {word}");
    }
}
