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

const REVISION: &str = "-rev";

fn tool_call_id(card_id: &str, revision: u32) -> String {
    match (revision, card_and_revision(card_id)) {
        (1, (_, None)) => card_id.to_owned(),
        _ => format!("{card_id}{REVISION}{revision}"),
    }
}

fn card_and_revision(tool_call_id: &str) -> (&str, Option<u32>) {
    let parts = tool_call_id.rsplit_once(REVISION);
    parts
        .and_then(|(id, number)| Some((id, Some(number.parse().ok()?))))
        .unwrap_or((tool_call_id, None))
}

/// AG-UI's message of role `tool`.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "role", rename = "tool", rename_all = "camelCase")]
pub struct ToolMessage {
    /// The message's own id.
    pub id: String,
    /// The id of the card's call.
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
        let (card_id, revision) = card_and_revision(&self.tool_call_id);
        Ok(CardEvent { card_id: card_id.to_owned(), kind, revision })
    }
}
