//! What `useChat` posts.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::wire::Metadata;
use crate::interop::call_id::card_and_revision;
use crate::interop::relay::{Answer, Output, RequestError, UserMessage, check_id, read_body};
use crate::{CardSet, Conversation, ToolSet, is_card_tool};

/// The body that `useChat` posts. Give it to a [`Run`](super::Run).
///
/// Its messages are not exposed, since the client could have edited them.
#[derive(Debug, Clone)]
pub struct ChatRequest(Body);

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a chat request")]
struct Body {
    id: String,
    messages: Vec<Posted>,
    message_id: Option<String>,
    trigger: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(expecting = "a message")]
struct Posted {
    id: String,
    role: Role,
    parts: Vec<Part>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Role {
    User,
    Assistant,
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a part")]
struct Part {
    #[serde(rename = "type")]
    kind: String,
    text: Option<String>,
    tool_call_id: Option<String>,
    state: Option<State>,
    output: Option<Box<RawValue>>,
    call_provider_metadata: Option<Metadata>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum State {
    OutputAvailable,
    OutputError,
    #[serde(other)]
    Other,
}

/// The latest tool part that the client has for a card.
#[derive(Debug)]
pub(super) struct Call {
    pub(super) id: String,
    pub(super) stage: Stage,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Stage {
    Waiting,
    /// It has the client's own output.
    Answered,
    Recorded,
    /// It is in another message than the one being written, where no chunk can reach it.
    Elsewhere,
}

impl ChatRequest {
    /// Reads a request's body.
    ///
    /// # Errors
    ///
    /// If it is over 16 MiB, is no such request, or has an id that is empty or over 256 bytes.
    pub fn from_slice(body: &[u8]) -> Result<Self, RequestError> {
        let body: Body = read_body(body)?;
        check_id(&body.id).map(|()| Self(body))
    }

    /// Its `id`. The client chose it, so check that this user may open that chat.
    pub fn chat_id(&self) -> &str {
        &self.0.id
    }

    pub(super) fn messages(&self) -> Vec<UserMessage<'_>> {
        let unanswered = self.0.messages.rsplit(|it| it.role == Role::Assistant).next();
        let own = unanswered.into_iter().flatten().filter(|it| it.role == Role::User);
        own.map(|it| UserMessage { id: &it.id, text: it.text() }).collect()
    }

    pub(super) fn answers(&self) -> Vec<Answer<'_>> {
        // A card that was reopened in a later step has two parts.
        let latest = IndexMap::<_, _>::from_iter(self.tool_parts());
        let answered = latest.into_iter().filter(|(_, (part, _))| part.stage() == Stage::Answered);
        let answers = answered.map(|(call_id, (part, is_continued))| Answer {
            call_id,
            occasion: part.call_provider_metadata.unwrap_or_default().counter().to_string(),
            json: part.json().to_owned(),
            is_awaited: is_continued && part.kind.strip_prefix("tool-").is_some_and(is_card_tool),
        });
        answers.collect()
    }

    /// By the card's id.
    pub(super) fn calls<C: CardSet, T: ToolSet>(
        &self,
        chat: &Conversation<C, T>,
    ) -> HashMap<String, Call> {
        let calls = self.tool_parts().filter_map(|(id, (part, is_continued))| {
            let card = chat.card(card_and_revision(id).0)?;
            let stage = if is_continued { part.stage() } else { Stage::Elsewhere };
            Some((card.id().to_owned(), Call { id: id.to_owned(), stage }))
        });
        calls.collect()
    }

    /// Whether the message being written has an output for a call that is none of these.
    pub(super) fn has_stray_output(&self, calls: &HashMap<String, Call>) -> bool {
        self.tool_parts().any(|(id, (part, is_continued))| {
            let is_known = calls.get(card_and_revision(id).0).is_some_and(|call| call.id == id);
            is_continued && !is_known && part.stage() != Stage::Waiting
        })
    }

    /// Each by its call's id, and with whether the response is added to its message.
    fn tool_parts(&self) -> impl Iterator<Item = (&str, (&Part, bool))> {
        let Body { messages, message_id, trigger, .. } = &self.0;
        let named = messages.iter().position(|it| Some(&it.id) == message_id.as_ref());
        let continued = named.or(messages.len().checked_sub(1));
        let continued = continued.filter(|_| trigger.as_deref() != Some("regenerate-message"));
        let replies = messages.iter().enumerate().filter(|(_, it)| it.role == Role::Assistant);
        replies.flat_map(move |(at, message)| {
            let is_continued = Some(at) == continued;
            let parts = message.parts.iter();
            parts
                .filter_map(move |part| Some((part.tool_call_id.as_deref()?, (part, is_continued))))
        })
    }
}

impl Posted {
    fn text(&self) -> Option<String> {
        let texts = self.parts.iter().map(|it| it.text.as_deref().filter(|_| it.kind == "text"));
        Some(texts.collect::<Option<Vec<_>>>()?.join("\n"))
    }
}

impl Part {
    fn json(&self) -> &str {
        let output = self.output.as_deref().filter(|_| self.state == Some(State::OutputAvailable));
        output.map_or("", RawValue::get)
    }

    fn stage(&self) -> Stage {
        match self.state {
            None | Some(State::Other) => Stage::Waiting,
            _ if Output::is_recorded(self.json()) => Stage::Recorded,
            _ => Stage::Answered,
        }
    }
}
