//! [`CardSet`], and what is made of a set's cards.

mod member;
pub(crate) mod table;
mod tools;

pub use member::Member;
pub(crate) use member::{no_longer_a_card, open_member, read_member};
#[cfg(feature = "offer")]
pub(crate) use member::{read_by, unknown_card};
use serde::Serializer;
pub use tools::{Offered, output_format, relaxations, tools};

use crate::card::answer::{Acceptance, serialize_answer};
use crate::project::{Blamed, BudgetOptions, Verdict};
use crate::schema::CardSpec;
use crate::schema::data::Context;
use crate::{Arguments, Card, CardEnvelope, EventKind, InvalidCard, Reader};

/// The cards that an app offers. Derive it on an enum with a card, or another set, in each variant.
///
/// ```
/// use kitn_cards::CardSet;
/// use kitn_cards::builtin::{Confirm, Link};
///
/// #[derive(CardSet)]
/// enum AppCard {
///     Confirm(Confirm),
///     Link(Link),
/// }
///
/// assert_eq!(AppCard::TYPES, ["confirm", "link"]);
/// let read = AppCard::from_tool_call("kai_link", r#"{"url":"https://example.com"}"#, "1");
/// assert!(matches!(read.expect("a card's tool")?.data, AppCard::Link(_)));
/// assert!(AppCard::from_tool_call("search", "{}", "2").is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` is neither a card nor a set of cards",
    note = "add `#[derive(Card)]` to a card, or `#[derive(CardSet)]` to an enum of cards"
)]
pub trait CardSet: Sized {
    /// The type of each card that is on offer, in order.
    const TYPES: &'static [&'static str];

    /// A card's own answer type or, for an enum, the enum of answers that the derive makes:
    /// `AppCardAnswer` for `AppCard`.
    type Answer: serde::Serialize;

    #[doc(hidden)]
    fn accept_in_set(
        card: &Self,
        event: &EventKind,
        context: Context<'_>,
    ) -> Acceptance<Self::Answer>;

    #[doc(hidden)]
    fn write_answer<Out: Serializer>(
        answer: &Self::Answer,
        out: Out,
    ) -> Result<Out::Ok, Out::Error> {
        serde::Serialize::serialize(answer, out)
    }

    #[doc(hidden)]
    const CARDS: &'static [CardSpec<'static>];

    /// The cards that are kept readable but not offered.
    #[doc(hidden)]
    const RETIRED: &'static [CardSpec<'static>] = &[];

    #[doc(hidden)]
    const BUDGET_OPTIONS: BudgetOptions = BudgetOptions::DEFAULT;

    #[doc(hidden)]
    type Blame<V: Verdict>: Blamed<V>;

    /// Builds the card of this type, inside the sets around this one, or gives the builder back.
    #[doc(hidden)]
    fn build_member<S, B: CardBuilder<S>>(
        card_type: &str,
        builder: B,
        wrap: impl FnOnce(Self) -> S + Copy,
    ) -> Result<B::Output, B>;

    #[doc(hidden)]
    fn visit_member<V: CardVisitor>(set: &Self, visitor: V) -> V::Output;

    /// Reads a model's tool call. `None` means that the name is not a card's, so the tool is one
    /// of your own.
    ///
    /// It makes the [repairs](crate::RepairKind) that have just one meaning and undoes the strict
    /// modes' encodings, so it is the same call in every mode. [`Reader`] has the options.
    ///
    /// # Errors
    ///
    /// `Some(Err(_))` if the set does not offer the card, the arguments break its rules, or the id
    /// is empty. Send the model its [`correction`](InvalidCard::correction).
    #[inline]
    fn from_tool_call<'a>(
        name: &str,
        arguments: impl Into<Arguments<'a>>,
        id: &str,
    ) -> Option<Result<CardEnvelope<Self>, InvalidCard<Self>>> {
        Reader::new().tool_call(name, arguments, id)
    }
}

#[doc(hidden)]
pub trait CardBuilder<S> {
    type Output;

    fn card<C: Card>(self, wrap: impl FnOnce(C) -> S) -> Self::Output;
}

#[doc(hidden)]
pub trait CardVisitor {
    type Output;

    fn card<C: Card>(self, card: &C) -> Self::Output;
}

#[diagnostic::do_not_recommend]
impl<C: Card> CardSet for C {
    const TYPES: &'static [&'static str] = &[C::TYPE];
    const CARDS: &'static [CardSpec<'static>] = std::slice::from_ref(C::SPEC);

    type Blame<V: Verdict> = <C as Card>::Blame<V>;
    type Answer = <C as Card>::Answer;

    fn accept_in_set(
        card: &Self,
        event: &EventKind,
        context: Context<'_>,
    ) -> Acceptance<<C as Card>::Answer> {
        C::accept_event(card, event, context)
    }

    fn write_answer<Out: Serializer>(
        answer: &<C as Card>::Answer,
        out: Out,
    ) -> Result<Out::Ok, Out::Error> {
        serialize_answer(answer, out)
    }

    #[inline]
    fn build_member<S, B: CardBuilder<S>>(
        card_type: &str,
        builder: B,
        wrap: impl FnOnce(Self) -> S + Copy,
    ) -> Result<B::Output, B> {
        if card_type == C::TYPE { Ok(builder.card(wrap)) } else { Err(builder) }
    }

    #[inline]
    fn visit_member<V: CardVisitor>(card: &Self, visitor: V) -> V::Output {
        visitor.card(card)
    }
}

/// Builds the set's card of this type, if it has one, retired or not.
#[inline]
pub(crate) fn build<S: CardSet, B: CardBuilder<S>>(
    card_type: &str,
    builder: B,
) -> Option<B::Output> {
    S::build_member(card_type, builder, |set| set).ok()
}
