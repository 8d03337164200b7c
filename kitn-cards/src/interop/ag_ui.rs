//! Cards over [AG-UI](https://docs.ag-ui.com): a card goes out as a tool call, and its answer
//! comes back as that call's tool message.
//!
//! ```
//! use kitn_cards::builtin::{Action, Confirm};
//! use kitn_cards::{CardEnvelope, ag_ui};
//!
//! let card = CardEnvelope::new("call_1", Confirm::new([Action::new("go", "Go")]));
//! for event in ag_ui::events(&card, None)? {
//!     println!("data: {}\n", serde_json::to_string(&event)?);
//! }
//!
//! let message: ag_ui::ToolMessage = serde_json::from_str(
//!     r#"{"id":"m2","role":"tool","toolCallId":"call_1","content":"{\"kind\":\"action\",\"action\":\"go\"}"}"#,
//! )?;
//! assert_eq!(card.answer(&message.to_event()?)?.action, "go");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use serde::{Deserialize, Serialize};

use crate::base::issue::abridged;
use crate::base::limits::too_large;
use crate::card::envelope::Data;
use crate::{
    AnswerError, CardEnvelope, CardEvent, EnvelopeData, EventKind, Issue, Keyword, Limits,
    tool_name_for_card_type,
};

/// One of AG-UI's `TOOL_CALL_*` events.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "SCREAMING_SNAKE_CASE", rename_all_fields = "camelCase")]
#[expect(missing_docs, reason = "the names are AG-UI's own")]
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
pub fn events<T: EnvelopeData>(
    card: &CardEnvelope<T>,
    parent_message_id: Option<&str>,
) -> Result<[Event; 3], serde_json::Error> {
    Ok([
        Event::ToolCallStart {
            tool_call_id: card.id.clone(),
            tool_call_name: tool_name_for_card_type(card.card_type()),
            parent_message_id: parent_message_id.map(str::to_owned),
        },
        Event::ToolCallArgs {
            tool_call_id: card.id.clone(),
            delta: serde_json::to_string(&Data(&card.data))?,
        },
        Event::ToolCallEnd { tool_call_id: card.id.clone() },
    ])
}

/// AG-UI's message of role `tool`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", rename = "tool", rename_all = "camelCase")]
pub struct ToolMessage {
    /// The message's own id.
    pub id: String,
    /// The card's id.
    pub tool_call_id: String,
    /// The card's event as JSON text, with or without its `cardId`.
    pub content: String,
    /// Set if the client could not run the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

impl ToolMessage {
    /// The event that it carries, to be checked like any other from the browser. The content may
    /// have 16 MiB and 128 levels.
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
        Ok(CardEvent { card_id: self.tool_call_id.clone(), kind })
    }
}
