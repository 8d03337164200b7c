//! The providers that tools are projected for, and the three modes.
//!
//! | Mode | `strict` on the wire | What the provider's grammar lacks |
//! |---|---|---|
//! | `P` | off | is kept; what `P` refuses even then moves into a description |
//! | [`Strict<P>`] | on | fails the build |
//! | [`StrictRelaxed<P>`] | on | moves into a description or is encoded, and is enforced on reading |

mod anthropic;
mod bedrock;
mod dialect;
mod gemini;
mod json_schema;
mod mcp;
mod openai;
mod openai_compatible;
mod openai_responses;
mod regex;
mod subset;
mod target;

use std::marker::PhantomData;

pub(crate) use dialect::{Dialect, OutputFrame, ToolFrame};
pub use subset::Budget;
pub(crate) use subset::{KeyRule, KeywordSet, LiteralKinds, RegexRules, SizeLimits, Subset};
pub(crate) use target::Mode;
pub use target::Target;

/// The one list of providers, handed to a macro: each one's module, type and name. A model's
/// replies are read by the module of the same name in `turn::format`. Stored turns hold a model's
/// name or position, so new ones go last.
macro_rules! with_providers {
    ($then:ident) => {
        $then! {
            models:
                openai::OpenAi = "openai",
                openai_responses::OpenAiResponses = "openai-responses",
                anthropic::Anthropic = "anthropic",
                gemini::Gemini = "gemini",
                bedrock::Bedrock = "bedrock",
                openai_compatible::OpenAiCompatible = "openai-compatible";
            others:
                mcp::Mcp = "mcp",
                json_schema::JsonSchema = "jsonschema";
        }
    };
}
#[cfg(feature = "turn")]
pub(crate) use with_providers;

macro_rules! export {
    ($($group:ident: $($module:ident::$type:ident = $name:literal),*;)*) => {
        $($(pub use $module::$type;)*)*
        $($(impl sealed::Sealed for $type {})*)*

        /// Each provider's name, and its plain mode.
        const NAMED: &[(&str, Target)] = &[$($(($name, $type::TARGET),)*)*];
    };
}

with_providers!(export);

/// A provider in a mode: `OpenAi`, `Strict<Anthropic>` and so on. Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a provider",
    note = "name one from `kitn_cards::provider`, such as `OpenAi` or `Strict<Anthropic>`"
)]
pub trait Provider: sealed::Sealed + 'static {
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
    note = "use `OpenAi` or `OpenAiResponses` in any mode, `OpenAiCompatible` or `Gemini`",
    note = "Anthropic's and Bedrock's are always strict: name them as in `Strict<Anthropic>` or `StrictRelaxed<Bedrock>`"
)]
pub trait OutputProvider: Provider {}

/// `P` with `strict: true`. A schema that holds anything that `P`'s grammar lacks fails the build.
///
/// Rewrites that lose nothing are made for you: objects are closed, optional fields become
/// required and nullable where `P` demands it, and a disjoint `oneOf` becomes `anyOf`.
///
/// ```
/// use kitn_cards::builtin::Tasks;
/// use kitn_cards::provider::{OpenAi, Strict};
///
/// const TOOLS: &str = kitn_cards::tools::<Tasks, Strict<OpenAi>>().json();
/// assert!(TOOLS.contains(r#""strict":true"#));
/// ```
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
    pub trait Sealed {}

    impl<P> Sealed for super::Strict<P> {}
    impl<P> Sealed for super::StrictRelaxed<P> {}
}
