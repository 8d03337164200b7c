//! The chunks of the stream, in the AI SDK's own names.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use crate::interop::relay::{CardState, Output};

/// The response's headers. The last keeps a proxy from holding chunks back.
pub const HEADERS: [(&str, &str); 4] = [
    ("content-type", "text/event-stream"),
    ("cache-control", "no-cache"),
    ("x-vercel-ai-ui-message-stream", "v1"),
    ("x-accel-buffering", "no"),
];

pub(super) const DONE: &str = "data: [DONE]\n\n";

#[derive(Serialize)]
#[serde(tag = "type", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(super) enum Chunk<'a> {
    /// It has no `messageId`, so the client keeps that of the message which it continues.
    Start,
    StartStep,
    FinishStep,
    Finish {
        finish_reason: &'a str,
    },
    Error {
        error_text: &'a str,
    },
    TextStart {
        id: &'a str,
    },
    TextDelta {
        id: &'a str,
        delta: &'a str,
    },
    TextEnd {
        id: &'a str,
    },
    ReasoningStart {
        id: &'a str,
    },
    ReasoningDelta {
        id: &'a str,
        delta: &'a str,
    },
    ReasoningEnd {
        id: &'a str,
    },
    DataCard {
        id: &'a str,
        data: &'a CardState<'a>,
    },
    ToolInputAvailable {
        tool_call_id: &'a str,
        tool_name: &'a str,
        input: &'a RawValue,
        provider_executed: bool,
        provider_metadata: Metadata,
    },
    /// The client does not resubmit for the output of a call that is `provider_executed`.
    ToolOutputAvailable {
        tool_call_id: &'a str,
        output: &'a Output,
        provider_executed: bool,
    },
}

/// The client posts this back with the call's output. It tells a request that is sent again from
/// the same answer to a card that was asked again.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Metadata {
    kitn: Asked,
}

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
struct Asked {
    counter: u64,
}

impl Metadata {
    pub(super) fn asked_at(counter: u64) -> Self {
        Self { kitn: Asked { counter } }
    }

    pub(super) fn counter(self) -> u64 {
        self.kitn.counter
    }
}
