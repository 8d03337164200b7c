//! From a provider's name to the library's marker types.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use kitn_cards::provider::{self as marker, Strict, StrictProvider, StrictRelaxed};
use kitn_cards::turn::AnyProvider;
use kitn_cards::{Finding, Registry, StrictError, ToolList, check_subset};
use serde_json::Value;

use crate::error::{Error, Result};

#[derive(Clone, Copy)]
pub(crate) enum Provider {
    Model(AnyProvider),
    Mcp,
    JsonSchema,
}

type Named<'a> = Vec<(&'a str, &'a Value)>;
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
    pub(crate) check: fn(Named<'_>) -> Checked<()>,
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
            check: |schemas| check_subset::<P>(schemas),
        }
    }
}

impl Provider {
    fn all() -> impl Iterator<Item = Self> {
        AnyProvider::ALL.iter().copied().map(Self::Model).chain([Self::Mcp, Self::JsonSchema])
    }

    pub(crate) fn parser() -> impl TypedValueParser<Value = Self> {
        PossibleValuesParser::new(Self::all().map(Self::name))
            .map(|name| Self::all().find(|it| it.name() == name).expect("clap checked the name"))
    }

    fn name(self) -> &'static str {
        match self {
            Self::Model(provider) => provider.name(),
            Self::Mcp => "mcp",
            Self::JsonSchema => "jsonschema",
        }
    }

    fn modes(self) -> (Projection, Option<StrictMode>) {
        fn both<P: StrictProvider>() -> (Projection, Option<StrictMode>) {
            (Projection::of::<P>(), Some(StrictMode::of::<P>()))
        }

        match self {
            Self::Model(AnyProvider::OpenAi) => both::<marker::OpenAi>(),
            Self::Model(AnyProvider::OpenAiResponses) => both::<marker::OpenAiResponses>(),
            Self::Model(AnyProvider::Anthropic) => both::<marker::Anthropic>(),
            Self::Model(AnyProvider::Bedrock) => both::<marker::Bedrock>(),
            Self::Model(AnyProvider::Gemini) => (Projection::of::<marker::Gemini>(), None),
            Self::Mcp => (Projection::of::<marker::Mcp>(), None),
            Self::JsonSchema => (Projection::of::<marker::JsonSchema>(), None),
        }
    }

    pub(crate) fn plain(self) -> Projection {
        self.modes().0
    }

    pub(crate) fn strict(self) -> Result<StrictMode> {
        self.having("strict mode", |provider| provider.modes().1)
    }

    pub(crate) fn model(self) -> Result<AnyProvider> {
        self.having("replies to read", |provider| match provider {
            Self::Model(provider) => Some(provider),
            Self::Mcp | Self::JsonSchema => None,
        })
    }

    /// What only some providers have, or an error that names them.
    fn having<T>(self, what: &str, get: fn(Self) -> Option<T>) -> Result<T> {
        get(self).ok_or_else(|| {
            let others = Self::all().filter(|other| get(*other).is_some()).map(Self::name);
            let (name, others) = (self.name(), Vec::from_iter(others).join(", "));
            Error::new(format_args!("`{name}` has no {what}; these do: {others}"))
        })
    }
}
