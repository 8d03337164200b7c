//! What the model is told of a card.

use serde::Serialize;
use serde_json::Value;

use super::run::{CallRun, Refusal};
use crate::CardSet;
use crate::view::{State, View};

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub(super) enum Status {
    Shown,
    AwaitingUser { note: &'static str },
    Answered { answer: Value },
    Dismissed,
    Expired,
    Declined,
    Cancelled,
    NotAnswered { problems: Vec<String> },
    NotDrawn { note: &'static str },
}

impl Status {
    pub(super) fn not_drawn(view: &View) -> Self {
        let note = match view.state {
            State::Open if view.has_secret => {
                "This host cannot show the card, and it asks for a secret. \
                 Tell the user so. Do not ask for the secret in the chat."
            }
            State::Open => {
                "This host cannot show the card. Put its text to the user yourself. \
                 The server will not check or record their reply."
            }
            _ => "This host cannot show the card. Give its text to the user yourself.",
        };
        Self::NotDrawn { note }
    }
}

impl<S: CardSet> CallRun<'_, S> {
    /// Where the card stands, with the answer that this call gave or that is recorded.
    pub(super) fn status(&self, view: &View) -> Result<Status, Refusal> {
        let answered = |answer: &S::Answer| -> Result<_, Refusal> {
            let resolution = self.thread.get(&view.id).and_then(|card| card.resolution.as_ref());
            let answer = match view.masked_answer(resolution) {
                Some(masked) => masked,
                None => S::write_answer(answer, serde_json::value::Serializer)?,
            };
            Ok(Status::Answered { answer })
        };
        if let Some(answer) = &self.answer {
            return answered(answer);
        }
        Ok(match view.state {
            State::Draft | State::Shown => Status::Shown,
            State::Open => Status::AwaitingUser {
                note: "The user sees the card. End your turn: the answer comes as a message.",
            },
            State::Answered => match self.thread.answer(&view.id) {
                Ok(Some(answer)) => answered(&answer)?,
                // It no longer fits its type, but can still be put in words.
                _ => Status::Answered { answer: view.answer_in_words().into() },
            },
            State::Dismissed => Status::Dismissed,
            State::Closed => Status::Expired,
        })
    }

    /// A status as JSON text, with the card that it is about.
    pub(super) fn report(&self, status: &Status) -> Result<String, Refusal> {
        #[derive(Serialize)]
        struct Report<'a> {
            #[serde(flatten)]
            status: &'a Status,
            card_type: Option<&'a str>,
            card_id: &'a str,
        }

        let card_id = &self.call.card_id;
        let card_type = self.thread.get(card_id).map(|card| card.card_type());
        Ok(serde_json::to_string(&Report { status, card_type, card_id })?)
    }
}
