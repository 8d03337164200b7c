//! What a browser sends when the user acts on a card.

use serde::Serialize;

use crate::{CardEvent, EventKind};

fn event(card_id: impl Into<String>, kind: EventKind) -> CardEvent {
    CardEvent { kind, card_id: card_id.into(), revision: None }
}

/// The user presses the action, or picks the option, of this id.
pub fn action(card_id: impl Into<String>, action: impl Into<String>) -> CardEvent {
    event(card_id, EventKind::Action { action: action.into(), payload: None })
}

/// The user submits this data.
///
/// # Panics
///
/// If the data cannot be written as JSON.
#[track_caller]
pub fn submit(card_id: impl Into<String>, data: &impl Serialize) -> CardEvent {
    let data = serde_json::to_value(data).expect("the submitted data should be JSON");
    event(card_id, EventKind::Submit { data })
}

/// The user puts the card aside.
pub fn dismiss(card_id: impl Into<String>) -> CardEvent {
    event(card_id, EventKind::Dismiss)
}

/// The user asks for a dismissed card back.
pub fn reopen(card_id: impl Into<String>) -> CardEvent {
    event(card_id, EventKind::Reopen)
}

impl CardEvent {
    /// The same event, for this revision of the card. It needs the feature `testing`.
    #[must_use]
    pub fn with_revision(self, revision: u32) -> Self {
        Self { revision: Some(revision), ..self }
    }
}
