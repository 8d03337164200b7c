//! For the async-openai crate, 0.43: Chat Completions and Responses. It needs the feature
//! `async-openai`.
//!
//! ```
//! use async_openai::types::chat::{ChatChoice, CreateChatCompletionRequest};
//! use kitn_cards::adapter::{self, ClientCall};
//! use kitn_cards::builtin::Link;
//! use kitn_cards::provider::{OpenAi, StrictRelaxed};
//! use kitn_cards::tools;
//!
//! let request = CreateChatCompletionRequest {
//!     tools: Some(adapter::async_openai::chat_tools(tools::<Link, StrictRelaxed<OpenAi>>())?),
//!     ..Default::default()
//! };
//!
//! // One of the reply's `choices`. With Responses, call `card` on any item of `output`.
//! let choice: ChatChoice = serde_json::from_str(
//!     r#"{"index": 0, "finish_reason": "tool_calls", "message": {"role": "assistant", "tool_calls": [
//!         {"type": "function", "id": "call_1", "function":
//!             {"name": "kai_link", "arguments": "{\"url\":\"https://example.com\"}"}}
//!     ]}}"#,
//! )?;
//! let calls = choice.message.tool_calls.unwrap_or_default();
//! let call = adapter::async_openai::with_finish_reason(&calls[0], choice.finish_reason);
//! let link = call.card::<Link>().expect("a card's tool")?;
//! assert_eq!(link.data.url, "https://example.com");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use async_openai::types::chat::{
    ChatCompletionMessageToolCalls, ChatCompletionTools, FinishReason,
};
use async_openai::types::responses::{FunctionToolCall, OutputItem, OutputStatus, Tool};

use super::call::{CallParts, Sealed, Sent};
use super::definition::verbatim;
use super::{ClientCall, ToolsError};
use crate::Tools;
use crate::provider::{OpenAi, OpenAiResponses};

/// The `tools` of a Chat Completions request, each with its own `strict`.
///
/// # Errors
///
/// If the tools were not made for [`OpenAi`], in any mode.
pub fn chat_tools(tools: Tools<'_>) -> Result<Vec<ChatCompletionTools>, ToolsError> {
    verbatim::<OpenAi, _>(tools)
}

/// The `tools` of a Responses request. `strict` is always set, since the API does not take its
/// absence as `false`.
///
/// # Errors
///
/// If the tools were not made for [`OpenAiResponses`], in any mode.
pub fn responses_tools(tools: Tools<'_>) -> Result<Vec<Tool>, ToolsError> {
    verbatim::<OpenAiResponses, _>(tools)
}

/// A Chat Completions call with its choice's finish reason. Only that tells a call with no
/// arguments from one that was cut off before them. A custom tool's call is never a card's.
pub fn with_finish_reason(
    call: &ChatCompletionMessageToolCalls,
    reason: Option<FinishReason>,
) -> impl ClientCall {
    Finished {
        call,
        ended_well: matches!(reason, Some(FinishReason::Stop | FinishReason::ToolCalls)),
    }
}

struct Finished<'a> {
    call: &'a ChatCompletionMessageToolCalls,
    ended_well: bool,
}

impl ClientCall for Finished<'_> {}

impl Sealed for Finished<'_> {
    fn parts(&self) -> Option<CallParts<'_>> {
        let ChatCompletionMessageToolCalls::Function(call) = self.call else { return None };
        let text = &call.function.arguments;
        let sent = if self.ended_well { Sent::Text(text) } else { Sent::Doubtful(text) };
        Some(CallParts { name: &call.function.name, id: call.id.as_str().into(), sent })
    }
}

/// The envelope's id is `call_id`. A call whose status is `incomplete` or `in_progress` is refused.
impl ClientCall for FunctionToolCall {}

impl Sealed for FunctionToolCall {
    fn parts(&self) -> Option<CallParts<'_>> {
        let sent = match self.status {
            None | Some(OutputStatus::Completed) => Sent::Text(&self.arguments),
            Some(_) => Sent::Unfinished(&self.arguments),
        };
        Some(CallParts { name: &self.name, id: self.call_id.as_str().into(), sent })
    }
}

/// Only a function call can be a card's.
impl ClientCall for OutputItem {}

impl Sealed for OutputItem {
    fn parts(&self) -> Option<CallParts<'_>> {
        let Self::FunctionCall(call) = self else { return None };
        call.parts()
    }
}
