//! What the client posts.

use std::collections::HashMap;

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::call::text_of;
use super::wire::{AGAIN, INTERRUPT, without_counter};
use crate::interop::call_id::card_and_revision;
use crate::interop::relay::{Answer, Output, RequestError, UserMessage, check_id, read_body};
use crate::{CardSet, Conversation, ToolSet, is_card_tool};

/// The body that an AG-UI client posts. Give it to a [`Run`](super::Run).
///
/// Its messages are not exposed, since the client could have edited them. `state` and `context` are
/// not read.
#[derive(Debug, Clone)]
pub struct RunAgentInput(Body);

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a RunAgentInput")]
struct Body {
    thread_id: String,
    run_id: String,
    messages: Vec<Posted>,
    tools: Option<Vec<Named>>,
    resume: Option<Vec<Resume>>,
    #[serde(default)]
    forwarded_props: Value,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a message")]
struct Posted {
    id: String,
    role: Role,
    #[serde(default)]
    content: Value,
    tool_calls: Option<Vec<PostedCall>>,
    tool_call_id: Option<String>,
    error: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Role {
    User,
    Assistant,
    Tool,
    #[serde(other)]
    Other,
}

#[derive(Debug, Clone, Deserialize)]
struct PostedCall {
    id: String,
    function: Named,
}

#[derive(Debug, Clone, Deserialize)]
struct Named {
    name: String,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Resume {
    interrupt_id: String,
    status: Status,
    payload: Option<Box<RawValue>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Status {
    Resolved,
    Cancelled,
}

/// The latest call that the client has for a card.
#[derive(Debug)]
pub(super) struct Call {
    pub(super) id: String,
    /// The id under which that revision was first asked.
    pub(super) first_id: String,
    pub(super) has_result: bool,
}

impl RunAgentInput {
    /// Reads a request's body.
    ///
    /// # Errors
    ///
    /// If it is over 16 MiB, is no `RunAgentInput`, or has an id that is empty or over 256 bytes.
    pub fn from_slice(body: &[u8]) -> Result<Self, RequestError> {
        let body: Body = read_body(body)?;
        check_id(&body.thread_id).and(check_id(&body.run_id)).map(|()| Self(body))
    }

    /// Its `threadId`. The client chose it, so check that this user may open that chat.
    pub fn chat_id(&self) -> &str {
        &self.0.thread_id
    }

    /// Its `runId`.
    pub fn run_id(&self) -> &str {
        &self.0.run_id
    }

    /// Its `forwardedProps`, unchecked, or `null` if it has none.
    pub fn forwarded_props(&self) -> &Value {
        &self.0.forwarded_props
    }

    pub(super) fn lists_tool(&self, name: &str) -> bool {
        self.0.tools.iter().flatten().any(|tool| tool.name == name)
    }

    pub(super) fn messages(&self) -> Vec<UserMessage<'_>> {
        let unanswered = self.0.messages.rsplit(|it| it.role == Role::Assistant).next();
        let own = unanswered.into_iter().flatten().filter(|it| it.role == Role::User);
        own.map(|it| UserMessage { id: &it.id, text: text_of(&it.content) }).collect()
    }

    /// The client moves a tool message up to its call, so a new one can be anywhere.
    pub(super) fn answers<C: CardSet, T: ToolSet>(
        &self,
        chat: &Conversation<C, T>,
    ) -> Vec<Answer<'_>> {
        let mut answers = Vec::new();
        for (at, message) in self.0.messages.iter().enumerate() {
            let Some(id) = message.answered_call() else { continue };
            let json = text_of(&message.content).filter(|_| message.error.is_none());
            let json = json.unwrap_or_default();
            if !Output::is_recorded(&json) {
                let is_awaited = at + 1 == self.0.messages.len() && self.is_card_call(id);
                let occasion = format!("{id:?} {}", message.id);
                answers.push(Answer { call_id: first_id(id, chat), occasion, json, is_awaited });
            }
        }
        let resolved = self.0.resume.iter().flatten().filter(|it| it.status == Status::Resolved);
        answers.extend(resolved.map(|entry| Answer {
            call_id: first_id(entry.call_id(), chat),
            occasion: entry.interrupt_id.clone(),
            json: entry.payload.as_deref().map_or("", RawValue::get).to_owned(),
            is_awaited: true,
        }));
        answers
    }

    /// By the card's id. A client that posts no history still shows which calls it answers.
    pub(super) fn calls<C: CardSet, T: ToolSet>(
        &self,
        chat: &Conversation<C, T>,
    ) -> HashMap<String, Call> {
        let made = self.posted_calls().map(|call| (&*call.id, false));
        let resumed = self.0.resume.iter().flatten().map(|entry| (entry.call_id(), false));
        let answered = self.0.messages.iter().filter_map(|it| Some((it.answered_call()?, true)));
        let mut calls = HashMap::<String, Call>::new();
        for (id, is_result) in resumed.chain(made).chain(answered) {
            let first_id = first_id(id, chat);
            let Some(card) = chat.card(card_and_revision(first_id).0) else { continue };
            match calls.get_mut(card.id()) {
                Some(call) if is_result => call.has_result |= call.id == id,
                _ => {
                    let (id, first_id) = (id.to_owned(), first_id.to_owned());
                    calls
                        .insert(card.id().to_owned(), Call { id, first_id, has_result: is_result });
                }
            }
        }
        calls
    }

    fn posted_calls(&self) -> impl Iterator<Item = &PostedCall> {
        self.0.messages.iter().flat_map(|message| message.tool_calls.iter().flatten())
    }

    fn is_card_call(&self, id: &str) -> bool {
        self.posted_calls().any(|call| call.id == id && is_card_tool(&call.function.name))
    }
}

impl Posted {
    fn answered_call(&self) -> Option<&str> {
        self.tool_call_id.as_deref().filter(|_| self.role == Role::Tool)
    }
}

impl Resume {
    fn call_id(&self) -> &str {
        without_counter(&self.interrupt_id, INTERRUPT)
    }
}

/// An app may give a card an id that ends like a counter.
fn first_id<'a, C: CardSet, T: ToolSet>(call_id: &'a str, chat: &Conversation<C, T>) -> &'a str {
    if chat.card(call_id).is_some() { call_id } else { without_counter(call_id, AGAIN) }
}
