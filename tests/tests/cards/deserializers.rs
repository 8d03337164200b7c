//! Types whose `Deserialize` is not derived, or does not take all that it is given.

use std::fmt;
use std::net::SocketAddr;

use kitn_cards::*;
use serde::de::{Error, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{read, refusal};

#[derive(Debug, PartialEq, CardData, Serialize)]
struct Span {
    seconds: u32,
}

/// Knows its field only by name, as in serde's own guide.
impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Fields;

        impl<'de> Visitor<'de> for Fields {
            type Value = Span;

            fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str("a span")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Span, A::Error> {
                match map.next_key::<String>()?.as_deref() {
                    Some("seconds") => Ok(Span { seconds: map.next_value()? }),
                    _ => Err(Error::missing_field("seconds")),
                }
            }
        }

        deserializer.deserialize_struct("Span", &["seconds"], Fields)
    }
}

/// Looks at nothing.
#[derive(Debug, PartialEq, CardData, Serialize)]
#[card(as = Vec<u8>)]
struct Blind([u8; 0]);

impl<'de> Deserialize<'de> for Blind {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Ok(Self([]))
    }
}

#[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
struct Timer {
    span: Option<Span>,
    blind: Option<Blind>,
    corner: Option<[u8; 2]>,
    #[card(as = Option<String>)]
    server: Option<SocketAddr>,
    repeats: Option<u8>,
}

#[test]
fn a_hand_written_deserialize_gets_names() {
    let timer = read::<Timer>(r#"{"span":{"seconds":5},"repeats":"2"}"#).data;
    assert_eq!((timer.span, timer.repeats), (Some(Span { seconds: 5 }), Some(2)));
}

#[test]
fn what_a_deserialize_skips_is_still_checked() {
    assert_eq!(read::<Timer>(r#"{"blind":[1],"repeats":2}"#).data.repeats, Some(2));
    assert_eq!(
        refusal::<Timer>(r#"{"blind":[1,300],"repeats":true}"#),
        ["(root).blind[1] maximum soft", "(root).repeats type hard"]
    );
    assert_eq!(refusal::<Timer>(r#"{"span":{"seconds":5,"seconds":6}}"#), ["(root) syntax hard"]);
}

#[test]
fn an_array_is_not_cut_short_to_fit_its_type() {
    let invalid =
        Timer::from_tool_call("kai_timer", r#"{"corner":[1,2,3]}"#, "1").unwrap().unwrap_err();
    assert_eq!(invalid.issues()[0].keyword, Keyword::MaxItems);
    assert!(invalid.into_card().is_err());
    let stored = r#"{"type":"timer","id":"1","data":{"corner":[1,2,3]}}"#;
    assert!(serde_json::from_str::<CardEnvelope<Timer>>(stored).is_err());
}

#[test]
fn a_types_own_complaint_names_the_value() {
    let issues = Timer::validate(r#"{"server":"nowhere"}"#).unwrap_err();
    assert_eq!(
        issues.to_string(),
        r#"(root).server: cannot be "nowhere": invalid socket address syntax"#
    );
}

#[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Nest {
    Number(u8),
    List(Vec<Nest>),
}

#[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
struct Nested {
    nest: Nest,
}

#[test]
fn what_serde_would_copy_at_every_level_is_refused() {
    let nested = |depth, numbers| {
        format!(r#"{{"nest":{}{}1{}}}"#, "[".repeat(depth), "1,".repeat(numbers), "]".repeat(depth))
    };
    read::<Nested>(&nested(100, 100));
    read::<Nested>(&nested(3, 20_000));
    assert_eq!(refusal::<Nested>(&nested(100, 20_000)), ["(root) limit hard"]);
}

#[test]
fn json_deep_inside_strings_is_refused() {
    let nested = |depth| {
        let wrap = |inner: String, _| {
            format!(r#"["{}"]"#, inner.replace('\\', r"\u005c").replace('"', r"\u0022"))
        };
        format!(r#"{{"nest":{}}}"#, (0..depth).fold(format!("[1{}]", " ".repeat(100_000)), wrap))
    };
    assert_eq!(read::<Nested>(&nested(3)).repairs().len(), 3);
    assert_eq!(refusal::<Nested>(&nested(30)), ["(root) limit hard"]);
}

#[test]
fn a_long_enum_is_found_and_listed_in_part() {
    let strings = Vec::from_iter((0..50).map(|index| format!("v{index}")));
    let properties =
        serde_json::json!({"text": {"enum": strings}, "number": {"enum": Vec::from_iter(0..50)}});
    let mut registry = Registry::new();
    registry.add_schema("pick", serde_json::json!({"properties": properties})).unwrap();
    registry.validate("pick", r#"{"text":"v49","number":49}"#).unwrap();
    let issues = registry.validate("pick", r#"{"text":"v50","number":50}"#).unwrap_err();
    assert_eq!(issues.len(), 2);
    assert!(issues.iter().all(|issue| issue.message.contains(", and 30 more")), "{issues}");
}
