use kitn_cards::provider::{Anthropic, OpenAi, Strict};
use kitn_cards::{Card, CardData, tools};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{keys, parsed};

/// Show the "status" of
/// one request\response. 🚦
///
/// - first
/// - second,
///   wrapped
#[derive(Card, Serialize, Deserialize)]
struct HTTPStatus {
    zebra: u8,
    /// The field's own words.
    apple: Level,
    level: Option<Level>,
}

/// How loud.
#[derive(CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Level {
    /// Say nothing.
    Quiet,
    Loud,
}

#[derive(Card, Serialize, Deserialize)]
#[card(name = "Paged_2")]
struct Page<T> {
    rows: Vec<T>,
}

#[test]
fn names_and_text_are_constants() {
    const ALL: [&str; 3] = [HTTPStatus::TYPE, HTTPStatus::TOOL_NAME, HTTPStatus::DESCRIPTION];
    let description =
        "Show the \"status\" of one request\\response. 🚦\n\n- first\n- second, wrapped";
    assert_eq!(ALL, ["http-status", "kai_http-status", description]);
    assert_eq!(parsed(HTTPStatus::SCHEMA)["description"], description);
    assert_eq!(tools::<HTTPStatus, Anthropic>().iter().next().unwrap().description(), description);
}

#[test]
fn fields_keep_their_order_and_their_words() {
    let properties = &parsed(HTTPStatus::SCHEMA)["properties"];
    assert_eq!(keys(properties), ["zebra", "apple", "level"]);
    assert_eq!(properties["zebra"], json!({"type": "integer", "minimum": 0, "maximum": 255}));
    assert_eq!(properties["apple"]["description"], "The field's own words. `quiet`: Say nothing.");
    assert_eq!(
        properties["level"],
        json!({"type": "string", "description": "How loud. `quiet`: Say nothing.", "enum": ["quiet", "loud"]})
    );
}

#[test]
fn each_instance_of_a_generic_card_has_its_own_constants_and_rules() {
    const TOOLS: [&str; 2] =
        [tools::<Page<bool>, Strict<OpenAi>>().json(), tools::<Page<String>, OpenAi>().json()];
    assert!(TOOLS[0].contains("boolean") && !TOOLS[1].contains("boolean"));
    assert_eq!(Page::<bool>::TOOL_NAME, "kai_Paged_2");
    assert!(Page::<bool>::validate(r#"{"rows":[true]}"#).is_ok());
    assert!(Page::<String>::validate(r#"{"rows":[true]}"#).is_err());
}

#[test]
fn a_reference_is_fine_where_nothing_is_borrowed_from_a_call() {
    #[derive(CardData, Serialize)]
    struct Written<'a> {
        text: &'a str,
    }

    #[derive(Card, Serialize)]
    struct Interned {
        text: &'static str,
    }

    impl<'de> Deserialize<'de> for Interned {
        fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            serde::de::IgnoredAny::deserialize(deserializer).map(|_| Self { text: "a" })
        }
    }

    assert_eq!(parsed(kitn_cards::schema::<Written<'_>>())["properties"]["text"]["type"], "string");
    assert_eq!(Interned::validate(r#"{"text":"a"}"#).unwrap().text, "a");
}
