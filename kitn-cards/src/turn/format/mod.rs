//! The wire formats. A provider's file reads its events and writes its messages.

pub(super) mod anthropic;
pub(super) mod bedrock;
pub(super) mod gemini;
pub(super) mod openai;
pub(super) mod openai_compatible;
pub(super) mod openai_responses;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::assembly::Assembly;
use super::cause::ErrorCause;
use super::delta::Emit;
use super::fields::Fields;
use super::model::RequestParts;
use super::replay::{Replay, is_plain_id, plain_name};
use super::{Part, ToolChoice, TurnErrorKind};

/// One provider's side of the wire.
pub(super) struct Format {
    pub(super) decoder: fn() -> Box<dyn Decode>,
    /// The assistant's turn, and then its calls' results.
    pub(super) reply: fn(&Replay<'_>) -> Vec<Value>,
    pub(super) body: fn(RequestParts<'_>) -> Fields,
    pub(super) user_message: fn(&str) -> Value,
    /// What the assistant must say between results and the user's text, where models demand it.
    pub(super) after_results: Option<fn() -> Value>,
    pub(super) tool_choice: fn(ToolChoice<'_>) -> Option<Value>,
    /// Whether a call's id may go back as it is. Nine letters or digits always may.
    pub(super) takes_id: fn(&str) -> bool,
    /// A call's name, as it may go back.
    pub(super) name: fn(&str) -> String,
    /// The structured output, if it is not all that the model said.
    pub(super) final_answer: fn(&[Part]) -> Option<String>,
}

impl Format {
    /// With the rules that most providers share.
    const fn new(
        decoder: fn() -> Box<dyn Decode>,
        reply: fn(&Replay<'_>) -> Vec<Value>,
        tool_choice: fn(ToolChoice<'_>) -> Option<Value>,
        body: fn(RequestParts<'_>) -> Fields,
    ) -> Self {
        Self {
            decoder,
            reply,
            body,
            user_message: |text| json!({"role": "user", "content": text}),
            after_results: None,
            tool_choice,
            takes_id: is_plain_id,
            name: plain_name::<64>,
            final_answer: |_| None,
        }
    }
}

/// For [`Format::after_results`].
const ACKNOWLEDGEMENT: &str = "OK.";

/// An object of the members that have a value.
fn object<const N: usize>(members: [(&str, Option<Value>); N]) -> Fields {
    members.into_iter().filter_map(|(key, value)| Some((key.to_owned(), value?))).collect()
}

/// An object of these members. `json!` would copy each value that it is given.
fn members<const N: usize>(members: [(&str, Value); N]) -> Value {
    Value::Object(members.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
}

fn boxed<D: Decode + Default + 'static>() -> Box<dyn Decode> {
    Box::<D>::default()
}

/// Reads one format's events.
pub(super) trait Decode: Send + Sync {
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), ErrorCause>;

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), ErrorCause>;

    /// Adds to the turn whatever had to wait for the end of the input.
    fn finish(&mut self, _: &mut Assembly) -> Result<(), ErrorCause> {
        Ok(())
    }
}

/// Parses what a turn can do without, such as its usage.
fn optional<T: DeserializeOwned>(json: Option<&RawValue>) -> Option<T> {
    serde_json::from_str(json?.get()).ok()
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, ErrorCause> {
    serde_json::from_str(json).map_err(|error| ErrorCause::new(TurnErrorKind::Malformed, error))
}

/// Parses an event that has a `type`. One of a type that is not read may have any shape, and is
/// `None` if it does not fit.
fn parse_tagged<'a, T: Deserialize<'a>, K: Deserialize<'a> + Default + PartialEq>(
    json: &'a str,
    unread: &[K],
) -> Result<Option<T>, ErrorCause> {
    #[derive(serde::Deserialize)]
    struct Tag<K> {
        #[serde(rename = "type", default)]
        kind: K,
    }

    parse(json).map(Some).or_else(|cause| match parse::<Tag<K>>(json) {
        Ok(tag) if unread.contains(&tag.kind) => Ok(None),
        _ => Err(cause),
    })
}

fn has_blank_text(fields: &Fields) -> bool {
    fields.get("text").and_then(Value::as_str).is_some_and(|text| text.trim().is_empty())
}

/// The model's message and then the user's, each only if it has any parts.
fn exchange(role: &str, key: &str, said: Vec<Value>, results: Vec<Value>) -> Vec<Value> {
    let message =
        |(role, parts): (&str, Vec<_>)| members([("role", role.into()), (key, parts.into())]);
    let sides = [(role, said), ("user", results)];
    sides.into_iter().filter(|(_, parts)| !parts.is_empty()).map(message).collect()
}

/// By block: the input so far of a tool that the provider runs.
#[derive(Default)]
struct ServerInputs(BTreeMap<u64, String>);

impl ServerInputs {
    fn extend(&mut self, index: u64, more: &str) {
        self.0.entry(index).or_default().push_str(more);
    }

    /// Parses each input, and calls `put` to store it in its block.
    fn parse_into_blocks(
        &self,
        turn: &mut Assembly,
        put: fn(&mut Fields, Value),
    ) -> Result<(), ErrorCause> {
        let ended = turn.ended;
        for (&index, json) in self.0.iter().filter(|_| ended) {
            if matches!(turn.part(index), Some(Part::Kept(block)) if block.is_empty()) {
                continue;
            }
            turn.limits.check_values(json)?;
            let input = serde_json::from_str(json).map_err(|error| {
                use TurnErrorKind::{BadCall, CutOff};
                ErrorCause::new(if error.is_eof() { CutOff } else { BadCall }, error)
            })?;
            turn.admit([&input])?;
            if let Some(Part::Kept(block)) = turn.part(index) {
                put(block, input);
            }
        }
        Ok(())
    }
}

/// The error for a fragment of an unknown block. Skipping it would lose part of a call.
fn unopened(index: u64) -> ErrorCause {
    ErrorCause::new(TurnErrorKind::Malformed, format_args!("block {index} never started"))
}
