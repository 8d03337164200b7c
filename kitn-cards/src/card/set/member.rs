//! A set's members, and reading the one that a type names.

use serde::Serializer;

use super::table::MemberSpec;
use super::{CardBuilder, CardSet, CardVisitor, build};
use crate::base::issue::{Issue, excerpt};
use crate::card::answer::Acceptance;
use crate::card::call::Reader;
use crate::card::version::open_version;
use crate::read::json::Json;
use crate::read::{Outcome, Plan};
use crate::schema::data::Context;
use crate::{Arguments, Card, EventKind, Keyword};

/// All that a derived set asks of a member. A function with a bound on [`CardSet`] would add its
/// own note to the error for a type that is not one, and so repeat that error.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a card",
    note = "add `#[derive(Card)]` to it, in place of any `#[derive(CardData)]`"
)]
pub trait Member: Sized {
    const MEMBER_SPEC: MemberSpec;

    type Answer;

    fn member_accept<A>(
        member: &Self,
        event: &EventKind,
        context: Context<'_>,
        wrap: fn(Self::Answer) -> A,
    ) -> Acceptance<A>;
    fn member_answer<Out: Serializer>(
        answer: &Self::Answer,
        out: Out,
    ) -> Result<Out::Ok, Out::Error>;
    fn member_build<S, B: CardBuilder<S>>(
        card_type: &str,
        builder: B,
        wrap: impl FnOnce(Self) -> S + Copy,
    ) -> Result<B::Output, B>;
    fn member_visit<V: CardVisitor>(member: &Self, visitor: V) -> V::Output;
}

#[diagnostic::do_not_recommend]
impl<M: CardSet<Answer = Own>, Own> Member for M {
    const MEMBER_SPEC: MemberSpec = MemberSpec::of::<M>();

    type Answer = Own;

    #[inline]
    fn member_accept<A>(
        member: &Self,
        event: &EventKind,
        context: Context<'_>,
        wrap: fn(Own) -> A,
    ) -> Acceptance<A> {
        M::accept_in_set(member, event, context).map(|accepted| accepted.map(wrap))
    }

    fn member_answer<Out: Serializer>(answer: &Own, out: Out) -> Result<Out::Ok, Out::Error> {
        M::write_answer(answer, out)
    }

    #[inline]
    fn member_build<S, B: CardBuilder<S>>(
        card_type: &str,
        builder: B,
        wrap: impl FnOnce(Self) -> S + Copy,
    ) -> Result<B::Output, B> {
        M::build_member(card_type, builder, wrap)
    }

    #[inline]
    fn member_visit<V: CardVisitor>(member: &Self, visitor: V) -> V::Output {
        M::visit_member(member, visitor)
    }
}

/// Reads the data of the card of this type, if the set offers it.
#[inline]
pub(crate) fn read_member<S: CardSet>(
    card_type: &str,
    arguments: Arguments<'_>,
    reader: &Reader<Context<'_>>,
) -> Outcome<S> {
    match S::CARDS.iter().find(|card| card.card_type == card_type) {
        Some(card) => read_by(Plan::of(card.node), card_type, arguments, reader),
        None => Outcome::refused(unknown_card(card_type, &mut S::TYPES.iter().copied())),
    }
}

/// [`read_member`] with a given plan, which may be that of a narrowed card.
#[inline]
pub(crate) fn read_by<S: CardSet>(
    plan: &Plan,
    card_type: &str,
    arguments: Arguments<'_>,
    reader: &Reader<Context<'_>>,
) -> Outcome<S> {
    struct Read<'a, 'c>(&'a Plan, Arguments<'a>, &'a Reader<Context<'c>>);

    impl<S> CardBuilder<S> for Read<'_, '_> {
        type Output = Outcome<S>;

        #[inline]
        fn card<C: Card>(self, wrap: impl FnOnce(C) -> S) -> Outcome<S> {
            self.2.read_by(self.0, C::TYPE, self.1).map(wrap)
        }
    }

    build(card_type, Read(plan, arguments, reader))
        .unwrap_or_else(|| Outcome::refused(no_longer_a_card(card_type)))
}

/// Opens the stored data of the set's card of this type, which may be retired.
pub(crate) fn open_member<S: CardSet>(card_type: &str, version: u32, data: Json) -> Outcome<S> {
    struct Open(u32, Json);

    impl<S> CardBuilder<S> for Open {
        type Output = Outcome<S>;

        fn card<C: Card>(self, wrap: impl FnOnce(C) -> S) -> Outcome<S> {
            open_version(self.0, self.1).map(wrap)
        }
    }

    build(card_type, Open(version, data))
        .unwrap_or_else(|| Outcome::refused(no_longer_a_card(card_type)))
}

pub(crate) fn no_longer_a_card(card_type: &str) -> Issue {
    Issue::of(Keyword::UnknownCard, format!("there is no card {}", excerpt(card_type)))
}

#[cold]
pub(crate) fn unknown_card(card_type: &str, offered: &mut dyn Iterator<Item = &str>) -> Issue {
    let offered: Vec<_> = offered.map(crate::tool_name_for_card_type).collect();
    let message = format!(
        "there is no card {}; the cards on offer are: {}",
        excerpt(card_type),
        offered.join(", ")
    );
    Issue::of(Keyword::UnknownCard, message)
}
