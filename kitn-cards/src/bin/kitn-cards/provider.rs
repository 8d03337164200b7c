//! From a provider's name to the library's marker types.

use std::fmt;

use clap::ValueEnum;
use kitn_cards::provider::{self as marker, Strict, StrictProvider, StrictRelaxed};
use kitn_cards::turn::TurnReader;
use kitn_cards::{Finding, Registry, StrictError, ToolList, check_subset};
use serde_json::Value;

use crate::error::{Error, Result};

#[derive(Clone, Copy, ValueEnum)]
#[value(rename_all = "lower")]
pub(crate) enum Provider {
    OpenAi,
    #[value(name = "openai-responses")]
    OpenAiResponses,
    Anthropic,
    Gemini,
    Bedrock,
    Mcp,
    JsonSchema,
}

type Checked<T> = std::result::Result<T, Box<StrictError>>;

/// One provider in one mode.
pub(crate) struct Projection {
    pub(crate) tools: fn(&Registry) -> Checked<ToolList>,
    pub(crate) relaxations: fn(&Registry) -> Vec<Finding>,
}

/// What a provider with a strict mode can do besides.
pub(crate) struct StrictMode {
    pub(crate) exact: Projection,
    pub(crate) relaxed: Projection,
    pub(crate) check: fn(&[(String, Value)]) -> Checked<()>,
}

impl Projection {
    fn of<P: marker::Provider>() -> Self {
        Self { tools: Registry::tools::<P>, relaxations: Registry::relaxations::<P> }
    }
}

impl StrictMode {
    fn of<P: StrictProvider>() -> Self {
        Self {
            exact: Projection::of::<Strict<P>>(),
            relaxed: Projection::of::<StrictRelaxed<P>>(),
            check: |schemas| check_subset::<P>(schemas.iter().map(|(name, it)| (&**name, it))),
        }
    }
}

impl Provider {
    pub(crate) fn plain(self) -> Projection {
        match self {
            Self::OpenAi => Projection::of::<marker::OpenAi>(),
            Self::OpenAiResponses => Projection::of::<marker::OpenAiResponses>(),
            Self::Anthropic => Projection::of::<marker::Anthropic>(),
            Self::Gemini => Projection::of::<marker::Gemini>(),
            Self::Bedrock => Projection::of::<marker::Bedrock>(),
            Self::Mcp => Projection::of::<marker::Mcp>(),
            Self::JsonSchema => Projection::of::<marker::JsonSchema>(),
        }
    }

    pub(crate) fn strict(self) -> Result<StrictMode> {
        match self {
            Self::OpenAi => Ok(StrictMode::of::<marker::OpenAi>()),
            Self::OpenAiResponses => Ok(StrictMode::of::<marker::OpenAiResponses>()),
            Self::Anthropic => Ok(StrictMode::of::<marker::Anthropic>()),
            Self::Bedrock => Ok(StrictMode::of::<marker::Bedrock>()),
            Self::Gemini | Self::Mcp | Self::JsonSchema => Err(Error::new(format_args!(
                "`{self}` has no strict mode; openai, openai-responses, anthropic and bedrock have one"
            ))),
        }
    }

    pub(crate) fn reader(self) -> Result<TurnReader> {
        match self {
            Self::OpenAi => Ok(TurnReader::new::<marker::OpenAi>()),
            Self::OpenAiResponses => Ok(TurnReader::new::<marker::OpenAiResponses>()),
            Self::Anthropic => Ok(TurnReader::new::<marker::Anthropic>()),
            Self::Gemini => Ok(TurnReader::new::<marker::Gemini>()),
            Self::Bedrock => Ok(TurnReader::new::<marker::Bedrock>()),
            Self::Mcp | Self::JsonSchema => Err(Error::new(format_args!(
                "`{self}` has no replies to read; name the provider that sent this one: \
                 openai, openai-responses, anthropic, gemini or bedrock"
            ))),
        }
    }
}

impl fmt::Display for Provider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().expect("no variant is skipped").get_name())
    }
}
