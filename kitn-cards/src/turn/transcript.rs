//! A conversation's messages, in no provider's format.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::replay::Replay;
use super::version::Version;
use super::{AnyProvider, ToolCall, ToolResult, Turn};

/// What the user and the model have said, which it writes out for any provider.
///
/// It knows the whole history, as [`Turn::reply`] cannot. So it gives a call another id if a
/// server used that one before, keeps the order of roles that the provider demands, and sends a
/// model's reasoning only to the provider that wrote it. It serialises, for storage on the server.
///
/// ```
/// use kitn_cards::provider::Anthropic;
/// use kitn_cards::turn::{AnyProvider, ToolResult, Transcript, Turn};
///
/// let mut transcript = Transcript::new();
/// transcript.push_user("Where is the example?");
/// let turn = Turn::from_response::<Anthropic>(r#"{"stop_reason": "tool_use", "content": [
///     {"type": "tool_use", "id": "t1", "name": "kai_link", "input": {"url": "https://example.com"}}
/// ]}"#)?;
/// transcript.push_turn(turn, |_| ToolResult::shown());
///
/// let contents = transcript.messages(AnyProvider::Gemini);
/// assert_eq!(contents[1]["parts"][0]["functionCall"]["name"], "kai_link");
/// # Ok::<(), kitn_cards::turn::TurnError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Default, Serialize, Deserialize)]
pub struct Transcript {
    version: Version,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Entry {
    User(String),
    /// What the app tells the model in the user's place, such as a card's answer.
    Note(String),
    Model(Box<Exchange>),
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Exchange {
    pub(crate) turn: Turn,
    /// One for each call.
    pub(crate) results: Vec<ToolResult>,
    /// Tells apart the servers that share a format.
    pub(crate) author: String,
}

/// Who spoke last in a request.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    /// The model, or nobody yet.
    Model,
    User,
    Tool,
}

impl Transcript {
    /// With no messages.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds what the user typed. Blank text is not sent, since providers refuse it.
    pub fn push_user(&mut self, text: impl Into<String>) {
        self.entries.push(Entry::User(text.into()));
    }

    /// Adds a card's answer, in the words of [`answer_message`](super::answer_message).
    ///
    /// # Errors
    ///
    /// If the answer cannot be serialised.
    pub fn push_answer(
        &mut self,
        card_type: &str,
        card_id: &str,
        answer: &(impl Serialize + ?Sized),
    ) -> Result<(), serde_json::Error> {
        self.entries.push(Entry::Note(super::reply::answer_text(card_type, card_id, answer)?));
        Ok(())
    }

    /// Adds the model's turn. `result` is asked once for each call, in order.
    pub fn push_turn(&mut self, turn: Turn, result: impl FnMut(&ToolCall) -> ToolResult) {
        self.push_turn_by("", turn, result);
    }

    /// [`push_turn`](Self::push_turn), for an app with several servers that share a format. Name
    /// the one that wrote the turn, here and in [`messages_for`](Self::messages_for).
    pub fn push_turn_by(
        &mut self,
        author: &str,
        turn: Turn,
        result: impl FnMut(&ToolCall) -> ToolResult,
    ) {
        let (results, author) = (turn.calls.iter().map(result).collect(), author.to_owned());
        self.entries.push(Entry::Model(Box::new(Exchange { turn, results, author })));
    }

    /// The container that the last turn's calls were made in, if it was this author's.
    pub(super) fn open_container(&self, provider: AnyProvider, author: &str) -> Option<&str> {
        let Exchange { turn, author: own, .. } =
            self.entries.iter().rev().find_map(|entry| match entry {
                Entry::Model(exchange) => Some(&**exchange),
                _ => None,
            })?;
        let is_open = turn.paused || !turn.calls.is_empty();
        turn.container().filter(|_| is_open && turn.provider == provider && own == author)
    }

    /// The request's `messages`, its `input` for OpenAI's Responses, or its `contents` for Gemini.
    pub fn messages(&self, provider: AnyProvider) -> Vec<Value> {
        self.messages_for(provider, "")
    }

    /// [`messages`](Self::messages), with the reasoning of this author alone.
    pub fn messages_for(&self, provider: AnyProvider, author: &str) -> Vec<Value> {
        let (format, mut taken) = (provider.format(), HashSet::new());
        let (mut messages, mut last, mut typed) = (Vec::new(), Last::Model, Vec::new());
        // Many chat templates want the roles to alternate, so what the user says in a row is
        // joined.
        let say = |typed: &mut Vec<&str>, messages: &mut Vec<Value>, last: &mut Last| {
            if !typed.is_empty() {
                messages
                    .extend(format.after_results.filter(|_| *last == Last::Tool).map(|it| it()));
                messages.push((format.user_message)(&std::mem::take(typed).join("\n\n")));
                *last = Last::User;
            }
        };
        let mut is_paused = false;
        for entry in &self.entries {
            let exchange = match entry {
                Entry::Model(exchange) => exchange,
                Entry::User(text) | Entry::Note(text) => {
                    typed.extend(Some(&**text).filter(|text| !text.trim().is_empty()));
                    continue;
                }
            };
            let Exchange { turn, results, .. } = &**exchange;
            let is_own = turn.provider == provider && exchange.author == author;
            let reply = (format.reply)(&Replay::new(turn, results, (provider, is_own), &mut taken));
            if reply.is_empty() {
                continue;
            }
            if last == Last::Model && typed.is_empty() && !is_paused {
                typed.push(GO_ON);
            }
            say(&mut typed, &mut messages, &mut last);
            messages.extend(reply);
            last = if turn.calls.is_empty() { Last::Model } else { Last::Tool };
            is_paused = is_own && turn.paused;
        }
        // Only the provider that paused a turn takes it as the last message.
        let is_models_turn = match self.entries.last() {
            Some(Entry::Model(exchange)) => exchange.turn.paused,
            user => user.is_some(),
        };
        if is_models_turn && !is_paused && last == Last::Model && typed.is_empty() {
            typed.push(GO_ON);
        }
        say(&mut typed, &mut messages, &mut last);
        messages
    }
}

/// Stands for the user where a provider needs a message and there was none.
const GO_ON: &str = "Continue.";
