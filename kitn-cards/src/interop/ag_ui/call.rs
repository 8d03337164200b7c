//! One card as a tool call, and its answer as a tool message.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::base::issue::abridged;
use crate::base::limits::too_large;
use crate::interop::call_id::{card_and_revision, tool_call_id};
use crate::{
    AnswerError, CardEnvelope, CardEvent, EnvelopeData, EventKind, Issue, Keyword, Limits,
    tool_name_for_card_type,
};

/// One of AG-UI's `TOOL_CALL_*` events.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE", rename_all_fields = "camelCase")]
#[expect(missing_docs, reason = "the names are AG-UI's own")]
#[non_exhaustive]
pub enum Event {
    ToolCallStart {
        tool_call_id: String,
        tool_call_name: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        parent_message_id: Option<String>,
    },
    ToolCallArgs {
        tool_call_id: String,
        delta: String,
    },
    ToolCallEnd {
        tool_call_id: String,
    },
}

/// A card as the three events of a tool call. They have no place for its title or resolution.
///
/// Each revision is a call of its own, whose id is the card's with `-rev` and the number.
///
/// # Errors
///
/// If the card's data cannot be written as JSON.
pub fn events<T: EnvelopeData>(
    card: &CardEnvelope<T>,
    parent_message_id: Option<&str>,
) -> Result<[Event; 3], serde_json::Error> {
    let id = tool_call_id(&card.id, card.revision());
    Ok([
        Event::ToolCallStart {
            tool_call_id: id.clone(),
            tool_call_name: tool_name_for_card_type(card.card_type()),
            parent_message_id: parent_message_id.map(str::to_owned),
        },
        Event::ToolCallArgs {
            tool_call_id: id.clone(),
            delta: serde_json::to_string(&card.data_json()?.root())?,
        },
        Event::ToolCallEnd { tool_call_id: id },
    ])
}

/// AG-UI's message of role `tool`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", rename = "tool", rename_all = "camelCase")]
pub struct ToolMessage {
    /// The message's own id.
    pub id: String,
    /// The id of the card's call.
    pub tool_call_id: String,
    /// The card's event as JSON text, with or without its `cardId`. A list of text parts is joined.
    #[serde(deserialize_with = "content")]
    pub content: String,
    /// Set if the client could not run the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl ToolMessage {
    /// The event that it carries, to be checked like any other from the browser. The content may
    /// have 16 MiB and 128 levels.
    ///
    /// # Errors
    ///
    /// [`AnswerError::Invalid`] if the content is past those limits, or is not a card event.
    pub fn to_event(&self) -> Result<CardEvent, AnswerError> {
        let kind = match &self.error {
            Some(message) => EventKind::Error { message: message.clone() },
            None if self.content.len() > Limits::DEFAULT.bytes => {
                return Err(too_large(self.content.len(), Limits::DEFAULT.bytes).into());
            }
            None => serde_json::from_str(&self.content).map_err(|error| {
                Issue::of(
                    Keyword::Syntax,
                    format!("the content is not a card event: {}", abridged(&error.to_string())),
                )
            })?,
        };
        let (card_id, revision) = card_and_revision(&self.tool_call_id);
        Ok(CardEvent { card_id: card_id.to_owned(), kind, revision })
    }
}

fn content<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    text_of(&Value::deserialize(deserializer)?).ok_or_else(|| {
        serde::de::Error::custom("the content should be text, or a list of text parts")
    })
}

/// A message's content, unless any of it is not text.
pub(super) fn text_of(content: &Value) -> Option<String> {
    match content {
        Value::Array(parts) => parts
            .iter()
            .map(|part| part["text"].as_str().filter(|_| part["type"] == "text"))
            .collect(),
        _ => content.as_str().map(str::to_owned),
    }
}
