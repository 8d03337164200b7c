//! One card of a thread, with what is stored of it.

use std::fmt;

use serde::{Serialize, Serializer};

use crate::base::issue::excerpt;
use crate::read::json::Json;
use crate::{CardEnvelope, CardResolution, EnvelopeData, EventKind, Issues};

#[derive(Clone)]
pub(super) struct Entry<S> {
    pub(super) card: Result<CardEnvelope<S>, Box<OutdatedCard>>,
    pub(super) stored: StoredData,
    pub(super) call: Option<Call>,
    /// The event that answered the card, where its resolution does not tell.
    pub(super) event: Option<Box<EventKind>>,
}

/// A card's data as it was stored. It is written back as it is until the card is revised, so
/// opening and saving loses nothing, whatever has become of the card's type.
#[derive(Clone)]
pub(super) struct StoredData {
    pub(super) version: u32,
    /// As a browser got it.
    pub(super) data: Json,
    /// The same with its `ServerOnly` values, if it has any. They are stored apart, so that a
    /// reader that does not know the type cannot send them to a browser.
    pub(super) whole: Option<Box<Json>>,
}

impl StoredData {
    /// The data with any `ServerOnly` values.
    pub(super) fn for_server(&self) -> &Json {
        self.whole.as_deref().unwrap_or(&self.data)
    }
}

/// The call that a card came from.
#[derive(Clone, PartialEq)]
pub(super) struct Call {
    pub(super) key: u64,
    /// A digest of the card as the call last gave it.
    pub(super) last: u64,
    /// The call's own id, if that was taken.
    pub(super) id: Option<String>,
}

impl<S> Entry<S> {
    pub(super) fn resolution(&self) -> Option<&CardResolution> {
        match &self.card {
            Ok(card) => card.resolution.as_ref(),
            Err(outdated) => outdated.envelope.resolution.as_ref(),
        }
    }

    pub(super) fn set_resolution(&mut self, resolution: Option<CardResolution>) {
        match &mut self.card {
            Ok(card) => card.resolution = resolution,
            Err(outdated) => outdated.envelope.resolution = resolution,
        }
    }

    pub(super) fn is_final(&self) -> bool {
        !matches!(self.resolution(), None | Some(CardResolution::Dismissed { .. }))
    }

    pub(super) fn as_card(&self) -> ThreadCard<'_, S> {
        self.card
            .as_ref()
            .map_or_else(|outdated| ThreadCard::Outdated(outdated), ThreadCard::Current)
    }
}

/// A card of a thread, whether or not it still fits its type. It serialises as its envelope.
#[derive(Debug, PartialEq)]
#[non_exhaustive]
pub enum ThreadCard<'a, S> {
    /// It fits.
    Current(&'a CardEnvelope<S>),
    /// It does not.
    Outdated(&'a OutdatedCard),
}

impl<S: EnvelopeData> Serialize for ThreadCard<'_, S> {
    fn serialize<Out: Serializer>(&self, serializer: Out) -> Result<Out::Ok, Out::Error> {
        match self {
            Self::Current(card) => card.serialize(serializer),
            Self::Outdated(card) => card.envelope.serialize(serializer),
        }
    }
}

/// A stored card that no longer fits its type, or whose type has left the set. It keeps its place
/// and can still be drawn, but takes no answer. It displays as the reason.
#[derive(Debug, Clone, Eq)]
#[non_exhaustive]
pub struct OutdatedCard {
    /// The card as a browser got it.
    pub envelope: CardEnvelope,
    /// Why it does not fit.
    pub issues: Issues,
}

/// By the envelope alone. An issue quotes a number as the store spelled it, which saving may change.
impl PartialEq for OutdatedCard {
    fn eq(&self, other: &Self) -> bool {
        self.envelope == other.envelope
    }
}

impl fmt::Display for OutdatedCard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the card {} is outdated: {}", excerpt(&self.envelope.id), self.issues.summary(3))
    }
}
