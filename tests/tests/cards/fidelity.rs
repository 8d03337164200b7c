//! A card has just what was sent and checked, or there is an issue.

use std::collections::{BTreeMap, BTreeSet};
use std::net::Ipv6Addr;
use std::path::PathBuf;

use kitn_cards::builtin::{Confirm, Form, Link};
use kitn_cards::*;
use kitn_cards_tests::shapes::family::{Deadline, Even};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Number, Value, json};

use crate::{One, data, issues_of, refusal, value_of};

#[derive(Debug, PartialEq, CardData, Serialize)]
struct Payment {
    amount: u32,
    fee: u32,
}

/// Its identifiers are not in the order of the fields that it declares.
impl<'de> Deserialize<'de> for Payment {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(PartialEq, Eq, PartialOrd, Ord, Deserialize)]
        #[serde(field_identifier, rename_all = "lowercase")]
        enum Key {
            Fee,
            Amount,
        }

        struct Fields;

        impl<'de> serde::de::Visitor<'de> for Fields {
            type Value = Payment;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("a payment")
            }

            fn visit_map<A: serde::de::MapAccess<'de>>(self, map: A) -> Result<Payment, A::Error> {
                let map = serde::de::value::MapAccessDeserializer::new(map);
                let all = BTreeMap::<Key, u32>::deserialize(map)?;
                Ok(Payment { amount: all[&Key::Amount], fee: all[&Key::Fee] })
            }
        }

        deserializer.deserialize_struct("Payment", &["amount", "fee"], Fields)
    }
}

fn is_short(name: &Name) -> Result<(), &'static str> {
    if name.0.len() < 4 { Ok(()) } else { Err("is too long") }
}

fn five() -> Option<u8> {
    Some(5)
}

fn localhost() -> BTreeSet<Ipv6Addr> {
    [Ipv6Addr::LOCALHOST].into()
}

