//! A thread of a registry's cards, whose data and answers are `Value`s.

use std::time::SystemTime;

use serde_json::Value;

use super::apply::CardRules;
use super::entry::Entry;
use super::{Applied, CardThread, UpsertError};
use crate::card::answer::Acceptance;
use crate::card::envelope::redacted;
use crate::registry::VersionedData;
use crate::schema::data::Context;
use crate::{AnswerError, CardEnvelope, CardEvent, EventKind, Registry};

/// These need the feature `registry`.
impl CardThread {
    /// [`upsert`](Self::upsert), which also holds the card to the registry's rules.
    ///
    /// # Errors
    ///
    /// As for [`upsert`](Self::upsert).
    pub fn upsert_in(
        &mut self,
        registry: &Registry,
        mut card: CardEnvelope,
    ) -> Result<&CardEnvelope, UpsertError> {
        let issues = registry.admit(&mut card);
        self.upsert_by(card, |_, _| issues)
    }

    /// [`apply`](Self::apply), for a registry's cards.
    ///
    /// A card that was added as a JSON Schema has no answer type, and so takes no answer.
    ///
    /// # Errors
    ///
    /// As for [`apply`](Self::apply).
    pub fn apply_in(
        &mut self,
        registry: &Registry,
        event: &CardEvent,
        now: SystemTime,
    ) -> Result<Applied<Value>, AnswerError> {
        self.apply_by(registry, event, now, Context::Missing)
    }

    /// [`answer`](Self::answer), for a registry's cards.
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer).
    pub fn answer_in(
        &self,
        registry: &Registry,
        card_id: &str,
    ) -> Result<Option<Value>, AnswerError> {
        self.answer_by(registry, card_id)
    }
}

fn stored(entry: &Entry<Value>) -> VersionedData {
    (entry.stored.version, entry.stored.for_server().clone())
}

fn redact(error: AnswerError, entry: &Entry<Value>) -> AnswerError {
    match error {
        AnswerError::Outdated(issues) => {
            AnswerError::Outdated(redacted(issues, &entry.stored.data))
        }
        error => error,
    }
}

impl CardRules<Value> for Registry {
    type Answer = Value;

    fn accept(
        &self,
        card: &CardEnvelope,
        entry: &Entry<Value>,
        event: &EventKind,
        context: Context<'_>,
    ) -> Acceptance<Value> {
        (self.behaviour(card.card_type())?.accept)(stored(entry), event, context)
            .map_err(|error| redact(error, entry))
    }

    fn may_be_dismissed(
        &self,
        card: &CardEnvelope,
        entry: &Entry<Value>,
    ) -> Result<bool, AnswerError> {
        (self.behaviour(card.card_type())?.may_be_dismissed)(stored(entry))
            .map_err(|error| redact(error, entry))
    }
}
