//! The cards of one conversation.

mod apply;
mod stored;

use std::fmt;
use std::time::{Duration, SystemTime};

use indexmap::IndexMap;
use indexmap::map::Entry;
use serde_json::Value;

pub use apply::Applied;

use crate::base::issue::excerpt;
use crate::{CardEnvelope, CardResolution};

/// A conversation's cards, in the order that they came, and what has become of each.
///
/// A recorded answer is final: no revision, dismissal or second answer changes it. The thread
/// serialises with a format version, and every later release opens it.
///
/// ```
/// use std::time::SystemTime;
///
/// use kitn_cards::builtin::{Action, Confirm};
/// use kitn_cards::{Applied, CardEnvelope, CardThread};
///
/// let mut thread = CardThread::new();
/// thread.upsert(CardEnvelope::new("1", Confirm::new([Action::new("go", "Go")])))?;
///
/// let event = serde_json::from_str(r#"{"kind":"action","cardId":"1","action":"go"}"#)?;
/// assert!(matches!(thread.apply(&event, SystemTime::now())?, Applied::Answered(answer) if answer.action == "go"));
/// assert_eq!(thread.apply(&event, SystemTime::now())?, Applied::Unchanged);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct CardThread<S = Value> {
    cards: IndexMap<String, CardEnvelope<S>>,
    stale_after: Option<Duration>,
}

/// Why [`CardThread::upsert`] refused a card: the one of its id is answered or expired, and stays
/// as the user saw it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct CardClosed {
    /// The id.
    pub id: String,
}

impl fmt::Display for CardClosed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the card {} is answered or expired, and cannot be revised", excerpt(&self.id))
    }
}

impl std::error::Error for CardClosed {}

impl<S> Default for CardThread<S> {
    fn default() -> Self {
        Self { cards: IndexMap::new(), stale_after: None }
    }
}

impl<S: PartialEq> PartialEq for CardThread<S> {
    fn eq(&self, other: &Self) -> bool {
        self.stale_after == other.stale_after && self.cards.values().eq(other.cards.values())
    }
}

impl<S> CardThread<S> {
    /// With no cards. A dismissed card can always be reopened.
    pub fn new() -> Self {
        Self::default()
    }

    /// A card that has been dismissed for this long expires instead of reopening.
    #[must_use]
    pub fn stale_after(self, duration: Duration) -> Self {
        Self { stale_after: Some(duration), ..self }
    }

    /// The card of this id.
    pub fn get(&self, id: &str) -> Option<&CardEnvelope<S>> {
        self.cards.get(id)
    }

    /// Each card, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &CardEnvelope<S>> + DoubleEndedIterator {
        self.cards.values()
    }

    /// Adds a card, or revises the one of its id. A revision keeps the title and the dismissal that
    /// it does not replace. Gives the card as it is now, for the browser.
    pub fn upsert(&mut self, mut card: CardEnvelope<S>) -> Result<&CardEnvelope<S>, CardClosed> {
        let known = match self.cards.entry(card.id.clone()) {
            Entry::Vacant(place) => return Ok(place.insert(card)),
            Entry::Occupied(known) => known.into_mut(),
        };
        if is_final(known) {
            return Err(CardClosed { id: card.id });
        }
        card.title = card.title.or(known.title.take());
        card.resolution = card.resolution.or(known.resolution.take());
        *known = card;
        Ok(known)
    }

    /// Ends a card that has no answer, and says whether there was such a card.
    pub fn expire(&mut self, id: &str, reason: Option<&str>, now: SystemTime) -> bool {
        let open = self.cards.get_mut(id).filter(|card| !is_final(card));
        open.map(|card| card.resolution = Some(expired(reason, now))).is_some()
    }
}

fn is_final<S>(card: &CardEnvelope<S>) -> bool {
    !matches!(card.resolution, None | Some(CardResolution::Dismissed { .. }))
}

fn expired(reason: Option<&str>, now: SystemTime) -> CardResolution {
    CardResolution::Expired { reason: reason.map(str::to_owned), at: Some(now.into()) }
}
