use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::turn::assembly::Assembly;
use crate::turn::cause::ErrorCause;
use crate::turn::delta::Emit;
use crate::turn::fields::{Fields, append, extend, items, string, take_text};
use crate::turn::format::{Decode, ServerInputs, optional, parse, unopened};
use crate::turn::lenient::Str;
use crate::turn::{Part, Usage};

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Event<'a> {
    content_block_start: Option<Indexed<'a>>,
    content_block_delta: Option<Indexed<'a>>,
    message_stop: Option<Response<'a>>,
    metadata: Option<Response<'a>>,
    #[serde(flatten)]
    rest: Fields,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct Indexed<'a> {
    content_block_index: u64,
    start: Option<Box<Block<'a>>>,
    delta: BlockDelta<'a>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase", bound(deserialize = "'de: 'a"))]
struct BlockDelta<'a> {
    text: Str<'a>,
    tool_use: Option<Input<'a>>,
    tool_result: Option<Vec<Value>>,
    reasoning_content: Option<Reasoning<'a>>,
    citation: Option<Box<Value>>,
    image: Option<Box<Image>>,
}

#[derive(Deserialize)]
struct Image {
    source: Option<Fields>,
    error: Option<Value>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Counts {
    input_tokens: u64,
    output_tokens: u64,
    cache_read_input_tokens: Option<u64>,
    cache_write_input_tokens: Option<u64>,
}

fn note_usage(usage: Option<&RawValue>, turn: &mut Assembly) {
    let usage = optional(usage).map(|counts: Counts| Usage {
        input: counts.input_tokens,
        output: counts.output_tokens,
        cached: counts.cache_read_input_tokens.unwrap_or(0),
        cache_written: counts.cache_write_input_tokens.unwrap_or(0),
        reasoning: 0,
    });
    turn.details.usage = usage.map(Usage::with_cache_in_input).or(turn.details.usage);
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
    usage: Option<&'a RawValue>,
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

fn start(
    index: u64,
    block: Block<'_>,
    turn: &mut Assembly,
    emit: Emit<'_>,
) -> Result<(), ErrorCause> {
    let Block { tool_use, rest: mut kept } = block;
    if let Some(ToolUse { input, mut rest }) = tool_use {
        if string(&rest, "type") != "server_tool_use" {
            let [id, name] = ["toolUseId", "name"].map(|key| take_text(&mut rest, key));
            let call = turn.open_as(&id, &name, Fields::new())?;
            turn.file(index);
            turn.set_arguments(call, input, emit);
            return Ok(());
        }
        if let Some(input) = input {
            rest.insert("input".to_owned(), parse(input.get())?);
        }
        kept.insert("toolUse".to_owned(), rest.into());
    }
    turn.say(string(&kept, "text"), emit);
    let thought = kept.get("reasoningContent").and_then(|it| it["reasoningText"]["text"].as_str());
    turn.think(thought.unwrap_or_default(), emit);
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
fn begun(index: u64, turn: &mut Assembly) -> Result<&mut Part, ErrorCause> {
    if turn.part(index).is_none() {
        turn.keep_at(index, Fields::new())?;
    }
    turn.part(index).ok_or_else(|| unopened(index))
}

impl Decoder {
    fn change(
        &mut self,
        index: u64,
        change: BlockDelta<'_>,
        turn: &mut Assembly,
        emit: Emit<'_>,
    ) -> Result<(), ErrorCause> {
        if let Some(Input { input }) = &change.tool_use {
            match turn.part(index) {
                Some(&mut Part::Call(call)) => turn.extend_arguments(call, input, emit),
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
        turn.admit(change.tool_result.iter().flatten().chain(change.citation.as_deref()))?;
        if let Some(image) = &change.image {
            turn.admit(image.source.iter().flat_map(Fields::values).chain(&image.error))?;
        }
        let Part::Kept(block) = begun(index, turn)? else { return Ok(()) };
        if let Some(content) = change.tool_result {
            within(block, "toolResult", |result| extend(result, "content", content));
        } else if let Some(reasoning) = change.reasoning_content {
            within(block, "reasoningContent", |kept| reasoning.add_to(kept));
            turn.think(&reasoning.text, emit);
        } else if let Some(citation) = change.citation {
            within(block, "citationsContent", |cited| extend(cited, "citations", vec![*citation]));
        } else if let Some(image) = change.image {
            within(block, "image", |kept| image.add_to(kept));
        }
        Ok(())
    }
}

/// Adds bytes to a blob. Each piece is padded on its own, so its text cannot just be appended.
fn append_base64(fields: &mut Fields, key: &str, more: &str) {
    if let Some(Value::String(kept)) = fields.get_mut(key)
        && kept.ends_with('=')
        && let Some((start, last)) = kept.split_at_checked(kept.len().saturating_sub(4))
        && let (Ok(last), Ok(more)) = (BASE64_STANDARD.decode(last), BASE64_STANDARD.decode(more))
    {
        kept.truncate(start.len());
        return BASE64_STANDARD.encode_string([last, more].concat(), kept);
    }
    append(fields, key, more);
}

impl Image {
    fn add_to(self, kept: &mut Fields) {
        kept.extend(self.error.map(|error| ("error".to_owned(), error)));
        for (key, value) in self.source.into_iter().flatten() {
            within(kept, "source", |source| match value {
                Value::String(more) => append_base64(source, &key, &more),
                place => drop(source.insert(key, place)),
            });
        }
    }
}

impl Reasoning<'_> {
    fn add_to(&self, kept: &mut Fields) {
        if !self.redacted_content.is_empty() {
            return append_base64(kept, "redactedContent", &self.redacted_content);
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
    fn event(&mut self, json: &str, turn: &mut Assembly, emit: Emit<'_>) -> Result<(), ErrorCause> {
        let event: Event<'_> = parse(json)?;
        if let Some(Indexed { content_block_index, delta, .. }) = event.content_block_delta {
            self.change(content_block_index, delta, turn, emit)?;
        } else if let Some(block) = event.content_block_start {
            start(block.content_block_index, *block.start.unwrap_or_default(), turn, emit)?;
        } else if let Some(stop) = event.message_stop {
            turn.stop(&stop.stop_reason, "");
        } else if let Some(metadata) = event.metadata {
            note_usage(metadata.usage, turn);
            return Ok(());
        } else if let Some((name, error)) = event.rest.iter().find(|it| it.0.ends_with("Exception"))
        {
            return Err(ErrorCause {
                code: name.clone(),
                ..ErrorCause::reported(&error.to_string())
            });
        } else if !event.rest.contains_key("messageStart") {
            return Ok(());
        }
        turn.recognized = true;
        Ok(())
    }

    fn response(&mut self, json: &str, turn: &mut Assembly) -> Result<(), ErrorCause> {
        let Response { output: Some(output), stop_reason, usage } = parse(json)? else {
            return Ok(());
        };
        turn.recognized = true;
        note_usage(usage, turn);
        for (index, block) in (0..).zip(output.message.content) {
            start(index, block, turn, &mut |_| ())?;
        }
        turn.stop(&stop_reason, "");
        Ok(())
    }

    fn finish(&mut self, turn: &mut Assembly) -> Result<(), ErrorCause> {
        // A block has one member, so cited text goes inside its citations.
        for part in &mut turn.parts {
            if let Part::Kept(block) = part
                && block.contains_key("citationsContent")
                && let Some(text) = block.shift_remove("text")
            {
                let text = vec![json!({"text": text})];
                within(block, "citationsContent", |cited| extend(cited, "content", text));
            }
        }
        self.inputs.parse_into_blocks(turn, |block, input| {
            within(block, "toolUse", |tool| drop(tool.insert("input".to_owned(), input)));
        })
    }
}
