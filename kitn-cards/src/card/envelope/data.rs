use serde_json::{Error, Value};

use crate::card::set::{CardVisitor, open_member};
use crate::read::json::Json;
use crate::read::{Options, Plan, Serialized, UNLIMITED, check_json, issues_of_written, open};
use crate::schema::Audience;
use crate::schema::data::Context;
use crate::{Card, CardData, CardSet, Issue, Issues, Limits};

/// What an envelope can hold: a [`Card`], a [`CardSet`], or `Value` for a card of any type. Only
/// this crate implements it.
#[diagnostic::on_unimplemented(
    message = "an envelope cannot hold `{Self}`",
    note = "it holds a `#[derive(Card)]` type, a `#[derive(CardSet)]` enum, or a `serde_json::Value`"
)]
pub trait EnvelopeData: Sized {
    /// Whether the data knows its card.
    #[doc(hidden)]
    const IS_TYPED: bool;

    #[doc(hidden)]
    fn contract_of(data: &Self) -> Option<Contract>;

    #[doc(hidden)]
    fn write_data(data: &Self, audience: Audience) -> Result<Serialized, Error>;

    /// The issues of `json`, which is the data as the server stores it.
    #[doc(hidden)]
    fn issues_of(data: &Self, json: Json, context: Context<'_>) -> Vec<Issue>;

    /// Also says whether the stored data has members that the type lacks.
    #[doc(hidden)]
    fn open_data(card_type: &str, version: u32, json: Json) -> Result<(Self, bool), Issues>;
}

/// Which card a value is. Users cannot name it, which seals [`EnvelopeData`].
#[doc(hidden)]
#[derive(Clone, Copy)]
pub struct Contract {
    pub(crate) card_type: &'static str,
    pub(crate) version: u32,
    pub(crate) node: &'static crate::schema::Node<'static>,
}

/// Stored data has no limit on its size.
pub(super) const STORABLE: Limits = Limits { bytes: usize::MAX, ..Limits::DEFAULT };

impl EnvelopeData for Value {
    const IS_TYPED: bool = false;

    fn contract_of(_: &Self) -> Option<Contract> {
        None
    }

    fn write_data(data: &Self, _: Audience) -> Result<Serialized, Error> {
        let json = Json::from_value(data, UNLIMITED.depth).map_err(serde::ser::Error::custom)?;
        Ok(Serialized { json, has_private: false })
    }

    fn issues_of(_: &Self, json: Json, _: Context<'_>) -> Vec<Issue> {
        check_json(Plan::of(Self::NODE), json, Options::EXACT, &STORABLE).issues
    }

    fn open_data(_: &str, _: u32, json: Json) -> Result<(Self, bool), Issues> {
        open(json).held().map(|data| (data, false))
    }
}

#[diagnostic::do_not_recommend]
impl<T: CardSet> EnvelopeData for T {
    const IS_TYPED: bool = true;

    #[inline]
    fn contract_of(data: &Self) -> Option<Contract> {
        struct ContractOf;

        impl CardVisitor for ContractOf {
            type Output = Contract;

            #[inline]
            fn card<C: Card>(self, _: &C) -> Contract {
                Contract { card_type: C::TYPE, version: C::VERSION, node: C::NODE }
            }
        }

        Some(T::visit_member(data, ContractOf))
    }

    fn write_data(data: &Self, audience: Audience) -> Result<Serialized, Error> {
        struct Write(Audience);

        impl CardVisitor for Write {
            type Output = Result<Serialized, Error>;

            fn card<C: Card>(self, card: &C) -> Self::Output {
                Serialized::of(card, self.0)
            }
        }

        T::visit_member(data, Write(audience))
    }

    fn issues_of(data: &Self, json: Json, context: Context<'_>) -> Vec<Issue> {
        struct Check<'c>(Json, Context<'c>);

        impl CardVisitor for Check<'_> {
            type Output = Vec<Issue>;

            fn card<C: Card>(self, card: &C) -> Vec<Issue> {
                issues_of_written(card, self.0, &STORABLE, self.1)
            }
        }

        T::visit_member(data, Check(json, context))
    }

    fn open_data(card_type: &str, version: u32, json: Json) -> Result<(Self, bool), Issues> {
        let opened = open_member(card_type, version, json);
        let has_more = !opened.repairs.is_empty();
        opened.held().map(|data| (data, has_more))
    }
}
