//! The crate's behaviour, through its public API.

mod answers;
mod builtins;
mod compatibility;
mod constants;
#[cfg(feature = "foreign")]
mod decimals;
mod descriptions;
mod deserializers;
mod document_rules;
mod envelopes;
mod fidelity;
mod forms;
mod identity;
mod issues;
mod limits;
mod offers;
mod outputs;
mod partials;
mod private_names;
mod projections;
mod registry;
mod repairs;
mod round_trips;
mod schema_files;
mod schema_limits;
mod server_fields;
mod storage;
mod strict;
mod strict_doc;
mod threads;
mod tool_schemas;
mod untagged;
mod versions;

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
    kitn_cards::testing::submit("1", &data)
}

/// A card of one field, so that a test needs only the field's type.
#[derive(Debug, PartialEq, kitn_cards::Card, serde::Serialize, serde::Deserialize)]
struct One<T> {
    v: T,
}

trait Field: kitn_cards::CardData + serde::Serialize + serde::de::DeserializeOwned {}
impl<T: kitn_cards::CardData + serde::Serialize + serde::de::DeserializeOwned> Field for T {}

/// The value that a call gives. Its card must pass its own rules, and reopen equal.
#[track_caller]
fn value_of<T: Field + PartialEq + std::fmt::Debug>(json: &str) -> T {
    let envelope = read::<One<T>>(&format!(r#"{{"v":{json}}}"#));
    envelope.validate().unwrap();
    let stored = serde_json::to_string(&envelope).unwrap();
    assert_eq!(envelope, serde_json::from_str(&stored).unwrap());
    envelope.data.v
}

/// Each issue of a value that both a call and `validate` must refuse.
#[track_caller]
fn issues_of<T: Field>(json: &str) -> Vec<String> {
    let data = format!(r#"{{"v":{json}}}"#);
    assert!(<One<T> as kitn_cards::Card>::validate(&data).is_err(), "valid: {json}");
    refusal::<One<T>>(&data).iter().map(|issue| issue.replacen("(root).", "", 1)).collect()
}

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, kitn_cards::CardData, serde::Serialize, serde::Deserialize)]
        $item
    )*};
}
use data;
