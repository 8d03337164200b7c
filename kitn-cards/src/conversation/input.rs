//! What the user, and the app on its own, put into a conversation.

use std::any::Any;
use std::time::SystemTime;

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use super::{Conversation, ConversationError, Shown, TranscriptPlace, Update};
use crate::base::digest::digest;
use crate::schema::Audience;
use crate::schema::data::Context;
use crate::turn::ToolResult;
use crate::view::{View, javascript};
use crate::{
    AnswerError, Applied, CardEnvelope, CardEvent, CardSet, EnvelopeData, EventKind, NoAnswer,
    ToolSet,
};

/// Something that the user did. As JSON it is `{"message": ".."}`, `{"event": {..}}`,
/// `{"identified": {"id": "..", "text": ".."}}` or `{"once": {"key": "..", "input": {..}}}`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Input {
    /// They typed this.
    Message(String),
    /// They typed this, and the page gave the message an id. With an id that has come before, the
    /// same text is a repeat, which is ignored, and other text is an edit.
    ///
    /// What was done since cannot be undone. So an edit is added at the end, and the model is told
    /// which message it replaces.
    Identified {
        /// What tells the message from the conversation's others. Ids that start with
        /// `kitn-cards:` are the library's own.
        id: String,
        /// Its text now.
        text: String,
    },
    /// They did this to a card.
    Event(#[serde(deserialize_with = "from_page")] CardEvent),
    /// An input that may arrive again, as when a request is retried. Only the first of a key
    /// counts.
    Once {
        /// What tells it from every other input of the conversation.
        key: String,
        /// The message or the event.
        input: Box<Input>,
    },
}

fn from_page<'de, D: Deserializer<'de>>(deserializer: D) -> Result<CardEvent, D::Error> {
    let event = CardEvent::deserialize(deserializer)?;
    Ok(CardEvent { kind: javascript::read_event(event.kind), ..event })
}

impl Input {
    /// The same input, to be taken only if the conversation has not had this key. It remembers as
    /// many keys as its limit on messages.
    #[must_use]
    pub fn once(self, key: impl Into<String>) -> Self {
        Self::Once { key: key.into(), input: Box::new(self) }
    }
}

impl From<String> for Input {
    fn from(text: String) -> Self {
        Self::Message(text)
    }
}

impl From<&str> for Input {
    fn from(text: &str) -> Self {
        Self::Message(text.to_owned())
    }
}

impl From<CardEvent> for Input {
    fn from(event: CardEvent) -> Self {
        Self::Event(event)
    }
}

/// What [`Conversation::handle`] made of an input.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Handled<A> {
    /// The message was added.
    Message,
    /// A card's checked answer.
    Answered(A),
    /// The user said yes, so [`next_call`](Conversation::next_call) has the call.
    Approved,
    /// The user said no.
    Declined,
    /// The event was refused.
    Refused(AnswerError),
    /// The event was no answer: a dismissal, a URL to open, the same answer again, and so on. An
    /// input whose key has come before is `Unchanged` too.
    Other(Applied<NoAnswer>),
}

