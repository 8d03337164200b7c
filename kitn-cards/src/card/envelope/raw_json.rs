//! serde_json refuses 128 levels in a whole document, and a card's data alone may have that many.
//! So that no card can make a stored thread unreadable, its parts are taken as raw text and read
//! with a limit of their own.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::Issue;
use crate::read::UNLIMITED;
use crate::read::json::Json;

/// The private name by which serde_json's `RawValue` asks for raw text. Unlike `RawValue`, this
/// type also works with a deserializer that does not know the name. The `private_names` tests pin
/// it.
const RAW: &str = "$serde_json::private::RawValue";

/// An envelope's data or its resolution, still to be read.
pub(crate) enum RawJson<'de> {
    Text(Cow<'de, str>),
    Value(Value),
}

impl RawJson<'_> {
    pub(crate) fn parse(&self) -> Result<Json, Issue> {
        match self {
            Self::Text(text) => Json::parse(text, 0, UNLIMITED.depth),
            Self::Value(value) => Json::from_value(value, UNLIMITED.depth),
        }
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for RawJson<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(RAW, RawJsonVisitor)
    }
}

struct RawJsonVisitor;

impl<'de> Visitor<'de> for RawJsonVisitor {
    type Value = RawJson<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<RawJson<'de>, D::Error> {
        Value::deserialize(deserializer).map(RawJson::Value)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut raw: A) -> Result<RawJson<'de>, A::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

        let (IgnoredAny, Text(text)) =
            raw.next_entry()?.ok_or_else(|| Error::custom("expected raw JSON"))?;
        Ok(RawJson::Text(text))
    }
}
