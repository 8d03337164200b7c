//! Requests in each of llama.cpp's three wire formats.

use kitn_cards::provider::OpenAiCompatible;
use kitn_cards::turn::{AnyProvider, ToolChoice};
use kitn_cards::{CardSet, Tool, tools};
use serde_json::{Value, json};

#[derive(Debug, Clone, Copy)]
pub(crate) enum Format {
    Chat,
    Responses,
    Messages,
}

impl Format {
    pub(crate) const ALL: [Self; 3] = [Self::Chat, Self::Responses, Self::Messages];

    pub(crate) fn provider(self) -> AnyProvider {
        match self {
            Self::Chat => AnyProvider::OpenAiCompatible,
            Self::Responses => AnyProvider::OpenAiResponses,
            Self::Messages => AnyProvider::Anthropic,
        }
    }

    pub(crate) fn path(self) -> &'static str {
        match self {
            Self::Chat => "/v1/chat/completions",
            Self::Responses => "/v1/responses",
            Self::Messages => "/v1/messages",
        }
    }

    /// `OpenAiCompatible`'s schemas, in this format's tool definitions.
    pub(crate) fn compatible_tools<S: CardSet>(self) -> Value {
        let define = |tool: Tool<'_>| {
            let (name, description) = (tool.name(), tool.description());
            let schema: Value = serde_json::from_str(tool.schema()).unwrap();
            match self {
                Self::Chat => json!(tool),
                Self::Responses => {
                    json!({"type": "function", "name": name, "description": description, "parameters": schema})
                }
                Self::Messages => {
                    json!({"name": name, "description": description, "input_schema": schema})
                }
            }
        };
        tools::<S, OpenAiCompatible>().iter().map(define).collect()
    }

    /// A streamed request that samples greedily.
    pub(crate) fn request(self, messages: &[Value], tools: Value, max_tokens: usize) -> Value {
        let mut request = match self {
            Self::Chat => {
                json!({"messages": messages, "max_tokens": max_tokens, "stream_options": {"include_usage": true}})
            }
            Self::Responses => json!({"input": messages, "max_output_tokens": max_tokens}),
            Self::Messages => json!({"messages": messages, "max_tokens": max_tokens}),
        };
        request["tools"] = tools;
        request["tool_choice"] = self.provider().tool_choice(ToolChoice::Any).unwrap();
        request["parallel_tool_calls"] = json!(true);
        request["stream"] = json!(true);
        request["temperature"] = json!(0);
        request
    }
}
