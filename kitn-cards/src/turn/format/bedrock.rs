//! Bedrock's Converse API. Its events arrive decoded, each under its type.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Decode, Results, exchange, has_blank_text, replay, server_input, unopened};
use crate::turn::draft::{Draft, Emit};
use crate::turn::error::Failure;
use crate::turn::wire::{Fields, Str, append, extend, parse};
use crate::turn::{Part, ToolCall, ToolResult, Turn};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Event<'a> {
    content_block_start: Option<Indexed<'a>>,
    content_block_delta: Option<Indexed<'a>>,
    message_stop: Option<Response<'a>>,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Indexed<'a> {
    content_block_index: u64,
    start: Option<&'a RawValue>,
    delta: Change<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Change<'a> {
    text: Str<'a>,
    tool_use: Option<Fragment<'a>>,
    tool_result: Option<Vec<Value>>,
    reasoning_content: Option<Reasoning<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Fragment<'a> {
    input: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Reasoning<'a> {
    text: Str<'a>,
    signature: Str<'a>,
    redacted_content: Str<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Response<'a> {
    output: Option<Output<'a>>,
    stop_reason: Str<'a>,
}

#[derive(Deserialize)]
struct Output<'a> {
    #[serde(borrow)]
    message: Message<'a>,
}

#[derive(Deserialize)]
struct Message<'a> {
    #[serde(borrow)]
    content: Vec<&'a RawValue>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    text: Str<'a>,
    tool_use: Option<ToolUse<'a>>,
    citations_content: Cited<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Cited<'a> {
    content: Vec<Block<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct ToolUse<'a> {
    tool_use_id: Str<'a>,
    name: Str<'a>,
    input: Option<&'a RawValue>,
    r#type: Str<'a>,
}

#[derive(Default)]
pub(super) struct Decoder {
    /// By block: a server tool's input so far.
    inputs: BTreeMap<u64, String>,
}

fn start(index: u64, json: &str, draft: &mut Draft, emit: Emit<'_>) -> Result<(), Failure> {
    let block: Block<'_> = parse(json)?;
    match block.tool_use {
        Some(tool) if &*tool.r#type != "server_tool_use" => {
            let call = draft.open_as(&tool.tool_use_id, &tool.name, Fields::new())?;
            draft.file(index);
            draft.argue(call, tool.input.map_or("", RawValue::get), emit);
        }
        _ => {
            draft.say(&block.text, emit);
            block.citations_content.content.iter().for_each(|cited| draft.say(&cited.text, emit));
            draft.keep(index, parse(json)?);
        }
    }
    Ok(())
}

/// Changes an object member, which is made if it is missing.
fn within(fields: &mut Fields, key: &str, change: impl FnOnce(&mut Fields)) {
    if let Value::Object(member) = fields.entry(key).or_insert_with(|| Fields::new().into()) {
        change(member);
    }
}

impl Decoder {
    fn change(
        &mut self,
        index: u64,
        change: Change<'_>,
        draft: &mut Draft,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        // Only tool blocks have to be started.
        if change.tool_use.is_none() && draft.part(index).is_none() {
            draft.keep(index, Fields::new());
        }
        let input = change.tool_use.unwrap_or_default().input;
        match draft.part(index).ok_or_else(|| unopened(index))? {
            &mut Part::Call(call) => draft.argue(call, &input, emit),
            Part::Kept(block) if !input.is_empty() => {
                block.get("toolUse").ok_or_else(|| unopened(index))?;
                self.inputs.entry(index).or_default().push_str(&input);
            }
            Part::Kept(block) => {
                if let Some(content) = change.tool_result {
                    within(block, "toolResult", |result| extend(result, "content", content));
                } else if let Some(reasoning) = change.reasoning_content {
                    within(block, "reasoningContent", |kept| reasoning.add_to(kept));
                } else if !change.text.is_empty() {
                    append(block, "text", &change.text);
                    draft.say(&change.text, emit);
                }
            }
        }
        Ok(())
    }
}

impl Reasoning<'_> {
    fn add_to(&self, kept: &mut Fields) {
        if !self.redacted_content.is_empty() {
            return append(kept, "redactedContent", &self.redacted_content);
        }
        within(kept, "reasoningText", |kept| {
            append(kept, "text", &self.text);
            if !self.signature.is_empty() {
                append(kept, "signature", &self.signature);
            }
        });
    }
}

impl Decode for Decoder {
    fn event(&mut self, json: &str, draft: &mut Draft, emit: Emit<'_>) -> Result<(), Failure> {
        let event: Event<'_> = parse(json)?;
        if let Some(Indexed { content_block_index, delta, .. }) = event.content_block_delta {
            self.change(content_block_index, delta, draft, emit)?;
        } else if let Some(block) = event.content_block_start {
            start(block.content_block_index, block.start.map_or("{}", RawValue::get), draft, emit)?;
        } else if let Some(stop) = event.message_stop {
            draft.stop(&stop.stop_reason)?;
        } else if let Some((name, error)) = event.rest.iter().find(|it| it.0.ends_with("Exception"))
        {
            return Err(Failure { code: name.clone(), ..Failure::reported(&error.to_string()) });
        } else if !event.rest.contains_key("messageStart") {
            return Ok(());
        }
        draft.recognized = true;
        Ok(())
    }

    fn response(&mut self, json: &str, draft: &mut Draft) -> Result<(), Failure> {
        let Response { output: Some(output), stop_reason } = parse(json)? else { return Ok(()) };
        draft.recognized = true;
        for (index, block) in (0..).zip(output.message.content) {
            start(index, block.get(), draft, &mut |_| ())?;
        }
        draft.stop(&stop_reason)
    }

    fn finish(&mut self, draft: &mut Draft) -> Result<(), Failure> {
        let ended = draft.ended;
        for (&index, input) in self.inputs.iter().filter(|_| ended) {
            let input = server_input(input)?;
            if let Some(Part::Kept(block)) = draft.part(index) {
                within(block, "toolUse", |tool| drop(tool.insert("input".to_owned(), input)));
            }
        }
        Ok(())
    }
}

pub(super) fn reply(turn: &Turn, results: &Results<'_>) -> Vec<Value> {
    let call = |call: &ToolCall| json!({"toolUse": {"toolUseId": call.id, "name": call.name, "input": call.input()}});
    let result = |(call, result): &(&ToolCall, ToolResult)| {
        let mut block = json!({"toolUseId": call.id, "content": [{"text": result.text()}]});
        // Only some models take a status, so it is sent only when it says something.
        if result.is_error {
            block["status"] = "error".into();
        }
        json!({"toolResult": block})
    };
    let said = replay(turn, call, |block| block.is_empty() || has_blank_text(block));
    exchange("assistant", "content", said, results.iter().map(result).collect())
}
