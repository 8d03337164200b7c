//! For the async-openai crate, 0.43: Chat Completions and Responses. It needs the feature
//! `async-openai`.
//!
//! ```
//! use async_openai::types::chat::{ChatCompletionMessageToolCalls, CreateChatCompletionRequest};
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
//! // One of the reply's `message.tool_calls`. With Responses, any item of `output`.
//! let call: ChatCompletionMessageToolCalls = serde_json::from_str(
//!     r#"{"type": "function", "id": "call_1", "function":
//!         {"name": "kai_link", "arguments": "{\"url\":\"https://example.com\"}"}}"#,
//! )?;
//! let link = call.card::<Link>().expect("a card's tool")?;
//! assert_eq!(link.data.url, "https://example.com");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use async_openai::types::chat::{
    ChatCompletionMessageToolCall, ChatCompletionMessageToolCalls, ChatCompletionTools,
};
use async_openai::types::responses::{FunctionToolCall, OutputItem, OutputStatus, Tool};

use super::call::{Parts, Sealed, Sent};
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

impl ClientCall for ChatCompletionMessageToolCall {}

impl Sealed for ChatCompletionMessageToolCall {
    fn parts(&self) -> Option<Parts<'_>> {
        let sent = Sent::Text(&self.function.arguments);
        Some(Parts { name: &self.function.name, id: self.id.as_str().into(), sent })
    }
}

/// A custom tool's call is never a card's.
impl ClientCall for ChatCompletionMessageToolCalls {}

impl Sealed for ChatCompletionMessageToolCalls {
    fn parts(&self) -> Option<Parts<'_>> {
        let Self::Function(call) = self else { return None };
        call.parts()
    }
}

/// The envelope's id is `call_id`. A call whose status is `incomplete` or `in_progress` is refused.
impl ClientCall for FunctionToolCall {}

impl Sealed for FunctionToolCall {
    fn parts(&self) -> Option<Parts<'_>> {
        let sent = match self.status {
            None | Some(OutputStatus::Completed) => Sent::Text(&self.arguments),
            Some(_) => Sent::Unfinished(&self.arguments),
        };
        Some(Parts { name: &self.name, id: self.call_id.as_str().into(), sent })
    }
}

/// Only a function call can be a card's.
impl ClientCall for OutputItem {}

impl Sealed for OutputItem {
    fn parts(&self) -> Option<Parts<'_>> {
        let Self::FunctionCall(call) = self else { return None };
        call.parts()
    }
}
