//! Reading the card of a set that a type names.

use super::{CardBuilder, CardSet};
use crate::base::issue::{Issue, excerpt};
use crate::card::read_card;
use crate::read::{Options, Outcome, Source, UNLIMITED, open};
use crate::{Arguments, Card, Keyword, Limits};

/// Reads the data of the set's card of this type.
#[inline]
pub(crate) fn read_member<S: CardSet>(
    card_type: &str,
    arguments: Arguments<'_>,
    options: Options,
    limits: &Limits,
) -> Outcome<S> {
    struct Read<'a>(Arguments<'a>, Options, &'a Limits);

    impl<S> CardBuilder<S> for Read<'_> {
        type Output = Outcome<S>;

        #[inline]
        fn card<C: Card>(self, wrap: impl FnOnce(C) -> S) -> Outcome<S> {
            read_card(self.0, self.1, self.2).map(wrap)
        }
    }

    build_member(card_type, Read(arguments, options, limits))
}

/// Opens the stored data of the set's card of this type.
pub(crate) fn open_member<S: CardSet>(card_type: &str, data: Arguments<'_>) -> Outcome<S> {
    struct Open<'a>(Arguments<'a>);

    impl<S> CardBuilder<S> for Open<'_> {
        type Output = Outcome<S>;

        #[inline]
        fn card<C: Card>(self, wrap: impl FnOnce(C) -> S) -> Outcome<S> {
            open(self.0, Source::Store, &UNLIMITED).map(wrap)
        }
    }

    build_member(card_type, Open(data))
}

#[inline]
fn build_member<S: CardSet>(
    card_type: &str,
    builder: impl CardBuilder<S, Output = Outcome<S>>,
) -> Outcome<S> {
    match S::TYPES.iter().position(|known| *known == card_type) {
        Some(index) => S::build(index, builder),
        None => Outcome::refused(unknown_card(card_type, &mut S::TYPES.iter().copied())),
    }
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
