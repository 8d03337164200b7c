//! What the browser's events do to a thread.

use std::time::SystemTime;

use serde_json::Value;

use super::{CardThread, expired, is_final};
use crate::base::rule::url::split_scheme;
use crate::card::answer::Acceptance;
use crate::{AnswerError, CardEnvelope, CardEvent, CardResolution, CardSet, EventKind, OpenTarget};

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

impl<S: CardSet> CardThread<S> {
    /// Checks an event from the browser against its card, and records what it does.
    pub fn apply(
        &mut self,
        event: &CardEvent,
        now: SystemTime,
    ) -> Result<Applied<S::Answer>, AnswerError> {
        self.apply_by(event, now, |card| card.data.accept(&event.kind))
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

impl<S> CardThread<S> {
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
