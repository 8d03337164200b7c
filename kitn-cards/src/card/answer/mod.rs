//! From the browser's event to a checked, typed answer.

mod error;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use error::AnswerError;

use crate::read::{Options, Plan, Source, read, write};
use crate::schema::Node;
use crate::{
    Card, CardData, CardEnvelope, CardEvent, CardResolution, CardSet, CheckFailure, EventKind,
    Issue, Issues, Limits, Timestamp,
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
        }
    }

    /// The card ends as submitted, with the answer as its data.
    pub fn submit(answer: A) -> Result<Self, AnswerError>
    where
        A: CardData + Serialize,
    {
        let data = write(&answer)
            .and_then(|json| json.root().to_exact_value())
            .map_err(|error| Issue::hard(error.to_string()))?;
        Ok(Self { answer, resolution: Some(CardResolution::Submit { data, at: None }) })
    }

    /// The card stays open, as a form does after one of its extra buttons.
    pub fn open(answer: A) -> Self {
        Self { answer, resolution: None }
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
    pub fn answer(&self, event: &CardEvent) -> Result<S::Answer, AnswerError> {
        match (&self.resolution, &event.kind) {
            _ if event.card_id != self.id => Err(AnswerError::UnknownCard(event.card_id.clone())),
            (Some(CardResolution::Action { .. } | CardResolution::Submit { .. }), _) => {
                Err(AnswerError::AlreadyAnswered)
            }
            (Some(CardResolution::Expired { .. }), _) => Err(AnswerError::Expired),
            (_, kind) => self.data.accept(kind).map(|accepted| accepted.answer),
        }
    }
}

/// Reads JSON as a type that is not a card, by that type's rules.
pub(crate) fn read_data<T: CardData + Serialize + DeserializeOwned>(
    data: &Value,
) -> Result<T, Issues> {
    read(Plan::of(T::NODE), data.into(), Options::of(Source::Browser), &Limits::DEFAULT).valid()
}

/// A custom card's answer: the data of a `submit`, which the card may then check.
pub fn submitted<A, E>(
    event: &EventKind,
    check: impl FnOnce(&A) -> Result<(), E>,
) -> Result<Accepted<A>, AnswerError>
where
    A: CardData + Serialize + DeserializeOwned,
    E: CheckFailure,
{
    let EventKind::Submit { data } = event else { return Err(AnswerError::NotAnAnswer) };
    let answer = read_data(data)?;
    check(&answer).map_err(|failure| Issues(failure.into_issues()))?;
    Accepted::submit(answer)
}

/// What a card makes of an event.
pub type Acceptance<A> = Result<Accepted<A>, AnswerError>;

/// The answer of a set's card, as the set's answer.
pub(crate) fn accept_member<C: Card, A>(
    card: &C,
    event: &EventKind,
    wrap: fn(C::Answer) -> A,
) -> Acceptance<A> {
    card.accept_event(event)
        .map(|Accepted { answer, resolution }| Accepted { answer: wrap(answer), resolution })
}

/// Serialises one variant of a set's answers.
pub fn serialize_answer<S: serde::Serializer>(
    answer: &(impl CardData + Serialize),
    serializer: S,
) -> Result<S::Ok, S::Error> {
    write(answer).map_err(serde::ser::Error::custom)?.root().serialize(serializer)
}