impl<C: CardSet, T: ToolSet> Conversation<C, T> {
    /// Takes a message or a card's event. Both are untrusted: an event is checked against the card
    /// that was shown, and one that fails is [`Handled::Refused`], not an error.
    ///
    /// A message closes every call that has not been given out, unless it has just been approved.
    /// It leaves other cards open.
    ///
    /// # Errors
    ///
    /// If a message is blank or too long, or the conversation is full. Nothing changes then.
    pub fn handle(
        &mut self,
        input: impl Into<Input>,
        now: SystemTime,
        mut show: impl FnMut(Update<'_, C>),
    ) -> Result<Handled<C::Answer>, ConversationError> {
        self.handle_given(input.into(), now, Context::Missing, &mut show)
    }

    /// [`handle`](Self::handle), for a card whose checks take the app's context.
    ///
    /// # Errors
    ///
    /// As for [`handle`](Self::handle).
    pub fn handle_with(
        &mut self,
        input: impl Into<Input>,
        now: SystemTime,
        context: &impl Any,
        mut show: impl FnMut(Update<'_, C>),
    ) -> Result<Handled<C::Answer>, ConversationError> {
        self.handle_given(input.into(), now, Context::Given(context), &mut show)
    }

    fn handle_given(
        &mut self,
        input: Input,
        now: SystemTime,
        context: Context<'_>,
        show: &mut dyn FnMut(Update<'_, C>),
    ) -> Result<Handled<C::Answer>, ConversationError> {
        self.check_room()?;
        let event = match input {
            Input::Event(event) => event,
            Input::Once { key, .. } if self.has_handled(&key) => {
                return Ok(Handled::Other(Applied::Unchanged));
            }
            Input::Once { key, input } => {
                let is_answer = matches!(&*input, Input::Event(event) if event.kind.is_answer());
                let handled = self.handle_given(*input, now, context, show)?;
                // A repeated answer's key is not recorded. That would raise the counter, and fail
                // the save of the request that brought the first.
                if !(is_answer && matches!(handled, Handled::Other(Applied::Unchanged))) {
                    self.remember(&key);
                }
                return Ok(handled);
            }
            Input::Message(text) => return self.add_message(None, text, now, show),
            Input::Identified { id, text } => return self.add_message(Some(&id), text, now, show),
        };
        self.expire_overdue(now, &mut *show);
        let handled = match self.approvals.get(&event.card_id) {
            Some(_) => self.decide(&event, now),
            None => self.answer(&event, now, context),
        };
        let handled = handled.unwrap_or_else(Handled::Refused);
        let update = match &handled {
            Handled::Refused(error) => {
                show(Update::AnswerRefused {
                    card: self.card(&event.card_id),
                    event: &event,
                    error,
                });
                return Ok(handled);
            }
            Handled::Other(Applied::Open { .. } | Applied::Compose { .. }) => return Ok(handled),
            // A page that sends the same answer twice still has to learn what was recorded.
            Handled::Other(Applied::Unchanged) => {
                let is_answer = event.kind.is_answer();
                self.card(&event.card_id).filter(|_| is_answer).map(Update::Card).map(show);
                return Ok(handled);
            }
            Handled::Other(_) => Update::Card,
            _ => {
                self.wake();
                Update::AnswerRecorded
            }
        };
        self.changed();
        self.card(&event.card_id).map(update).map(show);
        Ok(handled)
    }

    /// Whether an [`Input::Once`] of this key has been handled, even if it was refused.
    pub fn has_handled(&self, key: &str) -> bool {
        self.keys.contains(&digest(&[key.as_bytes()]))
    }

    fn remember(&mut self, key: &str) {
        if self.keys.len() >= self.limits.messages {
            self.keys.shift_remove_index(0);
        }
        self.keys.insert(digest(&[key.as_bytes()]));
        self.changed();
    }

    fn answer(
        &mut self,
        event: &CardEvent,
        now: SystemTime,
        context: Context<'_>,
    ) -> Result<Handled<C::Answer>, AnswerError> {
        let answer = match self.cards.apply_given(event, now, context)?.into_answer() {
            Ok(answer) => answer,
            Err(other) => return Ok(Handled::Other(other)),
        };
        let id = &*event.card_id;
        let Some(card) = self.cards.get(id) else { return Ok(Handled::Answered(answer)) };
        // A password is for the app, and must not go to the provider.
        let is_submit = matches!(event.kind, EventKind::Submit { .. });
        let masked = is_submit.then(|| View::of(card).masked_answer(card.resolution.as_ref()));
        let written = Answer::<C>(&answer, masked.flatten());
        // Until the model has gone on, the answer can still be the call's own result.
        let last = self.transcript.entries.len().checked_sub(1);
        let place = self.places.get(id).filter(|it| Some(it.entry) == last && it.call.is_some());
        if place.is_some() && card.resolution.is_some() {
            self.set_result(id, ToolResult::answer(&written));
        } else {
            let pushed = self.transcript.push_answer(card.card_type(), id, &written);
            pushed.unwrap_or_else(|error| self.note(&ToolResult::error(error)));
        }
        Ok(Handled::Answered(answer))
    }

    /// Shows a card of the app's own, or revises the card of its id, as [`upsert`] does. The model
    /// is told, with the next request.
    ///
    /// [`upsert`]: crate::CardThread::upsert
    ///
    /// # Errors
    ///
    /// If the thread refuses the card, its id is that of a call that is no card, or the
    /// conversation is full.
    pub fn show(
        &mut self,
        card: CardEnvelope<C>,
        show: impl FnOnce(Update<'_, C>),
    ) -> Result<(), ConversationError> {
        self.show_given(card, Context::Missing, show)
    }

    /// [`show`](Self::show), for a card whose checks take the app's context.
    ///
    /// # Errors
    ///
    /// As for [`show`](Self::show).
    pub fn show_with(
        &mut self,
        card: CardEnvelope<C>,
        context: &impl Any,
        show: impl FnOnce(Update<'_, C>),
    ) -> Result<(), ConversationError> {
        self.show_given(card, Context::Given(context), show)
    }

    fn show_given(
        &mut self,
        mut card: CardEnvelope<C>,
        context: Context<'_>,
        show: impl FnOnce(Update<'_, C>),
    ) -> Result<(), ConversationError> {
        self.check_room()?;
        let (id, entry) = (card.id.clone(), self.transcript.entries.len());
        if self.places.contains_key(&id) && self.cards.find(&id).is_none() {
            return Err(ConversationError::IdTaken(id));
        }
        card.call = None;
        let card = self.cards.upsert_given(card, context).map_err(ConversationError::Card)?;
        // The model is not told of server fields, as it is not offered them.
        let note = serde_json::json!({
            "status": "shown_by_app",
            "card_type": card.card_type(),
            "card_id": id,
            "card": C::write_data(&card.data, Audience::Model).ok().map(|it| it.json.root().to_value()),
        });
        show(Update::Card(Shown::Card(card)));
        self.places.entry(id).or_insert(TranscriptPlace { entry, call: None });
        self.note(&note);
        self.changed();
        Ok(())
    }
}

/// An answer, as its type's schema says that it is written, unless a masked one takes its place.
struct Answer<'a, C: CardSet>(&'a C::Answer, Option<Value>);

impl<C: CardSet> Serialize for Answer<'_, C> {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.1 {
            Some(masked) => masked.serialize(serializer),
            None => C::write_answer(self.0, serializer),
        }
    }
}
