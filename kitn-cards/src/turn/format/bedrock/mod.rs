//! Bedrock's Converse API. Its events are read each under its type.

mod read;

use serde_json::{Value, json};

use super::{ACKNOWLEDGEMENT, Format, boxed, exchange, has_blank_text, members, object};
use crate::turn::ToolChoice;
use crate::turn::fields::Fields;
use crate::turn::model::RequestParts;
use crate::turn::replay::{Replay, ReplayedCall};

pub(in crate::turn) const FORMAT: Format = Format {
    user_message: |text| json!({"role": "user", "content": [{"text": text}]}),
    // For Llama, Pixtral and Palmyra.
    after_results: Some(|| json!({"role": "assistant", "content": [{"text": ACKNOWLEDGEMENT}]})),
    ..Format::new(boxed::<read::Decoder>, reply, tool_choice, body)
};

fn reply(turn: &Replay<'_>) -> Vec<Value> {
    let call = |it: &ReplayedCall<'_>| {
        let (id, name) = (("toolUseId", it.id.as_str().into()), ("name", it.name.as_str().into()));
        members([("toolUse", members([id, name, ("input", it.call.input())]))])
    };
    // Palmyra refuses `status`, so the text says that it is an error.
    let result = |it: &ReplayedCall<'_>| {
        let content = json!([{"text": it.result.unflagged_text()}]);
        json!({"toolResult": {"toolUseId": it.id, "content": content}})
    };
    let kept = |block: &Fields| {
        let thought = block.get("reasoningContent").and_then(|it| it.get("reasoningText"));
        let is_unsigned =
            thought.is_some_and(|it| it["signature"].as_str().is_none_or(str::is_empty));
        let is_blank_image = block.get("image").is_some_and(|image| image.get("source").is_none());
        (!has_blank_text(block) && !is_unsigned && !is_blank_image).then(|| block.clone())
    };
    let mut said = turn.parts(|text| json!({"text": text}), call, kept);
    // Claude refuses a message that ends in reasoning.
    while said.pop_if(|block| block.get("reasoningContent").is_some()).is_some() {}
    exchange("assistant", "content", said, turn.calls.iter().map(result).collect())
}

fn tool_choice(choice: ToolChoice<'_>) -> Option<Value> {
    match choice {
        ToolChoice::Auto => Some(json!({"auto": {}})),
        ToolChoice::None => None,
        ToolChoice::Any => Some(json!({"any": {}})),
        ToolChoice::Tool(name) => Some(json!({"tool": {"name": name}})),
    }
}

fn body(RequestParts { model, messages, tools, tool_choice, .. }: RequestParts<'_>) -> Fields {
    // A history with calls in it is refused unless some tool is on offer.
    let blocks = || messages.iter().filter_map(|message| message["content"].as_array()).flatten();
    let tools = tools.or_else(|| {
        let schema = json!({"json": {"type": "object", "properties": {}}});
        let tool =
            json!({"name": "no_tool", "description": "Never call this.", "inputSchema": schema});
        blocks().any(|block| block.get("toolUse").is_some()).then(|| json!([{"toolSpec": tool}]))
    });
    let config = |tools| object([("tools", Some(tools)), ("toolChoice", tool_choice)]).into();
    object([
        ("inferenceConfig", model.max_tokens.map(|max| json!({"maxTokens": max}))),
        ("toolConfig", tools.map(config)),
        ("system", model.system.as_ref().map(|text| json!([{"text": text}]))),
        ("messages", Some(messages.into())),
    ])
}
