use kitn_cards::builtin::{Artifact, BuiltinCard, Embed};
use kitn_cards::provider::*;
use kitn_cards::{Card, CardData, PartialCard, Reader, Registry, relaxations, tools};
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

#[derive(Debug, Card, Serialize, Deserialize)]
struct BigPricingTable {}

#[test]
fn bedrock_and_gemini_get_names_without_hyphens_and_reading_them_is_no_repair() {
    let mut registry = Registry::new();
    registry.reader(Reader::new().repairs(false));
    registry.add_schema("big-pricing-table", json!({"type": "object"})).unwrap();
    for target in Target::all() {
        let name = match target.name() {
            "bedrock" | "gemini" => "kai_big_pricing_table",
            _ => "kai_big-pricing-table",
        };
        let tools = registry.tools_for(target).unwrap();
        assert_eq!(tools.iter().next().unwrap().name(), name);
        assert!(tools.json().contains(&format!(r#""name":"{name}""#)));
        let card = registry.tool_call(name, "{}", "1").unwrap().unwrap();
        assert_eq!((card.card_type(), card.repairs()), ("big-pricing-table", &[][..]));
    }
    let name = tools::<BigPricingTable, Strict<Bedrock>>().iter().next().unwrap().name();
    assert_eq!(name, "kai_big_pricing_table");
    assert!(PartialCard::new::<BigPricingTable>(name, "1").is_some());
    for repairs in [true, false] {
        let read =
            |name| Reader::new().repairs(repairs).tool_call::<BigPricingTable>(name, "{}", "1");
        assert_eq!(read(name).unwrap().unwrap().repairs(), []);
        // No provider gets this spelling.
        assert_eq!(read("kai_big_pricing-table").unwrap().is_ok(), repairs);
    }
}

#[test]
fn two_cards_are_never_sent_under_one_name() {
    let mut registry = Registry::new();
    for card_type in ["pay-now", "pay_now"] {
        registry.add_schema(card_type, json!({"type": "object"})).unwrap();
    }
    registry.tools::<OpenAi>().unwrap();
    assert_eq!(
        registry.tools::<Gemini>().unwrap_err().violations[0].to_string(),
        "pay_now: (root): `name`: it and `pay-now` would both be sent as `kai_pay_now`: rename one"
    );
}

#[derive(Card, Serialize, Deserialize)]
struct Order {
    #[card(const = true)]
    agreed: bool,
    #[card(const = 2)]
    version: u64,
    #[card(max_items = 16)]
    few: Vec<bool>,
    #[card(max_items = 17)]
    many: Vec<bool>,
    screen: Screen,
}

#[derive(CardData, Serialize, Deserialize)]
enum Screen {
    #[serde(rename = "13\"")]
    Small,
    Large,
}

#[test]
fn gemini_gets_no_boolean_literal_and_no_large_count() {
    let properties = &tool_of::<Order, Gemini>().0["properties"];
    assert_eq!(properties["agreed"], json!({"type": "boolean", "description": "Must be true."}));
    assert_eq!(properties["version"]["enum"], json!([2]));
    assert_eq!(properties["few"]["maxItems"], 16);
    assert_eq!(
        properties["many"],
        json!({"type": "array", "description": "Maximum number of items: 17.", "items": {"type": "boolean"}})
    );
    let listed = Vec::from_iter(relaxations::<Order, Gemini>().into_iter().map(|it| it.path));
    assert_eq!(listed, ["agreed", "many"]);
}

#[test]
fn a_value_with_a_quote_leaves_openais_strict_enum_for_the_description() {
    assert_eq!(
        tool_of::<Order, StrictRelaxed<OpenAi>>().0["properties"]["screen"],
        json!({"type": "string", "description": "Exactly one of `13\"`, `Large`."})
    );
    assert_eq!(tool_of::<Order, OpenAi>().0["properties"]["screen"]["enum"][0], "13\"");
}

#[test]
fn compatible_servers_get_bounds_and_counts_in_words() {
    let properties = &tool_of::<Order, OpenAiCompatible>().0["properties"];
    assert_eq!(properties["few"]["description"], "Maximum number of items: 16.");
    assert_eq!(properties["version"]["description"], "At least 0.");
    let listed = relaxations::<Order, OpenAiCompatible>();
    let listed = Vec::from_iter(listed.iter().map(|it| format!("{} {}", it.path, it.keyword)));
    assert_eq!(listed, ["version minimum", "few maxItems", "many maxItems"]);
}
