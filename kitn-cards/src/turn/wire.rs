//! What the formats' events are made of.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::TurnErrorKind;
use super::error::Failure;

/// Members whose meaning is the provider's own.
pub(super) type Fields = serde_json::Map<String, Value>;

pub(super) fn parse<'a, T: Deserialize<'a>>(json: &'a str) -> Result<T, Failure> {
    serde_json::from_str(json).map_err(|error| Failure::new(TurnErrorKind::Malformed, error))
}

/// Parses an event that has a `type`. One of an unknown type may have any shape, and is `None`.
pub(super) fn parse_tagged<'a, T: Deserialize<'a>, K: Deserialize<'a> + Default + PartialEq>(
    json: &'a str,
) -> Result<Option<T>, Failure> {
    #[derive(serde::Deserialize)]
    struct Tag<K> {
        #[serde(rename = "type", default)]
        kind: K,
    }

    parse(json).map(Some).or_else(|failure| match parse::<Tag<K>>(json) {
        Ok(tag) if tag.kind == K::default() => Ok(None),
        _ => Err(failure),
    })
}

/// A string that borrows unless it has escapes. Missing and `null` are both empty. Where a server
/// sends an object, an array or a number instead, it is that value's JSON text.
#[derive(Default)]
pub(super) struct Str<'a> {
    text: Cow<'a, str>,
    pub(super) is_json: bool,
}

impl Deref for Str<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Str<'a> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(StrVisitor)
    }
}

struct StrVisitor;

impl StrVisitor {
    fn json<'a>(value: impl Into<Value>) -> Str<'a> {
        Str { text: value.into().to_string().into(), is_json: true }
    }
}

impl<'de> Visitor<'de> for StrVisitor {
    type Value = Str<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_str<E: de::Error>(self, text: &'de str) -> Result<Str<'de>, E> {
        Ok(Str { text: text.into(), is_json: false })
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Str<'de>, E> {
        Ok(Str { text: text.to_owned().into(), is_json: false })
    }

    fn visit_unit<E: de::Error>(self) -> Result<Str<'de>, E> {
        Ok(Str::default())
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Str<'de>, E> {
        Ok(Self::json(number))
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Str<'de>, E> {
        Ok(Self::json(number))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Str<'de>, A::Error> {
        Value::deserialize(MapAccessDeserializer::new(map)).map(Self::json)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, seq: A) -> Result<Str<'de>, A::Error> {
        Value::deserialize(SeqAccessDeserializer::new(seq)).map(Self::json)
    }
}

/// Extends a string member, or makes it.
pub(super) fn append(fields: &mut Fields, key: &str, text: &str) {
    match fields.get_mut(key) {
        Some(Value::String(kept)) => kept.push_str(text),
        _ => drop(fields.insert(key.to_owned(), text.into())),
    }
}

/// Extends an array member, or makes it.
pub(super) fn extend(fields: &mut Fields, key: &str, items: Vec<Value>) {
    match fields.get_mut(key) {
        Some(Value::Array(kept)) => kept.extend(items),
        _ => drop(fields.insert(key.to_owned(), items.into())),
    }
}

/// A string member, or nothing.
pub(super) fn string<'a>(fields: &'a Fields, key: &str) -> &'a str {
    fields.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// An object's members, followed by those of `rest` that it lacks.
pub(super) fn joined(object: Value, rest: &Fields) -> Fields {
    let mut fields = if let Value::Object(fields) = object { fields } else { Fields::new() };
    for (key, value) in rest {
        fields.entry(key).or_insert_with(|| value.clone());
    }
    fields
}
