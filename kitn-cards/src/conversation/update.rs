//! What a conversation tells a screen.

use serde::ser::{Error as _, SerializeMap};
use serde::{Serialize, Serializer};
use serde_json::Value;

use crate::builtin::Confirm;
use crate::turn::Usage;
use crate::view::javascript;
use crate::{AnswerError, CardEnvelope, CardEvent, CardResolution, CardSet, Change, OutdatedCard};

/// Something that a screen should show. It serialises with its kind, in kebab case, as `update`.
#[derive(Debug)]
#[non_exhaustive]
pub enum Update<'a, C> {
    /// More of what the model says: `{"text"}`.
    Text(&'a str),
    /// More of its reasoning: `{"text"}`.
    Reasoning(&'a str),
    /// A card that is still being written has grown: `{"type", "id", "changes"}`.
    Draft(Draft<'a>),
    /// The draft of this id will not become a card, so take it down: `{"id"}`.
    DraftWithdrawn(&'a str),
    /// A card is new or has changed. It replaces any draft or card of its id: `{"card"}`.
    Card(Shown<'a, C>),
    /// The user's answer was taken. The card has it as its resolution, unless it leaves the card
    /// open: `{"card"}`.
    AnswerRecorded(Shown<'a, C>),
    /// The user's event was refused, and nothing changed: `{"id", "card", "message"}`.
    AnswerRefused {
        /// The card as it is now, if there is one of that id.
        card: Option<Shown<'a, C>>,
        /// The event.
        event: &'a CardEvent,
        /// Why.
        error: &'a AnswerError,
    },
    /// The tokens of a turn that has ended, well or not: `{"usage"}`.
    Usage(Usage),
}

/// A card that is still being written. It has passed no check that needs the whole card.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Draft<'a> {
    /// The card's type.
    pub card_type: &'a str,
    /// The id that the finished card will have.
    pub id: &'a str,
    /// What is new since the last update, starting from `{}`.
    pub changes: &'a [Change],
    /// All the data so far.
    pub data: &'a Value,
}

/// A card on the screen. It serialises as its envelope, with each integer of 2^53 or more as a
/// string, since JavaScript would round it.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum Shown<'a, C> {
    /// One of the app's cards.
    Card(&'a CardEnvelope<C>),
    /// The server's question about a call to a tool.
    Approval(&'a CardEnvelope<Confirm>),
    /// A stored card that no longer fits its type.
    Outdated(&'a OutdatedCard),
}

/// One thing in a conversation's [history](super::Conversation::history). It serialises as
/// `{"user": ..}`, `{"assistant": ..}` or `{"card": ..}`.
#[derive(Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase", bound = "C: CardSet")]
#[non_exhaustive]
pub enum Item<'a, C> {
    /// What the user typed.
    User(&'a str),
    /// What the model said in one turn.
    Assistant(&'a str),
    /// A card.
    Card(Shown<'a, C>),
}

/// Gives the envelope to an expression, whatever its type.
macro_rules! with_envelope {
    ($shown:expr, |$card:ident| $body:expr) => {
        match $shown {
            Shown::Card($card) => $body,
            Shown::Approval($card) => $body,
            Shown::Outdated(OutdatedCard { envelope: $card, .. }) => $body,
        }
    };
}

impl<'a, C: CardSet> Shown<'a, C> {
    /// The envelope's id.
    pub fn id(self) -> &'a str {
        with_envelope!(self, |card| &card.id)
    }

    /// The envelope's type.
    pub fn card_type(self) -> &'a str {
        with_envelope!(self, |card| card.card_type())
    }

    /// The envelope's revision, which an answer must name.
    pub fn revision(self) -> u32 {
        with_envelope!(self, |card| card.revision())
    }

    /// How the card ended, once it has.
    pub fn resolution(self) -> Option<&'a CardResolution> {
        with_envelope!(self, |card| card.resolution.as_ref())
    }

    /// Whether it is waiting for the user.
    pub fn awaits_answer(self) -> bool {
        self.resolution().is_none()
            && match self {
                Self::Card(card) => card.takes_answer(),
                Self::Approval(_) => true,
                Self::Outdated(_) => false,
            }
    }
}

impl<C> Clone for Shown<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Shown<'_, C> {}

impl<C> Clone for Update<'_, C> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<C> Copy for Update<'_, C> {}

impl<C: CardSet> Serialize for Shown<'_, C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        with_envelope!(*self, |card| javascript::serialize(card, serializer))
    }
}

impl<C: CardSet> Serialize for Update<'_, C> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        macro_rules! write {
            ($kind:literal $(, $key:literal: $value:expr)*) => {{
                map.serialize_entry("update", $kind)?;
                $(map.serialize_entry($key, &$value)?;)*
            }};
        }
        match self {
            Self::Text(text) => write!("text", "text": text),
            Self::Reasoning(text) => write!("reasoning", "text": text),
            Self::Draft(it) => {
                let changes = javascript::write(&it.changes).map_err(S::Error::custom)?;
                write!("draft", "type": it.card_type, "id": it.id, "changes": changes.root())
            }
            Self::DraftWithdrawn(id) => write!("draft-withdrawn", "id": id),
            Self::Card(card) => write!("card", "card": card),
            Self::AnswerRecorded(card) => write!("answer-recorded", "card": card),
            Self::AnswerRefused { card, event, error } => {
                write!("answer-refused", "id": event.card_id, "card": card, "message": error.to_string());
            }
            Self::Usage(usage) => write!("usage", "usage": usage),
        }
        map.end()
    }
}
