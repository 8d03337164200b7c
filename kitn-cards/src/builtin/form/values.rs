//! A form's values, and the struct that they fill.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::rule::format::Format;
use crate::base::text::unescape;
use crate::read::read_only;
use crate::schema::{Facet, Members, Peeled, Shape};
use crate::{CardData, Issues, Keyword};

/// What the user submitted on a form: a value for each field that they filled in, by key.
#[derive(Debug, Clone, PartialEq, Eq, Default, CardData, Serialize, Deserialize)]
#[serde(transparent)]
pub struct FormValues(pub Map<String, Value>);

impl FormValues {
    /// The values as a struct, checked by that struct's own rules.
    ///
    /// A text or a list with a `#[card(default = ..)]` starts out filled, so if it has no value the
    /// user cleared it, and it is empty. A number or a choice cannot be empty, so [`Form::of`](super::Form::of)
    /// requires it.
    ///
    /// The browser gives times with no offset, so a field that needs one is refused here: see
    /// [`parse_at_offset`](Self::parse_at_offset).
    ///
    /// # Errors
    ///
    /// If the values break a rule of `T`.
    pub fn parse<T: CardData + DeserializeOwned>(&self) -> Result<T, Issues> {
        self.parse_with(None)
    }

    /// [`parse`](Self::parse), for a user whose clock is this many minutes ahead of UTC.
    ///
    /// # Errors
    ///
    /// If the values break a rule of `T`.
    pub fn parse_at_offset<T: CardData + DeserializeOwned>(
        &self,
        minutes: i16,
    ) -> Result<T, Issues> {
        let (sign, minutes) = (if minutes < 0 { '-' } else { '+' }, minutes.unsigned_abs());
        self.parse_with(Some(&format!("{sign}{:02}:{:02}", minutes / 60, minutes % 60)))
    }

    fn parse_with<T: CardData + DeserializeOwned>(
        &self,
        offset: Option<&str>,
    ) -> Result<T, Issues> {
        let mut values = Value::Object(self.0.clone());
        complete(&mut values, &Peeled::of(T::NODE, None), offset);
        read_only(&values).valid()
    }
}

/// What a field holds once the user has cleared its default. An `Option` holds nothing.
pub(super) fn when_cleared(peeled: &Peeled<'_>) -> Option<Value> {
    if peeled.option || peeled.stated_default().is_none() || peeled.facets.has(Keyword::Const) {
        return None;
    }
    match peeled.shape {
        Shape::String => Some("".into()),
        Shape::Array(_) => Some(Value::Array(Vec::new())),
        _ => None,
    }
}

/// Supplies what the front end leaves unsaid: empty lists, untouched switches, and the offset.
fn complete(value: &mut Value, peeled: &Peeled<'_>, offset: Option<&str>) {
    match (value, peeled.shape, peeled.facets.find(Keyword::Format), offset) {
        (
            Value::String(text),
            _,
            Some(Facet::Format(name @ ("date-time" | "time"))),
            Some(offset),
        ) if Format::named(name).is_some_and(|format| !format.is_match(text)) => {
            text.push_str(offset)
        }
        (Value::Array(items), Shape::Array(item), ..) => {
            items.iter_mut().for_each(|own| complete(own, &peeled.item(item, None), offset))
        }
        (Value::Object(given), Shape::Object(_), ..) => {
            let members = Members::of(peeled.shape, 0);
            for property in (0..members.len()).map(|index| members.property(index)) {
                let (key, peeled) = (unescape(property.name), Peeled::property(property, None));
                match (given.get_mut(&key), peeled.shape) {
                    (Some(value), _) => complete(value, &peeled, offset),
                    _ if let Some(empty) = when_cleared(&peeled) => drop(given.insert(key, empty)),
                    _ if peeled.is_optional(property) => {}
                    (None, Shape::Boolean) => drop(given.insert(key, false.into())),
                    (None, Shape::Array(_)) => drop(given.insert(key, Value::Array(Vec::new()))),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}
