//! Reading the card of a set that a type names.

use super::{CardBuilder, CardSet};
use crate::base::issue::{Issue, excerpt};
use crate::card::read_card;
use crate::read::{Manner, Outcome};
use crate::{Arguments, Card, Keyword, Limits};

/// Reads the data of the set's card of this type.
#[inline(always)]
pub(crate) fn read_member<S: CardSet>(
    card_type: &str,
    arguments: Arguments<'_>,
    manner: Manner,
    limits: &Limits,
) -> Outcome<S> {
    struct Read<'a>(Arguments<'a>, Manner, &'a Limits);

    impl<S> CardBuilder<S> for Read<'_> {
        type Output = Outcome<S>;

        #[inline(always)]
        fn card<C: Card>(self, wrap: impl FnOnce(C) -> S) -> Outcome<S> {
            read_card(self.0, self.1, self.2).map(wrap)
        }
    }

    match S::TYPES.iter().position(|known| *known == card_type) {
        Some(index) => S::build(index, Read(arguments, manner, limits)),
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
