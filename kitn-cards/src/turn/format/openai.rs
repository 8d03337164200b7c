//! OpenAI's Chat Completions, as the many servers that copy it really send it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Value, json};

use super::{Decode, Results, parse};
use crate::turn::assembly::Assembly;
use crate::turn::delta::Emit;
use crate::turn::failure::Failure;
use crate::turn::fields::{Fields, append, extend, joined, string};
use crate::turn::lenient::Str;
use crate::turn::syntax::{Syntax, syntax};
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
    tool_calls: Option<Vec<Fragment<'a>>>,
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

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Fragment<'a> {
    index: Option<i64>,
    id: Str<'a>,
    function: Option<Function<'a>>,
    custom: Option<Function<'a>>,
    #[serde(rename = "type")]
    _type: IgnoredAny,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Function<'a> {
    name: Str<'a>,
    #[serde(alias = "input")]
    arguments: Str<'a>,
}

#[derive(Default)]
pub(super) struct Decoder {
    /// The call that each index last meant.
    open: BTreeMap<i64, usize>,
    latest: Option<usize>,
    /// By call.
    traces: Vec<Trace>,
    /// The message's members that we do not know.
    rest: Fields,
}

/// How a call arrived.
#[derive(Default)]
struct Trace {
    index: Option<i64>,
    /// The first id that it was sent with, which another call may share.
    id: String,
    /// Where the last fragment starts.
    last: usize,
    /// Some fragment did not start with the one before it.
    incremental: bool,
    /// Some fragment was longer than the one before it.
    grew: bool,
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
        if !message.rest.is_empty() {
            for (key, value) in std::mem::take(&mut message.rest) {
                self.keep(key, value, turn)?;
            }
        }
        let mut fragments = message.tool_calls.iter_mut().flatten();
        fragments.try_for_each(|fragment| self.fragment(fragment, whole, turn, emit))
    }

    fn keep(&mut self, key: String, value: Value, turn: &mut Assembly) -> Result<(), Failure> {
        let Value::Array(items) = value else {
            let is_piece = key.starts_with("reasoning");
            return merge(&mut self.rest, key, value, is_piece, turn);
        };
        for item in items {
            let last = self.rest.get_mut(&key).and_then(|kept| kept.as_array_mut()?.last_mut());
            match (last, item) {
                (Some(Value::Object(block)), Value::Object(next))
                    if key == "reasoning_details" && continues(block, &next) =>
                {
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

    fn fragment(
        &mut self,
        fragment: &mut Fragment<'_>,
        whole: bool,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let (index, id, nothing) = (fragment.index, fragment.id.trim(), Function::default());
        let function = fragment.function.as_ref().or(fragment.custom.as_ref()).unwrap_or(&nothing);
        let (name, arguments) = (function.name.trim(), &*function.arguments);
        let position = match self.continued(index, id, name, arguments, turn).filter(|_| !whole) {
            Some(position) => position,
            None if id.is_empty() && name.is_empty() && arguments.is_empty() => return Ok(()),
            None => {
                let position = turn.open()?;
                self.traces.push(Trace { index, ..Trace::default() });
                position
            }
        };
        self.latest = Some(position);
        self.open.extend(index.map(|index| (index, position)));

        let trace = &mut self.traces[position];
        if trace.id.is_empty() && !id.is_empty() {
            id.clone_into(&mut trace.id);
            turn.identify(position, id);
        }
        let call = &mut turn.calls[position];
        call.custom |= fragment.function.is_none() && fragment.custom.is_some();
        // A name is repeated, sent as it grows, or sent in pieces.
        call.name.push_str(name.strip_prefix(call.name.as_str()).unwrap_or(name));
        if !arguments.is_empty() {
            let previous = &call.arguments[trace.last..];
            trace.incremental |= !arguments.starts_with(previous);
            trace.grew |= !previous.is_empty() && arguments.len() > previous.len();
            trace.last = call.arguments.len();
        }
        if !fragment.rest.is_empty() {
            turn.admit(fragment.rest.values())?;
            let rest = std::mem::take(&mut fragment.rest).into_iter();
            turn.calls[position].rest.extend(rest.filter(|(_, value)| !value.is_null()));
        }
        // More of the name may follow a piece that came alone.
        if name.is_empty() || !arguments.is_empty() {
            turn.argue(position, arguments, emit);
        }
        Ok(())
    }

    /// The call that a fragment continues. No one of index, id and name can be trusted alone.
    fn continued(
        &self,
        index: Option<i64>,
        id: &str,
        name: &str,
        arguments: &str,
        turn: &Assembly,
    ) -> Option<usize> {
        let position = index.map_or(self.latest, |index| self.open.get(&index).copied())?;
        let (trace, call) = (&self.traces[position], &turn.calls[position]);
        if !id.is_empty() && id != trace.id {
            let known = turn.call_with_id(id);
            if let Some(known) =
                known.filter(|&it| index.is_none() || self.traces[it].index == index)
            {
                return Some(known);
            }
            if !trace.id.is_empty() && !name.is_empty() {
                return None;
            }
        }
        let follows = !name.is_empty() && !call.name.is_empty() && call.arguments.ends_with('}');
        let anonymous = index.is_none() && id.is_empty() && trace.id.is_empty();
        let another = follows && (name != call.name || anonymous && arguments.starts_with('{'));
        (!another).then_some(position)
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
        for (trace, call) in self.traces.iter().zip(&mut turn.calls) {
            // Each fragment held all the arguments so far. A valid stream can look like that too,
            // so it is believed only if the joined text could never be JSON.
            if !trace.incremental
                && trace.grew
                && !call.custom
                && syntax(&call.arguments) == Syntax::Malformed
            {
                call.arguments.drain(..trace.last);
            }
        }
        turn.parts = vec![Part::Kept(std::mem::take(&mut self.rest))];
        Ok(())
    }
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
