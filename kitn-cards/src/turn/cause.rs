//! What went wrong with a turn, from the providers' errors and stop reasons.

use std::fmt;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::lenient::Str;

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

/// A `TurnError` without the turn.
#[derive(Debug, Clone)]
pub(super) struct ErrorCause {
    pub(super) kind: TurnErrorKind,
    pub(super) code: String,
    pub(super) message: String,
}

impl ErrorCause {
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

        let Ok(Reported { message, status, code, r#type }) = serde_json::from_str(error) else {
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
            detail: Str<'a>,
        }

        // Gemini puts its error in a list.
        let listed = serde_json::from_str::<Vec<&RawValue>>(body).unwrap_or_default();
        let body = listed.last().map_or(body, |last| last.get());
        match serde_json::from_str(body).ok()? {
            Body { error, .. } if !error.is_empty() => Some(Self::reported(&error)),
            Body { detail, .. } if !detail.is_empty() => {
                Some(Self::new(TurnErrorKind::Provider, &*detail))
            }
            // Mistral's message may be an object.
            Body { message, .. } if message.is_json && message.starts_with(r#"{"detail""#) => {
                Some(Self::reported(body))
            }
            Body { message, .. } if !message.is_empty() && !message.is_json => {
                Some(Self::reported(body))
            }
            _ => None,
        }
    }

    /// What a stop reason means. No two providers use one word in different senses.
    pub(super) fn of_stop_reason(reason: &str, message: &str) -> Option<Self> {
        let kind = match reason.to_ascii_lowercase().as_str() {
            "stop" | "tool_calls" | "function_call" | "end_turn" | "tool_use" | "stop_sequence"
            | "pause_turn" | "compaction" | "completed" | "eos" | "eos_token" => return None,
            "length"
            | "model_length"
            | "max_tokens"
            | "max_output_tokens"
            | "max_messages"
            | "incomplete"
            | "continuation"
            | "steered"
            | "server_timeout"
            | "reasoning_deadline_exceeded"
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
            | "language"
            | "escalation"
            | "model_armor"
            | "pup_limited_disabled"
            | "image_recitation"
            | "image_prohibited_content"
            | "image_safety" => TurnErrorKind::Refused,
            "schema_enforcement_failed" => TurnErrorKind::SchemaEnforcementFailed,
            "malformed_function_call"
            | "unexpected_tool_call"
            | "too_many_tool_calls"
            | "malformed_tool_use"
            | "malformed_model_output" => TurnErrorKind::BadCall,
            "error"
            | "failed"
            | "cancelled"
            | "insufficient_system_resource"
            | "malformed_response"
            | "missing_thought_signature"
            | "no_image"
            | "image_other" => TurnErrorKind::Provider,
            "queued" | "in_progress" => TurnErrorKind::Dropped,
            _ => TurnErrorKind::Stopped,
        };
        Some(Self { kind, code: reason.to_owned(), message: message.to_owned() })
    }
}
