//! The crate's behaviour, through its public API.

mod answers;
mod builtins;
mod constants;
mod deserializers;
mod document_rules;
mod envelopes;
mod forms;
mod issues;
mod limits;
mod outputs;
mod partials;
mod projections;
mod registry;
mod repairs;
mod schema_files;
mod schema_limits;
mod strict;
mod strict_doc;
mod threads;

use kitn_cards::provider::Provider;
use kitn_cards::{CardSet, tools};
use serde_json::Value;

fn parsed(json: &str) -> Value {
    serde_json::from_str(json).unwrap()
}

/// The schema and the description of a set's first tool.
fn tool_of<S: CardSet, P: Provider>() -> (Value, String) {
    let tool = tools::<S, P>().iter().next().unwrap();
    (parsed(tool.schema()), tool.description())
}

fn keys(object: &Value) -> Vec<&str> {
    object.as_object().unwrap().keys().map(String::as_str).collect()
}

/// Each issue of a call that must be refused, as `path keyword tier`.
fn refusal<S: CardSet>(arguments: &str) -> Vec<String> {
    let result = S::from_tool_call(&format!("kai_{}", S::TYPES[0]), arguments, "1").unwrap();
    let invalid = result.err().unwrap_or_else(|| panic!("accepted: {arguments}"));
    invalid
        .issues()
        .iter()
        .map(|issue| format!("{} {} {}", issue.path, issue.keyword, issue.tier))
        .collect()
}

fn read<S: CardSet>(arguments: &str) -> kitn_cards::CardEnvelope<S> {
    let result = S::from_tool_call(&format!("kai_{}", S::TYPES[0]), arguments, "1").unwrap();
    result.unwrap_or_else(|invalid| panic!("{invalid}"))
}

fn on_a_small_stack(test: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(2 << 20).spawn(test).unwrap().join().unwrap();
}

/// An event for the card of id `1`.
fn event(mut fields: Value) -> kitn_cards::CardEvent {
    fields["cardId"] = "1".into();
    serde_json::from_value(fields).unwrap()
}

fn action(id: &str) -> kitn_cards::CardEvent {
    event(serde_json::json!({"kind": "action", "action": id, "payload": "forged"}))
}

fn submit(data: Value) -> kitn_cards::CardEvent {
    event(serde_json::json!({"kind": "submit", "data": data}))
}
