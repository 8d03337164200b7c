//! The wire formats. A provider's file reads its events and writes its messages.

mod anthropic;
mod bedrock;
mod gemini;
mod openai;
mod openai_calls;
mod openai_responses;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Value, json};

use super::assembly::Assembly;
use super::delta::Emit;
use super::failure::Failure;
use super::fields::Fields;
use super::{AnyProvider, Part, ToolCall, ToolResult, Turn, TurnErrorKind};

/// Reads one format's events.
pub(super) trait Decode: Send + Sync {
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), Failure>;

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), Failure>;

    /// Hands over what could not be settled before the input ended.
    fn finish(&mut self, _: &mut Assembly) -> Result<(), Failure> {
        Ok(())
    }
}

type Results<'a> = [(&'a ToolCall, ToolResult)];

pub(super) fn decoder(provider: AnyProvider) -> Box<dyn Decode> {
    match provider {
        AnyProvider::OpenAi | AnyProvider::OpenAiCompatible => Box::<openai::Decoder>::default(),
        AnyProvider::OpenAiResponses => Box::<openai_responses::Decoder>::default(),
        AnyProvider::Anthropic => Box::<anthropic::Decoder>::default(),
        AnyProvider::Gemini => Box::<gemini::Decoder>::default(),
        AnyProvider::Bedrock => Box::<bedrock::Decoder>::default(),
    }
}

pub(super) fn reply(turn: &Turn, results: &Results<'_>) -> Vec<Value> {
    match turn.provider {
        AnyProvider::OpenAi | AnyProvider::OpenAiCompatible => openai::reply(turn, results),
        AnyProvider::OpenAiResponses => openai_responses::reply(turn, results),
        AnyProvider::Anthropic => anthropic::reply(turn, results),
        AnyProvider::Gemini => gemini::reply(turn, results),
        AnyProvider::Bedrock => bedrock::reply(turn, results),
    }
}

pub(super) fn user_message(provider: AnyProvider, text: &str) -> Value {
    match provider {
        AnyProvider::OpenAi
        | AnyProvider::OpenAiCompatible
        | AnyProvider::OpenAiResponses
        | AnyProvider::Anthropic => {
            json!({"role": "user", "content": text})
        }
        AnyProvider::Gemini => json!({"role": "user", "parts": [{"text": text}]}),
        AnyProvider::Bedrock => json!({"role": "user", "content": [{"text": text}]}),
    }
}

fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Failure> {
    serde_json::from_str(json).map_err(|error| Failure::new(TurnErrorKind::Malformed, error))
}

/// Parses an event that has a `type`. One of a type that is not read may have any shape, and is
/// `None` if it does not fit.
fn parse_tagged<'a, T: Deserialize<'a>, K: Deserialize<'a> + Default + PartialEq>(
    json: &'a str,
    unread: &[K],
) -> Result<Option<T>, Failure> {
    #[derive(serde::Deserialize)]
    struct Tag<K> {
        #[serde(rename = "type", default)]
        kind: K,
    }

    parse(json).map(Some).or_else(|failure| match parse::<Tag<K>>(json) {
        Ok(tag) if unread.contains(&tag.kind) => Ok(None),
        _ => Err(failure),
    })
}

/// The turn's parts in order, without those that the provider would refuse.
fn replay(turn: &Turn, call: fn(&ToolCall) -> Value, refused: fn(&Fields) -> bool) -> Vec<Value> {
    let part = |part: &Part| match part {
        Part::Call(position) => turn.calls.get(*position).map(call),
        Part::Kept(fields) => (!refused(fields)).then(|| fields.clone().into()),
    };
    turn.parts.iter().filter_map(part).collect()
}

fn has_blank_text(fields: &Fields) -> bool {
    fields.get("text").and_then(Value::as_str).is_some_and(|text| text.trim().is_empty())
}

/// The model's message and then the user's, each only if it has any parts.
fn exchange(role: &str, key: &str, said: Vec<Value>, results: Vec<Value>) -> Vec<Value> {
    let message = |(role, parts): (&str, Vec<Value>)| {
        let members = [("role".to_owned(), role.into()), (key.to_owned(), parts.into())];
        Value::Object(members.into_iter().collect())
    };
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

    /// Has each whole input put in its block.
    fn settle(&self, turn: &mut Assembly, put: fn(&mut Fields, Value)) -> Result<(), Failure> {
        let ended = turn.ended;
        for (&index, json) in self.0.iter().filter(|_| ended) {
            turn.limits.check_values(json)?;
            let input = serde_json::from_str(json).map_err(|error| {
                use TurnErrorKind::{BadCall, CutOff};
                Failure::new(if error.is_eof() { CutOff } else { BadCall }, error)
            })?;
            turn.admit([&input])?;
            if let Some(Part::Kept(block)) = turn.part(index) {
                put(block, input);
            }
        }
        Ok(())
    }
}

/// To skip a fragment would be to lose part of a call.
fn unopened(index: u64) -> Failure {
    Failure::new(TurnErrorKind::Malformed, format_args!("block {index} never started"))
}
