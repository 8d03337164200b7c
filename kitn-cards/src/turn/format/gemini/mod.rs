//! Gemini's `generateContent`. An event is a small response.

mod partial_args;
mod read;

use serde_json::{Value, json};

use super::{Format, boxed, exchange, members, object};
use crate::turn::ToolChoice;
use crate::turn::fields::Fields;
use crate::turn::fields::joined;
use crate::turn::model::RequestParts;
use crate::turn::replay::{Replay, ReplayedCall};

pub(in crate::turn) const FORMAT: Format = Format {
    user_message: |text| json!({"role": "user", "parts": [{"text": text}]}),
    takes_id: |_| true,
    name,
    ..Format::new(boxed::<read::Decoder>, reply, tool_choice, body)
};

/// Gemini 3 refuses a call without a signature, unless it has this one.
const NO_SIGNATURE: &str = "skip_thought_signature_validator";

fn reply(turn: &Replay<'_>) -> Vec<Value> {
    let is_own = turn.own_parts.is_some();
    // It names the call, with its id only if Gemini gave it.
    let about = |it: &ReplayedCall<'_>, key: &str, value: Value| {
        let mut object = members([("name", it.name.as_str().into()), (key, value)]);
        if is_own && !it.call.invented_id && it.id == it.call.id {
            object["id"] = it.id.as_str().into();
        }
        object
    };
    let call = |it: &ReplayedCall<'_>| {
        let mut part = members([("functionCall", about(it, "args", it.call.input()))]);
        if !is_own && turn.calls[0].id == it.id {
            part["thoughtSignature"] = NO_SIGNATURE.into();
        }
        joined(part, it.rest).into()
    };
    let result = |it: &ReplayedCall<'_>| {
        // Gemini would take a `$ref` for the name of an attachment. In text it means nothing.
        let content = &it.result.content;
        let content = if has_ref(content) { it.result.text().into() } else { content.clone() };
        let key = if it.result.is_error { "error" } else { "output" };
        members([("functionResponse", about(it, "response", members([(key, content)])))])
    };
    let said = turn.parts(|text| json!({"text": text}), call, |part| Some(part.clone()));
    exchange("model", "parts", said, turn.calls.iter().map(result).collect())
}

/// A letter or `_`, and then up to 127 letters, digits, `_`, `.`, `:` or `-`.
fn name(name: &str) -> String {
    let lead = (!name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_')).then_some('_');
    let plain = |it: char| if it.is_ascii_alphanumeric() || ".:-".contains(it) { it } else { '_' };
    lead.into_iter().chain(name.chars().map(plain)).take(128).collect()
}

fn has_ref(value: &Value) -> bool {
    match value {
        Value::Object(members) => members.contains_key("$ref") || members.values().any(has_ref),
        Value::Array(items) => items.iter().any(has_ref),
        _ => false,
    }
}

fn tool_choice(choice: ToolChoice<'_>) -> Option<Value> {
    let config = match choice {
        ToolChoice::Auto => json!({"mode": "AUTO"}),
        ToolChoice::None => json!({"mode": "NONE"}),
        ToolChoice::Any => json!({"mode": "ANY"}),
        ToolChoice::Tool(name) => json!({"mode": "ANY", "allowedFunctionNames": [name]}),
    };
    Some(json!({"functionCallingConfig": config}))
}

fn body(RequestParts { model, messages, tools, tool_choice, .. }: RequestParts<'_>) -> Fields {
    object([
        ("generationConfig", model.max_tokens.map(|max| json!({"maxOutputTokens": max}))),
        ("tools", tools.map(|tools| json!([{"functionDeclarations": tools}]))),
        ("toolConfig", tool_choice),
        ("systemInstruction", model.system.as_ref().map(|text| json!({"parts": [{"text": text}]}))),
        ("contents", Some(messages.into())),
    ])
}
