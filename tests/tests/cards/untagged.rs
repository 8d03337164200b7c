//! An untagged enum's value is of the variant that the input fits, or there is no card.

use std::collections::BTreeMap;

use kitn_cards::*;
use kitn_cards_tests::shapes::family::{Filter, NarrowOrWide, OneOrMany, WordOrMap};
use serde_json::{Value, json};

use crate::{One, data, issues_of, value_of};

data! {
    struct Href {
        #[card(schemes("https"))]
        url: String,
    }

    #[serde(untagged)]
    enum Body {
        Lines(Vec<String>),
        Link(Href),
    }

    #[serde(untagged)]
    enum Filters {
        Many(Vec<Filter>),
        One(Filter),
    }

    #[serde(untagged)]
    enum Span {
        Link { text: String, url: String },
        Text { text: String },
    }

    #[serde(untagged, deny_unknown_fields)]
    enum ClosedSpan {
        Text { text: String },
        Link { text: String, url: String },
    }

    #[serde(untagged)]
    enum Target {
        Any { url: String, o: Value },
        Safe { #[card(schemes("https"))] url: String, o: Option<u8> },
    }

    #[serde(untagged)]
    enum SafeFirst {
        Safe { #[card(schemes("https"))] url: String, o: Option<u8> },
        Any { url: String, o: Value },
    }

    #[serde(untagged)]
    enum Float {
        Wide(f64),
        Narrow(f32),
    }

    #[serde(untagged)]
    enum Cell {
        Text(String),
        Num(Option<f64>),
    }

    #[serde(untagged)]
    enum Media {
        Image { url: String, alt: Option<String> },
        Video { url: String, loops: Option<bool> },
    }

    #[serde(untagged)]
    enum Scores {
        ByRound { rounds: BTreeMap<u8, u8> },
        Total { total: u8 },
    }
}

#[test]
fn a_list_is_not_read_as_a_struct() {
    let script = "javascript:alert(1)";
    assert_eq!(value_of::<Body>(&json!([script]).to_string()), Body::Lines(vec![script.into()]));
    assert_eq!(
        issues_of::<Body>(&json!({"url": script}).to_string()),
        ["v.url x-kai-schemes hard"]
    );
    assert_eq!(value_of::<Filters>("[]"), Filters::Many(Vec::new()));
    assert_eq!(value_of::<Filters>("{}"), Filters::One(Filter::default()));
}

#[test]
fn a_variant_with_more_fields_keeps_them() {
    let both = r#"{"text":"a","url":"b"}"#;
    assert_eq!(value_of::<Span>(both), Span::Link { text: "a".into(), url: "b".into() });
    assert_eq!(value_of::<Span>(r#"{"text":"a"}"#), Span::Text { text: "a".into() });
    assert!(matches!(value_of(both), ClosedSpan::Link { .. }));
}

#[test]
fn a_variant_never_holds_what_its_rules_refuse() {
    let script = r#"{"url":"javascript:alert(1)","o":null}"#;
    assert!(matches!(value_of(script), Target::Any { o: Value::Null, .. }));
    let validated = One::<SafeFirst>::validate(&format!(r#"{{"v":{script}}}"#));
    assert!(matches!(validated, Ok(One { v: SafeFirst::Any { .. } })), "{validated:?}");
    assert_eq!(value_of::<Float>("1e300"), Float::Wide(1e300));
}

#[test]
fn a_variant_that_is_null_is_written() {
    assert_eq!(value_of::<Cell>("null"), Cell::Num(None));
    assert_eq!(value_of::<Vec<Cell>>(r#"[null,"a"]"#), [Cell::Num(None), Cell::Text("a".into())]);
}

#[test]
fn a_variant_that_only_reading_shows_to_be_wrong_is_a_hard_issue() {
    assert_eq!(issues_of::<OneOrMany>("[]"), ["v anyOf hard"]);
    assert_eq!(issues_of::<NarrowOrWide>("1e-50"), ["v anyOf hard"]);
    assert_eq!(issues_of::<NarrowOrWide>("1e300"), ["(root) check hard"]);
    assert_eq!(issues_of::<WordOrMap>(r#"{"Red":null}"#), ["v anyOf hard"]);
}

fn draft<T: crate::Field>(json: &str) -> Value {
    let mut card = PartialCard::new::<One<T>>("kai_one", "1").unwrap();
    card.push(&format!(r#"{{"v":{json}}}"#));
    card.snapshot().draft["v"].clone()
}

#[test]
fn a_draft_has_an_untagged_value_as_it_was_sent() {
    for json in [r#"{"rounds":{"1":2}}"#, r#"{"total":3}"#] {
        assert_eq!(draft::<Scores>(json).to_string(), json);
    }
    let json = r#"{"url":"a","loops":true}"#;
    assert_eq!(draft::<Media>(json).to_string(), json);
    assert!(matches!(value_of(json), Media::Video { .. }));
}

#[test]
fn a_drafts_items_keep_their_positions() {
    let total = json!([{"total": 1}]);
    assert_eq!(draft::<Vec<Scores>>(r#"[{"total":1},{"other":2},{"total":3}]"#), total);
    assert_eq!(draft::<Vec<u8>>("[1,300,3]"), json!([1]));
}
