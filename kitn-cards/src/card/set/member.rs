//! Reading the card of a set that a type names.

use super::{CardBuilder, CardSet};
use crate::base::issue::{Issue, excerpt};
use crate::card::call::Reader;
use crate::card::version::open_version;
use crate::read::Outcome;
use crate::read::json::Json;
use crate::schema::data::Context;
use crate::{Arguments, Card, Keyword};

/// Reads the data of the card of this type, if the set offers it.
#[inline]
pub(crate) fn read_member<S: CardSet>(
    card_type: &str,
    arguments: Arguments<'_>,
    reader: &Reader<Context<'_>>,
) -> Outcome<S> {
    struct Read<'a, 'c>(Arguments<'a>, &'a Reader<Context<'c>>);

    impl<S> CardBuilder<S> for Read<'_, '_> {
        type Output = Outcome<S>;

        #[inline]
        fn card<C: Card>(self, wrap: impl FnOnce(C) -> S) -> Outcome<S> {
            self.1.read(C::TYPE, self.0).map(wrap)
        }
    }

    match S::TYPES.iter().position(|known| *known == card_type) {
        Some(index) => S::build(index, Read(arguments, reader)),
        None => Outcome::refused(unknown_card(card_type, &mut S::TYPES.iter().copied())),
    }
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

    match S::TYPES.iter().chain(S::RETIRED).position(|known| *known == card_type) {
        Some(index) => S::build(index, Open(version, data)),
        None => Outcome::refused(no_longer_a_card(card_type)),
    }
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
