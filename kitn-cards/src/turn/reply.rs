//! The messages for the next request.

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::{AnyProvider, ToolCall, ToolResult, Turn, TurnProvider, format};
use crate::base::issue::excerpt;

impl Turn {
    /// The messages to append to the next request: this turn, then a result for every call.
    ///
    /// `result` is asked once for each call, in order. The messages go in `messages`, in `input`
    /// for OpenAI's Responses, or in `contents` for Gemini. A turn with nothing in it gives none.
    pub fn reply<'a>(&'a self, mut result: impl FnMut(&'a ToolCall) -> ToolResult) -> Vec<Value> {
        let results: Vec<_> = self.calls.iter().map(|call| (call, result(call))).collect();
        format::reply(self, &results)
    }

    /// [`reply`](Self::reply), from results by call id, in any order: for tools that are awaited.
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
        let results = self.calls.iter().map(|call| match by_id.remove(call.id()).flatten() {
            Some(result) => Ok((call, result)),
            None => Err(ReplyError::Missing(call.id.clone())),
        });
        Ok(format::reply(self, &results.collect::<Result<Vec<_>, _>>()?))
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
/// The message's text is `{"status":"answered","card_type":..,"card_id":..,"answer":..}`. It fails
/// only if the answer cannot be serialised.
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
        format::user_message(self, text)
    }

    /// [`answer_message`], for this provider.
    pub fn answer_message(
        self,
        card_type: &str,
        card_id: &str,
        answer: &(impl Serialize + ?Sized),
    ) -> Result<Value, serde_json::Error> {
        #[derive(Serialize)]
        #[serde(tag = "status", rename = "answered")]
        struct Answered<'a, T> {
            card_type: &'a str,
            card_id: &'a str,
            answer: T,
        }

        Ok(self.user_message(&serde_json::to_string(&Answered { card_type, card_id, answer })?))
    }
}
