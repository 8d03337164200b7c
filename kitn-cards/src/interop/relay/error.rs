use std::fmt;

use serde::de::DeserializeOwned;

use super::intake::MAX_INPUTS;
use crate::Limits;
use crate::base::issue::abridged;

const MAX_ID_BYTES: usize = 256;

/// Why a client's request was refused. Nothing of it has reached the conversation.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum RequestError {
    /// The body is over 16 MiB.
    TooLarge,
    /// The body is not a request of this protocol, for this reason.
    Malformed(String),
    /// The id of the chat or the run is empty, or over 256 bytes.
    BadId,
    /// It has over 256 new messages and answers.
    TooManyInputs,
    /// The new message has a file, or some other part that is not text.
    NotText,
}

impl fmt::Display for RequestError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => write!(f, "the request is over {} bytes", Limits::DEFAULT.bytes),
            Self::Malformed(reason) => write!(f, "the request cannot be read: {reason}"),
            Self::BadId => write!(f, "an id should have 1 to {MAX_ID_BYTES} bytes"),
            Self::TooManyInputs => {
                write!(f, "the request has over {MAX_INPUTS} new messages and answers")
            }
            Self::NotText => f.write_str("a message can have only text"),
        }
    }
}

impl std::error::Error for RequestError {}

pub(crate) fn read_body<T: DeserializeOwned>(body: &[u8]) -> Result<T, RequestError> {
    if body.len() > Limits::DEFAULT.bytes {
        return Err(RequestError::TooLarge);
    }
    serde_json::from_slice(body)
        .map_err(|error| RequestError::Malformed(abridged(&error.to_string()).to_string()))
}

pub(crate) fn check_id(id: &str) -> Result<(), RequestError> {
    if (1..=MAX_ID_BYTES).contains(&id.len()) { Ok(()) } else { Err(RequestError::BadId) }
}
