//! The providers whose replies can be read, as types and as values.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::format::{self, Format};
use crate::base::issue::excerpt;
use crate::provider::{self, Provider, Strict, StrictProvider, StrictRelaxed, Target};
use crate::{Offered, Tools, tools};

/// A provider, in any mode, whose replies can be read.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no replies to read",
    note = "name the provider that sent the reply, such as `OpenAi` or `Anthropic`"
)]
pub trait TurnProvider: Provider {
    #[doc(hidden)]
    const ANY: AnyProvider;
}

impl<P: TurnProvider + StrictProvider> TurnProvider for Strict<P> {
    const ANY: AnyProvider = P::ANY;
}

impl<P: TurnProvider + StrictProvider> TurnProvider for StrictRelaxed<P> {
    const ANY: AnyProvider = P::ANY;
}

macro_rules! providers {
    (models: $($module:ident::$type:ident = $name:literal),*; $($others:tt)*) => {
        /// A provider that is chosen at run time. It parses, prints and serialises as its name.
        ///
        /// ```
        /// use kitn_cards::builtin::Link;
        /// use kitn_cards::turn::AnyProvider;
        ///
        /// let provider: AnyProvider = "gemini".parse()?;
        /// assert_eq!(provider.tools::<Link>().len(), 1);
        /// assert_eq!(provider.user_message("Hi")["parts"][0]["text"], "Hi");
        /// let reader = provider.reader();
        /// # Ok::<(), kitn_cards::turn::UnknownProvider>(())
        /// ```
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum AnyProvider {$(
            #[doc = concat!("`", $name, "`")]
            #[serde(rename = $name)]
            $type,
        )*}

        $(impl TurnProvider for provider::$type {
            const ANY: AnyProvider = AnyProvider::$type;
        })*

        impl AnyProvider {
            /// Each of them.
            pub const ALL: &[Self] = &[$(Self::$type),*];

            /// Such as `openai-responses`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$type => $name,)*
                }
            }

            pub(super) const fn format(self) -> &'static Format {
                match self {
                    $(Self::$type => &format::$module::FORMAT,)*
                }
            }

            /// [`tools`], without strict mode. Strict mode is checked when you build, so for that
            /// `match` on the provider and name it as a type.
            pub const fn tools<S: Offered>(self) -> Tools<'static> {
                match self {
                    $(Self::$type => tools::<S, provider::$type>(),)*
                }
            }

            /// The provider without strict mode, as a value that can be given one.
            pub const fn target(self) -> Target {
                match self {
                    $(Self::$type => provider::$type::TARGET,)*
                }
            }
        }
    };
}

provider::with_providers!(providers);

impl AnyProvider {
    /// The provider that a type names, in any mode.
    pub const fn of<P: TurnProvider>() -> Self {
        P::ANY
    }

    /// [`tools`](Self::tools), for an offer or a registry.
    ///
    /// # Errors
    ///
    /// If the cards do not fit the provider, as when it refuses a field's name.
    #[cfg(feature = "offer")]
    pub fn tools_in(
        self,
        catalog: &impl crate::Catalog,
    ) -> Result<crate::ToolList, Box<crate::StrictError>> {
        catalog.project(self.target())
    }

    /// A tool's name, as this provider is offered it.
    pub(crate) fn tool_name(self, declared: &str) -> Cow<'_, str> {
        let keeps_hyphens = self.target().dialect.tool.hyphens || !crate::is_card_tool(declared);
        if keeps_hyphens { declared.into() } else { declared.replace('-', "_").into() }
    }
}

impl fmt::Display for AnyProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for AnyProvider {
    type Err = UnknownProvider;

    fn from_str(name: &str) -> Result<Self, UnknownProvider> {
        let found = Self::ALL.iter().find(|provider| provider.name() == name);
        found.copied().ok_or_else(|| UnknownProvider(name.to_owned()))
    }
}

/// A name that is not an [`AnyProvider`]'s.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct UnknownProvider(String);

impl fmt::Display for UnknownProvider {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names = Vec::from_iter(AnyProvider::ALL.iter().map(|provider| provider.name()));
        write!(f, "{} is not one of the providers {}", excerpt(&self.0), names.join(", "))
    }
}

impl std::error::Error for UnknownProvider {}
