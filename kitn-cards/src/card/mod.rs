//! Cards, sets, calls, envelopes, events and answers. They need each other, since a set's methods
//! give envelopes of that set.

pub(crate) mod answer;
pub(crate) mod call;
pub(crate) mod envelope;
pub(crate) mod event;
pub(crate) mod partial;
pub(crate) mod set;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::card::answer::Acceptance;
use crate::project::{Blamed, Verdict};
use crate::read::{self, Options, Outcome, Plan};
use crate::schema::CardSpec;
use crate::{AnswerError, Arguments, CardData, EventKind, Issues, Limits, Reader};

/// A card that a model can show. Derive it.
///
/// A card is also a [`CardSet`](crate::CardSet) of one, which is where `from_tool_call` is.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a card",
    note = "add `#[derive(Card)]` to it, in place of any `#[derive(CardData)]`"
)]
pub trait Card: CardData + Serialize + DeserializeOwned {
    /// The envelope's `type`: the type's name in kebab case, or `#[card(name = "...")]`.
    const TYPE: &'static str = Self::SPEC.card_type;

    /// `kai_` and [`Self::TYPE`].
    const TOOL_NAME: &'static str = Self::SPEC.tool_name;

    /// The type's doc comment, which tells the model when to use the card.
    const DESCRIPTION: &'static str;

    /// The JSON Schema (draft 2020-12) of the envelope's `data`.
    const SCHEMA: &'static str = crate::schema::<Self>();

    /// What the user answers with: the type in `#[card(answer = ..)]`, or [`NoAnswer`](crate::NoAnswer).
    type Answer: CardData + Serialize;

    #[doc(hidden)]
    fn accept_event(&self, _event: &EventKind) -> Acceptance<Self::Answer> {
        Err(AnswerError::NotAnAnswer)
    }

    #[doc(hidden)]
    const SPEC: &'static CardSpec<'static>;

    #[doc(hidden)]
    type Blame<V: Verdict>: Blamed<V>;

    /// Checks data against the card exactly, with no repairs, and gives the card.
    fn validate<'a>(data: impl Into<Arguments<'a>>) -> Result<Self, Issues> {
        Reader::new().validate(data)
    }
}

/// So that a set can box a large card.
#[diagnostic::do_not_recommend]
impl<C: Card> Card for Box<C> {
    const DESCRIPTION: &'static str = C::DESCRIPTION;
    const SPEC: &'static CardSpec<'static> = C::SPEC;

    type Answer = C::Answer;
    type Blame<V: Verdict> = C::Blame<V>;

    fn accept_event(&self, event: &EventKind) -> Acceptance<C::Answer> {
        C::accept_event(self, event)
    }
}

#[inline]
pub(crate) fn read_card<C: Card>(
    arguments: Arguments<'_>,
    options: Options,
    limits: &Limits,
) -> Outcome<C> {
    read::read(Plan::of(C::SPEC.node), arguments, options, limits)
}
