//! Strings, as servers really send them.

use std::borrow::Cow;
use std::fmt;
use std::ops::Deref;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{self, Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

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
