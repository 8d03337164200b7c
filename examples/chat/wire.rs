//! What the page and the server say to each other.

use kitn_cards::{CardEnvelope, CardEvent, Changes};
use serde::{Deserialize, Serialize};

use crate::cards::AppCard;

/// The body of a request.
#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Input {
    Say(String),
    Event(CardEvent),
}

/// One line of the response.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Frame<'a> {
    /// More of what the model says.
    Text(&'a str),
    /// More of a card that is still arriving.
    Draft(Changes<'a>),
    /// A valid card, which replaces its draft.
    Card(&'a CardEnvelope<AppCard>),
    /// A card whose `resolution` changed.
    Resolved(&'a CardEnvelope<AppCard>),
    /// A call that went back to the model.
    Invalid { id: &'a str, reason: &'a str },
    /// An event that the thread did not accept.
    Refused { id: &'a str, reason: &'a str },
    /// The model gave no usable turn.
    Failed(&'a str),
}

/// Sends a frame, and says whether the page is still listening.
pub(crate) type Page<'a> = &'a dyn Fn(Frame<'_>) -> bool;
