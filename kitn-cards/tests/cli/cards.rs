//! `schema`, `validate` and `read`.

use kitn_cards::builtin::{BuiltinCard, Link};
use kitn_cards::{Card, CardSet};
use serde_json::json;

use crate::run::{Folder, run, run_on};
use crate::samples::{GAUGE, LINK};

#[test]
fn schema_prints_each_built_in_card() {
    for card in BuiltinCard::TYPES {
        assert_eq!(run(&format!("schema {card}")).json(0)[0]["type"], "object", "{card}");
    }
    assert_eq!(run("schema link").stdout.trim_end(), Link::SCHEMA);
    run("schema chart").fails(2, &["chart", "confirm", "artifact"]);
}

#[test]
fn validate_is_silent_on_good_data() {
    assert!(run_on("validate --card link input", LINK).json(0).is_empty());
    let verdict = run_on("validate --card link input --json", LINK).json(0);
    assert_eq!(verdict, [json!({"ok": true, "issues": []})]);
}

#[test]
fn validate_takes_any_schema_and_repairs_nothing() {
    let folder = Folder::new().with("gauge", GAUGE).with("data", r#"{"level": "7"}"#);
    folder.run("validate --schema gauge data").fails(1, &["data: (root).level", "[hard]"]);
    let verdict = &folder.run("--json validate --schema gauge data").json(1)[0];
    assert_eq!((&verdict["ok"], &verdict["issues"][0]["keyword"]), (&json!(false), &json!("type")));

    let folder = folder.with("list", r#"{"type": "array"}"#).with("data", "[]");
    assert!(folder.run("validate --schema list data").json(0).is_empty());
    let folder = folder.with("bad", r#"{"type": 5}"#);
    folder.run("validate --schema bad data").fails(2, &["bad: line 1: the schema cannot be used"]);
}

#[test]
fn validate_needs_one_set_of_rules() {
    run_on("validate input", LINK).fails(2, &["--card", "--schema"]);
    run_on("validate --card link --schema input input", LINK).fails(2, &["cannot be used with"]);
}

#[test]
fn read_repairs_and_prints_the_envelope() {
    let envelope = json!({"type": "link", "id": "cli", "data": {"url": "https://example.com"}});
    assert_eq!(run_on("read kai_link input", format!("```json\n{LINK}\n```")).json(0), [envelope]);
}

#[test]
fn read_reports_issues_with_a_correction() {
    run_on("read kai_link input", "{}").fails(1, &["input: (root).url: is required"]);
    let verdict = &run_on("read kai_link input --json", "{}").json(1)[0];
    assert_eq!(verdict["issues"][0]["path"], "(root).url");
    assert!(verdict["correction"].as_str().unwrap().contains("call the tool again"));
}

#[test]
fn an_unknown_card_is_a_finding_and_another_tool_is_wrong_usage() {
    run_on("read kai_chart input", "{}").fails(1, &["there is no card"]);
    run_on("read link input", LINK).fails(2, &["not a card's tool", "kai_link"]);
}
