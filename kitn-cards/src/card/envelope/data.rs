use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::part::Part;
use crate::card::set::{CardVisitor, open_member};
use crate::read::json::Json;
use crate::read::write;
use crate::{Card, CardSet, Issues};

/// What an envelope can hold: a [`Card`], a [`CardSet`], or `Value` for a card of any type.
#[diagnostic::on_unimplemented(
    message = "an envelope cannot hold `{Self}`",
    note = "it holds a `#[derive(Card)]` type, a `#[derive(CardSet)]` enum, or a `serde_json::Value`"
)]
pub trait EnvelopeData: Sized {
    #[doc(hidden)]
    fn own_type(&self) -> Option<&'static str>;

    #[doc(hidden)]
    fn serialize_data<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error>;

    #[doc(hidden)]
    fn from_data<'a>(card_type: &str, data: impl Into<Part<'a>>) -> Result<Self, Issues>;
}

impl EnvelopeData for Value {
    fn own_type(&self) -> Option<&'static str> {
        None
    }

    fn serialize_data<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.serialize(serializer)
    }

    fn from_data<'a>(_: &str, data: impl Into<Part<'a>>) -> Result<Self, Issues> {
        match data.into() {
            Part::Value(value) => Ok(value),
            text => text.open(),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: CardSet> EnvelopeData for T {
    #[inline]
    fn own_type(&self) -> Option<&'static str> {
        Some(self.visit(TypeOf))
    }

    fn serialize_data<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.visit(Write).map_err(S::Error::custom)?.root().serialize(serializer)
    }

    fn from_data<'a>(card_type: &str, data: impl Into<Part<'a>>) -> Result<Self, Issues> {
        open_member(card_type, data.into().arguments()).held()
    }
}

pub(crate) struct Data<'a, T>(pub(crate) &'a T);

impl<T: EnvelopeData> Serialize for Data<'_, T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize_data(serializer)
    }
}

struct TypeOf;

impl CardVisitor for TypeOf {
    type Output = &'static str;

    #[inline]
    fn card<C: Card>(self, _: &C) -> &'static str {
        C::TYPE
    }
}

pub(super) struct Write;

impl CardVisitor for Write {
    type Output = Result<Json, serde_json::Error>;

    fn card<C: Card>(self, card: &C) -> Self::Output {
        write(card)
    }
}
