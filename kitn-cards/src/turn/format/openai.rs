//! OpenAI's Chat Completions, as the many servers that copy it really send it.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Decode, Results};
use crate::turn::arguments::{Syntax, syntax};
use crate::turn::draft::{Draft, Emit};
use crate::turn::error::Failure;
use crate::turn::wire::{Fields, Str, append, extend, joined, parse, string};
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
    message: Option<&'a RawValue>,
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
        draft: &mut Draft,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let Chunk { mut choices, error } = parse(json)?;
        draft.recognized |= choices.is_some();
        let first = choices.iter_mut().flatten().find(|choice| choice.index.unwrap_or(0) == 0);
        let errors = [Some(&error), first.as_ref().map(|choice| &choice.error)];
        if let Some(error) = errors.into_iter().flatten().find(|error| !error.is_empty()) {
            return Err(Failure::reported(error));
        }
        let Some(choice) = first else { return Ok(()) };
        match (&mut choice.delta, choice.message) {
            (Some(delta), _) if !whole => self.message(delta, false, draft, emit)?,
            (_, Some(message)) => self.message(&mut parse(message.get())?, true, draft, emit)?,
            _ => {}
        }
        if !choice.finish_reason.is_empty() {
            draft.release(emit);
        }
        draft.stop(&choice.finish_reason)
    }

    fn message(
        &mut self,
        message: &mut Message<'_>,
        whole: bool,
        draft: &mut Draft,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        if message.content.is_json {
            let parts: Vec<ContentPart<'_>> = parse(&message.content)?;
            parts.iter().for_each(|part| draft.say(&part.text, emit));
        } else {
            draft.say(&message.content, emit);
        }
        draft.refusal.push_str(&message.refusal);
        if let Some(reasoning) = &message.reasoning_content {
            append(&mut self.rest, "reasoning_content", reasoning);
        }
        if !message.rest.is_empty() {
            std::mem::take(&mut message.rest)
                .into_iter()
                .for_each(|(key, value)| self.keep(key, value));
        }
        let mut fragments = message.tool_calls.iter_mut().flatten();
        fragments.try_for_each(|fragment| self.fragment(fragment, whole, draft, emit))
    }

    fn keep(&mut self, key: String, value: Value) {
        match value {
            Value::Null => {}
            Value::String(text) if key.starts_with("reasoning") => {
                append(&mut self.rest, &key, &text)
            }
            Value::Array(items) => extend(&mut self.rest, &key, items),
            value => drop(self.rest.insert(key, value)),
        }
    }

    fn fragment(
        &mut self,
        fragment: &mut Fragment<'_>,
        whole: bool,
        draft: &mut Draft,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        let (index, id, nothing) = (fragment.index, fragment.id.trim(), Function::default());
        let function = fragment.function.as_ref().or(fragment.custom.as_ref()).unwrap_or(&nothing);
        let (name, arguments) = (function.name.trim(), &*function.arguments);
        let position = match self.continued(index, id, name, arguments, draft).filter(|_| !whole) {
            Some(position) => position,
            None if id.is_empty() && name.is_empty() && arguments.is_empty() => return Ok(()),
            None => {
                let position = draft.open()?;
                self.traces.push(Trace { index, ..Trace::default() });
                position
            }
        };
        self.latest = Some(position);
        self.open.extend(index.map(|index| (index, position)));

        let trace = &mut self.traces[position];
        if trace.id.is_empty() && !id.is_empty() {
            id.clone_into(&mut trace.id);
            draft.identify(position, id);
        }
        let call = &mut draft.calls[position];
        call.custom |= fragment.function.is_none() && fragment.custom.is_some();
        // A name is repeated, sent as it grows, or sent in pieces.
        call.name.push_str(name.strip_prefix(call.name.as_str()).unwrap_or(name));
        if !fragment.rest.is_empty() {
            call.rest.extend(
                std::mem::take(&mut fragment.rest).into_iter().filter(|it| !it.1.is_null()),
            );
        }
        if !arguments.is_empty() {
            let previous = &call.arguments[trace.last..];
            trace.incremental |= !arguments.starts_with(previous);
            trace.grew |= !previous.is_empty() && arguments.len() > previous.len();
            trace.last = call.arguments.len();
        }
        // More of the name may follow a piece that came alone.
        if name.is_empty() || !arguments.is_empty() {
            draft.argue(position, arguments, emit);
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
        draft: &Draft,
    ) -> Option<usize> {
        let position = index.map_or(self.latest, |index| self.open.get(&index).copied())?;
        let (trace, call) = (&self.traces[position], &draft.calls[position]);
        if !id.is_empty() && id != trace.id {
            let known = draft.call_with_id(id);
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
    fn event(&mut self, json: &str, draft: &mut Draft, emit: Emit<'_>) -> Result<(), Failure> {
        self.chunk(json, false, draft, emit)
    }

    fn response(&mut self, json: &str, draft: &mut Draft) -> Result<(), Failure> {
        self.chunk(json, true, draft, &mut |_| ())
    }

    fn finish(&mut self, draft: &mut Draft) -> Result<(), Failure> {
        for (trace, call) in self.traces.iter().zip(&mut draft.calls) {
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
        if let Some(Value::Array(details)) = self.rest.get_mut("reasoning_details") {
            details.dedup_by(join_details);
        }
        draft.parts = vec![Part::Kept(std::mem::take(&mut self.rest))];
        Ok(())
    }
}

/// OpenRouter streams a reasoning block in pieces, and its signature holds only for the whole.
fn join_details(next: &mut Value, block: &mut Value) -> bool {
    let (Value::Object(next), Value::Object(block)) = (next, block) else { return false };
    let same = ["type", "index"].iter().all(|key| next.get(*key) == block.get(*key));
    if !same || next.contains_key("data") || !string(block, "signature").is_empty() {
        return false;
    }
    for (key, value) in std::mem::take(next) {
        match (key.as_str(), value) {
            ("text" | "summary", Value::String(text)) => append(block, &key, &text),
            (_, Value::Null) => {}
            (_, value) => drop(block.insert(key, value)),
        }
    }
    true
}

pub(super) fn reply(turn: &Turn, results: &Results<'_>) -> Vec<Value> {
    let call = |call: &ToolCall| {
        let (kind, key) = if call.custom { ("custom", "input") } else { ("function", "arguments") };
        let body = json!({"name": call.name, key: call.input_text()});
        Value::from(joined(json!({"id": call.id, "type": kind, kind: body}), &call.rest))
    };
    let result = |(call, result): &(&ToolCall, ToolResult)| json!({"role": "tool", "tool_call_id": call.id, "content": result.unflagged_text()});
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
