//! What the AI SDK and AG-UI share: a client's history in, and text and cards out as server-sent
//! events. Each protocol only maps the pieces to its own events.

mod error;
mod intake;
mod state;

use indexmap::{IndexMap, IndexSet};
use serde::Serialize;

pub use error::RequestError;
pub(crate) use error::{check_id, read_body};
pub(crate) use intake::{Answer, UserMessage, stored_id};
pub(crate) use state::{CardState, Output, Ready};

use crate::conversation::{DraftPace, Update};
use crate::view::{Phrase, Translator, View};
use crate::{AnswerError, CardSet};

/// One server-sent event. Compact JSON has no line break, and AG-UI's client refuses CRLF.
pub(crate) fn frame(event: &impl Serialize) -> String {
    let json = serde_json::to_string(event).expect("events hold only text and JSON values");
    format!("data: {json}\n\n")
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Channel {
    Text,
    Reasoning,
}

/// Something to write. Only one passage is open at a time, and never across a card.
pub(crate) enum Piece<'a> {
    Start(Channel),
    Delta(Channel, &'a str),
    End(Channel),
    Card(CardState<'a>),
}

#[derive(Default)]
pub(crate) struct Relay {
    pub(crate) translator: Translator,
    pace: DraftPace,
    channel: Option<Channel>,
    /// The ids of the drafts that are on the page.
    drafts: IndexSet<String>,
    /// The cards that the client has answered and has had no reply about, as they were before the
    /// answer.
    unacknowledged: IndexMap<String, Box<Ready>>,
}

impl Relay {
    pub(crate) fn update<'a, C: CardSet>(&mut self, update: Update<'a, C>) -> Vec<Piece<'a>> {
        let state = match update {
            Update::Text(text) => return self.speak(Channel::Text, text),
            Update::Reasoning(text) => return self.speak(Channel::Reasoning, text),
            Update::Usage(_) => return Vec::from_iter(self.pause()),
            Update::Draft(draft) if !self.pace.is_due(&draft) => return Vec::new(),
            Update::Draft(draft) => {
                CardState::Draft { id: draft.id, card_type: draft.card_type, draft: draft.data }
            }
            Update::DraftWithdrawn(id) => CardState::Withdrawn { id },
            Update::Card(card) | Update::AnswerRecorded(card) => CardState::Ready(Ready::of(card)),
            Update::AnswerRefused { card: Some(card), event, error } => {
                // An answer to an earlier revision may have a password that this one does not ask for.
                let may_echo =
                    matches!(error, AnswerError::Invalid(_)) && !View::from(card).has_secret;
                let refused = may_echo.then(|| event.kind.clone());
                let mut card = Ready::of(card);
                (card.problems, card.refused) = (self.problems(update), refused);
                CardState::Ready(card)
            }
            Update::AnswerRefused { card: None, event, .. } => {
                CardState::Unknown { id: &event.card_id, problems: self.problems(update) }
            }
        };
        if let CardState::Draft { id, .. } = state {
            self.drafts.insert(id.to_owned());
        } else {
            self.drafts.shift_remove(state.id());
            self.pace.forget(state.id());
            self.unacknowledged.shift_remove(state.id());
        }
        self.pause().into_iter().chain([Piece::Card(state)]).collect()
    }

    /// Ends the passage that is open.
    pub(crate) fn pause(&mut self) -> Option<Piece<'static>> {
        self.channel.take().map(Piece::End)
    }

    /// Leaves nothing half done on the page. After a failure an answer stays with the client, which
    /// can then send it again.
    pub(crate) fn close(mut self, has_failed: bool, mut write: impl FnMut(Piece<'_>)) {
        self.pause().map(&mut write);
        self.drafts.iter().for_each(|id| write(Piece::Card(CardState::Withdrawn { id })));
        for card in self.unacknowledged.into_values().filter(|_| !has_failed) {
            write(Piece::Card(CardState::Ready(card)));
        }
    }

    fn speak<'a>(&mut self, channel: Channel, text: &'a str) -> Vec<Piece<'a>> {
        let mut pieces = Vec::new();
        if text.is_empty() {
            return pieces;
        }
        if self.channel != Some(channel) {
            pieces.extend(self.pause().into_iter().chain([Piece::Start(channel)]));
            self.channel = Some(channel);
        }
        pieces.push(Piece::Delta(channel, text));
        pieces
    }

    fn problems<C: CardSet>(&self, refusal: Update<'_, C>) -> Vec<String> {
        let Some(view) = View::of_update(refusal) else {
            return vec![self.translator.say(&Phrase::NotAccepted)];
        };
        let lines = view.with_translator(&self.translator).problem_lines();
        // A view says that a card has ended in its outcome, which is not sent.
        if lines.is_empty() { vec![self.translator.say(&Phrase::Expired)] } else { lines }
    }
}
