//! From a tool call to an envelope.

mod identity;
pub(crate) mod invalid;
mod output;

use std::any::Any;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

pub(crate) use identity::CallKey;
pub use invalid::InvalidCard;

use crate::base::names::meant_card_type;
use crate::card::set::read_member;
use crate::read::{Options, Outcome, Plan, Source, check};
use crate::schema::data::Context;
use crate::{
    Arguments, Card, CardData, CardEnvelope, CardSet, Issue, Issues, Limits,
    card_type_from_tool_name,
};

/// What reading a call to a card gives.
pub(crate) type ReadCard<T> = Result<CardEnvelope<T>, InvalidCard<T>>;

/// Reads tool calls with other than the default options.
///
/// ```
/// use kitn_cards::Reader;
/// use kitn_cards::builtin::Link;
///
/// let fenced = "```json\n{\"url\":\"https://example.com\"}\n```";
/// assert!(Reader::new().tool_call::<Link>("kai_link", fenced, "1").unwrap().is_ok());
/// assert!(Reader::new().repairs(false).tool_call::<Link>("kai_link", fenced, "1").unwrap().is_err());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Reader<C = ()> {
    pub(crate) limits: Limits,
    pub(crate) options: Options,
    pub(crate) context: C,
}

/// What a [`Reader`] has for checks that take the app's context: `()`, or a reference to it. Only
/// this crate implements it.
pub trait ReaderContext: sealed::Sealed + Copy {
    #[doc(hidden)]
    fn as_context(&self) -> Context<'_>;
}

mod sealed {
    pub trait Sealed {}

    impl Sealed for () {}
    impl<C> Sealed for &C {}
}

impl ReaderContext for () {
    fn as_context(&self) -> Context<'_> {
        Context::Missing
    }
}

impl<C: Any> ReaderContext for &C {
    fn as_context(&self) -> Context<'_> {
        Context::Given(*self)
    }
}

impl Reader<Context<'_>> {
    #[inline]
    pub(crate) fn read<T: CardData + Serialize + DeserializeOwned>(
        &self,
        card_type: &str,
        arguments: Arguments<'_>,
    ) -> Outcome<T> {
        self.read_by(Plan::of(T::NODE), card_type, arguments)
    }

    #[inline]
    pub(crate) fn read_by<T: CardData + Serialize + DeserializeOwned>(
        &self,
        plan: &Plan,
        card_type: &str,
        arguments: Arguments<'_>,
    ) -> Outcome<T> {
        let Self { limits, options, context } = self;
        check(plan, card_type, arguments, *options, limits)
            .typed(None, plan, *options, limits, *context)
    }
}

impl Default for Reader {
    fn default() -> Self {
        Self::new()
    }
}

impl Reader {
    /// With repairs on, and [`Limits::DEFAULT`].
    pub const fn new() -> Self {
        Self {
            limits: Limits::DEFAULT,
            options: Options { repairs: true, ..Options::of(Source::Model) },
            context: (),
        }
    }

    /// Gives the app's context to the checks that take it: see `check_in_context` under
    /// [`derive(Card)`](macro@crate::Card).
    pub const fn context<C: Any>(self, context: &C) -> Reader<&C> {
        Reader { limits: self.limits, options: self.options, context }
    }
}

impl<C: ReaderContext> Reader<C> {
    /// Sets the limits on the input.
    #[must_use]
    pub const fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Turns [repairs](crate::RepairKind) on or off.
    ///
    /// With them off, the strict modes' encodings are still read. One of those is `null` for an
    /// optional field; only [`validate`](Self::validate) refuses it.
    #[must_use]
    pub const fn repairs(self, repairs: bool) -> Self {
        Self { options: Options { repairs, ..self.options }, ..self }
    }

    /// Drops a key that is not a field, and lists that as a repair. Otherwise such a key is a soft
    /// issue, because what the model put there would never reach the user.
    #[must_use]
    pub const fn drop_unknown_keys(self, drops_unknown_keys: bool) -> Self {
        Self { options: Options { drops_unknown_keys, ..self.options }, ..self }
    }

    /// [`CardSet::from_tool_call`], with these options.
    ///
    /// # Errors
    ///
    /// As for [`CardSet::from_tool_call`].
    #[inline]
    pub fn tool_call<'a, S: CardSet>(
        &self,
        name: &str,
        arguments: impl Into<Arguments<'a>>,
        id: &str,
    ) -> Option<Result<CardEnvelope<S>, InvalidCard<S>>> {
        let (offered, arguments) = (S::TYPES.iter().copied(), arguments.into());
        let (card_type, is_repaired) = meant_card_type(name, offered, self.options.repairs)?;
        // A tool's arguments are read only by `tool`, so that approval cannot be skipped.
        if let [crate::schema::CardSpec { is_tool: true, .. }, ..] = S::CARDS {
            return None;
        }
        let mut outcome = read_member(card_type, arguments, &self.erased());
        is_repaired.then(|| outcome.note_repaired_name());
        Some(self.conclude(outcome, card_type, arguments, id))
    }

    /// [`Card::validate`], with these limits.
    ///
    /// # Errors
    ///
    /// If the data is not JSON, is past a limit, or breaks a rule of the card.
    pub fn validate<'a, T: Card>(&self, data: impl Into<Arguments<'a>>) -> Result<T, Issues> {
        Reader { options: Options::EXACT, ..self.erased() }.read(T::TYPE, data.into()).valid()
    }

    /// The same reader, in the one type that reading is compiled for.
    #[inline]
    pub(crate) fn erased(&self) -> Reader<Context<'_>> {
        Reader { limits: self.limits, options: self.options, context: self.context.as_context() }
    }

    #[inline(never)] // Inlining it would slow every card's build.
    pub(crate) fn conclude<T: crate::EnvelopeData>(
        &self,
        Outcome { value, mut issues, repairs }: Outcome<T>,
        card_type: &str,
        arguments: Arguments<'_>,
        id: &str,
    ) -> Result<CardEnvelope<T>, InvalidCard<T>> {
        let id = id.to_owned();
        match value {
            Some(data) if issues.is_empty() && !id.is_empty() => {
                Ok(CardEnvelope::read(card_type, id, data, repairs))
            }
            value => {
                issues.extend(id.is_empty().then(no_id));
                Err(InvalidCard::new(
                    card_type,
                    id,
                    arguments,
                    Outcome { value, issues, repairs },
                    &self.limits,
                ))
            }
        }
    }
}

#[cold]
fn no_id() -> Issue {
    Issue::hard("the call has no id, and the front end needs one")
}

/// The untyped envelope of a tool call, or `None` if the name is not a card's.
///
/// It checks nothing and never fails: any `kai_` type passes, and `id` and `input` are kept as
/// they are. No input at all becomes `{}`.
///
/// ```
/// use serde_json::json;
///
/// let envelope = kitn_cards::card_from_tool_call("kai_chart", json!({"points": []}), "call_1").unwrap();
/// assert_eq!(envelope.card_type(), "chart");
/// ```
pub fn card_from_tool_call(
    name: &str,
    input: impl Into<Option<Value>>,
    id: &str,
) -> Option<CardEnvelope> {
    let data = input.into().unwrap_or_else(|| Value::Object(Default::default()));
    Some(CardEnvelope::unchecked(card_type_from_tool_name(name)?, id, data))
}
