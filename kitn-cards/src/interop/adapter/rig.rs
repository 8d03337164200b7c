//! For the rig-core crate, 0.44. It needs the feature `rig`.
//!
//! Leave rig's `with_strict_tools()` off: it makes every tool strict by rewriting its schema.
//! Strict cards go through [`provider_tools`].
//!
//! ```
//! use kitn_cards::adapter::{self, ClientCall};
//! use kitn_cards::builtin::Link;
//! use kitn_cards::provider::OpenAi;
//! use kitn_cards::tools;
//! use rig_core::completion::{CompletionRequest, FinishReason};
//! use rig_core::message::{ToolCall, ToolFunction, ToolName};
//!
//! let request = CompletionRequest::new("Where is the example?")
//!     .tools(adapter::rig::tools(tools::<Link, OpenAi>())?);
//!
//! // One of the reply's `tool_calls()`, and its `finish_reason()`.
//! let function = ToolFunction::parse(ToolName::new("kai_link")?, r#"{"url":"https://example.com"}"#);
//! let (call, reason) = (ToolCall::from_wire("call_1", function), Some(FinishReason::ToolCalls));
//! let link = adapter::rig::with_finish_reason(&call, reason).card::<Link>().expect("a card's tool")?;
//! assert_eq!(link.data.url, "https://example.com");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::borrow::Cow;

use rig_core::completion::{FinishReason, ProviderToolDefinition, ToolDefinition};
use rig_core::message::{ToolCall, ToolName};
use serde_json::{Map, Value};

use super::call::{CallParts, Sealed, Sent};
use super::definition::{parse, refuse_strict, require};
use super::{ClientCall, ToolsError};
use crate::provider::{Anthropic, OpenAi, OpenAiResponses, Provider};
use crate::{Tool, Tools};

/// For `CompletionRequest::tools`, with any of rig's models. Make the tools for the provider that
/// gets the request.
///
/// # Errors
///
/// If a tool is strict, which a `ToolDefinition` cannot say. Use [`provider_tools`] then.
pub fn tools(tools: Tools<'_>) -> Result<Vec<ToolDefinition>, ToolsError> {
    refuse_strict(tools, "rig's `ToolDefinition` has no such field, so use `rig::provider_tools`")?;
    let convert = |tool: Tool<'_>| {
        let name = ToolName::new(tool.name()).expect("a card's tool name starts with `kai_`");
        Ok(ToolDefinition::new(name, tool.description(), parse(tool, tool.schema())?))
    };
    tools.iter().map(convert).collect()
}

/// For `CompletionRequest::provider_tools`, which sends each tool as it is, with its own `strict`,
/// after the request's other tools. They have to be in the format of the model's API.
///
/// # Errors
///
/// If the tools were not made for [`OpenAi`], [`OpenAiResponses`] or [`Anthropic`], in any mode.
pub fn provider_tools(tools: Tools<'_>) -> Result<Vec<ProviderToolDefinition>, ToolsError> {
    require(tools, &[OpenAi::TARGET, OpenAiResponses::TARGET, Anthropic::TARGET])?;
    let convert = |tool: Tool<'_>| {
        let mut config: Map<String, Value> = parse(tool, tool.json())?;
        // rig insists on a type, which Anthropic leaves optional.
        let kind = config.shift_remove("type");
        let kind = kind.as_ref().and_then(Value::as_str).unwrap_or("custom").to_owned();
        Ok(ProviderToolDefinition { kind, config })
    };
    tools.iter().map(convert).collect()
}

/// A call with its reply's finish reason. Only that tells a call with no arguments from one that
/// was cut off before them.
///
/// If rig set `invalid_arguments`, that text is read, and never what rig salvaged from it.
pub fn with_finish_reason(call: &ToolCall, reason: Option<FinishReason>) -> impl ClientCall {
    Finished {
        call,
        ended_well: matches!(reason, Some(FinishReason::Stop | FinishReason::ToolCalls)),
    }
}

struct Finished<'a> {
    call: &'a ToolCall,
    ended_well: bool,
}

impl ClientCall for Finished<'_> {}

impl Sealed for Finished<'_> {
    fn parts(&self) -> Option<CallParts<'_>> {
        let ToolCall { function, id, .. } = self.call;
        let sent = match &function.invalid_arguments {
            Some(text) => Sent::Doubtful(text),
            None if function.arguments.is_empty() && !self.ended_well => Sent::Doubtful(""),
            None => Sent::Value(Cow::Owned(function.arguments_value())),
        };
        Some(CallParts { name: function.name.as_str(), id: id.wire(), sent })
    }
}
