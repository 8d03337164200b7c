//! What a model is offered: a set's cards, projected for one provider.

use std::marker::PhantomData;

use super::{CardBuilder, CardSet, CardVisitor};
use crate::card::answer::Acceptance;
use crate::project::{
    Blamed, Constant, Finding, Found, Job, Layout, OutputFormat, Projects, Render, Tools, Verdict,
};
use crate::provider::{OutputProvider, Provider};
use crate::schema::CardSpec;
use crate::schema::data::Context;
use crate::{Card, CardData, EventKind};

/// The tool definitions of a card or a set of cards, in one provider's format.
///
/// It is a constant: nothing is built or allocated at run time. Under
/// [`Strict`](crate::provider::Strict), a card that does not fit the provider's grammar makes
/// this call a compile error.
///
/// ```
/// use kitn_cards::builtin::BuiltinCard;
/// use kitn_cards::provider::Anthropic;
///
/// const TOOLS: &str = kitn_cards::tools::<BuiltinCard, Anthropic>().json();
/// assert!(TOOLS.starts_with(r#"[{"name":"kai_confirm""#));
/// ```
pub const fn tools<S: CardSet, P: Provider>() -> Tools<'static> {
    Checked::<S, P>::TOOLS
}

struct Checked<S, P>(PhantomData<(S, P)>);

impl<S: CardSet, P: Provider> Checked<S, P> {
    const TOOLS: Tools<'static> = {
        let () = <S::Blame<FailureOf<S, P>>>::RAISED;
        Tools { json: Constant::<ArrayOf<S, P>>::TEXT, layouts: <S::Projected<P>>::LAYOUTS }
    };
}

/// All that a derived set asks of a card. A function with a bound on [`Card`] would add its own
/// note to the error for a type that is not one, and so repeat that error.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a card",
    note = "add `#[derive(Card)]` to it, in place of any `#[derive(CardData)]`"
)]
pub trait Member {
    const SPEC: &'static CardSpec<'static>;

    type Card: Card;
    type Answer: CardData + serde::Serialize;

    fn accept<A>(
        &self,
        event: &EventKind,
        context: Context<'_>,
        wrap: fn(Self::Answer) -> A,
    ) -> Acceptance<A>;
    fn build<S, B: CardBuilder<S>>(builder: B, wrap: impl FnOnce(Self) -> S) -> B::Output
    where
        Self: Sized;
    fn visit<V: CardVisitor>(&self, visitor: V) -> V::Output;
}

#[diagnostic::do_not_recommend]
impl<C: Card> Member for C {
    const SPEC: &'static CardSpec<'static> = <C as Card>::SPEC;

    type Card = C;
    type Answer = <C as Card>::Answer;

    #[inline]
    fn accept<A>(
        &self,
        event: &EventKind,
        context: Context<'_>,
        wrap: fn(<C as Card>::Answer) -> A,
    ) -> Acceptance<A> {
        C::accept_event(self, event, context).map(|accepted| accepted.map(wrap))
    }

    #[inline]
    fn build<S, B: CardBuilder<S>>(builder: B, wrap: impl FnOnce(C) -> S) -> B::Output {
        builder.card(wrap)
    }

    #[inline]
    fn visit<V: CardVisitor>(&self, visitor: V) -> V::Output {
        visitor.card(self)
    }
}

/// The type of each card.
pub const fn card_types<const N: usize>(cards: &[&CardSpec<'static>]) -> [&'static str; N] {
    let (mut types, mut index) = ([""; N], 0);
    while index < N {
        types[index] = cards[index].card_type;
        index += 1;
    }
    types
}

struct ToolOf<C, P, const STRICT: bool>(PhantomData<(C, P)>);

impl<C: Card, P: Provider, const STRICT: bool> Render for ToolOf<C, P, STRICT> {
    const JOB: Job = Job::Tool(<C as Card>::SPEC, P::TARGET.strict_if(STRICT));
}

/// One card's tool, for a set to copy into its array.
pub const fn tool_json<C: Card, P: Provider, const STRICT: bool>() -> &'static str {
    Constant::<ToolOf<C, P, STRICT>>::piece()
}

