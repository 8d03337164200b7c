use std::fmt;

use crate::base::issue::excerpt;
use crate::turn::{TurnError, UnsupportedChoice};
use crate::{StrictError, UpsertError};

/// Why a [`Conversation`](super::Conversation) could not go on. Its history is still valid, and
/// unless it is full, the user's next message starts it again.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum ConversationError {
    /// The user's message has no text.
    EmptyMessage,
    /// The user's message is over this many bytes.
    MessageTooLong(usize),
    /// It has this many messages, and takes no more.
    Full(usize),
    /// The model has had this many requests since the user last did anything.
    TooManySteps(u32),
    /// The model's calls were still invalid after this many retries.
    TooManyRetries(u32),
    /// The reply did not end well. Nothing of it is kept, so the request can be made again.
    Turn(TurnError),
    /// The offer does not fit the model's strict mode.
    Strict(Box<StrictError>),
    /// The provider cannot say the model's tool choice, or the offer lacks its tool.
    ToolChoice(UnsupportedChoice),
    /// No call of this id is being run.
    NotRunning(String),
    /// The app's own card was refused.
    Card(UpsertError),
    /// The app's own card has this id, which is that of a call.
    IdTaken(String),
}

impl fmt::Display for ConversationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::EmptyMessage => f.write_str("the message is empty"),
            Self::MessageTooLong(limit) => write!(f, "the message is over {limit} bytes"),
            Self::Full(limit) => write!(f, "the conversation has reached {limit} messages"),
            Self::TooManySteps(limit) => write!(f, "the model did not finish in {limit} requests"),
            Self::TooManyRetries(limit) => {
                write!(f, "the model's calls were still invalid after {limit} retries")
            }
            Self::Turn(error) => error.fmt(f),
            Self::Strict(error) => error.fmt(f),
            Self::ToolChoice(error) => error.fmt(f),
            Self::NotRunning(id) => write!(f, "the call {} is not being run", excerpt(id)),
            Self::Card(error) => error.fmt(f),
            Self::IdTaken(id) => write!(f, "the id {} is that of a call", excerpt(id)),
        }
    }
}

impl std::error::Error for ConversationError {}
