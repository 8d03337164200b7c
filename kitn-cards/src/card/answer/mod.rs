//! From the browser's event to a checked, typed answer.

mod error;
mod options;
pub(crate) mod passwords;

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use error::AnswerError;
use passwords::has_mask;

use crate::card::set::CardVisitor;
use crate::read::json::Json;
use crate::read::write_value;
use crate::read::{Options, Source, UNLIMITED, open, write};
use crate::schema::Node;
use crate::schema::data::Context;
use crate::{
    Card, CardData, CardEnvelope, CardEvent, CardResolution, CardSet, EnvelopeData, EventKind,
    Issue, Issues, Limits, Reader, Timestamp,
};

/// The answer type of a card that takes none. It has no values, so a `match` can leave it out.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum NoAnswer {}

impl CardData for NoAnswer {
    const NODE: &'static Node<'static> = Node::NEVER;
}

/// What a `#[card(answer_with = ..)]` function gives: the answer, and how it ends the card.
#[derive(Debug, Clone, PartialEq)]
pub struct Accepted<A> {
    pub(crate) answer: A,
    pub(crate) resolution: Option<CardResolution>,
    /// Whether the event must be stored to give the answer again, because the resolution may not be
    /// enough.
    pub(crate) needs_event: bool,
    /// The data to record in place of the resolution's, if that has a password.
    pub(crate) masked: Option<Value>,
}

impl<A> Accepted<A> {
    /// The card ends with this action. Take the payload from the card, not from the event.
    pub fn action(answer: A, action: &str, payload: Option<Value>) -> Self {
        Self {
            answer,
            resolution: Some(CardResolution::Action {
                action: action.to_owned(),
                payload,
                at: None,
            }),
            needs_event: true,
            masked: None,
        }
    }

    /// The card ends as submitted, with the answer as its data. Any password is masked there.
    ///
    /// # Errors
    ///
    /// If the answer cannot be written as JSON.
    pub fn submit(answer: A) -> Result<Self, AnswerError>
    where
        A: CardData + Serialize,
    {
        let data = write_value(&answer)?;
        // Data that only looks masked counts too, so that a mask always has its answer beside it.
        let masked = passwords::masked(A::NODE, &data)?;
        let masked = masked.or_else(|| has_mask(&data).then(|| data.clone()));
        let resolution = Some(CardResolution::Submit { data, at: None });
        Ok(Self { answer, resolution, needs_event: true, masked: None }.masked_as(masked))
    }

    pub(crate) fn masked_as(self, masked: Option<Value>) -> Self {
        Self { masked: masked.filter(has_mask), ..self }
    }

    /// The card stays open, as a form does after one of its extra buttons.
    pub fn open(answer: A) -> Self {
        Self { answer, resolution: None, needs_event: false, masked: None }
    }

    /// Marks an answer that can be made again from its resolution alone.
    pub(crate) fn replayable(self) -> Self {
        Self { needs_event: false, ..self }
    }

    pub(crate) fn map<B>(self, convert: impl FnOnce(A) -> B) -> Accepted<B> {
        let Self { answer, resolution, needs_event, masked } = self;
        Accepted { answer: convert(answer), resolution, needs_event, masked }
    }

    pub(crate) fn stamped(mut self, now: Timestamp) -> Self {
        if let Some(CardResolution::Action { at, .. } | CardResolution::Submit { at, .. }) =
            &mut self.resolution
        {
            *at = Some(now);
        }
        self
    }
}

impl<S: CardSet> CardEnvelope<S> {
    /// Checks an event from the browser against this card, and gives the card's answer type.
    ///
    /// It records nothing: a [`CardThread`](crate::CardThread) does that too.
    ///
    /// ```
    /// use kitn_cards::builtin::{Action, Confirm};
    /// use kitn_cards::{CardEnvelope, CardEvent};
    ///
    /// let shown = CardEnvelope::new("1", Confirm::new([Action::new("pay", "Pay").payload(900)]));
    /// let event: CardEvent = serde_json::from_str(r#"{"kind":"action","cardId":"1","action":"pay","payload":0}"#)?;
    /// // The payload is ours, whatever the browser says.
    /// assert_eq!(shown.answer(&event)?.payload, Some(900.into()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the event is for another card or revision, the card has ended, or the answer is not one
    /// that it offers.
    pub fn answer(&self, event: &CardEvent) -> Result<S::Answer, AnswerError> {
        self.answer_given(event, Context::Missing)
    }

