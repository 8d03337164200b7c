//! Sizes here are such that anything worse than linear would not finish.

use std::collections::BTreeSet;

use kitn_cards::builtin::{Form, Tasks};
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{on_a_small_stack, read, refusal};

#[derive(Debug, Card, Serialize, Deserialize)]
struct Deep {
    any: Option<Value>,
    expression: Option<Expression>,
    tangle: Option<Tangle>,
    set: Option<BTreeSet<(u32, String)>>,
}

#[derive(Debug, CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Expression {
    Negated { inner: Box<Expression>, minus: bool },
    Doubled { inner: Box<Expression>, twice: bool },
    Leaf(u8),
}

/// serde can tell these apart only after it has built `inner`.
#[derive(Debug, CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Tangle {
    Text { inner: Option<Box<Tangle>>, last: String },
    Number { inner: Option<Box<Tangle>>, last: u8 },
}

fn nested(depth: usize, open: &str, leaf: &str, close: &str) -> String {
    format!("{}{leaf}{}", open.repeat(depth), close.repeat(depth))
}

#[test]
fn nesting_is_read_up_to_the_limit_and_refused_past_it() {
    on_a_small_stack(|| {
        read::<Deep>(&format!(r#"{{"any":{}}}"#, nested(127, "[", "", "]")));
        for depth in [128, 1_000_000] {
            assert_eq!(
                refusal::<Deep>(&format!(r#"{{"any":{}}}"#, nested(depth, "[", "", "]"))),
                ["(root) limit hard"]
            );
            assert_eq!(
                refusal::<Deep>(&format!(
                    r#"{{"unknown":{}}}"#,
                    nested(depth, r#"{"a":"#, "1", "}")
                )),
                ["(root) limit hard"]
            );
        }
        let form = |depth| {
            format!(
                r#"{{"type":"object","properties":{{"a":{}}}}}"#,
                nested(depth, r#"{"type":"array","items":"#, "{}", "}")
            )
        };
        assert!(serde_json::to_string(&read::<Form>(&form(125))).is_ok());
        assert_eq!(refusal::<Form>(&form(126)), ["(root) limit hard"]);
    });
}

#[test]
fn nested_untagged_enums_do_not_take_exponential_time() {
    on_a_small_stack(|| {
        let expression = |leaf| {
            format!(
                r#"{{"expression":{}}}"#,
                nested(120, r#"{"inner":"#, leaf, r#","twice":true}"#)
            )
        };
        assert!(matches!(
            read::<Deep>(&expression("1")).data.expression,
            Some(Expression::Doubled { .. })
        ));
        assert_eq!(refusal::<Deep>(&expression("[]")).len(), 1);

        let tangle = |depth| {
            format!(
                r#"{{"tangle":{}}}"#,
                nested(depth, r#"{"inner":"#, r#"{"last":1}"#, r#","last":1}"#)
            )
        };
        read::<Deep>(&tangle(8));
        assert_eq!(refusal::<Deep>(&tangle(100)), ["(root) limit hard"]);
    });
}

#[test]
fn uniqueness_is_linear() {
    let mut set: Vec<_> = (0..100_000).map(|index| json!([index, "a"])).collect();
    set.push(json!([7.0, "a"]));
    assert_eq!(
        refusal::<Deep>(&json!({"set": set}).to_string()),
        ["(root).set[100000] uniqueItems soft"]
    );
}

#[test]
fn size_and_issues_have_adjustable_limits() {
    let reader = Reader::new().limits(Limits { bytes: 100, depth: 2, issues: 3 });
    let keywords = |arguments: &str| {
        let invalid = reader.tool_call::<Tasks>("kai_tasks", arguments, "1").unwrap().unwrap_err();
        invalid.issues().iter().map(|issue| issue.keyword.as_str()).collect::<Vec<_>>()
    };
    assert_eq!(keywords(&" ".repeat(101)), ["limit"]);
    assert_eq!(keywords(r#"{"tasks":[{}]}"#), ["limit"]);
    assert_eq!(keywords(r#"{"tasks":[1,1,1]}"#), ["type"; 3]);
    assert_eq!(keywords(r#"{"tasks":[1,1,1,1,1,1]}"#), ["type", "type", "type", "limit"]);

    let issues = refusal::<Tasks>(&json!({"tasks": vec![1; 500_000]}).to_string());
    assert_eq!((issues.len(), &*issues[100]), (101, "(root) limit hard"));
    assert_eq!(
        refusal::<Deep>(&format!(r#"{{"any":"{}"}}"#, "a".repeat(16 << 20))),
        ["(root) limit hard"]
    );
}
