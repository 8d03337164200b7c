//! Anthropic's Messages API.

mod read;
mod usage;

use serde_json::{Value, json};

use super::{Format, boxed, exchange, has_blank_text, members, object};
use crate::turn::ToolChoice;
use crate::turn::fields::Fields;
use crate::turn::fields::joined;
use crate::turn::model::RequestParts;
use crate::turn::replay::{Replay, ReplayedCall, plain_name};

pub(in crate::turn) const FORMAT: Format = Format {
    name: plain_name::<128>,
    ..Format::new(boxed::<read::Decoder>, reply, tool_choice, body)
};

fn reply(turn: &Replay<'_>) -> Vec<Value> {
    let call = |it: &ReplayedCall<'_>| {
        let (id, name) = (("id", it.id.as_str().into()), ("name", it.name.as_str().into()));
        let block = members([("type", "tool_use".into()), id, name, ("input", it.call.input())]);
        joined(block, it.rest).into()
    };
    let result = |it: &ReplayedCall<'_>| {
        let (id, content) = (it.id.as_str().into(), it.result.text().into());
        let mut block =
            members([("type", "tool_result".into()), ("tool_use_id", id), ("content", content)]);
        if it.result.is_error {
            block["is_error"] = true.into();
        }
        if let Some(toolset) = it.rest.get("toolset_name").filter(|name| !name.is_null()) {
            block["toolset_name"] = toolset.clone();
        }
        block
    };
    let text = |text: &str| json!({"type": "text", "text": text});
    let mut said = turn.parts(text, call, |block| (!has_blank_text(block)).then(|| block.clone()));
    // A message may not end in thinking.
    let is_thinking =
        |it: &mut Value| it["type"] == "thinking" || it["type"] == "redacted_thinking";
    while said.pop_if(is_thinking).is_some() {}
    exchange("assistant", "content", said, turn.calls.iter().map(result).collect())
}

fn tool_choice(choice: ToolChoice<'_>) -> Option<Value> {
    Some(match choice {
        ToolChoice::Auto => json!({"type": "auto"}),
        ToolChoice::None => json!({"type": "none"}),
        ToolChoice::Any => json!({"type": "any"}),
        ToolChoice::Tool(name) => json!({"type": "tool", "name": name}),
    })
}

fn body(
    RequestParts { model, messages, tools, tool_choice, container }: RequestParts<'_>,
) -> Fields {
    object([
        ("model", Some(model.name().into())),
        ("max_tokens", Some(model.max_tokens.unwrap_or(8192).into())),
        ("stream", model.streams.then_some(true.into())),
        ("container", container.map(Value::from)),
        ("tools", tools),
        ("tool_choice", tool_choice),
        ("system", model.system.as_deref().map(Value::from)),
        ("messages", Some(messages.into())),
    ])
}
