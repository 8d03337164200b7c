use std::collections::BTreeMap;

use kitn_cards::builtin::{BuiltinCard, Confirm, Link, Tasks};
use kitn_cards::provider::*;
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::{json, to_value};

use crate::{parsed, tool_of};

/// Ping.
#[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
#[card(resource_uri = "ui://app/ping")]
struct Ping {
    loud: bool,
}

#[test]
fn each_provider_has_its_own_format() {
    let open = json!({"type": "object", "description": "Ping.", "properties": {"loud": {"type": "boolean"}}, "required": ["loud"]});
    let mut closed = open.clone();
    closed["additionalProperties"] = json!(false);
    assert_eq!(
        to_value(output_format::<Ping, Strict<OpenAi>>()).unwrap(),
        json!({"type": "json_schema", "json_schema": {"name": "kai_ping", "schema": closed, "strict": true}})
    );
    assert_eq!(
        to_value(output_format::<Ping, OpenAiResponses>()).unwrap(),
        json!({"type": "json_schema", "name": "kai_ping", "schema": open, "strict": false})
    );
    assert_eq!(
        to_value(output_format::<Ping, Strict<Anthropic>>()).unwrap(),
        json!({"type": "json_schema", "schema": closed})
    );
    assert_eq!(
        to_value(output_format::<Ping, OpenAiCompatible>()).unwrap(),
        json!({"type": "json_schema", "json_schema": {"name": "kai_ping", "schema": open, "strict": false}})
    );
    assert_eq!(to_value(output_format::<Ping, Gemini>()).unwrap(), open);
    assert_eq!(
        Reader::new().output::<Ping>(r#"{"loud":true}"#, "1").unwrap().data,
        Ping { loud: true }
    );
}

#[derive(Debug, CardSet)]
enum Reply {
    Confirm(Confirm),
    Tasks(Tasks),
    Link(Link),
}

#[test]
fn a_choice_among_cards_fits_the_grammar_and_reads_back() {
    let anthropic = parsed(output_format::<Reply, StrictRelaxed<Anthropic>>().schema());
    let openai = parsed(output_format::<BuiltinCard, StrictRelaxed<OpenAi>>().schema());
    check_subset::<Anthropic>([("reply", &anthropic)]).unwrap();
    check_subset::<OpenAi>([("reply", &openai)]).unwrap();

    let reply = json!({"card": {"type": "link", "data": {"url": "https://a.b"}}});
    Validator::new(&anthropic).unwrap().validate(&reply).unwrap();
    let read = |text: &str| Reader::new().output::<Reply>(text, "1");
    assert!(
        matches!(read(&reply.to_string()).unwrap().data, Reply::Link(link) if link.url == "https://a.b")
    );
    for (text, keyword) in [
        (r#"{"card":{"type":"Link","data":{}}}"#, Keyword::Required),
        (r#"{"card":{"type":"form","data":{}}}"#, Keyword::UnknownCard),
        (r#"{"url":"https://a.b"}"#, Keyword::Type),
        (r#"{"card":{"#, Keyword::Syntax),
    ] {
        assert_eq!(read(text).unwrap_err().issues()[0].keyword, keyword);
    }
}

/// A "quoted" back\slash. 🚦
#[derive(Card, Serialize, Deserialize)]
struct TwiceQuoted {
    // It travels as JSON text, so its schema is in a string already.
    values: BTreeMap<String, serde_json::Value>,
}

#[test]
fn bedrocks_format_holds_its_schema_as_a_string() {
    fn check<S: CardSet>(name: &str) {
        let format = output_format::<S, StrictRelaxed<Bedrock>>();
        let anthropic = output_format::<S, StrictRelaxed<Anthropic>>();
        assert_eq!((format.schema(), format.budget()), (anthropic.schema(), anthropic.budget()));
        assert_eq!(
            parsed(format.json()),
            json!({"type": "json_schema", "structure": {"jsonSchema": {"name": name, "schema": format.schema()}}})
        );
    }
    check::<TwiceQuoted>("kai_twice_quoted");
    check::<Reply>("kai_cards");
    check::<builtin::Form>("kai_form");
}

#[test]
fn bedrock_and_mcp_have_their_own_frames() {
    let schema = json!({"type": "object", "properties": {"loud": {"type": "boolean"}}, "required": ["loud"]});
    assert_eq!(
        to_value(tools::<Ping, Bedrock>()).unwrap(),
        json!([{"toolSpec": {"name": "kai_ping", "description": "Ping.", "inputSchema": {"json": schema}}}])
    );
    assert_eq!(to_value(tools::<Ping, Strict<Bedrock>>()).unwrap()[0]["toolSpec"]["strict"], true);
    assert_eq!(
        to_value(tools::<Ping, Mcp>()).unwrap(),
        json!([{"name": "kai_ping", "description": "Ping.", "inputSchema": schema, "_meta": {"ui": {"resourceUri": "ui://app/ping"}}}])
    );
    assert!(to_value(tools::<Link, Mcp>()).unwrap()[0].get("_meta").is_none());
}

#[derive(Card, Serialize, Deserialize)]
struct Outline {
    #[card(const = "v1", pattern = "^v")]
    version: String,
    pages: BTreeMap<u8, bool>,
    /// Parts.
    parts: Vec<Outline>,
}

#[test]
fn what_gemini_lacks_is_said_in_words() {
    assert!(to_value(tools::<Outline, Gemini>()).unwrap()[0]["parametersJsonSchema"].is_object());
    let (schema, _) = tool_of::<Outline, Gemini>();
    assert_eq!(
        schema["properties"]["version"],
        json!({"type": "string", "description": "Must match the regex `^v`.", "enum": ["v1"]})
    );
    assert_eq!(
        schema["properties"]["pages"]["description"],
        r#"Each key must fit this schema: {"type":"integer","minimum":0,"maximum":255}"#
    );
    assert_eq!(schema["properties"]["parts"]["description"], "Parts. Required.");
    assert_eq!(schema["$defs"]["Outline"]["required"], json!(["version", "pages"]));
}
