use std::fmt;

use serde_json::Value;

use super::AnyProvider;
use crate::Card;

/// Whether the model has to call a tool.
///
/// Some models refuse to be forced, by `Any` or `Tool`: Claude Opus and Sonnet 5.5 and 5.6, Fable
/// and Mythos 5.1 and 5.2, and any Claude with extended thinking. llama.cpp ignores `Tool`, and
/// Ollama ignores all four. Where that matters, offer only the one tool.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
#[non_exhaustive]
pub enum ToolChoice<'a> {
    /// The model decides.
    #[default]
    Auto,
    /// It may call none.
    None,
    /// It must call at least one.
    Any,
    /// It must call the tool of this name.
    Tool(&'a str),
}

impl ToolChoice<'static> {
    /// The model must show this card.
    pub const fn card<C: Card>() -> Self {
        Self::Tool(C::TOOL_NAME)
    }
}

impl AnyProvider {
    /// The value of the request's `tool_choice`, of Gemini's `toolConfig`, or of Bedrock's
    /// `toolConfig.toolChoice`.
    ///
    /// ```
    /// use kitn_cards::builtin::Link;
    /// use kitn_cards::turn::{AnyProvider, ToolChoice};
    ///
    /// let choice = AnyProvider::Anthropic.tool_choice(ToolChoice::card::<Link>())?;
    /// assert_eq!(choice.to_string(), r#"{"type":"tool","name":"kai_link"}"#);
    /// # Ok::<(), kitn_cards::turn::UnsupportedChoice>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Bedrock has no way to say [`ToolChoice::None`].
    pub fn tool_choice(self, choice: ToolChoice<'_>) -> Result<Value, UnsupportedChoice> {
        let name;
        let choice = match choice {
            ToolChoice::Tool(declared) => {
                name = self.tool_name(declared);
                ToolChoice::Tool(&name)
            }
            other => other,
        };
        (self.format().tool_choice)(choice).ok_or(UnsupportedChoice(Reason::CannotForbid(self)))
    }
}

/// A [`ToolChoice`] that the provider has no way to say, or whose tool is not in the request.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnsupportedChoice(pub(super) Reason);

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Reason {
    CannotForbid(AnyProvider),
    NotOffered(String),
}

impl fmt::Display for UnsupportedChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Reason::CannotForbid(provider) => {
                write!(
                    f,
                    "`{provider}` cannot forbid tool calls; ask the model in the prompt instead"
                )
            }
            Reason::NotOffered(name) => {
                write!(f, "the tool `{name}` is forced, but is not on offer")
            }
        }
    }
}

impl std::error::Error for UnsupportedChoice {}
