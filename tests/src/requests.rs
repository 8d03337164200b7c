//! The providers' rules on a history, written apart from the library's own.
//!
//! When `KITN_REQUESTS` names a folder, each request is also saved there, for
//! `tests/external/vendor_types.py` to check against the vendors' types.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use kitn_cards::turn::{AnyProvider, ToolChoice, ToolResult, Turn};
use serde_json::{Value, json};

#[derive(Debug, Clone, PartialEq)]
enum Step {
    User,
    Assistant,
    Call { id: Option<String>, name: String },
    Result { id: Option<String> },
}

/// Checks the request that follows a turn.
pub fn check_reply(provider: AnyProvider, turn: &Turn) {
    let mut messages = vec![provider.user_message("Hi")];
    messages.extend(turn.reply(|call| match call.name().len() % 2 {
        0 => ToolResult::error("no"),
        _ => ToolResult::awaiting_user(),
    }));
    check_messages(provider, &messages, ToolChoice::Auto);
}

/// Checks messages, as a request with a link card on offer.
pub fn check_messages(provider: AnyProvider, messages: &[Value], choice: ToolChoice<'_>) {
    let tools = provider.tools::<kitn_cards::builtin::Link>();
    let choice = provider.tool_choice(choice).unwrap();
    let body = match provider {
        AnyProvider::OpenAiResponses => {
            json!({"input": messages, "tools": tools, "tool_choice": choice})
        }
        AnyProvider::Gemini => {
            json!({"contents": messages, "tools": [{"functionDeclarations": tools}], "toolConfig": choice})
        }
        AnyProvider::Bedrock => {
            json!({"messages": messages, "toolConfig": {"tools": tools, "toolChoice": choice}})
        }
        _ => json!({"messages": messages, "tools": tools, "tool_choice": choice}),
    };
    check(provider, &body);
}

/// Panics if the provider would refuse the ids, the names or the order in a request's body.
pub fn check(provider: AnyProvider, body: &Value) {
    let messages = ["messages", "input", "contents"].iter().find_map(|key| body[key].as_array());
    let steps = Vec::from_iter(messages.unwrap().iter().flat_map(steps));
    if let Err(fault) = check_steps(provider, &steps) {
        panic!("{provider}: {fault} in {body:#}");
    }
    if let Some(folder) = std::env::var_os("KITN_REQUESTS") {
        let (text, mut hasher) = (body.to_string(), DefaultHasher::new());
        text.hash(&mut hasher);
        let name = format!("{provider}.{:016x}.json", hasher.finish());
        std::fs::write(std::path::Path::new(&folder).join(name), text).unwrap();
    }
}

fn steps(message: &Value) -> Vec<Step> {
    let text = |value: &Value| value.as_str().map(str::to_owned);
    let call = |id, name| Step::Call { id: text(id), name: text(name).unwrap() };
    let role = match (message["role"].as_str(), message["type"].as_str()) {
        (Some("system"), _) => return Vec::new(),
        (Some("tool"), _) => return vec![Step::Result { id: text(&message["tool_call_id"]) }],
        (Some("user"), _) => Step::User,
        (Some(_), _) => Step::Assistant,
        (_, Some("function_call" | "custom_tool_call")) => {
            return vec![call(&message["call_id"], &message["name"])];
        }
        (_, Some("function_call_output" | "custom_tool_call_output")) => {
            return vec![Step::Result { id: text(&message["call_id"]) }];
        }
        _ => return Vec::new(),
    };
    let lists = ["content", "parts", "tool_calls"].map(|key| message[key].as_array());
    let parts = lists.into_iter().flatten().flatten().filter_map(|part| {
        let [gemini, bedrock] = [&part["functionCall"], &part["toolUse"]];
        Some(match part["type"].as_str() {
            Some("tool_use") => call(&part["id"], &part["name"]),
            Some(kind @ ("function" | "custom")) => call(&part["id"], &part[kind]["name"]),
            Some("tool_result") => Step::Result { id: text(&part["tool_use_id"]) },
            _ if gemini.is_object() => call(&gemini["id"], &gemini["name"]),
            _ if bedrock.is_object() && bedrock["type"].is_null() => {
                call(&bedrock["toolUseId"], &bedrock["name"])
            }
            _ if part["functionResponse"].is_object() => {
                Step::Result { id: text(&part["functionResponse"]["id"]) }
            }
            _ if part["toolResult"].is_object() && role == Step::User => {
                Step::Result { id: text(&part["toolResult"]["toolUseId"]) }
            }
            _ => return None,
        })
    });
    let parts = Vec::from_iter(parts);
    if matches!(parts[..], [Step::Result { .. }, ..]) {
        parts
    } else {
        [vec![role], parts].concat()
    }
}

fn check_steps(provider: AnyProvider, steps: &[Step]) -> Result<(), String> {
    use AnyProvider::*;
    let made_of = |text: &str, extra: &str| {
        !text.is_empty() && text.chars().all(|it| it.is_ascii_alphanumeric() || extra.contains(it))
    };
    let takes_id = |id: &str| match provider {
        OpenAi => (1..=40).contains(&id.len()),
        OpenAiCompatible => id.len() == 9 && made_of(id, ""),
        Gemini => true,
        _ => id.len() <= 64 && made_of(id, "_-"),
    };
    let takes_name = |name: &str| match provider {
        Anthropic => name.len() <= 128 && made_of(name, "_-"),
        Gemini => {
            name.len() <= 128
                && made_of(name, "_-.:")
                && made_of(&name[..1], "_")
                && !name.starts_with(|it: char| it.is_numeric())
        }
        _ => name.len() <= 64 && made_of(name, "_-"),
    };
    let (mut seen, mut open, mut last) = (HashSet::new(), Vec::new(), None::<&Step>);
    for step in steps {
        let is_fine = match (last, step) {
            (None, step) => *step == Step::User,
            (last, Step::Call { id, name }) => {
                let is_late = matches!(last, Some(Step::Result { .. })) && !open.is_empty();
                open.insert(0, id);
                let is_new = id.as_ref().is_none_or(|id| takes_id(id) && seen.insert(id));
                is_new && takes_name(name) && !is_late && (id.is_some() || provider == Gemini)
            }
            (_, Step::Result { id }) => open.pop() == Some(id),
            (Some(Step::Result { .. }), Step::User) => {
                open.is_empty() && !matches!(provider, Bedrock | OpenAiCompatible)
            }
            // Responses has an item for each part, and Anthropic goes on after a pause.
            (Some(Step::Call { .. }), Step::Assistant) => provider == OpenAiResponses,
            (Some(Step::Assistant), Step::Assistant) => {
                matches!(provider, OpenAiResponses | Anthropic)
            }
            (Some(last), step) => open.is_empty() && last != step,
        };
        if !is_fine {
            return Err(format!("{step:?} after {last:?}"));
        }
        last = Some(step);
    }
    open.pop().map_or(Ok(()), |id| Err(format!("{id:?} has no result")))
}
