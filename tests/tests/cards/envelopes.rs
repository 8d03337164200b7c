use std::collections::BTreeMap;
use std::time::{Duration, UNIX_EPOCH};

use kitn_cards::builtin::{BuiltinCard, Confirm, Form, Link};
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_value, json, to_string, to_value};

use crate::read;

#[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
struct Loose {
    note: Option<String>,
    anything: Option<Value>,
    ratio: f64,
    #[serde(flatten)]
    inner: Inner,
    cells: Vec<Option<u8>>,
    #[serde(flatten)]
    rest: BTreeMap<String, Option<u8>>,
}

#[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
struct Inner {
    flat: Option<bool>,
}

fn loose() -> Loose {
    let rest = BTreeMap::from([("gap".to_owned(), None)]);
    Loose {
        note: None,
        anything: Some(Value::Null),
        ratio: 0.5,
        inner: Inner { flat: None },
        cells: vec![None],
        rest,
    }
}

#[test]
fn absent_fields_are_left_out_and_real_nulls_are_kept() {
    let envelope = CardEnvelope::new("1", loose());
    let json = to_value(&envelope).unwrap();
    assert_eq!(
        json,
        json!({"type": "loose", "id": "1", "data": {"anything": null, "ratio": 0.5, "cells": [null], "gap": null}})
    );
    assert_eq!(from_value::<CardEnvelope<Loose>>(json).unwrap(), envelope);
}

#[test]
fn a_float_that_json_lacks_is_an_error_and_not_null() {
    assert!(to_string(&CardEnvelope::new("1", Loose { ratio: f64::NAN, ..loose() })).is_err());
}

#[test]
fn an_f32_keeps_its_own_digits_as_text_and_as_a_value() {
    #[derive(Card, Serialize, Deserialize)]
    struct Gauge {
        level: f32,
    }

    let envelope = CardEnvelope::new("1", Gauge { level: 0.1 });
    assert!(to_string(&envelope).unwrap().contains(r#"{"level":0.1}"#));
    assert_eq!(to_value(&envelope).unwrap()["data"], json!({"level": 0.1}));
    assert!(to_string(&CardEnvelope::new("1", Gauge { level: f32::INFINITY })).is_err());
}

#[test]
fn a_null_payload_and_a_forms_order_survive() {
    let data = r#"{"actions":[{"id":"a","label":"A","payload":null},{"id":"b","label":"B"}]}"#;
    assert_eq!(
        to_string(&read::<Confirm>(data)).unwrap(),
        format!(r#"{{"type":"confirm","id":"1","data":{data}}}"#)
    );
    assert_eq!(serde_json::from_str::<Confirm>(data).unwrap(), read::<Confirm>(data).data);

    let data = r#"{"type":"object","properties":{"z":{"type":"string"},"a":{"type":"boolean"},"m":{"type":"number"}}}"#;
    let text = to_string(&read::<Form>(data)).unwrap();
    assert!(text.contains(data));
    assert_eq!(to_string(&serde_json::from_str::<CardEnvelope>(&text).unwrap()).unwrap(), text);
    assert_eq!(
        to_string(&serde_json::from_str::<CardEnvelope<BuiltinCard>>(&text).unwrap()).unwrap(),
        text
    );
}

#[test]
fn title_and_resolution_go_both_ways() {
    let mut envelope =
        CardEnvelope::new("7", Link::new("https://example.com")).with_title("Read this");
    let at = UNIX_EPOCH + Duration::from_millis(1_798_859_045_123);
    envelope.resolution = Some(CardResolution::Dismissed { at: Some(at.into()) });
    let json = to_value(&envelope).unwrap();
    assert_eq!(json["resolution"], json!({"kind": "dismissed", "at": "2027-01-02T03:04:05.123Z"}));
    assert_eq!(Timestamp::from(at).to_system_time(), Some(at));
    assert_eq!(from_value::<CardEnvelope<Link>>(json.clone()).unwrap(), envelope);
    assert_eq!(from_value::<CardEnvelope>(json.clone()).unwrap(), envelope.to_untyped().unwrap());
    let error = from_value::<CardEnvelope<Confirm>>(json).unwrap_err().to_string();
    assert!(error.contains("there is no card \"link\""), "{error}");
}

#[test]
fn a_stored_envelope_opens_even_if_it_breaks_a_rule() {
    let stored = to_string(&CardEnvelope::new("1", Confirm::new([]))).unwrap();
    let opened: CardEnvelope<Confirm> = serde_json::from_str(&stored).unwrap();
    assert_eq!(opened.validate().unwrap_err()[0].keyword, Keyword::MinItems);
}

#[test]
fn the_untyped_path_checks_and_changes_nothing() {
    assert_eq!(tool_name_for_card_type("a b"), format!("{KAI_TOOL_PREFIX}a b"));
    assert_eq!(
        ["kai_X.y", "kai_", "KAI_x", "x"].map(card_type_from_tool_name),
        [Some("X.y"), None, None, None]
    );
    assert!(is_card_tool("kai_kai_") && !is_card_tool("kai"));

    let envelope = |input: Option<Value>| {
        to_value(card_from_tool_call("kai_new", input, " id ").unwrap()).unwrap()
    };
    assert_eq!(envelope(Some(json!([1]))), json!({"type": "new", "id": " id ", "data": [1]}));
    assert_eq!(envelope(Some(Value::Null))["data"], Value::Null);
    assert_eq!(envelope(None)["data"], json!({}));
    assert!(card_from_tool_call("search", json!({}), "1").is_none());
}
