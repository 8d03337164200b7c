//! Mistakes that models are reported to make.

use kitn_cards::builtin::BuiltinCard;
use kitn_cards::{CardSet, Registry};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Case {
    tool: String,
    arguments: String,
    /// `None` if the call must be refused.
    data: Option<Value>,
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn each_call_is_recovered_or_refused() {
    let lines = std::fs::read_to_string(crate::data("model-output.jsonl")).unwrap();
    let registry = Registry::builtin();
    assert_eq!(lines.lines().count(), 54);
    for line in lines.lines() {
        let Case { tool, arguments, data } = serde_json::from_str(line).unwrap();
        let typed = BuiltinCard::from_tool_call(&tool, &arguments, "1").unwrap();
        assert_eq!(
            typed.as_ref().ok().map(|card| json!(card)["data"].take()),
            data,
            "{line}: {typed:?}"
        );
        let untyped = registry.tool_call(&tool, &arguments, "1").unwrap();
        assert_eq!(untyped.ok().map(|card| card.data), data, "{line}");
    }
}