/// Where the parts of [`tool_json`] lie.
pub const fn layout<C: Card, P: Provider, const STRICT: bool>() -> Layout {
    Constant::<ToolOf<C, P, STRICT>>::LAYOUT
}

impl<C: Card, P: Provider> Projects<P> for C {
    const JSON: &'static [&'static str] = &[tool_json::<C, P, true>()];
    const LAYOUTS: &'static [Layout] = &[layout::<C, P, true>()];
}

struct ArrayOf<S, P>(PhantomData<(S, P)>);

impl<S: CardSet, P: Provider> Render for ArrayOf<S, P> {
    const JOB: Job = Job::Array(<S::Projected<P>>::JSON);
}

struct FailureOf<S, P>(PhantomData<(S, P)>);

impl<S: CardSet, P: Provider> Render for FailureOf<S, P> {
    const JOB: Job = Job::Failure(S::CARDS, <S::Projected<P>>::LAYOUTS, P::TARGET, S::ALLOWANCE);
}

impl<S: CardSet, P: Provider> Verdict for FailureOf<S, P> {
    const FAILURE: &'static str = Constant::<Self>::TEXT;
}

/// Asks for a reply that is one card, or one of a set. It is a constant, under the same checks as
/// [`tools`](crate::tools).
///
/// | `P` | Where it goes in the request |
/// |---|---|
/// | `OpenAi`, in any mode; `OpenAiCompatible` | `response_format` |
/// | `OpenAiResponses`, in any mode | `text.format` |
/// | `Strict<Anthropic>`, `StrictRelaxed<Anthropic>` | `output_config.format` |
/// | `Strict<Bedrock>`, `StrictRelaxed<Bedrock>` | `outputConfig.textFormat` |
/// | `Gemini` | `generationConfig.responseJsonSchema` |
///
/// ```
/// use kitn_cards::builtin::Tasks;
/// use kitn_cards::provider::{OpenAi, Strict};
///
/// const FORMAT: &str = kitn_cards::output_format::<Tasks, Strict<OpenAi>>().json();
/// assert!(FORMAT.starts_with(r#"{"type":"json_schema","json_schema":{"name":"kai_tasks""#));
/// ```
pub const fn output_format<S: CardSet, P: OutputProvider>() -> OutputFormat {
    OutputOf::<S, P>::FORMAT
}

struct OutputOf<S, P>(PhantomData<(S, P)>);

impl<S: CardSet, P: OutputProvider> Render for OutputOf<S, P> {
    const JOB: Job = Job::Output(S::CARDS, P::TARGET, S::ALLOWANCE);
}

impl<S: CardSet, P: OutputProvider> Verdict for OutputOf<S, P> {
    const FAILURE: &'static str =
        if Constant::<Self>::LAYOUT.violations > 0 { Constant::<Self>::TEXT } else { "" };
}

impl<S: CardSet, P: OutputProvider> OutputOf<S, P> {
    const FORMAT: OutputFormat = {
        let () = <S::Blame<Self>>::RAISED;
        OutputFormat { json: Constant::<Self>::TEXT, layout: Constant::<Self>::LAYOUT }
    };
}

/// What a projection moves into descriptions or encodes, for each card of a set. All of it is
/// still enforced when a call is read.
///
/// ```
/// use kitn_cards::builtin::Confirm;
/// use kitn_cards::provider::{Anthropic, StrictRelaxed};
///
/// let relaxed = kitn_cards::relaxations::<Confirm, StrictRelaxed<Anthropic>>();
/// assert_eq!(relaxed[0].to_string(), "confirm: actions: `maxItems`: not in the grammar");
/// ```
pub fn relaxations<S: CardSet, P: Provider>() -> Vec<Finding> {
    let cards = S::CARDS.iter().enumerate();
    cards
        .flat_map(|(index, card)| {
            Found::in_tool(card, P::TARGET.strict_if(!S::NON_STRICT.contains(&index))).relaxations
        })
        .collect()
}
