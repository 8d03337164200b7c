use kitn_cards::RepairKind::{self, *};
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json, to_value};

use crate::read;

#[derive(Debug, Card, Serialize, Deserialize)]
struct Sloppy {
    count: Option<u8>,
    on: Option<bool>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rows: Vec<Vec<u8>>,
    case: Option<Case>,
    #[card(format = "uri")]
    url: Option<String>,
    text: Option<String>,
    any: Option<Value>,
    either: Option<Either>,
}

#[derive(Debug, CardData, Serialize, Deserialize)]
enum Case {
    #[serde(rename = "north")]
    North,
    #[serde(rename = "ab")]
    Lower,
    #[serde(rename = "AB")]
    Upper,
}

#[derive(Debug, CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Either {
    Number(u8),
    Text(String),
}

fn repaired(arguments: &str) -> (Value, Vec<RepairKind>) {
    let envelope = read::<Sloppy>(arguments);
    (
        to_value(&envelope).unwrap()["data"].take(),
        envelope.repairs().iter().map(|repair| repair.kind).collect(),
    )
}

const CASES: &[(&str, &str, &[RepairKind])] = &[
    (r#"{"count":"5"}"#, r#"{"count":5}"#, &[StringAsNumber]),
    (r#"{"on":"true"}"#, r#"{"on":true}"#, &[StringAsBoolean]),
    (
        r#"{"rows":"[\"[1]\",[\"2\"]]"}"#,
        r#"{"rows":[[1],[2]]}"#,
        &[StringAsJson, StringAsJson, StringAsNumber],
    ),
    (r#""{\"on\":false}""#, r#"{"on":false}"#, &[StringAsJson]),
    (r#"{"case":"NORTH"}"#, r#"{"case":"north"}"#, &[EnumCase]),
    (r#"{"url":"https://a.b/é?q=ü"}"#, r#"{"url":"https://a.b/%C3%A9?q=%C3%BC"}"#, &[UrlEncoded]),
    ("", "{}", &[EmptyArguments]),
    (" null\n", "{}", &[EmptyArguments]),
    ("\u{feff}```json\r\n{\"on\":true}\r\n```\n", r#"{"on":true}"#, &[ByteOrderMark, CodeFence]),
];

#[test]
fn what_has_one_meaning_is_accepted_and_recorded() {
    for (arguments, data, kinds) in CASES {
        assert_eq!(repaired(arguments), (crate::parsed(data), kinds.to_vec()), "{arguments}");
    }
    assert_eq!(
        repaired(r#"{"count":5.0,"rows":null}"#),
        (json!({"count": 5}), vec![FloatAsInteger, NullAsAbsent])
    );
    assert_eq!(read::<Sloppy>(r#"{"rows":[[1,"2"]]}"#).repairs()[0].path.pointer(), "/rows/0/1");
    assert!(Sloppy::from_tool_call("kai_sloppy", &Value::Null, "1").unwrap().is_ok());
}

#[test]
fn validate_and_a_reader_without_repairs_refuse_all_that() {
    for (arguments, ..) in CASES {
        assert!(Sloppy::validate(arguments).is_err(), "{arguments}");
        assert!(
            Reader::new()
                .repairs(false)
                .tool_call::<Sloppy>("kai_sloppy", arguments, "1")
                .unwrap()
                .is_err(),
            "{arguments}"
        );
    }
    assert!(Sloppy::validate(r#"{"on":null}"#).is_err());
}

#[test]
fn a_valid_value_is_never_altered() {
    let data = json!({"text": "[1]", "any": {"a": "{\"b\":1}", "c": null, "d": {"kai_json": "1"}}, "either": "5", "case": "AB"});
    assert_eq!(repaired(&data.to_string()), (data, vec![]));
    assert_eq!(repaired(r#"{"any":"[1]"}"#).0, json!({"any": "[1]"}));
}

#[test]
fn what_is_ambiguous_is_refused() {
    for arguments in [
        r#"{"case":"Ab"}"#,
        r#"{"count":5.5}"#,
        r#"{"count":"05"}"#,
        r#"{"on":"yes"}"#,
        r#"{"text":5}"#,
        r#"{"url":"https://é.b/"}"#,
    ] {
        assert_eq!(crate::refusal::<Sloppy>(arguments).len(), 1, "{arguments}");
    }
}

#[test]
fn malformed_json_names_the_cause_and_the_position() {
    for (arguments, message) in [
        (&b"{\"text\":\"ab"[..], "the JSON is cut off, at line 1, column 12"),
        (b"{\"on\":tr", "the JSON is cut off, at line 1, column 9"),
        (b"{}\n{}", "a second JSON value is joined to the first, at line 2, column 1"),
        (b"{\"on\":true}}", "there is more text after the JSON value, at line 1, column 12"),
        (b"{\"on\":null,\"on\":true}", "duplicate key \"on\", at line 1, column 12"),
        (b"{\"any\":{\"a\":1,\"\\u0061\":2}}", "duplicate key \"a\", at line 1, column 15"),
        (b"{\"x\":1,\"x\":1}", "duplicate key \"x\", at line 1, column 8"),
        (
            b"{\"text\":\"\\ud800\"}",
            "a `\\u` escape is a lone surrogate, half of a character, at line 1, column 10",
        ),
        (
            b"{\"on\":true,}",
            "expected a key in double quotes but found \"}\", at line 1, column 12",
        ),
        (b"{\"text\":\"\xff\"}", "the text is not UTF-8, at byte 9"),
    ] {
        let invalid = Sloppy::from_tool_call("kai_sloppy", arguments, "1").unwrap().unwrap_err();
        let issues: Vec<_> =
            invalid.issues().iter().map(|issue| (issue.keyword, &*issue.message)).collect();
        assert_eq!(issues, [(Keyword::Syntax, message)]);
        assert_eq!(invalid.envelope().data, *String::from_utf8_lossy(arguments));
    }
}

#[test]
fn a_null_that_a_later_variant_takes_is_kept() {
    let (first, second) = (json!({"a": {"const": "x"}}), json!({"a": {}}));
    let variants = json!([
        {"type": "object", "properties": first},
        {"type": "object", "properties": second, "required": ["a"]},
    ]);
    let mut registry = kitn_cards::Registry::new();
    registry.add_schema("either", json!({"oneOf": variants})).unwrap();
    let envelope = registry.tool_call("kai_either", r#"{"a":null}"#, "1").unwrap().unwrap();
    assert_eq!((envelope.repairs().len(), &envelope.data), (0, &json!({"a": null})));
}
