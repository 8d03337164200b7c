//! OpenAI's Chat Completions, as the many servers that copy it really send it.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::openai_calls::{CallPart, Calls};
use super::{Decode, Results, parse};
use crate::turn::assembly::Assembly;
use crate::turn::delta::Emit;
use crate::turn::failure::Failure;
use crate::turn::fields::{Fields, append, extend, joined, string};
use crate::turn::lenient::Str;
use crate::turn::{Part, ToolCall, ToolResult, Turn};

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Chunk<'a> {
    choices: Option<Vec<Choice<'a>>>,
    error: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Choice<'a> {
    index: Option<u64>,
    delta: Option<Message<'a>>,
    message: Option<Box<Message<'a>>>,
    finish_reason: Str<'a>,
    error: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    content: Str<'a>,
    refusal: Str<'a>,
    tool_calls: Option<Vec<CallPart<'a>>>,
    reasoning_content: Option<Str<'a>>,
    // These are named so that they are not replayed.
    #[serde(rename = "role")]
    _role: IgnoredAny,
    #[serde(rename = "index")]
    _index: IgnoredAny,
    #[serde(rename = "annotations")]
    _annotations: IgnoredAny,
    #[serde(flatten)]
    rest: Fields,
}

/// Mistral's reasoning models send `content` as a list of these.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct ContentPart<'a> {
    text: Str<'a>,
}

#[derive(Default)]
pub(super) struct Decoder {
    calls: Calls,
    /// The message's members that we do not know.
    rest: Fields,
}

impl Decoder {
    fn chunk(
        &mut self,
        json: &str,
        whole: bool,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let Chunk { mut choices, error } = parse(json)?;
        turn.recognized |= choices.is_some();
        let first = choices.iter_mut().flatten().find(|choice| choice.index.unwrap_or(0) == 0);
        let errors = [Some(&error), first.as_ref().map(|choice| &choice.error)];
        if let Some(error) = errors.into_iter().flatten().find(|error| !error.is_empty()) {
            return Err(Failure::reported(error));
        }
        let Some(choice) = first else { return Ok(()) };
        match (&mut choice.delta, &mut choice.message) {
            (Some(delta), message) if !whole || message.is_none() => {
                self.message(delta, false, turn, emit)?;
            }
            (_, Some(message)) => self.message(message, true, turn, emit)?,
            _ => {}
        }
        if !choice.finish_reason.is_empty() {
            turn.release(emit);
        }
        turn.stop(&choice.finish_reason)
    }

    fn message(
        &mut self,
        message: &mut Message<'_>,
        whole: bool,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        if message.content.is_json {
            let parts: Vec<ContentPart<'_>> = parse(&message.content)?;
            parts.iter().for_each(|part| turn.say(&part.text, emit));
        } else {
            turn.say(&message.content, emit);
        }
        turn.refusal.push_str(&message.refusal);
        if let Some(reasoning) = &message.reasoning_content {
            append(&mut self.rest, "reasoning_content", reasoning);
        }
        for (key, value) in std::mem::take(&mut message.rest) {
            self.keep(key, value, turn)?;
        }
        let mut fragments = message.tool_calls.iter_mut().flatten();
        fragments.try_for_each(|fragment| self.calls.add(fragment, whole, turn, emit))
    }

    fn keep(&mut self, key: String, value: Value, turn: &mut Assembly) -> Result<(), Failure> {
        let Value::Array(items) = value else {
            let is_piece = key.starts_with("reasoning");
            return merge(&mut self.rest, key, value, is_piece, turn);
        };
        for item in items {
            match (last_object(&mut self.rest, &key), item) {
                (Some(block), Value::Object(next)) if key == DETAILS && continues(block, &next) => {
                    for (key, value) in next {
                        let is_piece = key == "text" || key == "summary";
                        merge(block, key, value, is_piece, turn)?;
                    }
                }
                (_, item) => {
                    turn.admit([&item])?;
                    extend(&mut self.rest, &key, vec![item]);
                }
            }
        }
        Ok(())
    }
}

impl Decode for Decoder {
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), Failure> {
        self.chunk(json, false, turn, emit)
    }

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), Failure> {
        self.chunk(json, true, turn, &mut |_| ())
    }

    fn finish(&mut self, turn: &mut Assembly) -> Result<(), Failure> {
        self.calls.finish(turn);
        turn.parts = vec![Part::Kept(std::mem::take(&mut self.rest))];
        Ok(())
    }
}

const DETAILS: &str = "reasoning_details";

fn last_object<'a>(fields: &'a mut Fields, key: &str) -> Option<&'a mut Fields> {
    fields.get_mut(key)?.as_array_mut()?.last_mut()?.as_object_mut()
}

/// OpenRouter streams a reasoning block in pieces, and its signature holds only for the whole.
fn continues(block: &Fields, next: &Fields) -> bool {
    let same = ["type", "index"].iter().all(|key| next.get(*key) == block.get(*key));
    same && !next.contains_key("data") && string(block, "signature").is_empty()
}

/// Sets a member that may come in every chunk or, if it is a piece of text, adds to it.
fn merge(
    kept: &mut Fields,
    key: String,
    value: Value,
    is_piece: bool,
    turn: &mut Assembly,
) -> Result<(), Failure> {
    match (kept.get_mut(&key), value) {
        (_, Value::Null) => {}
        (Some(Value::String(text)), Value::String(more)) if is_piece => text.push_str(&more),
        (Some(known), value) if *known == value => {}
        (_, value) => {
            turn.admit([&value])?;
            kept.insert(key, value);
        }
    }
    Ok(())
}

pub(super) fn reply(turn: &Turn, results: &Results<'_>) -> Vec<Value> {
    let call = |call: &ToolCall| {
        let (kind, key) = if call.custom { ("custom", "input") } else { ("function", "arguments") };
        let body = json!({"name": call.name, key: call.input_text()});
        Value::from(joined(json!({"id": call.id, "type": kind, kind: body}), &call.rest))
    };
    let result = |(call, result): &(&ToolCall, ToolResult)| {
        let content = result.unflagged_text();
        json!({"role": "tool", "tool_call_id": call.id, "content": content})
    };
    let content = Some(turn.text()).filter(|text| !text.is_empty());
    let mut message = json!({"role": "assistant", "content": content});
    if !turn.calls.is_empty() {
        message["tool_calls"] = turn.calls.iter().map(call).collect();
    } else if content.is_none() {
        return Vec::new();
    }
    if let Some(Part::Kept(rest)) = turn.parts.first() {
        message = joined(message, rest).into();
    }
    std::iter::once(message).chain(results.iter().map(result)).collect()
}
