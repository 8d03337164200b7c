//! Pins what the crate assumes of serde, serde_json and jsonschema beyond their documentation.
//! If one of these fails after an update, the comment on it names the code that relies on it.

use std::collections::BTreeMap;

use kitn_cards::*;
use serde::de::value::{Error, MapDeserializer};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::{One, issues_of, read};

const RAW: &str = "$serde_json::private::RawValue";
const NUMBER: &str = "$serde_json::private::Number";

/// `SERDE_JSON_PRIVATE` in `read`.
#[test]
fn serde_json_still_has_these_names() {
    let parsed = |name: &str| crate::parsed(&json!({ name: "1" }).to_string());
    assert_eq!(parsed(RAW), 1);
    assert_eq!(parsed(NUMBER) == 1, cfg!(feature = "arbitrary_precision"));
}

/// `check_free_key` in `read/check`.
#[test]
fn they_are_refused_as_keys() {
    let mut registry = Registry::new();
    registry.add_schema("open", json!({"type": "object"})).unwrap();
    for name in [RAW, NUMBER] {
        let object = json!({ name: "1" });
        let text = object.to_string();
        for issues in [
            issues_of::<Value>(&text),
            issues_of::<Value>(&format!("[{}]", text.replace('$', r"\u0024"))),
            issues_of::<Map<String, Value>>(&text),
            issues_of::<BTreeMap<String, String>>(&text),
        ] {
            assert!(matches!(&issues[..], [only] if only.contains("propertyNames")), "{issues:?}");
        }
        let encoded = json!({"v": {"kai_json": text}});
        assert!(One::<Value>::from_tool_call("kai_one", &encoded, "1").unwrap().is_err());
        let data = json!({ "v": object });
        assert!(One::<Value>::validate(&data).is_err());
        assert!(registry.validate("open", &data).is_err());
        assert!(registry.tool_call("kai_open", &data.to_string(), "1").unwrap().is_err());
    }
}

/// `RawJson` asks for raw text by the name of `RawValue`.
#[test]
fn a_stored_thread_with_a_card_of_128_levels_opens() {
    let data = format!(r#"{{"v":{}{}}}"#, "[".repeat(127), "]".repeat(127));
    let mut thread = CardThread::new();
    thread.upsert(read::<One<Value>>(&data)).unwrap();
    let stored = serde_json::to_string(&thread).unwrap();
    assert_eq!(thread, serde_json::from_str(&stored).unwrap());
    serde_json::from_reader::<_, CardThread<One<Value>>>(stored.as_bytes()).unwrap();
}

/// `read/json/write.rs` knows a `RawValue` by the name of its struct.
#[test]
fn a_raw_value_is_written_as_its_json() {
    #[derive(Card, Serialize, Deserialize)]
    struct Raw {
        #[card(as = Value)]
        json: Box<serde_json::value::RawValue>,
    }

    let card = Raw { json: serde_json::value::to_raw_value(&[1, 2]).unwrap() };
    assert_eq!(CardEnvelope::new("1", card).to_untyped().unwrap().data, json!({"json": [1, 2]}));
}

/// `Node::Decoy` steers serde past an earlier variant with bytes that are not UTF-8.
#[test]
fn serde_skips_an_untagged_variant_whose_field_gets_bytes() {
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(untagged)]
    enum Either {
        Text { a: Option<String> },
        Any { a: Option<Value> },
        Later {},
    }

    let members = MapDeserializer::<_, Error>::new([("a", &[0xFF_u8][..])].into_iter());
    assert_eq!(Either::deserialize(members), Ok(Either::Later {}));
}

/// `schema/lint/untagged.rs` and `schema/alter.rs` predict these choices.
#[test]
fn serde_reads_a_struct_from_a_list_and_a_unit_variant_from_an_object() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Point {
        x: u8,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    enum Word {
        Yes,
    }
    #[derive(Debug, PartialEq, Deserialize)]
    #[serde(untagged)]
    enum Either {
        Point(Point),
        Word(Word),
        Any(Value),
    }

    assert_eq!(Either::deserialize(json!([1])).unwrap(), Either::Point(Point { x: 1 }));
    assert_eq!(Either::deserialize(json!({"Yes": null})).unwrap(), Either::Word(Word::Yes));
}

/// `schema/members.rs` forbids half of a flattened `Option` for this reason.
#[test]
fn serde_makes_none_of_a_flattened_option_that_it_cannot_build() {
    #[derive(Debug, PartialEq, Deserialize)]
    struct Point {
        x: u8,
        y: u8,
    }
    #[derive(Deserialize)]
    struct Outer {
        #[serde(flatten)]
        point: Option<Point>,
    }

    assert_eq!(Outer::deserialize(json!({"x": 1})).unwrap().point, None);
}

/// `read/build.rs` needs serde's buffer to keep an integer key, and `Some` around a `null`.
#[test]
fn serde_buffers_values_as_they_were_visited() {
    #[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
    struct Counts {
        #[serde(flatten)]
        by_year: BTreeMap<u16, u8>,
    }
    #[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Tagged {
        Echo { payload: Option<Value> },
    }

    let counts = read::<One<Counts>>(r#"{"v":{"2030":1}}"#).data.v;
    assert_eq!(counts.by_year, BTreeMap::from([(2030, 1)]));
    let echo = read::<One<Tagged>>(r#"{"v":{"kind":"Echo","payload":null}}"#).data.v;
    assert_eq!(echo, Tagged::Echo { payload: Some(Value::Null) });
}

/// `registry/validator/meter.rs` counts errors by jsonschema's calls to `to_value`, and knows the
/// late ones by the address that they borrow. Without the count there would be no `limit` issue.
#[test]
fn jsonschema_borrows_the_value_once_for_each_error() {
    // The errors of the branch that is not listed use the meter up.
    let choice = json!({"anyOf": [{"items": {"type": "string"}}, {"maxItems": 1}]});
    let schema = json!({"properties": {"many": choice, "one": {"required": ["a"]}}});
    let data = json!({"many": vec![1; 10_000], "one": {"a": 1}});
    let issues = Validator::new(&schema).unwrap().validate(&data).unwrap_err();
    assert_eq!(issues.last().unwrap().keyword, Keyword::Limit, "{issues}");
    assert!(issues.iter().all(|issue| issue.keyword != Keyword::Required), "{issues}");
}

/// `Validator` falls back to the backtracking engine when the error is of the format `regex`.
#[test]
fn jsonschema_reports_an_unsupported_pattern_as_a_format_error() {
    let validator = Validator::new(&json!({"pattern": "^(?=a)"})).unwrap();
    assert!(validator.validate(r#""a""#).is_ok());
    assert!(validator.validate(r#""b""#).is_err());
}
