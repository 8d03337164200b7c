use std::fmt;

use super::ToolCall;
use super::cause::{ErrorCause, TurnErrorKind};
use super::details::{Details, getters};
use crate::base::issue::abridged;

/// A turn that did not end well. None of its calls may be run or shown as finished.
#[derive(Debug, Clone)]
pub struct TurnError(Box<Inner>);

#[derive(Debug, Clone)]
struct Inner {
    cause: ErrorCause,
    text: String,
    calls: Vec<UnfinishedCall>,
    details: Details,
}

/// A call of a turn that failed, for logs and for taking down a card that was being drawn.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnfinishedCall {
    /// The id, or nothing if none had arrived.
    pub id: String,
    /// Whether the provider sent no id, so that this one was made up.
    pub has_invented_id: bool,
    /// The name, as far as it arrived.
    pub name: String,
    /// The text of the arguments, as far as it arrived.
    pub partial_arguments: String,
}

impl TurnError {
    pub(super) fn new(
        cause: ErrorCause,
        text: String,
        calls: Vec<ToolCall>,
        details: Details,
    ) -> Self {
        let unfinished = |ToolCall { id, invented_id, name, arguments, .. }| UnfinishedCall {
            id,
            has_invented_id: invented_id,
            name,
            partial_arguments: arguments,
        };
        let calls = calls.into_iter().map(unfinished).collect();
        Self(Box::new(Inner { cause, text, calls, details }))
    }

    /// What went wrong.
    pub fn kind(&self) -> TurnErrorKind {
        self.0.cause.kind
    }

    /// The provider's error code or stop reason, such as `overloaded_error` or `max_tokens`.
    pub fn code(&self) -> Option<&str> {
        Some(self.0.cause.code.as_str()).filter(|code| !code.is_empty())
    }

    /// The provider's message, the model's refusal or our own detail. It is not escaped.
    pub fn message(&self) -> Option<&str> {
        Some(self.0.cause.message.as_str()).filter(|message| !message.is_empty())
    }

    /// What the model had said.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The calls that had begun, in the order that [`Delta`](super::Delta) numbers them.
    pub fn unfinished_calls(&self) -> &[UnfinishedCall] {
        &self.0.calls
    }

    getters!(0.details);
}

impl fmt::Display for TurnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self.kind() {
            TurnErrorKind::CutOff => "the reply was cut off",
            TurnErrorKind::Dropped => "the reply ended before the turn did",
            TurnErrorKind::Provider => "the provider reported an error",
            TurnErrorKind::Refused => "the request was refused",
            TurnErrorKind::SchemaEnforcementFailed => "the provider could not enforce the schema",
            TurnErrorKind::BadCall => "the model wrote an unusable call",
            TurnErrorKind::Stopped => "the model stopped for an unknown reason",
            TurnErrorKind::WrongFormat => "the reply is in the wrong format",
            TurnErrorKind::Malformed => "the reply has an unreadable event",
            TurnErrorKind::Limit => "the reply is too large",
        })?;
        if let Some(code) = self.code() {
            write!(f, " ({})", abridged(code))?;
        }
        self.message().map_or(Ok(()), |message| write!(f, ": {}", abridged(message)))
    }
}

impl std::error::Error for TurnError {}
