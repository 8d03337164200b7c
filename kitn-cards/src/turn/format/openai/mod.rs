//! OpenAI's Chat Completions, as the many servers that copy it really send it.

mod calls;
mod read;
pub(super) mod usage;

use serde_json::{Value, json};

use super::{Format, boxed, object};
use crate::turn::fields::Fields;
use crate::turn::fields::{items, joined};
use crate::turn::model::RequestParts;
use crate::turn::replay::{Replay, ReplayedCall};
use crate::turn::{Part, ToolChoice};

pub(in crate::turn) const FORMAT: Format = Format {
    takes_id: |id| id.len() <= 40,
    ..Format::new(boxed::<read::Decoder>, reply, tool_choice, body)
};

fn reply(turn: &Replay<'_>) -> Vec<Value> {
    let call = |it: &ReplayedCall<'_>| {
        let (kind, key) = if it.custom { ("custom", "input") } else { ("function", "arguments") };
        let body = json!({"name": it.name, key: it.input_text()});
        Value::from(joined(json!({"id": it.id, "type": kind, kind: body}), it.rest))
    };
    let result = |it: &ReplayedCall<'_>| json!({"role": "tool", "tool_call_id": it.id, "content": it.result.unflagged_text()});
    let content = Some(turn.text).filter(|text| !text.is_empty());
    let mut message = json!({"role": "assistant", "content": content});
    if !turn.calls.is_empty() {
        message["tool_calls"] = turn.calls.iter().map(call).collect();
    } else if content.is_none() {
        return Vec::new();
    }
    if let Some([Part::Kept(rest), ..]) = turn.own_parts {
        // Mistral's thinking goes back ahead of the text.
        if let thinking @ [_, ..] = items(rest, "content") {
            let text = content.map(|text| json!({"type": "text", "text": text}));
            message["content"] = thinking.iter().cloned().chain(text).collect();
        }
        message = joined(message, rest).into();
    }
    std::iter::once(message).chain(turn.calls.iter().map(result)).collect()
}

pub(super) fn tool_choice(choice: ToolChoice<'_>) -> Option<Value> {
    Some(match choice {
        ToolChoice::Auto => "auto".into(),
        ToolChoice::None => "none".into(),
        ToolChoice::Any => "required".into(),
        ToolChoice::Tool(name) => json!({"type": "function", "function": {"name": name}}),
    })
}

fn body(parts: RequestParts<'_>) -> Fields {
    body_with("max_completion_tokens", parts)
}

pub(super) fn body_with(max_tokens: &str, parts: RequestParts<'_>) -> Fields {
    let RequestParts { model, messages, tools, tool_choice, .. } = parts;
    let system = model.system.iter().map(|text| json!({"role": "system", "content": text}));
    object([
        ("model", Some(model.name().into())),
        (max_tokens, model.max_tokens.map(Value::from)),
        ("stream", model.streams.then_some(true.into())),
        ("stream_options", model.streams.then(|| json!({"include_usage": true}))),
        ("tools", tools),
        ("tool_choice", tool_choice),
        ("messages", Some(system.chain(messages).collect())),
    ])
}
