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
    (
        r#"{"ON":" False ","count":"None"}"#,
        r#"{"on":false}"#,
        &[KeySpelling, StringAsBoolean, BlankAsAbsent],
    ),
    (r#"{"text":-0.50}"#, r#"{"text":"-0.50"}"#, &[NumberAsString]),
    (
        r#"[{"input":"{'on':True}"}]"#,
        r#"{"on":true}"#,
        &[Wrapper, Wrapper, SingleQuotes, PythonLiteral, StringAsJson],
    ),
    (r#"{"name":"kai_sloppy","on":true}"#, r#"{"on":true}"#, &[Wrapper]),
    (
        "Here: {on: true, /* so */ on: true,}} Bye",
        r#"{"on":true}"#,
        &[BareKey, Comment, Repeat, TrailingComma, Prose, ExtraBrace, Prose],
    ),
    (r#"{"args":"```json\n{}\n```"}"#, "{}", &[Wrapper, CodeFence, StringAsJson]),
    (r#"<call>{"on":true}</call>"#, r#"{"on":true}"#, &[Prose, Prose]),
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
    assert_eq!(read::<Sloppy>(r#"{"rows":[[],[1,]]}"#).repairs()[0].path.pointer(), "/rows/1");
    // It may have been written 1.10.
    assert!(Sloppy::from_tool_call("kai_sloppy", &json!({"text": 1.1}), "1").unwrap().is_err());
    assert!(Sloppy::from_tool_call("kai_sloppy", &Value::Null, "1").unwrap().is_ok());
}

#[test]
fn validate_and_a_reader_without_repairs_refuse_all_that() {
    for (arguments, ..) in CASES {
        // The schema lets an unknown key pass.
        assert!(
            Sloppy::validate(arguments).is_err()
                || ["kai_", "args"].iter().any(|key| arguments.contains(key)),
            "{arguments}"
        );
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
    let data = json!({"text": "<text>a</text><on>", "any": {"Count": "", "a": "{\"b\":1}", "c": null, "d": {"kai_json": "1"}}, "either": "5", "case": "AB"});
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
        r#"{"text":true}"#,
        r#"{"count":"1,200"}"#,
        r#"{"case":"north-"}"#,
        r#"{"on":true,"On":false}"#,
        r#"{"arguments":{"on":true},"count":1}"#,
        r#"{"text":"a</text>\n<count>1"}"#,
        r#"{"text":"a\n<parameter=on>true"}"#,
        r#"count: 1, {"on":true}"#,
        r#"{"on":true} count: 1"#,
        r#"{"on":true}}}"#,
        r#"{"rows":[[1 2]],}"#,
        r#"{"rows":[,]}"#,
        "{\"text\":\"<img src=\"//a.example/b.png\">\"\n}",
        "{'text':'a', // b'\n}",
        r#"{"on":true} <count>1</count>"#,
        r#"any: {"on":true}"#,
        "[null]",
        r#"{"on":true /* }"#,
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
        (b"{}\n{\"on\":true}", "a second JSON value is joined to the first, at line 2, column 1"),
        (b"{\"on\":true},\"count\":1}", r#"the JSON is closed too early, before `,"count":1}`"#),
        (
            b"{\"on\":true \"count\":1}",
            r#"a comma is missing; see `"count":1}`, at line 1, column 12"#,
        ),
        (b"{'on': NaN}", r#"JSON has no such number; see "NaN}""#),
        (b"{'on': yes}", r#"text must be in double quotes, as in "text"; see "yes}""#),
        (
            br#"{"text":"a 5" pipe"}"#,
            r#"a double quote inside a string must be written \"; see `pipe"}`, at line 1, column 15"#,
        ),
        (b"{\"on\":null,\"on\":true}", "duplicate key \"on\", at line 1, column 12"),
        (b"{\"any\":{\"a\":1,\"\\u0061\":2}}", "duplicate key \"a\", at line 1, column 15"),
        (
            b"{\"text\":\"\\ud800\"}",
            "a `\\u` escape is a lone surrogate, half of a character, at line 1, column 10",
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

#[test]
fn a_correction_shows_the_form_that_is_wanted() {
    let sent = r#"{"actions":"\"yes\" or no","dismissible":"yes"}"#;
    let invalid = builtin::Confirm::from_tool_call("kai_confirm", sent, "1").unwrap().unwrap_err();
    let correction = invalid.correction();
    assert!(
        correction.contains(r#"`"yes" or no`: write it as [{"id": .., "label": ..}]"#),
        "{correction}"
    );
    assert!(correction.ends_with("write it as true or false"), "{correction}");
}

#[test]
fn a_name_is_repaired_only_into_one_card_on_offer() {
    let mut registry = Registry::new();
    for card_type in ["bar-chart", "a-b_c", "a_b-c"] {
        registry.add_schema(card_type, json!({"type": "object"})).unwrap();
    }
    let meant = |name| registry.tool_call(name, "{}", "1").map(|read| read.ok());
    for name in
        ["api.kai_bar_chart", "mcp__ui__kai_bar-chart", "<|call|> api.kai_bar chart<|end|>x"]
    {
        let card = meant(name).unwrap().unwrap();
        assert_eq!((card.card_type(), card.repairs()[0].kind), ("bar-chart", ToolName));
        assert_eq!(
            json!(PartialCard::new_in(&registry, name, "1").unwrap().snapshot())["type"],
            "bar-chart"
        );
    }
    assert_eq!(meant("kai_a_b-c").unwrap().unwrap().repairs(), []);
    for name in ["kai_a-b-c", "kai_barchart", "kai_bar-chart<|x|>kai_a_b-c"] {
        assert_eq!(meant(name), Some(None), "{name}");
    }
    for name in ["my_kai_bar-chart", "api.kai_pie", "bar-chart"] {
        assert_eq!(meant(name), None, "{name}");
    }
    assert!(Reader::new().repairs(false).tool_call::<Sloppy>(" kai_sloppy", "{}", "1").is_none());
}

#[test]
fn a_draft_streams_through_wrappers_and_misspelled_keys() {
    for start in ["{", "[{", r#"{"input":{"#, r#"{"name":"kai_sloppy","arguments":{"#] {
        let mut draft = PartialCard::new::<Sloppy>("kai_sloppy", "1").unwrap();
        format!(r#"{start}"Text":"Hel"#).split_inclusive(|_| true).for_each(|it| draft.push(it));
        assert_eq!(draft.snapshot().draft, &json!({"text": "Hel"}), "{start}");
    }
}

#[test]
fn markup_is_refused_only_where_it_is_the_calls_own() {
    #[derive(Debug, Card, Serialize, Deserialize)]
    struct Note {
        text: String,
        #[card(default = 1)]
        copies: u8,
    }
    let is_taken =
        |text: &str| Note::from_tool_call("kai_note", &json!({"text": text}), "1").unwrap().is_ok();
    assert!(!is_taken("<p>Hi</p></text>\n<parameter name=\"copies\">2</parameter>"));
    assert!(!is_taken("Hi</arg_value><arg_key>copies</arg_key><arg_value>2"));
    assert!(is_taken("<job>\n<parameter name=\"copies\">2</parameter></job>"));
}

#[test]
fn repairs_do_not_choose_between_variants() {
    crate::data! {
        #[serde(untagged)]
        enum Reading {
            Counted { id: u32, ok: bool },
            Named { id: String, ok: String },
        }
    }
    assert_eq!(crate::issues_of::<Reading>(r#"{"id":1,"ok":"true"}"#), ["v oneOf hard"]);
    assert_eq!(
        crate::value_of::<Reading>(r#"{"id":"1","ok":true}"#),
        Reading::Counted { id: 1, ok: true }
    );
}

#[test]
fn an_exact_reading_names_a_comment_and_a_fence() {
    for (text, cause) in [("// Saved\n{}", "no comments"), ("```json\n{}\n```", "a code fence")] {
        let issues = kitn_cards::builtin::Link::validate(text).unwrap_err();
        assert!(issues.to_string().contains(cause), "{issues}");
    }
}
