//! Bedrock's Converse API. Its events arrive decoded, each under its type.

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use super::{Decode, Results, ServerInputs, exchange, has_blank_text, parse, replay, unopened};
use crate::turn::assembly::Assembly;
use crate::turn::delta::Emit;
use crate::turn::failure::Failure;
use crate::turn::fields::{Fields, append, extend, items, string, take_text};
use crate::turn::lenient::Str;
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
    start: Option<Box<Block<'a>>>,
    delta: Change<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Change<'a> {
    text: Str<'a>,
    tool_use: Option<Input<'a>>,
    tool_result: Option<Vec<Value>>,
    reasoning_content: Option<Reasoning<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct Input<'a> {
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
    content: Vec<Block<'a>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Block<'a> {
    tool_use: Option<ToolUse<'a>>,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default, Deserialize)]
#[serde(default, bound(deserialize = "'de: 'a"))]
struct ToolUse<'a> {
    input: Option<&'a RawValue>,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default)]
pub(super) struct Decoder {
    inputs: ServerInputs,
}

fn start(index: u64, block: Block<'_>, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), Failure> {
    let Block { tool_use, rest: mut kept } = block;
    if let Some(ToolUse { input, mut rest }) = tool_use {
        if string(&rest, "type") != "server_tool_use" {
            let [id, name] = ["toolUseId", "name"].map(|key| take_text(&mut rest, key));
            let call = turn.open_as(&id, &name, Fields::new())?;
            turn.file(index);
            turn.argue_json(call, input, emit);
            return Ok(());
        }
        if let Some(input) = input {
            rest.insert("input".to_owned(), parse(input.get())?);
        }
        kept.insert("toolUse".to_owned(), rest.into());
    }
    turn.say(string(&kept, "text"), emit);
    if let Some(Value::Object(cited)) = kept.get("citationsContent") {
        let texts = items(cited, "content").iter().filter_map(|part| part["text"].as_str());
        texts.for_each(|text| turn.say(text, emit));
    }
    turn.keep_at(index, kept)
}

/// Changes an object member, which is made if it is missing.
fn within(fields: &mut Fields, key: &str, change: impl FnOnce(&mut Fields)) {
    if let Value::Object(member) = fields.entry(key).or_insert_with(|| Fields::new().into()) {
        change(member);
    }
}

/// The block at an index. Only tool blocks have to be started.
fn begun(index: u64, turn: &mut Assembly) -> Result<&mut Part, Failure> {
    if turn.part(index).is_none() {
        turn.keep_at(index, Fields::new())?;
    }
    turn.part(index).ok_or_else(|| unopened(index))
}

impl Decoder {
    fn change(
        &mut self,
        index: u64,
        change: Change<'_>,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), Failure> {
        if let Some(Input { input }) = &change.tool_use {
            match turn.part(index) {
                Some(&mut Part::Call(call)) => turn.argue(call, input, emit),
                Some(_) if input.is_empty() => {}
                Some(Part::Kept(block)) if block.contains_key("toolUse") => {
                    self.inputs.extend(index, input);
                }
                _ => return Err(unopened(index)),
            }
        } else if let Part::Kept(block) = begun(index, turn)?
            && !change.text.is_empty()
        {
            append(block, "text", &change.text);
            turn.say(&change.text, emit);
        }
        turn.admit(change.tool_result.iter().flatten())?;
        let Part::Kept(block) = begun(index, turn)? else { return Ok(()) };
        if let Some(content) = change.tool_result {
            within(block, "toolResult", |result| extend(result, "content", content));
        } else if let Some(reasoning) = change.reasoning_content {
            within(block, "reasoningContent", |kept| reasoning.add_to(kept));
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
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), Failure> {
        let event: Event<'_> = parse(json)?;
        if let Some(Indexed { content_block_index, delta, .. }) = event.content_block_delta {
            self.change(content_block_index, delta, turn, emit)?;
        } else if let Some(block) = event.content_block_start {
            start(block.content_block_index, *block.start.unwrap_or_default(), turn, emit)?;
        } else if let Some(stop) = event.message_stop {
            turn.stop(&stop.stop_reason)?;
        } else if let Some((name, error)) = event.rest.iter().find(|it| it.0.ends_with("Exception"))
        {
            return Err(Failure { code: name.clone(), ..Failure::reported(&error.to_string()) });
        } else if !event.rest.contains_key("messageStart") {
            return Ok(());
        }
        turn.recognized = true;
        Ok(())
    }

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), Failure> {
        let Response { output: Some(output), stop_reason } = parse(json)? else { return Ok(()) };
        turn.recognized = true;
        for (index, block) in (0..).zip(output.message.content) {
            start(index, block, turn, &mut |_| ())?;
        }
        turn.stop(&stop_reason)
    }

    fn finish(&mut self, turn: &mut Assembly) -> Result<(), Failure> {
        self.inputs.settle(turn, |block, input| {
            within(block, "toolUse", |tool| drop(tool.insert("input".to_owned(), input)));
        })
    }
}

pub(super) fn reply(turn: &Turn, results: &Results<'_>) -> Vec<Value> {
    let call = |call: &ToolCall| {
        let tool = json!({"toolUseId": call.id, "name": call.name, "input": call.input()});
        json!({"toolUse": tool})
    };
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