    /// [`answer`](Self::answer), for a card whose checks take the app's context.
    ///
    /// # Errors
    ///
    /// As for [`answer`](Self::answer).
    pub fn answer_with(
        &self,
        event: &CardEvent,
        context: &impl Any,
    ) -> Result<S::Answer, AnswerError> {
        self.answer_given(event, Context::Given(context))
    }

    /// Whether the card asks the user for something, or is only shown.
    pub fn takes_answer(&self) -> bool {
        struct Asks;

        impl CardVisitor for Asks {
            type Output = bool;

            fn card<C: Card>(self, card: &C) -> bool {
                C::may_be_answered(card)
            }
        }

        S::visit_member(&self.data, Asks)
    }

    fn answer_given(
        &self,
        event: &CardEvent,
        context: Context<'_>,
    ) -> Result<S::Answer, AnswerError> {
        if event.card_id != self.id {
            return Err(AnswerError::UnknownCard(event.card_id.clone()));
        }
        self.check_revision(event)?;
        match &self.resolution {
            Some(CardResolution::Action { .. } | CardResolution::Submit { .. }) => {
                Err(AnswerError::AlreadyAnswered)
            }
            Some(CardResolution::Expired { .. }) => Err(AnswerError::Expired),
            _ => S::accept_in_set(&self.data, &event.kind, context).map(|accepted| accepted.answer),
        }
    }
}

impl<T: EnvelopeData> CardEnvelope<T> {
    /// An answer counts only for the revision that the user saw.
    pub(crate) fn check_revision(&self, event: &CardEvent) -> Result<(), AnswerError> {
        if event.revision.unwrap_or(1) == self.revision() {
            return Ok(());
        }
        let current = self.untyped_copy().map_err(Issue::unwritable)?;
        Err(AnswerError::Stale(Box::new(current)))
    }
}

/// Reads what a browser sent as a type that is not a card, by that type's rules.
pub(crate) fn read_data<T: CardData + Serialize + DeserializeOwned>(
    data: &Value,
    context: Context<'_>,
) -> Result<T, Issues> {
    Reader { limits: Limits::DEFAULT, options: Options::of(Source::Browser), context }
        .read("", data.into())
        .valid()
}

/// A custom card's answer: the data of a `submit`, which the card may then check.
///
/// # Errors
///
/// If the event is no `submit`, or its data breaks a rule of `A` or fails the check.
pub fn submitted<A: CardData + Serialize + DeserializeOwned, C: CardData + Serialize>(
    card: &C,
    event: &EventKind,
    context: Context<'_>,
    check: impl FnOnce(&A) -> Result<(), Vec<Issue>>,
) -> Result<Accepted<A>, AnswerError> {
    let EventKind::Submit { data } = event else { return Err(AnswerError::NotAnAnswer) };
    if let Context::Recorded = context {
        return Accepted::submit(open(Json::from_value(data, UNLIMITED.depth)?).held()?);
    }
    let unquoted =
        |issues| passwords::unquoted(issues, passwords::masked(A::NODE, data).ok().flatten());
    let answer = read_data(data, context).map_err(unquoted)?;
    options::check_options(card, &answer, data)?;
    check(&answer).map_err(Issues)?;
    Accepted::submit(answer).map(Accepted::replayable)
}

/// Holds what an `answer_with` function accepted to the card's options too.
///
/// # Errors
///
/// If the function refused the event, or its answer has a value that the card did not offer.
pub fn with_options<A: CardData + Serialize, C: CardData + Serialize>(
    card: &C,
    event: &EventKind,
    accepted: Acceptance<A>,
) -> Acceptance<A> {
    let (accepted, sent) =
        (accepted?, if let EventKind::Submit { data } = event { data } else { &Value::Null });
    options::check_options(card, &accepted.answer, sent)?;
    Ok(accepted)
}

/// What a card makes of an event.
pub type Acceptance<A> = Result<Accepted<A>, AnswerError>;

/// Serialises one variant of a set's answers.
pub(crate) fn serialize_answer<S: serde::Serializer>(
    answer: &(impl CardData + Serialize),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    write(answer).map_err(serde::ser::Error::custom)?.root().serialize(serializer)
}
