//! The providers that tools are projected for, and the three modes.
//!
//! | Mode | `strict` on the wire | What the provider's grammar lacks |
//! |---|---|---|
//! | `P` | off | is kept; what `P` refuses even then moves into a description |
//! | [`Strict<P>`] | on | fails the build |
//! | [`StrictRelaxed<P>`] | on | moves into a description or is encoded, and is enforced on reading |

mod anthropic;
mod bedrock;
mod gemini;
mod json_schema;
mod mcp;
mod openai;
mod openai_responses;
mod regex;
mod subset;

use std::marker::PhantomData;

pub use anthropic::Anthropic;
pub use bedrock::Bedrock;
pub use gemini::Gemini;
pub use json_schema::JsonSchema;
pub use mcp::Mcp;
pub use openai::OpenAi;
pub use openai_responses::OpenAiResponses;
pub use subset::Budget;
pub(crate) use subset::{KeyRule, KeywordSet, RegexRules, SizeLimits, Subset};

/// A provider in a mode: `OpenAi`, `Strict<Anthropic>` and so on.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a provider",
    note = "name one from `kitn_cards::provider`, such as `OpenAi` or `Strict<Anthropic>`"
)]
pub trait Provider: 'static {
    #[doc(hidden)]
    const TARGET: Target;
}

/// A provider with a strict mode whose rules are known.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no strict mode to check against",
    label = "no strict flag, or no known subset of JSON Schema",
    note = "each provider's strict grammar is a different subset, so there is no neutral one",
    note = "use `{Self}` on its own, or name the provider that gets the request: `OpenAi`, `OpenAiResponses`, `Anthropic` or `Bedrock`"
)]
pub trait StrictProvider: Provider {}

/// A provider, in a mode, that takes a structured-output format.
#[diagnostic::on_unimplemented(
    message = "`{Self}` takes no structured-output format",
    note = "use `OpenAi` or `OpenAiResponses` in any mode, or `Gemini`",
    note = "Anthropic's is always strict: use `Strict<Anthropic>` or `StrictRelaxed<Anthropic>`"
)]
pub trait OutputProvider: Provider {}

/// `P` with `strict: true`. A schema that holds anything that `P`'s grammar lacks fails the build.
///
/// Rewrites that lose nothing are made for you: objects are closed, optional fields become
/// required and nullable where `P` demands it, and a disjoint `oneOf` becomes `anyOf`.
pub struct Strict<P>(PhantomData<P>);

/// `P` with `strict: true`, for any card.
///
/// A constraint that `P`'s grammar lacks is restated in the field's description, and a shape that
/// it cannot hold is encoded. Reading a call enforces the one and undoes the other.
pub struct StrictRelaxed<P>(PhantomData<P>);

impl<P: StrictProvider> Provider for Strict<P> {
    const TARGET: Target = Target { mode: Mode::Strict, ..P::TARGET };
}

impl<P: StrictProvider> Provider for StrictRelaxed<P> {
    const TARGET: Target = Target { mode: Mode::Relaxed, ..P::TARGET };
}

mod sealed {
    /// A provider in a mode, as a value.
    #[derive(Clone, Copy)]
    pub struct Target {
        pub(crate) dialect: &'static super::Dialect,
        pub(crate) mode: super::Mode,
    }
}
pub(crate) use sealed::Target;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Plain,
    Strict,
    Relaxed,
}

impl Target {
    const fn plain(dialect: &'static Dialect) -> Self {
        Self { dialect, mode: Mode::Plain }
    }

    /// This target, for a card that its set may have marked as non-strict.
    pub(crate) const fn strict_if(self, strict: bool) -> Self {
        if strict { self } else { Self::plain(self.dialect) }
    }

    pub(crate) const fn is_strict(self) -> bool {
        !matches!(self.mode, Mode::Plain)
    }

    pub(crate) const fn subset(self) -> &'static Subset {
        if self.is_strict() { self.dialect.strict } else { self.dialect.plain }
    }
}

/// One provider's rules and shapes.
pub(crate) struct Dialect {
    /// The marker type's name.
    pub(crate) name: &'static str,
    pub(crate) tool: ToolFrame,
    pub(crate) output: OutputFrame,
    pub(crate) plain: &'static Subset,
    /// The same as `plain` where there is no strict mode.
    pub(crate) strict: &'static Subset,
}

/// The JSON around a tool's name, description and schema.
pub(crate) struct ToolFrame {
    pub(crate) before_name: &'static str,
    pub(crate) before_schema: &'static str,
    /// Opens two objects, for the address of a card's view.
    pub(crate) before_view: Option<&'static str>,
    pub(crate) after_plain: &'static str,
    pub(crate) after_strict: &'static str,
}

impl ToolFrame {
    /// `{"name": .., "description": .., <schema>}`
    const fn named(before_schema: &'static str) -> Self {
        Self {
            before_name: r#"{"name":"#,
            before_schema,
            before_view: None,
            after_plain: "}",
            after_strict: r#","strict":true}"#,
        }
    }
}

/// The JSON around a structured output's name and schema.
pub(crate) struct OutputFrame {
    pub(crate) before_name: Option<&'static str>,
    pub(crate) before_schema: &'static str,
    pub(crate) after_plain: &'static str,
    pub(crate) after_strict: &'static str,
}

impl OutputFrame {
    /// The bare schema.
    const NONE: Self =
        Self { before_name: None, before_schema: "", after_plain: "", after_strict: "" };
}
