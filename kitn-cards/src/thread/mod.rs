//! The cards of one conversation.

mod apply;
mod entry;
#[cfg(feature = "registry")]
mod registry;
mod stored;
mod upsert;

use std::collections::HashMap;
use std::fmt;
use std::time::{Duration, SystemTime};

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde_json::Value;

pub use apply::Applied;
use entry::Entry;
pub use entry::{OutdatedCard, ThreadCard};
pub use upsert::{UpsertError, UpsertErrorKind};

use crate::{CardEnvelope, CardResolution};

/// A conversation's cards, in the order that they came, and what has become of each.
///
/// A recorded answer is final: no revision, dismissal or second answer changes it. The thread
/// serialises with a format version, and every later release opens it. Keep that form on the
/// server, because it has the cards' [`ServerOnly`](crate::ServerOnly) values: a browser gets
/// [`all`](Self::all).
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
#[derive(Clone)]
pub struct CardThread<S = Value> {
    cards: IndexMap<String, Entry<S>, RandomState>,
    /// The position of each call's card, by the call's key.
    calls: HashMap<u64, usize, RandomState>,
    /// How often each call id is known to have been used, so that finding a free one is quick.
    reused: HashMap<String, usize, RandomState>,
    stale_after: Option<Duration>,
}

impl<S> Default for CardThread<S> {
    fn default() -> Self {
        let (cards, calls, reused) = Default::default();
        Self { cards, calls, reused, stale_after: None }
    }
}

impl<S: fmt::Debug> fmt::Debug for CardThread<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (cards, stale_after) = (Vec::from_iter(self.all()), self.stale_after);
        f.debug_struct("CardThread")
            .field("cards", &cards)
            .field("stale_after", &stale_after)
            .finish()
    }
}

impl<S: PartialEq> PartialEq for CardThread<S> {
    fn eq(&self, other: &Self) -> bool {
        self.stale_after == other.stale_after && self.all().eq(other.all())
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

    /// The card of this id, unless it is [outdated](Self::outdated).
    pub fn get(&self, id: &str) -> Option<&CardEnvelope<S>> {
        self.cards.get(id)?.card.as_ref().ok()
    }

    #[cfg(feature = "conversation")]
    pub(crate) fn find(&self, id: &str) -> Option<ThreadCard<'_, S>> {
        self.cards.get(id).map(Entry::as_card)
    }

    /// Takes a card out. Only a thread whose cards do not know their calls can lose one.
    #[cfg(feature = "conversation")]
    pub(crate) fn remove(&mut self, id: &str) -> Option<S> {
        self.cards.shift_remove(id)?.card.ok().map(|card| card.data)
    }

    /// Ends a card even if it has an answer.
    #[cfg(feature = "conversation")]
    pub(crate) fn revoke(&mut self, id: &str, reason: &str, now: SystemTime) {
        if let Some(entry) = self.cards.get_mut(id) {
            entry.set_resolution(Some(expired(Some(reason), now)));
        }
    }

    /// Each card that is not [outdated](Self::outdated), in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &CardEnvelope<S>> + DoubleEndedIterator {
        Vec::from_iter(self.cards.values().filter_map(|entry| entry.card.as_ref().ok())).into_iter()
    }

    /// Each card in order, outdated or not: what to send to a page that has reloaded.
    pub fn all(&self) -> impl ExactSizeIterator<Item = ThreadCard<'_, S>> + DoubleEndedIterator {
        self.cards.values().map(Entry::as_card)
    }

    /// The stored cards that no longer fit their types, each with the reason.
    pub fn outdated(&self) -> impl Iterator<Item = &OutdatedCard> {
        self.cards.values().filter_map(|entry| entry.card.as_ref().err().map(|card| &**card))
    }

    /// The id of the call that a card came from, which is what its provider knows. It differs from
    /// the card's only where that id was taken.
    pub fn call_id(&self, card_id: &str) -> Option<&str> {
        let (id, entry) = self.cards.get_key_value(card_id)?;
        Some(entry.call.as_ref().and_then(|call| call.id.as_ref()).unwrap_or(id))
    }

    /// Ends a card that has no answer, and says whether there was such a card.
    pub fn expire(&mut self, id: &str, reason: Option<&str>, now: SystemTime) -> bool {
        let open = self.cards.get_mut(id).filter(|entry| !entry.is_final());
        open.map(|entry| entry.set_resolution(Some(expired(reason, now)))).is_some()
    }
}

#[cfg(feature = "turn")]
impl crate::turn::Drafts<'_> {
    /// [`push`](Self::push), with each draft under the id that its card will have in this thread.
    /// Where a provider reuses call ids, that keeps a draft off an earlier card.
    pub fn push_for<S>(
        &mut self,
        thread: &CardThread<S>,
        delta: crate::turn::Delta<'_>,
    ) -> Option<crate::Changes<'_>> {
        self.push_as(delta, |id| thread.free_id(id).0)
    }
}

fn expired(reason: Option<&str>, now: SystemTime) -> CardResolution {
    CardResolution::Expired { reason: reason.map(str::to_owned), at: Some(now.into()) }
}
