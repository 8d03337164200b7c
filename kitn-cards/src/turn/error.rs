use std::fmt;

use serde::Deserialize;

use super::ToolCall;
use super::wire::{Str, parse};
use crate::issue::abridged;

/// A turn that did not end well. None of its calls may be run or shown as finished.
#[derive(Debug, Clone)]
pub struct TurnError(Box<Inner>);

#[derive(Debug, Clone)]
struct Inner {
    failure: Failure,
    text: String,
    calls: Vec<UnfinishedCall>,
}

/// Why a turn did not end well.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TurnErrorKind {
    /// The model ran out of tokens, or a call's arguments stop short.
    CutOff,
    /// The input ended before the provider ended the turn.
    Dropped,
    /// The provider reported an error.
    Provider,
    /// The model refused, or a filter stopped it.
    Refused,
    /// The provider could not hold the model to a strict schema.
    SchemaEnforcementFailed,
    /// The provider rejected a call that the model wrote, or a call has no name.
    BadCall,
    /// The provider gave a reason for stopping that is not known to be a good one.
    Stopped,
    /// The input is not in this provider's format.
    WrongFormat,
    /// An event in this provider's stream could not be read.
    Malformed,
    /// The input passed one of the [`TurnLimits`](super::TurnLimits).
    Limit,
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
    pub(super) fn new(failure: Failure, text: String, calls: Vec<ToolCall>) -> Self {
        let unfinished = |ToolCall { id, invented_id, name, arguments, .. }| UnfinishedCall {
            id,
            has_invented_id: invented_id,
            name,
            partial_arguments: arguments,
        };
        Self(Box::new(Inner { failure, text, calls: calls.into_iter().map(unfinished).collect() }))
    }

    /// What went wrong.
    pub fn kind(&self) -> TurnErrorKind {
        self.0.failure.kind
    }

    /// The provider's error code or stop reason, such as `overloaded_error` or `max_tokens`.
    pub fn code(&self) -> Option<&str> {
        Some(self.0.failure.code.as_str()).filter(|code| !code.is_empty())
    }

    /// The provider's message, the model's refusal or our own detail. It is not escaped.
    pub fn message(&self) -> Option<&str> {
        Some(self.0.failure.message.as_str()).filter(|message| !message.is_empty())
    }

    /// What the model had said.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The calls that had begun, in the order that [`Delta`](super::Delta) numbers them.
    pub fn unfinished_calls(&self) -> &[UnfinishedCall] {
        &self.0.calls
    }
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

/// A [`TurnError`] without the turn.
#[derive(Debug, Clone)]
pub(super) struct Failure {
    pub(super) kind: TurnErrorKind,
    pub(super) code: String,
    pub(super) message: String,
}

impl Failure {
    #[cold]
    pub(super) fn new(kind: TurnErrorKind, message: impl fmt::Display) -> Self {
        Self { kind, code: String::new(), message: message.to_string() }
    }

    /// From a provider's error: an object's JSON, or a bare message.
    #[cold]
    pub(super) fn reported(error: &str) -> Self {
        #[derive(Default, Deserialize)]
        #[serde(default, bound(deserialize = "'de: 'a"))]
        struct Reported<'a> {
            #[serde(alias = "Message")]
            message: Str<'a>,
            status: Str<'a>,
            code: Str<'a>,
            r#type: Str<'a>,
        }

        let Ok(Reported { message, status, code, r#type }) = parse(error) else {
            return Self::new(TurnErrorKind::Provider, error);
        };
        let code = [status, code, r#type].into_iter().find(|code| !code.is_empty());
        let code = code.unwrap_or_default().to_string();
        Self { code, ..Self::new(TurnErrorKind::Provider, &*message) }
    }

    /// From the body of an HTTP error, if that is what this is.
    pub(super) fn of_body(body: &str) -> Option<Self> {
        #[derive(Default, Deserialize)]
        #[serde(default, bound(deserialize = "'de: 'a"))]
        struct Body<'a> {
            error: Str<'a>,
            #[serde(alias = "Message")]
            message: Str<'a>,
        }

        match parse(body).ok()? {
            Body { error, .. } if !error.is_empty() => Some(Self::reported(&error)),
            Body { message, .. } if !message.is_empty() && !message.is_json => {
                Some(Self::reported(body))
            }
            _ => None,
        }
    }

    /// What a stop reason means. No two providers use one word in different senses.
    pub(super) fn of_stop_reason(reason: &str) -> Option<Self> {
        let kind = match reason.to_ascii_lowercase().as_str() {
            "stop" | "tool_calls" | "function_call" | "end_turn" | "tool_use" | "stop_sequence"
            | "pause_turn" | "completed" | "eos" | "eos_token" => return None,
            "length"
            | "model_length"
            | "max_tokens"
            | "max_output_tokens"
            | "incomplete"
            | "model_context_window_exceeded" => TurnErrorKind::CutOff,
            "refusal"
            | "content_filter"
            | "content_filtered"
            | "guardrail_intervened"
            | "safety"
            | "recitation"
            | "blocklist"
            | "prohibited_content"
            | "spii"
            | "image_safety" => TurnErrorKind::Refused,
            "schema_enforcement_failed" => TurnErrorKind::SchemaEnforcementFailed,
            "malformed_function_call"
            | "unexpected_tool_call"
            | "too_many_tool_calls"
            | "malformed_tool_use"
            | "malformed_model_output" => TurnErrorKind::BadCall,
            "error" | "failed" | "insufficient_system_resource" => TurnErrorKind::Provider,
            _ => TurnErrorKind::Stopped,
        };
        Some(Self { kind, code: reason.to_owned(), message: String::new() })
    }
}
