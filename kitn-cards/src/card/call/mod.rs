//! From a tool call to an envelope.

mod invalid;
mod output;

use serde_json::Value;

pub use invalid::InvalidCard;

use crate::card::read_card;
use crate::card::set::read_member;
use crate::read::{Options, Outcome, Source};
use crate::{
    Arguments, Card, CardEnvelope, CardSet, Issue, Issues, Limits, card_type_from_tool_name,
};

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
pub struct Reader {
    pub(crate) limits: Limits,
    pub(crate) options: Options,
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
        }
    }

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
    #[inline]
    pub fn tool_call<'a, S: CardSet>(
        &self,
        name: &str,
        arguments: impl Into<Arguments<'a>>,
        id: &str,
    ) -> Option<Result<CardEnvelope<S>, InvalidCard<S>>> {
        let (card_type, arguments) = (card_type_from_tool_name(name)?, arguments.into());
        let outcome = read_member(card_type, arguments, self.options, &self.limits);
        Some(self.conclude(outcome, card_type, arguments, id))
    }

    /// [`Card::validate`], with these limits.
    pub fn validate<'a, C: Card>(&self, data: impl Into<Arguments<'a>>) -> Result<C, Issues> {
        read_card(data.into(), Options::EXACT, &self.limits).valid()
    }

    #[inline]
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
    Some(CardEnvelope::untyped(card_type_from_tool_name(name)?, id, data))
}
