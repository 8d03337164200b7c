//! Anthropic's Messages API.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{
    Decode, Results, ServerInputs, exchange, has_blank_text, parse, parse_tagged, replay, unopened,
};
use crate::turn::assembly::Assembly;
use crate::turn::delta::Emit;
use crate::turn::failure::Failure;
use crate::turn::fields::{Fields, append, extend, joined, string, take_text};
use crate::turn::lenient::Str;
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
    content_block: Option<Box<Block<'a>>>,
    message: Option<Box<Message<'a>>>,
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

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Message<'a> {
    content: Option<Vec<Block<'a>>>,
    stop_reason: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    input: Option<&'a RawValue>,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default)]
pub(super) struct Decoder {
    stop_reason: String,
    inputs: ServerInputs,
    /// By block: the input at a call's start, which is a placeholder if fragments follow.
    placeholders: BTreeMap<u64, Box<RawValue>>,
}

impl Decoder {
    fn message(
        &mut self,
        Message { content, stop_reason }: Message<'_>,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        turn.recognized |= content.is_some();
        self.stop_reason = stop_reason.to_string();
        for (index, block) in (0..).zip(content.into_iter().flatten()) {
            self.start(index, block, turn, emit)?;
            self.close(index, turn, emit);
        }
        Ok(())
    }

    fn start(
        &mut self,
        index: u64,
        Block { input, mut rest }: Block<'_>,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        self.close(index, turn, emit);
        match string(&rest, "type") {
            "tool_use" => {
                let [id, name] = ["id", "name"].map(|key| take_text(&mut rest, key));
                turn.open_as(&id, &name, rest)?;
                turn.file(index);
                self.placeholders.extend(input.map(|input| (index, input.to_owned())));
                return Ok(());
            }
            "text" => turn.say(string(&rest, "text"), emit),
            _ => {}
        }
        if let Some(input) = input {
            rest.insert("input".to_owned(), parse(input.get())?);
        }
        turn.keep_at(index, rest)
    }

    fn change(
        &mut self,
        index: u64,
        change: &Change<'_>,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        match turn.part(index).ok_or_else(|| unopened(index))? {
            Part::Call(_) if change.partial_json.is_empty() => {}
            &mut Part::Call(call) => turn.argue(call, &change.partial_json, emit),
            Part::Kept(block) => {
                if !change.partial_json.is_empty() {
                    self.inputs.extend(index, &change.partial_json);
                }
                let pieces = [
                    ("text", &change.text),
                    ("thinking", &change.thinking),
                    ("signature", &change.signature),
                    ("content", &change.content),
                ];
                for (key, more) in pieces.into_iter().filter(|(_, more)| !more.is_empty()) {
                    append(block, key, more);
                }
                turn.say(&change.text, emit);
            }
        }
        let citation = change.citation.map(|json| parse(json.get())).transpose()?;
        turn.admit(&citation)?;
        if let Some(citation) = citation
            && let Some(Part::Kept(block)) = turn.part(index)
        {
            extend(block, "citations", vec![citation]);
        }
        Ok(())
    }

    fn close(&mut self, index: u64, turn: &mut Assembly, emit: Emit<'_>) {
        if let Some(input) = self.placeholders.remove(&index)
            && let Some(&mut Part::Call(call)) = turn.part(index)
        {
            turn.argue_json(call, Some(&input), emit);
        }
    }
}

impl Decode for Decoder {
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), Failure> {
        let Some(event) = parse_tagged::<Event<'_>, _>(json, &[Kind::Unknown])? else {
            return Ok(());
        };
        turn.recognized |= event.r#type != Kind::Unknown;
        match event.r#type {
            Kind::ContentBlockDelta => self.change(event.index, &event.delta, turn, emit)?,
            Kind::MessageStart => self.message(*event.message.unwrap_or_default(), turn, emit)?,
            Kind::ContentBlockStart => {
                self.start(event.index, *event.content_block.unwrap_or_default(), turn, emit)?
            }
            Kind::ContentBlockStop => self.close(event.index, turn, emit),
            Kind::MessageDelta if !event.delta.stop_reason.is_empty() => {
                self.stop_reason = event.delta.stop_reason.to_string();
                Failure::of_stop_reason(&self.stop_reason).map_or(Ok(()), Err)?;
            }
            Kind::MessageStop => {
                while let Some(&index) = self.placeholders.keys().next() {
                    self.close(index, turn, emit);
                }
                turn.stop(&self.stop_reason)?;
            }
            Kind::Error => return Err(Failure::reported(event.error.map_or(json, RawValue::get))),
            Kind::MessageDelta | Kind::Ping | Kind::Unknown => {}
        }
        Ok(())
    }

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), Failure> {
        self.message(parse(json)?, turn, &mut |_| ())?;
        turn.stop(&self.stop_reason)
    }

    fn finish(&mut self, turn: &mut Assembly) -> Result<(), Failure> {
        self.inputs.settle(turn, |block, input| drop(block.insert("input".to_owned(), input)))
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