data! {
    #[card(check = is_short)]
    struct Name(String);

    struct Names {
        #[card(as = Vec<Value>)]
        names: Vec<Name>,
    }

    struct Row<T: Default> {
        #[serde(default)]
        id: T,
    }

    struct Rows {
        #[card(unique_by = "id")]
        rows: Vec<Row<u8>>,
    }

    struct Hosts {
        #[card(min_items = 2)]
        #[serde(default = "localhost")]
        hosts: BTreeSet<Ipv6Addr>,
    }

    struct Peers {
        #[serde(default = "localhost")]
        peers: BTreeSet<Ipv6Addr>,
    }

    struct Share(#[card(exclusive_minimum = 0, exclusive_maximum = 1)] f32);

    struct Due {
        deadline: Deadline,
    }

    struct Task {
        #[serde(flatten)]
        due: Due,
    }

    struct Retry {
        #[serde(default = "five")]
        times: Option<u8>,
    }

    struct Count<T> {
        count: T,
    }

    struct MaybeCount<T> {
        #[serde(flatten)]
        count: Option<Count<T>>,
    }
}

#[test]
fn a_hand_written_deserialize_gets_each_value_under_its_own_name() {
    for json in [r#"{"amount":100,"fee":1}"#, r#"{"fee":1,"amount":100}"#] {
        assert_eq!(value_of::<Payment>(json), Payment { amount: 100, fee: 1 });
    }
}

#[test]
fn an_unknown_key_is_an_issue_or_a_listed_repair() {
    let sent = r#"{"title":"Delete?","actions":[{"id":"a","label":"A","lable":"B"}],"x":null}"#;
    let invalid = Confirm::from_tool_call("kai_confirm", sent, "1").unwrap().unwrap_err();
    let [title, label] = &invalid.issues()[..] else { panic!("{invalid}") };
    assert_eq!((title.path.pointer().as_str(), invalid.tier()), ("/title", Tier::Soft));
    assert!(title.message.contains("heading") && title.message.contains("actions"), "{title}");
    assert!(label.message.contains("label"), "{label}");

    let dropping = Reader::new().drop_unknown_keys(true);
    let card = dropping.tool_call::<Confirm>("kai_confirm", sent, "1").unwrap().unwrap();
    let dropped = card.repairs().iter().map(|repair| (repair.kind, repair.path.pointer()));
    let paths = ["/title", "/actions/0/lable"];
    assert_eq!(Vec::from_iter(dropped), paths.map(|at| (RepairKind::UnknownKey, at.to_owned())));
    Confirm::validate(sent).unwrap();
}

#[test]
fn an_unknown_key_around_an_outputs_card_is_one_too() {
    #[derive(Debug, CardSet)]
    enum Either {
        Link(Link),
        Confirm(Confirm),
    }

    let card = r#""type":"link","data":{"url":"https://example.com"}"#;
    Reader::new().output::<Either>(&format!(r#"{{"card":{{{card},"x":null}}}}"#), "1").unwrap();
    for text in
        [format!(r#"{{"card":{{{card},"x":1}}}}"#), format!(r#"{{"card":{{{card}}},"x":1}}"#)]
    {
        let invalid = Reader::new().output::<Either>(&text, "1").unwrap_err();
        assert_eq!(
            (invalid.issues()[0].keyword, invalid.tier()),
            (Keyword::AdditionalProperties, Tier::Soft)
        );
        let dropped = Reader::new().drop_unknown_keys(true).output::<Either>(&text, "1").unwrap();
        assert_eq!(dropped.repairs()[0].kind, RepairKind::UnknownKey);
    }
}

#[test]
fn a_type_that_another_stands_for_keeps_its_checks() {
    assert_eq!(issues_of::<Names>(r#"{"names":["Ada","Grace"]}"#), ["v.names[1] check hard"]);
    assert_eq!(value_of::<Names>(r#"{"names":["Ada"]}"#).names, [Name("Ada".into())]);
}

#[test]
fn a_default_counts_towards_uniqueness() {
    for json in [r#"{"rows":[{},{}]}"#, r#"{"rows":[{"id":0},{}]}"#] {
        assert_eq!(issues_of::<Rows>(json), ["v.rows[1].id x-kai-unique-by soft"]);
    }
    value_of::<Rows>(r#"{"rows":[{"id":1},{}]}"#);
}

#[test]
fn two_spellings_of_one_key_are_an_issue() {
    let lost = ["v uniqueItems hard"];
    assert_eq!(issues_of::<BTreeMap<Ipv6Addr, u8>>(r#"{"::1":1,"0::1":2}"#), lost);
    assert_eq!(issues_of::<BTreeMap<PathBuf, u8>>(r#"{"a/b":1,"a//b":2}"#), lost);
    assert_eq!(issues_of::<BTreeSet<PathBuf>>(r#"["a","a/"]"#), lost);
    assert_eq!(issues_of::<Hosts>(r#"{"hosts":["::a","::A"]}"#), ["v.hosts minItems hard"]);
    let beside_a_default = issues_of::<Vec<Peers>>(r#"[{},{"peers":["::a","::A"]}]"#);
    assert_eq!(beside_a_default, ["v[1].peers uniqueItems hard"]);
}

#[test]
#[cfg(feature = "foreign")]
fn other_crates_types_lose_nothing() {
    use rust_decimal::Decimal;
    use uuid::Uuid;

    data! {
        struct Users {
            #[card(unique_by = "id")]
            rows: Vec<Row<Uuid>>,
        }
    }

    let lower = "123e4567-e89b-12d3-a456-426614174000";
    let upper = lower.to_uppercase();
    let rows = json!({"rows": [{"id": lower}, {"id": upper}]}).to_string();
    assert_eq!(issues_of::<Users>(&rows), ["v.rows[1].id x-kai-unique-by soft"]);
    let lost = ["v uniqueItems hard"];
    assert_eq!(issues_of::<BTreeMap<Uuid, u8>>(&json!({lower: 1, upper: 2}).to_string()), lost);
    assert_eq!(issues_of::<BTreeMap<Decimal, u8>>(r#"{"1":1,"1.0":2}"#), lost);
    issues_of::<Decimal>(r#""12345678901234567890.1234567890123456789""#);
    let longest = "7922816251426433759.3543950335";
    assert_eq!(value_of::<Decimal>(&format!(r#""{longest}""#)).to_string(), longest);
}

#[test]
fn a_float_keeps_its_bounds_once_it_is_rounded() {
    assert_eq!(issues_of::<Share>("0.99999999"), ["v exclusiveMaximum soft"]);
    assert_eq!(issues_of::<Share>("1e-50"), ["v type hard"]);
    assert_eq!(issues_of::<f64>("1e-400"), ["v type hard"]);
    assert_eq!(issues_of::<f32>("1e39"), ["v maximum soft"]);
    assert_eq!(value_of::<Share>("0.9999999"), Share(0.9999999));
    // The shortest digits of this one, read as an `f64`, round to its neighbour.
    value_of::<f32>("7.0385307e-26");
}

#[test]
fn a_fraction_is_never_an_integer() {
    for json in ["4503599627370497.5", "1e-400", "1.0000000000000000001", r#""1e-400""#] {
        assert_eq!(issues_of::<i64>(json), ["v type hard"], "{json}");
    }
    assert_eq!(["5.0", "5e0", "-0"].map(value_of::<i64>), [5, 5, 0]);
}

#[test]
fn a_long_number_is_exact_or_an_issue() {
    for digits in [
        "18446744073709551617",
        "123456789012345678901234567890123456789",
        "0.1000000000000000000001",
    ] {
        if cfg!(feature = "arbitrary_precision") {
            assert_eq!(value_of::<Value>(digits).to_string(), digits);
            assert_eq!(value_of::<Number>(digits).to_string(), digits);
        } else {
            assert_eq!(issues_of::<Value>(digits), ["v type hard"]);
            assert_eq!(issues_of::<Number>(digits), ["v type hard"]);
        }
    }
    assert_eq!(value_of::<Value>("18446744073709551615"), u64::MAX);
    assert_eq!(value_of::<u128>(&u128::MAX.to_string()), u128::MAX);
    let untyped = CardEnvelope::new("1", One { v: u128::MAX }).to_untyped();
    assert_eq!(untyped.is_ok(), cfg!(feature = "arbitrary_precision"));
}

#[test]
fn a_null_that_is_a_value_is_written() {
    value_of::<Task>(r#"{"deadline":null}"#);
    value_of::<Due>(r#"{"deadline":null}"#);
}

#[test]
fn none_is_stored_although_the_default_is_some() {
    assert_eq!(value_of::<Retry>("{}").times, Some(5));
    let envelope = CardEnvelope::new("1", One { v: Retry { times: None } });
    assert_eq!(envelope, serde_json::from_str(&serde_json::to_string(&envelope).unwrap()).unwrap());
}

#[test]
fn a_flattened_option_does_not_swallow_what_serde_cannot_build() {
    assert_eq!(issues_of::<MaybeCount<Even>>(r#"{"count":1}"#), ["v anyOf hard"]);
    assert_eq!(issues_of::<MaybeCount<u128>>(r#"{"count":1}"#), ["v anyOf hard"]);
    assert_eq!(value_of::<MaybeCount<Even>>("{}").count, None);
}

#[test]
fn a_map_that_only_looks_encoded_is_kept() {
    for (key, text) in [("kai_json", "{}"), ("kai_json", "no JSON"), ("kai_value", "{}")] {
        let map = value_of::<BTreeMap<String, String>>(&json!({ key: text }).to_string());
        assert_eq!(map, [(key.to_owned(), text.to_owned())].into());
    }
}

#[test]
fn an_encoding_is_undone_only_once() {
    for map in [json!({"kai_json": "{}"}), json!({"a": {"kai_json": "1"}})] {
        let encoded = json!({"kai_json": map.to_string()}).to_string();
        assert_eq!(json!(value_of::<BTreeMap<String, serde_json::Value>>(&encoded)), map);
    }
}

#[test]
fn a_form_of_empty_fields_is_refused_before_it_is_built() {
    let fields = Vec::from_iter((0..500_000).map(|index| format!(r#""{index}":{{}}"#))).join(",");
    let issues = refusal::<Form>(&format!(r#"{{"type":"object","properties":{{{fields}}}}}"#));
    assert_eq!(issues.last().unwrap(), "(root) limit hard");
}

#[test]
fn declaring_a_required_name_does_not_loosen_a_schema() {
    let mut registry = Registry::new();
    let schema =
        json!({"required": ["a"], "unevaluatedProperties": {"type": "string"}, "type": "object"});
    registry.add_schema("a", schema).unwrap();
    let written = Validator::new(&crate::parsed(&registry.schema("a").unwrap())).unwrap();
    assert!(written.validate(r#"{"a":"x"}"#).is_ok() && written.validate(r#"{"a":1}"#).is_err());
}
