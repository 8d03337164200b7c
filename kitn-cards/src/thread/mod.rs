//! The cards of one conversation.

mod stored;

use std::fmt;
use std::time::{Duration, SystemTime};

use indexmap::IndexMap;
use indexmap::map::Entry;
use serde_json::Value;

use crate::answer::Acceptance;
use crate::issue::excerpt;
use crate::rule::url::split_scheme;
use crate::{AnswerError, CardEnvelope, CardEvent, CardResolution, CardSet, EventKind, OpenTarget};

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

/// What [`CardThread::apply`] made of an event.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Applied<A> {
    /// A checked answer. It is recorded, unless it leaves the card open.
    Answered(A),
    /// The card was put aside.
    Dismissed,
    /// The card is open again.
    Reopened,
    /// The card had been dismissed for too long to reopen.
    Expired,
    /// The card asks for a URL of a safe scheme to be opened.
    Open {
        /// The URL.
        url: String,
        /// Where.
        target: OpenTarget,
    },
    /// The card offers text for the message box. It is the user who sends it, whatever the card asked.
    Compose {
        /// The text.
        text: String,
        /// Data to go with it.
        context: Option<Value>,
    },
    /// Nothing changed: the same answer again, or an event that only informs.
    Unchanged,
}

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

    /// Checks an event from the browser against its card, and records what it does.
    pub fn apply(
        &mut self,
        event: &CardEvent,
        now: SystemTime,
    ) -> Result<Applied<S::Answer>, AnswerError>
    where
        S: CardSet,
    {
        self.apply_by(event, now, |card| card.data.accept(&event.kind))
    }

    fn apply_by<A>(
        &mut self,
        event: &CardEvent,
        now: SystemTime,
        accept: impl FnOnce(&CardEnvelope<S>) -> Acceptance<A>,
    ) -> Result<Applied<A>, AnswerError> {
        let card = self
            .cards
            .get_mut(&event.card_id)
            .ok_or_else(|| AnswerError::UnknownCard(event.card_id.clone()))?;
        let (dismissed, stale) = match &card.resolution {
            Some(CardResolution::Dismissed { at }) => {
                let age = at.as_ref().and_then(|at| now.duration_since(at.to_system_time()?).ok());
                (true, age.zip(self.stale_after).is_some_and(|(age, limit)| age >= limit))
            }
            _ => (false, false),
        };
        let (resolution, applied) = match &event.kind {
            EventKind::Open { url, target } => return open(url, target.unwrap_or_default()),
            EventKind::SendPrompt { text, context, .. } => {
                return Ok(Applied::Compose { text: text.clone(), context: context.clone() });
            }
            EventKind::Dismiss if card.resolution.is_none() => {
                (Some(CardResolution::Dismissed { at: Some(now.into()) }), Applied::Dismissed)
            }
            EventKind::Reopen if stale => (Some(expired(Some("stale"), now)), Applied::Expired),
            EventKind::Reopen if dismissed => (None, Applied::Reopened),
            EventKind::Action { .. } | EventKind::Submit { .. } if stale => {
                return Err(AnswerError::Expired);
            }
            // The front end's undo reopens a card without an event, so a dismissed card can be answered.
            EventKind::Action { .. } | EventKind::Submit { .. } => {
                let accepted = accept(card);
                return record(card, accepted, now);
            }
            _ => return Ok(Applied::Unchanged),
        };
        card.resolution = resolution;
        Ok(applied)
    }
}

#[cfg(feature = "registry")]
impl CardThread {
    /// [`apply`](Self::apply), for a registry's cards. It needs the feature `registry`.
    ///
    /// A card that was added as a JSON Schema has no answer type, and so takes no answer.
    pub fn apply_in(
        &mut self,
        registry: &crate::Registry,
        event: &CardEvent,
        now: SystemTime,
    ) -> Result<Applied<Value>, AnswerError> {
        self.apply_by(event, now, |card| registry.accept(card.card_type(), &card.data, &event.kind))
    }
}

fn is_final<S>(card: &CardEnvelope<S>) -> bool {
    !matches!(card.resolution, None | Some(CardResolution::Dismissed { .. }))
}

fn expired(reason: Option<&str>, now: SystemTime) -> CardResolution {
    CardResolution::Expired { reason: reason.map(str::to_owned), at: Some(now.into()) }
}

fn open<A>(url: &str, target: OpenTarget) -> Result<Applied<A>, AnswerError> {
    match split_scheme(url) {
        Some((scheme, _)) if !matches!(&*scheme, "http" | "https" | "mailto") => {
            Err(AnswerError::UnsafeUrl(url.to_owned()))
        }
        _ => Ok(Applied::Open { url: url.to_owned(), target }),
    }
}

fn record<S, A>(
    card: &mut CardEnvelope<S>,
    accepted: Acceptance<A>,
    now: SystemTime,
) -> Result<Applied<A>, AnswerError> {
    use CardResolution::{Action, Expired, Submit};
    if !is_final(card) {
        let accepted = accepted?.stamped(now.into());
        card.resolution = accepted.resolution;
        return Ok(Applied::Answered(accepted.answer));
    }
    // The front end forgets an answer when it remounts a card, so the same one often comes twice.
    match (&card.resolution, accepted.ok().and_then(|accepted| accepted.resolution)) {
        (Some(Expired { .. }), _) => Err(AnswerError::Expired),
        (Some(Submit { data: known, .. }), Some(Submit { data, .. })) if *known == data => {
            Ok(Applied::Unchanged)
        }
        (
            Some(Action { action: known, payload: known_payload, .. }),
            Some(Action { action, payload, .. }),
        ) if (known, known_payload) == (&action, &payload) => Ok(Applied::Unchanged),
        _ => Err(AnswerError::AlreadyAnswered),
    }
}
