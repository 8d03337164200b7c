//! The messages for the next request.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::replay::Replay;
use super::{AnyProvider, ToolCall, ToolResult, Turn, TurnProvider};
use crate::base::issue::excerpt;

impl Turn {
    /// The messages to append to the next request: this turn, then a result for every call.
    ///
    /// `result` is asked once for each call, in order. The messages go in `messages`, in `input`
    /// for OpenAI's Responses, or in `contents` for Gemini. A turn with nothing in it gives none.
    ///
    /// A name or an id that the provider would refuse is replaced. What depends on the rest of the
    /// history, such as an id that was used before, takes a [`Transcript`](super::Transcript).
    pub fn reply<'a>(&'a self, result: impl FnMut(&'a ToolCall) -> ToolResult) -> Vec<Value> {
        self.replay(&Vec::from_iter(self.calls.iter().map(result)))
    }

    fn replay(&self, results: &[ToolResult]) -> Vec<Value> {
        let replay = Replay::new(self, results, (self.provider, true), &mut HashSet::new());
        (self.provider.format().reply)(&replay)
    }

    /// [`reply`](Self::reply), from results by call id, in any order: for tools that are awaited.
    ///
    /// # Errors
    ///
    /// If the results do not match the calls one to one.
    pub fn reply_with(
        &self,
        results: impl IntoIterator<Item = (impl AsRef<str>, ToolResult)>,
    ) -> Result<Vec<Value>, ReplyError> {
        let mut by_id: HashMap<_, _> = self.calls.iter().map(|call| (call.id(), None)).collect();
        for (id, result) in results {
            match by_id.get_mut(id.as_ref()) {
                Some(slot @ None) => *slot = Some(result),
                Some(Some(_)) => return Err(ReplyError::Repeated(id.as_ref().to_owned())),
                None => return Err(ReplyError::Unknown(id.as_ref().to_owned())),
            }
        }
        let results = self.calls.iter().map(|call| {
            by_id.remove(call.id()).flatten().ok_or_else(|| ReplyError::Missing(call.id.clone()))
        });
        Ok(self.replay(&results.collect::<Result<Vec<_>, _>>()?))
    }
}

/// The results do not match the turn's calls one to one. Each variant holds the id.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ReplyError {
    /// A call has no result.
    Missing(String),
    /// A call has two results.
    Repeated(String),
    /// A result has no call.
    Unknown(String),
}

impl fmt::Display for ReplyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing(id) => write!(f, "the call {} has no result", excerpt(id)),
            Self::Repeated(id) => write!(f, "the call {} has two results", excerpt(id)),
            Self::Unknown(id) => write!(f, "the turn has no call {}", excerpt(id)),
        }
    }
}

impl std::error::Error for ReplyError {}

/// A card's answer as a new user message, for when its call was settled with
/// [`ToolResult::awaiting_user`].
///
/// The message's text is `{"status":"answered","card_type":..,"card_id":..,"answer":..}`.
///
/// # Errors
///
/// If the answer cannot be serialised.
pub fn answer_message<P: TurnProvider>(
    card_type: &str,
    card_id: &str,
    answer: &(impl Serialize + ?Sized),
) -> Result<Value, serde_json::Error> {
    AnyProvider::of::<P>().answer_message(card_type, card_id, answer)
}

impl AnyProvider {
    /// What the user typed, as a message.
    pub fn user_message(self, text: &str) -> Value {
        (self.format().user_message)(text)
    }

    /// [`answer_message`], for this provider.
    ///
    /// # Errors
    ///
    /// If the answer cannot be serialised.
    pub fn answer_message(
        self,
        card_type: &str,
        card_id: &str,
        answer: &(impl Serialize + ?Sized),
    ) -> Result<Value, serde_json::Error> {
        Ok(self.user_message(&answer_text(card_type, card_id, answer)?))
    }
}

pub(super) fn answer_text(
    card_type: &str,
    card_id: &str,
    answer: &(impl Serialize + ?Sized),
) -> Result<String, serde_json::Error> {
    #[derive(Serialize)]
    #[serde(tag = "status", rename = "answered")]
    struct Answered<'a, T> {
        card_type: &'a str,
        card_id: &'a str,
        answer: T,
    }

    serde_json::to_string(&Answered { card_type, card_id, answer })
}
