//! The events of a run, in AG-UI's own names.

use serde::Serialize;
use serde_json::Value;

use crate::interop::relay::{CardState, Output};

/// The response's headers. The last keeps a proxy from holding events back.
pub const HEADERS: [(&str, &str); 3] = [
    ("content-type", "text/event-stream"),
    ("cache-control", "no-cache"),
    ("x-accel-buffering", "no"),
];

/// The `activityType` of the activity that holds a card's draft, and then the card.
pub const CARD_ACTIVITY: &str = "card";

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE", rename_all_fields = "camelCase")]
pub(super) enum RunEvent<'a> {
    RunStarted { thread_id: &'a str, run_id: &'a str, protocol_version: &'a str },
    RunFinished { thread_id: &'a str, run_id: &'a str, outcome: Outcome<'a> },
    RunError { message: &'a str },
    TextMessageStart { message_id: &'a str, role: &'a str },
    TextMessageContent { message_id: &'a str, delta: &'a str },
    TextMessageEnd { message_id: &'a str },
    ReasoningStart { message_id: &'a str },
    ReasoningMessageStart { message_id: &'a str, role: &'a str },
    ReasoningMessageContent { message_id: &'a str, delta: &'a str },
    ReasoningMessageEnd { message_id: &'a str },
    ReasoningEnd { message_id: &'a str },
    ToolCallResult { message_id: &'a str, tool_call_id: &'a str, content: &'a str },
    ActivitySnapshot { message_id: &'a str, activity_type: &'a str, content: Content<'a> },
}

#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Content<'a> {
    Card(&'a CardState<'a>),
    Other(&'a Value),
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "lowercase", rename_all_fields = "camelCase")]
pub(super) enum Outcome<'a> {
    Success {
        #[serde(skip_serializing_if = "Vec::is_empty")]
        pending_tool_call_ids: Vec<&'a str>,
    },
    Interrupt {
        interrupts: Vec<Interrupt<'a>>,
    },
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Interrupt<'a> {
    pub(super) id: String,
    pub(super) reason: &'a str,
    pub(super) tool_call_id: &'a str,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub(super) message: String,
    pub(super) response_schema: &'a Value,
}

/// Separates a call's id from the counter at which its card was asked again.
pub(super) const AGAIN: char = '@';

/// Separates a call's id from the counter at which it became an interrupt.
pub(super) const INTERRUPT: char = '#';

pub(super) fn without_counter(id: &str, mark: char) -> &str {
    id.rsplit_once(mark).filter(|(_, counter)| counter.parse::<u64>().is_ok()).map_or(id, |it| it.0)
}

pub(super) fn activity_id(card_id: &str) -> String {
    format!("card:{card_id}")
}

/// The id and the content of a call's tool message.
pub(super) fn result(call_id: &str, output: &Output) -> (String, String) {
    (format!("result:{call_id}"), serde_json::to_string(output).unwrap_or_default())
}
