//! What the browser's events do to a thread.

use std::any::Any;
use std::time::SystemTime;

use serde_json::Value;

use super::entry::Entry;
use super::{CardThread, expired};
use crate::base::rule::url::split_scheme;
use crate::card::answer::Acceptance;
use crate::card::answer::passwords::has_mask;
use crate::card::set::CardVisitor;
use crate::read::{UNLIMITED, open, write};
use crate::schema::data::Context;
use crate::{
    Accepted, AnswerError, Card, CardEnvelope, CardEvent, CardResolution, CardSet, EnvelopeData,
    EventKind, Issue, OpenTarget,
};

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
    /// The card offers text for the message box. It is the user who sends it, whatever the card
    /// asked.
    Compose {
        /// The text.
        text: String,
        /// Data to go with it.
        context: Option<Value>,
    },
    /// Nothing changed: the same answer again, or an event that only informs.
    Unchanged,
}

#[cfg(feature = "conversation")]
impl<A> Applied<A> {
    pub(crate) fn into_answer<B>(self) -> Result<A, Applied<B>> {
        Err(match self {
            Self::Answered(answer) => return Ok(answer),
            Self::Dismissed => Applied::Dismissed,
            Self::Reopened => Applied::Reopened,
            Self::Expired => Applied::Expired,
            Self::Open { url, target } => Applied::Open { url, target },
            Self::Compose { text, context } => Applied::Compose { text, context },
            Self::Unchanged => Applied::Unchanged,
        })
    }
}

/// The decisions about an event that depend on the card's type.
pub(super) trait CardRules<S> {
    type Answer;

    fn accept(
        &self,
        card: &CardEnvelope<S>,
        entry: &Entry<S>,
        event: &EventKind,
        context: Context<'_>,
    ) -> Acceptance<Self::Answer>;

    fn may_be_dismissed(
        &self,
        card: &CardEnvelope<S>,
        entry: &Entry<S>,
    ) -> Result<bool, AnswerError>;
}

/// The cards' own types.
struct Typed;

impl<S: CardSet> CardRules<S> for Typed {
    type Answer = S::Answer;

    fn accept(
        &self,
        card: &CardEnvelope<S>,
        _: &Entry<S>,
        event: &EventKind,
        context: Context<'_>,
    ) -> Acceptance<S::Answer> {
        S::accept_in_set(&card.data, event, context)
    }

    fn may_be_dismissed(&self, card: &CardEnvelope<S>, _: &Entry<S>) -> Result<bool, AnswerError> {
        Ok(S::visit_member(&card.data, Self))
    }
}

impl CardVisitor for Typed {
    type Output = bool;

    fn card<C: Card>(self, card: &C) -> bool {
        C::may_be_dismissed(card)
    }
}

impl<S: CardSet> CardThread<S> {
    /// Checks an event from the browser against its card, and records what it does.
    ///
    /// # Errors
    ///
    /// If the event is not one that the card, as it is now, could have sent. Nothing changes then.
    pub fn apply(
        &mut self,
        event: &CardEvent,
        now: SystemTime,
    ) -> Result<Applied<S::Answer>, AnswerError> {
        self.apply_given(event, now, Context::Missing)
    }

    /// [`apply`](Self::apply), for a card whose checks take the app's context.
    ///
    /// # Errors
    ///
    /// As for [`apply`](Self::apply).
    pub fn apply_with(
        &mut self,
        event: &CardEvent,
        now: SystemTime,
        context: &impl Any,
    ) -> Result<Applied<S::Answer>, AnswerError> {
        self.apply_given(event, now, Context::Given(context))
    }

    pub(crate) fn apply_given(
        &mut self,
        event: &CardEvent,
        now: SystemTime,
        context: Context<'_>,
    ) -> Result<Applied<S::Answer>, AnswerError> {
        self.apply_by(&Typed, event, now, context)
    }

    /// The answer that a card has recorded, as [`apply`](Self::apply) gave it, also after a
    /// restart. A `check_answer` does not run again.
    ///
    /// # Errors
    ///
    /// If there is no such card, the card or its answer no longer fits its type, or the answer
    /// has a password and came to this thread in an envelope.
    pub fn answer(&self, card_id: &str) -> Result<Option<S::Answer>, AnswerError> {
        self.answer_by(&Typed, card_id)
    }
}

impl<S> Entry<S> {
    fn current(&self) -> Result<&CardEnvelope<S>, AnswerError> {
        self.card.as_ref().map_err(|outdated| AnswerError::Outdated(outdated.issues.clone()))
    }
}

impl<S: EnvelopeData> CardThread<S> {
    pub(super) fn answer_by<J: CardRules<S>>(
        &self,
        rules: &J,
        card_id: &str,
    ) -> Result<Option<J::Answer>, AnswerError> {
        let entry =
            self.cards.get(card_id).ok_or_else(|| AnswerError::UnknownCard(card_id.to_owned()))?;
        let Some(event) = entry.event.as_deref().cloned().or_else(|| event_of(entry.resolution()?))
        else {
            return Ok(None);
        };
        if entry.event.is_none() && matches!(&event, EventKind::Submit { data } if has_mask(data)) {
            let message = "has a password, which a stored thread keeps and an envelope does not";
            return Err(Issue::hard(message).into());
        }
        Ok(Some(rules.accept(entry.current()?, entry, &event, Context::Recorded)?.answer))
    }

