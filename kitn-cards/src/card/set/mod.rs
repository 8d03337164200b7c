//! [`CardSet`], and what is made of a set's cards.

mod member;
mod offer;

#[cfg(feature = "registry")]
pub(crate) use member::{no_longer_a_card, unknown_card};
pub(crate) use member::{open_member, read_member};
pub use offer::{Member, card_types, layout, output_format, relaxations, tool_json, tools};

use crate::card::answer::Acceptance;
use crate::project::{Allowance, Blamed, Projects, Verdict};
use crate::provider::Provider;
use crate::schema::CardSpec;
use crate::schema::data::Context;
use crate::{Arguments, Card, CardEnvelope, EventKind, InvalidCard, Reader};

/// The cards that an app offers. Derive it on an enum with one card in each variant.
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

    /// The types of the cards that are kept readable but not offered. They follow the others.
    #[doc(hidden)]
    const RETIRED: &'static [&'static str] = &[];

    #[doc(hidden)]
    const CARDS: &'static [&'static CardSpec<'static>];

    #[doc(hidden)]
    const ALLOWANCE: Allowance = Allowance::DEFAULT;

    /// The positions of the cards that are sent without `strict`.
    #[doc(hidden)]
    const NON_STRICT: &'static [usize] = &[];

    #[doc(hidden)]
    type Projected<P: Provider>: Projects<P>;

    #[doc(hidden)]
    type Blame<V: Verdict>: Blamed<V>;

    /// Builds the card at this position, which is one of `TYPES` and then `RETIRED`.
    #[doc(hidden)]
    fn build<B: CardBuilder<Self>>(index: usize, builder: B) -> B::Output;

    #[doc(hidden)]
    fn visit<V: CardVisitor>(&self, visitor: V) -> V::Output;

    /// Reads a model's tool call. `None` means that the name is not a card's, so the tool is one
    /// of your own.
    ///
    /// It makes the [repairs](crate::RepairKind) that have just one meaning and undoes the strict
    /// modes' encodings, so it is the same call in every mode. [`Reader`] has the options.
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
    const CARDS: &'static [&'static CardSpec<'static>] = &[C::SPEC];

    type Projected<P: Provider> = Self;
    type Blame<V: Verdict> = <C as Card>::Blame<V>;
    type Answer = <C as Card>::Answer;

    fn accept_in_set(
        card: &Self,
        event: &EventKind,
        context: Context<'_>,
    ) -> Acceptance<<C as Card>::Answer> {
        C::accept_event(card, event, context)
    }

    fn build<B: CardBuilder<Self>>(_: usize, builder: B) -> B::Output {
        builder.card(|card: C| card)
    }

    #[inline]
    fn visit<V: CardVisitor>(&self, visitor: V) -> V::Output {
        visitor.card(self)
    }
}
