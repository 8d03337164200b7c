//! What a model is offered: a set's cards, projected for one provider.

use std::marker::PhantomData;

use super::CardSet;
use super::table::{HasMembers, MemberSpec, Table, budget_options, prefix};
use crate::ToolSet;
use crate::project::{
    Blamed, BudgetOptions, Constant, Finding, Findings, Job, OutputFormat, Render, ToolLayout,
    Tools, Verdict,
};
use crate::provider::{OutputProvider, Provider};
use crate::schema::CardSpec;

/// What one request can offer: a card, a tool, a set of either, or a pair `(AppCard, AppTool)`.
/// Only this crate implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a card nor a set of cards",
    note = "add `#[derive(Card)]` to a card, or `#[derive(CardSet)]` to an enum of cards"
)]
pub trait Offered: sealed::Sealed {
    #[doc(hidden)]
    const OFFERED: &'static [CardSpec<'static>];
    #[doc(hidden)]
    const BUDGET: BudgetOptions;
    #[doc(hidden)]
    type Blamed<V: Verdict>: Blamed<V>;
}

mod sealed {
    pub trait Sealed {}

    impl<S: super::CardSet> Sealed for S {}
    impl<C, T> Sealed for (C, T) {}
}

#[diagnostic::do_not_recommend]
impl<S: CardSet> Offered for S {
    const OFFERED: &'static [CardSpec<'static>] = S::CARDS;
    const BUDGET: BudgetOptions = S::BUDGET_OPTIONS;
    type Blamed<V: Verdict> = S::Blame<V>;
}

impl<C: CardSet, T: ToolSet> HasMembers for (C, T) {
    const MEMBERS: &'static [MemberSpec] = &[MemberSpec::of::<C>(), MemberSpec::of::<T>()];
}

#[diagnostic::do_not_recommend]
impl<C: CardSet, T: ToolSet> Offered for (C, T) {
    const OFFERED: &'static [CardSpec<'static>] = Table::<Self, false>::CARDS;
    const BUDGET: BudgetOptions = budget_options(BudgetOptions::DEFAULT, Self::MEMBERS);
    type Blamed<V: Verdict> = C::Blame<V>;
}

/// The tool definitions of a card, a set, or cards and tools as `(AppCard, AppTool)`, in one
/// provider's format.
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
pub const fn tools<S: Offered, P: Provider>() -> Tools<'static> {
    Checked::<S, P>::TOOLS
}

struct Checked<S, P>(PhantomData<(S, P)>);

impl<S: Offered, P: Provider> Checked<S, P> {
    const TOOLS: Tools<'static> = {
        let () = <S::Blamed<CompileErrorOf<S, P>>>::RAISED;
        Tools { json: Constant::<ArrayOf<S, P>>::TEXT, layouts: Self::LAYOUTS }
    };

    const LAYOUTS: &'static [ToolLayout] = prefix!(layouts::<S, P>, S::OFFERED.len());
    const JSON: &'static [&'static str] = prefix!(pieces::<S, P>, S::OFFERED.len());
}

/// The tool at position `32 * HIGH + LOW`. Each is its own evaluation, under its own step limit.
struct ToolAt<S, P, const HIGH: usize, const LOW: usize>(PhantomData<(S, P)>);

impl<S: Offered, P: Provider, const HIGH: usize, const LOW: usize> Render
    for ToolAt<S, P, HIGH, LOW>
{
    const JOB: Job = {
        let card = &S::OFFERED[32 * HIGH + LOW];
        Job::Tool(card, P::TARGET.strict_if(card.strict))
    };
}

/// Calls a function with a number below 32 as its last generic argument.
macro_rules! with_constant {
    ($number:expr, $function:ident::<$($generic:ident),*>($($argument:expr)?)) => {
        with_constant!(@ $number, $function [$($generic),*] ($($argument)?)
            0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31)
    };
    (@ $number:expr, $function:ident $generics:tt $arguments:tt $($constant:literal)*) => {
        match $number {
            $($constant => with_constant!(@call $function $generics $constant $arguments),)*
            _ => unreachable!(),
        }
    };
    (@call $function:ident [$($generic:ident),*] $constant:literal $arguments:tt) => {
        $function::<$($generic,)* $constant> $arguments
    };
}

const fn tool_at<S: Offered, P: Provider>(index: usize) -> (&'static str, ToolLayout) {
    const fn high<S: Offered, P: Provider, const HIGH: usize>(
        index: usize,
    ) -> (&'static str, ToolLayout) {
        with_constant!(index, low::<S, P, HIGH>())
    }
    const fn low<S: Offered, P: Provider, const HIGH: usize, const LOW: usize>()
    -> (&'static str, ToolLayout) {
        (Constant::<ToolAt<S, P, HIGH, LOW>>::piece(), Constant::<ToolAt<S, P, HIGH, LOW>>::LAYOUT)
    }
    with_constant!(index / 32, high::<S, P>(index % 32))
}

/// Defines a function that gives one part of each tool, in an array of `N`.
macro_rules! of_each_tool {
    ($($name:ident: $item:ty = $blank:expr, $part:tt;)*) => {$(
        const fn $name<S: Offered, P: Provider, const N: usize>() -> &'static [$item] {
            const {
                &{
                    let (mut items, mut index) = ([$blank; N], 0);
                    while index < S::OFFERED.len() {
                        items[index] = tool_at::<S, P>(index).$part;
                        index += 1;
                    }
                    items
                }
            }
        }
    )*};
}

of_each_tool! {
    pieces: &'static str = "", 0;
    layouts: ToolLayout = ToolLayout::EMPTY, 1;
}

struct ArrayOf<S, P>(PhantomData<(S, P)>);

impl<S: Offered, P: Provider> Render for ArrayOf<S, P> {
    const JOB: Job = Job::Array(Checked::<S, P>::JSON);
}

struct CompileErrorOf<S, P>(PhantomData<(S, P)>);

impl<S: Offered, P: Provider> Render for CompileErrorOf<S, P> {
    const JOB: Job = Job::CompileError(S::OFFERED, Checked::<S, P>::LAYOUTS, P::TARGET, S::BUDGET);
}

impl<S: Offered, P: Provider> Verdict for CompileErrorOf<S, P> {
    const ERROR: &'static str = Constant::<Self>::TEXT;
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
    const JOB: Job = Job::Output(S::CARDS, P::TARGET, S::BUDGET_OPTIONS);
}

impl<S: CardSet, P: OutputProvider> Verdict for OutputOf<S, P> {
    const ERROR: &'static str =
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
pub fn relaxations<S: Offered, P: Provider>() -> Vec<Finding> {
    let found = |card: &CardSpec<'_>| Findings::in_tool(card, P::TARGET.strict_if(card.strict));
    S::OFFERED.iter().flat_map(|card| found(card).relaxations).collect()
}
