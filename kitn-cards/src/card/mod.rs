//! Cards, sets, calls, envelopes, events and answers. They need each other, since a set's methods
//! give envelopes of that set.

pub(crate) mod answer;
pub(crate) mod call;
#[cfg(feature = "offer")]
pub(crate) mod catalog;
pub(crate) mod envelope;
pub(crate) mod event;
pub(crate) mod partial;
pub(crate) mod set;
pub(crate) mod tool;
pub(crate) mod version;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::card::answer::Acceptance;
use crate::project::{Blamed, Verdict};
use crate::read::json::Json;
use crate::schema::data::Context;
use crate::schema::{CardSpec, Node, Shape};
use crate::{AnswerError, Approval, Arguments, CardData, EventKind, Issues, Reader};

/// A card that a model can show. Derive it.
///
/// A card is also a [`CardSet`](crate::CardSet) of one, which is where `from_tool_call` is.
/// `#[derive(Tool)]` implements this trait too, for its constants and `validate`.
///
/// ```
/// use kitn_cards::Card;
///
/// /// Show how full something is.
/// #[derive(Card, serde::Serialize, serde::Deserialize)]
/// struct FuelGauge {
///     #[card(maximum = 100)]
///     percent: u8,
/// }
///
/// assert_eq!(FuelGauge::TOOL_NAME, "kai_fuel-gauge");
/// assert!(FuelGauge::SCHEMA.contains(r#""maximum":100"#));
/// assert!(FuelGauge::validate(r#"{"percent":101}"#).is_err());
/// ```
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

    /// The version of the card's contract: 1, or `#[card(version = ..)]`.
    const VERSION: u32 = 1;

    /// What the user answers with: the type in `#[card(answer = ..)]`, or
    /// [`NoAnswer`](crate::NoAnswer).
    type Answer: CardData + Serialize;

    #[doc(hidden)]
    fn accept_event(
        _card: &Self,
        _event: &EventKind,
        _context: Context<'_>,
    ) -> Acceptance<Self::Answer> {
        Err(AnswerError::NotAnAnswer)
    }

    #[doc(hidden)]
    fn may_be_dismissed(_card: &Self) -> bool {
        true
    }

    #[doc(hidden)]
    fn may_be_answered(_card: &Self) -> bool {
        !matches!(<Self::Answer as CardData>::NODE.shape, Shape::Never)
    }

    #[doc(hidden)]
    fn approval_of(_tool: &Self) -> Option<Approval> {
        None
    }

    /// Whether the author has said when it may be dismissed, so that its view has a button for
    /// that.
    #[doc(hidden)]
    const OFFERS_DISMISSAL: bool = false;

    #[doc(hidden)]
    #[cfg(feature = "view")]
    fn layout_of(_card: &Self, default: crate::view::Layout) -> crate::view::Layout {
        default
    }

    /// Opens stored data of an earlier version.
    #[doc(hidden)]
    fn open_earlier(version: u32, _data: Json) -> Result<Self, Issues> {
        Err(version::unreadable(version, Self::VERSION))
    }

    /// The tree of an earlier version.
    #[doc(hidden)]
    fn earlier_node(_version: u32) -> Option<&'static Node<'static>> {
        None
    }

    #[doc(hidden)]
    const SPEC: &'static CardSpec<'static>;

    #[doc(hidden)]
    type Blame<V: Verdict>: Blamed<V>;

    /// Checks data against the card exactly, with no repairs, and gives the card.
    ///
    /// # Errors
    ///
    /// If the data is not JSON, is past a limit, or breaks a rule of the card.
    fn validate<'a>(data: impl Into<Arguments<'a>>) -> Result<Self, Issues> {
        Reader::new().validate(data)
    }
}

/// So that a set can box a large card.
#[diagnostic::do_not_recommend]
impl<C: Card> Card for Box<C> {
    const DESCRIPTION: &'static str = C::DESCRIPTION;
    const VERSION: u32 = C::VERSION;
    const OFFERS_DISMISSAL: bool = C::OFFERS_DISMISSAL;
    const SPEC: &'static CardSpec<'static> = C::SPEC;

    type Answer = C::Answer;
    type Blame<V: Verdict> = C::Blame<V>;

    fn accept_event(card: &Self, event: &EventKind, context: Context<'_>) -> Acceptance<C::Answer> {
        C::accept_event(card, event, context)
    }

    fn may_be_dismissed(card: &Self) -> bool {
        C::may_be_dismissed(card)
    }

    fn may_be_answered(card: &Self) -> bool {
        C::may_be_answered(card)
    }

    fn approval_of(tool: &Self) -> Option<Approval> {
        C::approval_of(tool)
    }

    #[cfg(feature = "view")]
    fn layout_of(card: &Self, default: crate::view::Layout) -> crate::view::Layout {
        C::layout_of(card, default)
    }

    fn open_earlier(version: u32, data: Json) -> Result<Self, Issues> {
        C::open_earlier(version, data).map(Self::new)
    }

    fn earlier_node(version: u32) -> Option<&'static Node<'static>> {
        C::earlier_node(version)
    }
}
