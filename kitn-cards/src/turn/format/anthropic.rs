//! Anthropic's Messages API.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::fragment::Fragment;
use super::{Decode, Results, exchange, has_blank_text, replay, server_input, unopened};
use crate::turn::draft::{Draft, Emit};
use crate::turn::error::Failure;
use crate::turn::wire::{Fields, Str, append, extend, joined, parse, parse_tagged};
use crate::turn::{Part, ToolCall, ToolResult, Turn};

#[derive(Default, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case", field_identifier)]
enum Kind {
    MessageStart,
    ContentBlockStart,
    ContentBlockDelta,
    ContentBlockStop,
    MessageDelta,
    MessageStop,
    Ping,
    Error,
    #[default]
    #[serde(other)]
    Unknown,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Event<'a> {
    r#type: Kind,
    index: u64,
    delta: Change<'a>,
    content_block: Option<&'a RawValue>,
    message: Option<&'a RawValue>,
    error: Option<&'a RawValue>,
}

/// Each type of delta has a member of its own, so its `type` is not needed.
#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Change<'a> {
    partial_json: Str<'a>,
    text: Str<'a>,
    thinking: Str<'a>,
    signature: Str<'a>,
    content: Str<'a>,
    citation: Option<&'a RawValue>,
    stop_reason: Str<'a>,
}

#[derive(Deserialize)]
#[serde(bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    content: Option<Vec<&'a RawValue>>,
    #[serde(default)]
    stop_reason: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    r#type: Str<'a>,
    id: Str<'a>,
    name: Str<'a>,
    input: Option<&'a RawValue>,
    text: Str<'a>,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default)]
pub(super) struct Decoder {
    fragment: Fragment,
    stop_reason: String,
    /// By block: a server tool's input so far.
    inputs: BTreeMap<u64, String>,
    /// By block: the input at a call's start, which is a placeholder if fragments follow.
    placeholders: BTreeMap<u64, String>,
}

impl Decoder {
    fn message(&mut self, json: &str, draft: &mut Draft, emit: Emit<'_>) -> Result<(), Failure> {
        let Message { content, stop_reason } = parse(json)?;
        draft.recognized |= content.is_some();
        self.stop_reason = stop_reason.to_string();
        for (index, block) in (0..).zip(content.into_iter().flatten()) {
            self.start(index, block.get(), draft, emit)?;
            self.close(index, draft, emit);
        }
        Ok(())
    }

    fn start(
        &mut self,
        index: u64,
        json: &str,
        draft: &mut Draft,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        self.close(index, draft, emit);
        let block: Block<'_> = parse(json)?;
        if &*block.r#type == "tool_use" {
            draft.open_as(&block.id, &block.name, block.rest)?;
            draft.file(index);
            self.placeholders.insert(index, block.input.map_or("", RawValue::get).to_owned());
        } else {
            draft.say(if &*block.r#type == "text" { &block.text } else { "" }, emit);
            draft.keep(index, parse(json)?);
        }
        Ok(())
    }

    fn change(
        &mut self,
        index: u64,
        change: &Change<'_>,
        draft: &mut Draft,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        match draft.part(index).ok_or_else(|| unopened(index))? {
            &mut Part::Call(call) => draft.argue(call, &change.partial_json, emit),
            Part::Kept(block) => {
                let Change { text, thinking, signature, content, .. } = change;
                let keys = ["text", "thinking", "signature", "content"];
                for (key, more) in keys.into_iter().zip([text, thinking, signature, content]) {
                    if !more.is_empty() {
                        append(block, key, more);
                    }
                }
                if let Some(citation) = change.citation {
                    extend(block, "citations", vec![parse(citation.get())?]);
                }
                if !change.partial_json.is_empty() {
                    self.inputs.entry(index).or_default().push_str(&change.partial_json);
                }
                draft.say(text, emit);
            }
        }
        Ok(())
    }

    fn close(&mut self, index: u64, draft: &mut Draft, emit: Emit<'_>) {
        if let Some(input) = self.placeholders.remove(&index)
            && let Some(&mut Part::Call(call)) = draft.part(index)
            && draft.calls[call].arguments.is_empty()
        {
            draft.argue(call, &input, emit);
        }
    }
}

impl Decode for Decoder {
    fn event(&mut self, json: &str, draft: &mut Draft, emit: Emit<'_>) -> Result<(), Failure> {
        if self.fragment.anthropic(json).is_some() {
            let Fragment { index, is_text, ref text, .. } = self.fragment;
            match draft.part(index) {
                Some(&mut Part::Call(call)) if !is_text => {
                    draft.argue(call, text, emit);
                    return Ok(());
                }
                Some(Part::Kept(block)) if is_text => {
                    append(block, "text", text);
                    draft.say(text, emit);
                    return Ok(());
                }
                _ => {}
            }
        }
        let Some(event) = parse_tagged::<Event<'_>, Kind>(json)? else { return Ok(()) };
        let raw = |json: Option<_>| json.map_or("{}", RawValue::get);
        draft.recognized |= event.r#type != Kind::Unknown;
        match event.r#type {
            Kind::ContentBlockDelta => self.change(event.index, &event.delta, draft, emit)?,
            Kind::MessageStart => self.message(raw(event.message), draft, emit)?,
            Kind::ContentBlockStart => {
                self.start(event.index, raw(event.content_block), draft, emit)?
            }
            Kind::ContentBlockStop => self.close(event.index, draft, emit),
            Kind::MessageDelta if !event.delta.stop_reason.is_empty() => {
                self.stop_reason = event.delta.stop_reason.to_string();
                Failure::of_stop_reason(&self.stop_reason).map_or(Ok(()), Err)?;
            }
            Kind::MessageStop => {
                while let Some(&index) = self.placeholders.keys().next() {
                    self.close(index, draft, emit);
                }
                draft.stop(&self.stop_reason)?;
            }
            Kind::Error => return Err(Failure::reported(event.error.map_or(json, RawValue::get))),
            Kind::MessageDelta | Kind::Ping | Kind::Unknown => {}
        }
        Ok(())
    }

    fn response(&mut self, json: &str, draft: &mut Draft) -> Result<(), Failure> {
        self.message(json, draft, &mut |_| ())?;
        draft.stop(&self.stop_reason)
    }

    fn finish(&mut self, draft: &mut Draft) -> Result<(), Failure> {
        let ended = draft.ended;
        for (&index, input) in self.inputs.iter().filter(|_| ended) {
            if let Some(Part::Kept(block)) = draft.part(index) {
                block.insert("input".to_owned(), server_input(input)?);
            }
        }
        Ok(())
    }
}

pub(super) fn reply(turn: &Turn, results: &Results<'_>) -> Vec<Value> {
    let call = |call: &ToolCall| {
        let block =
            json!({"type": "tool_use", "id": call.id, "name": call.name, "input": call.input()});
        joined(block, &call.rest).into()
    };
    let result = |(call, result): &(&ToolCall, ToolResult)| {
        let mut block =
            json!({"type": "tool_result", "tool_use_id": call.id, "content": result.text()});
        if result.is_error {
            block["is_error"] = true.into();
        }
        block
    };
    let said = replay(turn, call, has_blank_text);
    exchange("assistant", "content", said, results.iter().map(result).collect())
}
