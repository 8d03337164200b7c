//! For the genai crate, 0.7. It needs the feature `genai`.
//!
//! ```
//! use genai::adapter::AdapterKind;
//! use genai::chat::{ChatRequest, ToolCall};
//! use kitn_cards::adapter::{self, ClientCall};
//! use kitn_cards::builtin::Link;
//! use kitn_cards::provider::{Anthropic, StrictRelaxed};
//! use kitn_cards::tools;
//!
//! let cards = tools::<Link, StrictRelaxed<Anthropic>>();
//! let request = ChatRequest::from_user("Where is the example?")
//!     .with_tools(adapter::genai::tools(cards, AdapterKind::Anthropic)?);
//!
//! // One of the reply's `tool_calls()`.
//! let call: ToolCall = serde_json::from_str(
//!     r#"{"call_id": "call_1", "fn_name": "kai_link", "fn_arguments": {"url": "https://example.com"}}"#,
//! )?;
//! let link = call.card::<Link>().expect("a card's tool")?;
//! assert_eq!(link.data.url, "https://example.com");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::borrow::Cow;

use genai::adapter::AdapterKind;
use genai::chat::{Tool, ToolCall};
use serde_json::Value;

use super::call::{CallParts, Sealed, Sent};
use super::definition::{parse, refuse_strict, require};
use super::{ClientCall, ToolsError};
use crate::Tools;
use crate::provider::{Anthropic, Gemini, OpenAi, OpenAiResponses, Provider};

/// The tools of a request to a model of this kind, each with its own `strict`.
///
/// | `kind` | Takes tools for |
/// |---|---|
/// | `OpenAI`, `OpenAIResp` | [`OpenAi`] or [`OpenAiResponses`], in any mode |
/// | `Anthropic` | [`Anthropic`], in any mode |
/// | `Gemini` | [`Gemini`] |
/// | any other | any provider, but not strict |
///
/// # Errors
///
/// If the tools are not those of the table.
pub fn tools(tools: Tools<'_>, kind: AdapterKind) -> Result<Vec<Tool>, ToolsError> {
    match kind {
        // genai picks between OpenAI's two APIs by the model's name.
        AdapterKind::OpenAI | AdapterKind::OpenAIResp => {
            require(tools, &[OpenAi::TARGET, OpenAiResponses::TARGET])
        }
        AdapterKind::Anthropic => require(tools, &[Anthropic::TARGET]),
        AdapterKind::Gemini => require(tools, &[Gemini::TARGET]),
        _ => refuse_strict(
            tools,
            "use a plain provider, or `AdapterKind::OpenAI` if the server copies OpenAI's strict mode",
        ),
    }?;
    let convert = |tool: crate::Tool<'_>| {
        let mut converted = Tool::new(tool.name())
            .with_description(tool.description())
            .with_schema(parse(tool, tool.schema())?);
        // Responses does not take a missing `strict` as `false`. The others do.
        let is_openai = matches!(kind, AdapterKind::OpenAI | AdapterKind::OpenAIResp);
        converted.strict = (tool.is_strict() || is_openai).then_some(tool.is_strict());
        Ok(converted)
    };
    tools.iter().map(convert).collect()
}

/// Of a stream, read the calls that its end event captured: a chunk holds a part of one.
impl ClientCall for ToolCall {}

impl Sealed for ToolCall {
    fn parts(&self) -> Option<CallParts<'_>> {
        let sent = match &self.fn_arguments {
            // What genai cannot parse at the end of a stream, it leaves as a string.
            Value::String(text) => Sent::Doubtful(text),
            value => Sent::Value(Cow::Borrowed(value)),
        };
        Some(CallParts { name: &self.fn_name, id: self.call_id.as_str().into(), sent })
    }
}
