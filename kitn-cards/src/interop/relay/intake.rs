//! Finds what is new in a client's history, which it posts whole and may have edited.

use indexmap::IndexMap;

use super::{Piece, Ready, Relay, RequestError};
use crate::conversation::{Input, Item, Update};
use crate::interop::call_id::card_and_revision;
use crate::view::{Phrase, javascript};
use crate::{CardEvent, CardSet, Conversation, EventKind, ToolSet};

pub(super) const MAX_INPUTS: usize = 256;

/// The id that a reloaded page gets for the item at this position, unless it is the user's.
pub(crate) fn stored_id(position: usize) -> String {
    format!("stored:{position}")
}

/// One of the user's messages that no reply follows.
pub(crate) struct UserMessage<'a> {
    pub(crate) id: &'a str,
    /// `None` if any of it is not text.
    pub(crate) text: Option<String>,
}

/// What a client says that the user did to a card.
pub(crate) struct Answer<'a> {
    pub(crate) call_id: &'a str,
    /// Tells it from an identical answer that was given when the card was asked before.
    pub(crate) occasion: String,
    /// The event, as JSON text. It is empty if the client reports a failure.
    pub(crate) json: String,
    /// Whether the client is waiting for a reply to it. If not, it is only part of the history.
    pub(crate) is_awaited: bool,
}

impl Relay {
    /// The inputs, and what to write first. Answers come before messages, since a message would
    /// close an approval.
    pub(crate) fn take<'c, C: CardSet, T: ToolSet>(
        &mut self,
        chat: &'c Conversation<C, T>,
        answers: Vec<Answer<'_>>,
        messages: Vec<UserMessage<'_>>,
    ) -> Result<(Vec<Input>, Vec<Piece<'c>>), RequestError> {
        let (mut inputs, mut repeated) = (Vec::new(), None);
        for Answer { call_id, occasion, json, is_awaited } in answers {
            let (card_id, revision) = card_and_revision(call_id);
            let key = format!("answer {call_id:?} {occasion:?} {json}");
            let (card, is_new) = (chat.card(card_id), !chat.has_handled(&key));
            if !is_awaited && (card.is_none() || !is_new) {
                continue;
            }
            if inputs.len() >= MAX_INPUTS {
                return Err(RequestError::TooManyInputs);
            }
            let kind = serde_json::from_str::<EventKind>(&json);
            let problem = kind.is_err().then(|| self.translator.say(&Phrase::NotAccepted));
            if let Some(card) = card {
                let entry = self.unacknowledged.entry(card_id.to_owned());
                entry.or_insert_with(|| Ready::of(card)).problems = Vec::from_iter(problem);
            }
            if is_new {
                // As an error it changes no card, and its key is still recorded.
                let kind = kind.unwrap_or_else(|it| EventKind::Error { message: it.to_string() });
                let kind = javascript::read_event(kind);
                let event = CardEvent { kind, card_id: card_id.to_owned(), revision };
                inputs.push(Input::from(event).once(key));
            } else {
                repeated = Some(Repeated::Answer(card_id));
            }
        }
        let has_new_answer = !inputs.is_empty();
        let latest = IndexMap::<_, _>::from_iter(messages.into_iter().map(|it| (it.id, it.text)));
        let mut messages = latest.into_iter().peekable();
        while let Some((id, text)) = messages.next() {
            // One that cannot be taken was refused when it was the last, and must not block the
            // rest.
            let is_usable = text.as_ref().is_some_and(|text| chat.check_message(text).is_ok());
            if !is_usable && (messages.peek().is_some() || has_new_answer) {
                continue;
            }
            let text = text.ok_or(RequestError::NotText)?;
            if chat.message(id) == Some(&text) {
                repeated = Some(Repeated::Message(text));
            } else if inputs.len() >= MAX_INPUTS {
                return Err(RequestError::TooManyInputs);
            } else {
                inputs.push(Input::Identified { id: id.to_owned(), text });
            }
        }
        let repeated = repeated.filter(|_| inputs.is_empty());
        Ok((inputs, repeated.map(|it| self.replay(chat, &it)).unwrap_or_default()))
    }

    /// A client that only repeats itself has missed the reply, so it gets the stored one.
    fn replay<'c, C: CardSet, T: ToolSet>(
        &mut self,
        chat: &'c Conversation<C, T>,
        repeated: &Repeated<'_>,
    ) -> Vec<Piece<'c>> {
        let items = Vec::from_iter(chat.history());
        let start = items.iter().rposition(|item| match (item, repeated) {
            (Item::User(text), Repeated::Message(own)) => text == own,
            (Item::Card(card), Repeated::Answer(id)) => card.id() == *id,
            _ => false,
        });
        let after = &items[start.map_or(items.len(), |at| at + 1)..];
        let end = after.iter().position(|item| matches!(item, Item::User(_)));
        // What follows a card that was answered late is no reply to that answer.
        if end.is_some() && matches!(repeated, Repeated::Answer(_)) {
            return Vec::new();
        }
        let mut pieces = Vec::new();
        for item in &after[..end.unwrap_or(after.len())] {
            pieces.extend(match *item {
                Item::Assistant(text) => self.update(Update::<C>::Text(text)),
                Item::Card(card) => self.update(Update::Card(card)),
                Item::User(_) => Vec::new(),
            });
            pieces.extend(self.pause());
        }
        pieces
    }
}

enum Repeated<'a> {
    Message(String),
    Answer(&'a str),
}