    pub(super) fn apply_by<J: CardRules<S>>(
        &mut self,
        rules: &J,
        event: &CardEvent,
        now: SystemTime,
        context: Context<'_>,
    ) -> Result<Applied<J::Answer>, AnswerError> {
        let entry = self
            .cards
            .get_mut(&event.card_id)
            .ok_or_else(|| AnswerError::UnknownCard(event.card_id.clone()))?;
        let (is_dismissed, is_overdue) = match entry.resolution() {
            Some(CardResolution::Dismissed { at }) => {
                let age = at.as_ref().and_then(|at| now.duration_since(at.to_system_time()?).ok());
                (true, age.zip(self.stale_after).is_some_and(|(age, limit)| age >= limit))
            }
            _ => (false, false),
        };
        let (resolution, applied) = match &event.kind {
            EventKind::Open { url, target } => return open_url(url, target.unwrap_or_default()),
            EventKind::SendPrompt { text, context, .. } => {
                return Ok(Applied::Compose { text: text.clone(), context: context.clone() });
            }
            EventKind::Dismiss if entry.resolution().is_none() => {
                if !rules.may_be_dismissed(entry.current()?, entry)? {
                    return Err(AnswerError::NotDismissible);
                }
                (Some(CardResolution::Dismissed { at: Some(now.into()) }), Applied::Dismissed)
            }
            EventKind::Reopen if is_overdue => {
                (Some(expired(Some("stale"), now)), Applied::Expired)
            }
            EventKind::Reopen if is_dismissed => (None, Applied::Reopened),
            EventKind::Action { .. } | EventKind::Submit { .. } if is_overdue => {
                return Err(AnswerError::Expired);
            }
            // The front end's undo reopens a card without an event, so a dismissed card can be
            // answered.
            EventKind::Action { .. } | EventKind::Submit { .. } => {
                let card = entry.current()?;
                card.check_revision(event)?;
                let accepted = rules.accept(card, entry, &event.kind, context);
                return record(entry, &event.kind, accepted, now);
            }
            _ => return Ok(Applied::Unchanged),
        };
        entry.set_resolution(resolution);
        Ok(applied)
    }
}

fn open_url<A>(url: &str, target: OpenTarget) -> Result<Applied<A>, AnswerError> {
    match split_scheme(url) {
        Some((scheme, _)) if !matches!(&*scheme, "http" | "https" | "mailto") => {
            Err(AnswerError::UnsafeUrl(url.to_owned()))
        }
        _ => Ok(Applied::Open { url: url.to_owned(), target }),
    }
}

/// The event that a resolution records, if it is an answer.
fn event_of(resolution: &CardResolution) -> Option<EventKind> {
    match resolution.clone() {
        CardResolution::Action { action, payload, .. } => {
            Some(EventKind::Action { action, payload })
        }
        CardResolution::Submit { data, .. } => Some(EventKind::Submit { data }),
        _ => None,
    }
}

fn record<S, A>(
    entry: &mut Entry<S>,
    event: &EventKind,
    accepted: Acceptance<A>,
    now: SystemTime,
) -> Result<Applied<A>, AnswerError> {
    if let Some(CardResolution::Expired { .. }) = entry.resolution() {
        return Err(AnswerError::Expired);
    }
    if entry.is_final() {
        // The front end forgets an answer when it remounts a card, so the same one often comes
        // twice.
        let is_same = accepted.is_ok_and(|it| {
            let (resolution, own) = (entry.resolution(), it.resolution.as_ref().and_then(event_of));
            own == resolution.and_then(event_of)
                || (it.masked.is_some()
                    && kept_event(&it, event).as_ref() == entry.event.as_deref())
        });
        return if is_same { Ok(Applied::Unchanged) } else { Err(AnswerError::AlreadyAnswered) };
    }
    let mut accepted = accepted?.stamped(now.into());
    if let Some(event) = kept_event(&accepted, event) {
        let json = write(&event).map_err(Issue::unwritable)?;
        json.check_depth(UNLIMITED.depth)?;
        entry.event = Some(open(json).held()?);
    }
    if let (Some(CardResolution::Submit { data, .. }), Some(masked)) =
        (&mut accepted.resolution, accepted.masked)
    {
        *data = masked;
    }
    entry.set_resolution(accepted.resolution);
    Ok(Applied::Answered(accepted.answer))
}

/// The event that gives this answer again, where the recorded resolution will not.
fn kept_event<A>(accepted: &Accepted<A>, event: &EventKind) -> Option<EventKind> {
    let own = event_of(accepted.resolution.as_ref()?)?;
    match accepted.needs_event && own != *event {
        true => Some(event.clone()),
        false => accepted.masked.is_some().then_some(own),
    }
}
