use std::collections::BTreeMap;

use kitn_cards::builtin::{BuiltinCard, Confirm};
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::{json, to_value};

use crate::{read, refusal};

#[derive(Debug, Card, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Drawing {
    #[serde(default)]
    all_shapes: Vec<Figure>,
    fill: Option<Fill>,
    #[serde(default)]
    #[card(items(maximum = 9))]
    layers: BTreeMap<String, u8>,
    #[card(pattern = r"\d\w", check = not_rude)]
    code: Option<String>,
}

#[derive(Debug, CardData, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Figure {
    Dot {
        x: i8,
    },
    Word {
        #[card(max_length = 3)]
        text: String,
    },
}

#[derive(Debug, CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Fill {
    Flat {
        colour: String,
    },
    Fade {
        from: String,
        #[card(max_length = 7)]
        to: String,
    },
}

fn not_rude(code: &Option<String>) -> Result<(), Issue> {
    if code.as_deref() == Some("1x") { Err(Issue::soft("is rude")) } else { Ok(()) }
}

#[test]
fn one_failure_reports_every_issue_within_the_named_variant() {
    let arguments = r#"{"allShapes":[{"x":300,"kind":"dot"},{"text":"long","kind":"word"},{"kind":"arc"},{}],"layers":{"a/b":10},"code":true}"#;
    assert_eq!(
        refusal::<Drawing>(arguments),
        [
            "(root).allShapes[0].x maximum soft",
            "(root).allShapes[1].text maxLength soft",
            "(root).allShapes[2].kind const hard",
            "(root).allShapes[3].kind required hard",
            "(root).layers[\"a/b\"] maximum soft",
            "(root).code type hard",
        ]
    );
    assert_eq!(Drawing::validate(arguments).unwrap_err()[4].path.pointer(), "/layers/a~1b");
    assert_eq!(
        Drawing::validate(arguments).unwrap_err(),
        Drawing::validate(&crate::parsed(arguments)).unwrap_err()
    );
}

#[test]
fn an_untagged_enum_reports_the_nearest_variant_as_hard() {
    assert_eq!(
        refusal::<Drawing>(r#"{"fill":{"from":true}}"#),
        ["(root).fill.from type hard", "(root).fill.to required hard"]
    );
    assert_eq!(
        refusal::<Drawing>(r#"{"fill":{"from":"a","to":"too long!"}}"#),
        ["(root).fill.to maxLength hard"]
    );
}

#[test]
fn patterns_are_unanchored_and_ascii() {
    read::<Drawing>(r#"{"code":"--1a--"}"#);
    assert_eq!(refusal::<Drawing>(r#"{"code":"٣a 1é"}"#), ["(root).code pattern soft"]);
    assert_eq!(refusal::<Drawing>(r#"{"code":"1x"}"#), ["(root).code check soft"]);
}

fn invalid(arguments: &str) -> InvalidCard<Confirm> {
    Confirm::from_tool_call("kai_confirm", arguments, "c1").unwrap().unwrap_err()
}

#[test]
fn soft_issues_give_the_card_on_request_if_the_type_can_hold_it() {
    assert_eq!(
        invalid(r#"{"actions":[{"id":"a","label":""}]}"#).into_card().unwrap().data.actions[0]
            .label,
        ""
    );
    let unheld =
        invalid(r#"{"tone":"odd","actions":[{"id":"a","label":"A"}]}"#).into_card().unwrap_err();
    assert_eq!((unheld.tier(), &unheld.envelope().data["tone"]), (Tier::Soft, &json!("odd")));
    assert_eq!(invalid(r#"{"actions":[]}"#).into_card().unwrap_err().tier(), Tier::Hard);
}

#[test]
fn the_error_has_words_for_the_browser_and_for_the_model() {
    let invalid = invalid(r#"{"tone":"odd","actions":[]}"#);
    let message = "invalid card data (hard): (root).actions: must have at least 1 item, but has 0; and 1 more";
    assert_eq!(
        to_value(invalid.error_event()).unwrap(),
        json!({"kind": "error", "cardId": "c1", "message": message})
    );
    assert_eq!(
        invalid.correction(),
        "The card was not shown. Fix these issues and call the tool again:\n\
         - (root).actions: must have at least 1 item, but has 0\n\
         - (root).tone: must be one of \"default\", \"warning\", \"danger\", but is \"odd\""
    );
}

#[test]
fn a_card_outside_the_set_lists_those_on_offer() {
    let invalid = BuiltinCard::from_tool_call("kai_chart", r#"{"a":1}"#, "1").unwrap().unwrap_err();
    assert_eq!(invalid.issues()[0].keyword, Keyword::UnknownCard);
    assert!(invalid.correction().contains("kai_confirm, kai_choice"));
    assert_eq!(
        to_value(invalid.envelope()).unwrap(),
        json!({"type": "chart", "id": "1", "data": {"a": 1}})
    );
    assert!(BuiltinCard::from_tool_call("chart", "{}", "1").is_none());
}

#[test]
fn messages_quote_only_a_short_escaped_excerpt() {
    let hostile = format!("\u{1b}[H\u{202e}\n{}", "x".repeat(10_000));
    let arguments =
        json!({"code": hostile, "layers": {&hostile: 10}, "allShapes": [{"kind": hostile}]});
    let invalid = Drawing::from_tool_call("kai_drawing", &arguments, "1").unwrap().unwrap_err();
    assert_eq!(invalid.issues().len(), 3);
    let text = invalid.to_string();
    assert!(
        text.len() < 500 && text.lines().count() == 4 && !text.contains(['\u{1b}', '\u{202e}']),
        "{text}"
    );
}

#[test]
fn issues_under_one_key_share_it() {
    #[derive(Debug, Card, Serialize, Deserialize)]
    struct Series {
        points: BTreeMap<String, Vec<u8>>,
    }

    let arguments = r#"{"points":{"a long key":[-1,-2]}}"#;
    let invalid = Series::from_tool_call("kai_series", arguments, "1").unwrap().unwrap_err();
    let key = |index: usize| match invalid.issues()[index].path.segments().nth(1) {
        Some(Segment::Key(key)) => key.clone(),
        other => panic!("{other:?}"),
    };
    assert!(std::sync::Arc::ptr_eq(&key(0), &key(1)));
}

#[test]
fn unique_by_reaches_through_any_number_of_enums() {
    #[derive(Debug, CardData, Serialize, Deserialize)]
    struct Row {
        id: u8,
    }

    #[derive(Debug, CardData, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Or<T> {
        Flagged { id: u8, flag: bool },
        Inner(T),
    }

    #[derive(Debug, Card, Serialize, Deserialize)]
    struct Rows {
        #[card(unique_by = "id")]
        rows: Vec<Or<Or<Or<Or<Row>>>>>,
    }

    assert_eq!(
        refusal::<Rows>(r#"{"rows":[{"id":1},{"id":1}]}"#),
        ["(root).rows[1].id x-kai-unique-by soft"]
    );
}

#[test]
fn invalid_cards_are_equal_if_the_same_call_broke_the_same_rules() {
    let call = |arguments, id| kitn_cards::builtin::Link::from_tool_call("kai_link", arguments, id);
    assert_eq!(call("{}", "1"), call("{}", "1"));
    assert_ne!(call("{}", "1"), call("{}", "2"));
    assert_ne!(call("{}", "1"), call(r#"{"title":"T"}"#, "1"));
}
