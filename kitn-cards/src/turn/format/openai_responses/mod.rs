//! OpenAI's Responses API.

mod read;

use serde_json::{Value, json};

use super::{Format, boxed, object, openai};
use crate::turn::fields::{Fields, items, joined, string};
use crate::turn::model::RequestParts;
use crate::turn::replay::{Replay, ReplayedCall};
use crate::turn::{Part, ToolChoice};

pub(in crate::turn) const FORMAT: Format =
    Format { final_answer, ..Format::new(boxed::<read::Decoder>, reply, tool_choice, body) };

fn reply(turn: &Replay<'_>) -> Vec<Value> {
    let call = |it: &ReplayedCall<'_>| {
        let (kind, key) =
            if it.custom { ("custom_tool_call", "input") } else { ("function_call", "arguments") };
        let item = json!({"type": kind, "call_id": it.id, "name": it.name, key: it.input_text()});
        as_input(joined(item, it.rest)).into()
    };
    let result = |it: &ReplayedCall<'_>| {
        let kind = if it.custom { "custom_tool_call_output" } else { "function_call_output" };
        let mut item =
            json!({"type": kind, "call_id": it.id, "output": it.result.unflagged_text()});
        if let Some(caller) = it.rest.get("caller").filter(|caller| !caller.is_null()) {
            item["caller"] = caller.clone();
        }
        item
    };
    let kept = |item: &Fields| {
        let is_empty = string(item, "type") == "message" && items(item, "content").is_empty();
        (!is_empty).then(|| as_input(item.clone()))
    };
    let text = |text: &str| json!({"type": "message", "role": "assistant", "content": text});
    let mut items = turn.parts(text, call, kept);
    // A server may stream text and never send the finished item.
    let has_message = items.iter().any(|item| item["type"] == "message");
    if turn.own_parts.is_some() && !turn.text.is_empty() && !has_message {
        items.insert(0, text(turn.text));
    }
    // Reasoning is refused without the item that followed it.
    while items.pop_if(|item| item["type"] == "reasoning").is_some() {}
    items.extend(turn.calls.iter().map(result));
    items
}

/// Without what only an output may have.
fn as_input(mut item: Fields) -> Fields {
    item.shift_remove("created_by");
    item
}

/// A message of any other phase than `final_answer` is commentary.
fn final_answer(parts: &[Part]) -> Option<String> {
    let messages = parts.iter().filter_map(|part| match part {
        Part::Kept(item) if string(item, "type") == "message" => Some(item),
        _ => None,
    });
    let (answers, commentary): (Vec<_>, Vec<_>) =
        messages.partition(|item| matches!(string(item, "phase"), "" | "final_answer"));
    let content = answers.into_iter().flat_map(|item| items(item, "content"));
    (!commentary.is_empty()).then(|| content.filter_map(|part| part["text"].as_str()).collect())
}

fn tool_choice(choice: ToolChoice<'_>) -> Option<Value> {
    match choice {
        ToolChoice::Tool(name) => Some(json!({"type": "function", "name": name})),
        other => openai::tool_choice(other),
    }
}

fn body(RequestParts { model, messages, tools, tool_choice, .. }: RequestParts<'_>) -> Fields {
    object([
        ("model", Some(model.name().into())),
        ("max_output_tokens", model.max_tokens.map(Value::from)),
        ("stream", model.streams.then_some(true.into())),
        ("tools", tools),
        ("tool_choice", tool_choice),
        ("instructions", model.system.as_deref().map(Value::from)),
        ("input", Some(messages.into())),
    ])
}
