//! What we assume of the names that serde_json keeps for itself.

use std::collections::BTreeMap;

use kitn_cards::*;
use serde_json::{Map, Value, json};

use crate::{One, issues_of, read};

const RAW: &str = "$serde_json::private::RawValue";
const NUMBER: &str = "$serde_json::private::Number";

#[test]
fn serde_json_still_has_these_names() {
    let parsed = |name: &str| crate::parsed(&json!({ name: "1" }).to_string());
    assert_eq!(parsed(RAW), 1);
    assert_eq!(parsed(NUMBER) == 1, cfg!(feature = "arbitrary_precision"));
}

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

#[test]
fn a_stored_thread_with_a_card_of_128_levels_opens() {
    let data = format!(r#"{{"v":{}{}}}"#, "[".repeat(127), "]".repeat(127));
    let mut thread = CardThread::new();
    thread.upsert(read::<One<Value>>(&data)).unwrap();
    let stored = serde_json::to_string(&thread).unwrap();
    assert_eq!(thread, serde_json::from_str(&stored).unwrap());
    serde_json::from_reader::<_, CardThread<One<Value>>>(stored.as_bytes()).unwrap();
}

#[test]
fn a_raw_value_is_written_as_its_json() {
    #[derive(Card, serde::Serialize, serde::Deserialize)]
    struct Raw {
        #[card(as = Value)]
        json: Box<serde_json::value::RawValue>,
    }

    let card = Raw { json: serde_json::value::to_raw_value(&[1, 2]).unwrap() };
    assert_eq!(CardEnvelope::new("1", card).to_untyped().unwrap().data, json!({"json": [1, 2]}));
}
