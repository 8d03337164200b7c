use std::fmt::Display;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::limits::KEPT_DEPTH;
use crate::base::limits::is_within;
use crate::{CardEnvelope, CardSet, InvalidCard};

/// What the model is told about one call.
///
/// A value that cannot be serialised, such as a map with keys that are not strings, gives an
/// [`error`](Self::error) that says so: the call needs a result either way.
///
/// ```
/// use kitn_cards::turn::ToolResult;
///
/// assert!(!ToolResult::output(&["SK101", "SK205"]).is_error());
/// assert!(ToolResult::error("the search timed out").is_error());
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolResult {
    pub(crate) content: Value,
    pub(super) is_error: bool,
}

impl ToolResult {
    /// `{"status":"awaiting_user","card_id":..}` for a card that takes an answer, which will name
    /// that id, and [`shown`](Self::shown) for any other.
    pub fn card<S: CardSet>(card: &CardEnvelope<S>) -> Self {
        match card.takes_answer() {
            true => Self::output(&json!({"status": "awaiting_user", "card_id": card.id})),
            false => Self::shown(),
        }
    }

    /// `{"status":"awaiting_user"}`: the card is shown, and its answer comes later.
    pub fn awaiting_user() -> Self {
        Self::output(&json!({"status": "awaiting_user"}))
    }

    /// `{"status":"shown"}`: the card is shown, and takes no answer.
    pub fn shown() -> Self {
        Self::output(&json!({"status": "shown"}))
    }

    /// `{"status":"answered","answer":..}`: the user answered the card.
    pub fn answer(answer: &(impl Serialize + ?Sized)) -> Self {
        #[derive(Serialize)]
        #[serde(tag = "status", rename = "answered")]
        struct Answered<T> {
            answer: T,
        }

        Self::output(&Answered { answer })
    }

    /// The card's [correction](InvalidCard::correction), as an error.
    pub fn correction<T>(invalid: &InvalidCard<T>) -> Self {
        Self::error(invalid.correction())
    }

    /// What a tool of your own returned. A string is sent as it is, and all else as JSON.
    pub fn output(output: &(impl Serialize + ?Sized)) -> Self {
        match serde_json::to_value(output) {
            // As text, it can still be stored and read back.
            Ok(deep) if !is_within(&deep, KEPT_DEPTH) => Self::output(&deep.to_string()),
            Ok(content) => Self { content, is_error: false },
            Err(error) => Self::error(format_args!("the result could not be serialised: {error}")),
        }
    }

    /// A tool of your own failed. Where a provider has no error flag, it is `{"error":..}`.
    pub fn error(message: impl Display) -> Self {
        Self { content: message.to_string().into(), is_error: true }
    }

    /// Whether this reports a failure.
    pub fn is_error(&self) -> bool {
        self.is_error
    }

    /// Never blank, since providers refuse blank text.
    pub(super) fn text(&self) -> String {
        match &self.content {
            Value::String(text) if !text.trim().is_empty() => text.clone(),
            json => json.to_string(),
        }
    }

    /// For a provider without an error flag.
    pub(super) fn unflagged_text(&self) -> String {
        if self.is_error { json!({"error": self.content}).to_string() } else { self.text() }
    }
}
