//! serde_json refuses 128 levels in a whole document, and a card's data alone may have that many.
//! So that no card can make a stored thread unreadable, its parts are taken as raw text and read
//! with a limit of their own.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeOwned, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::read::{Arguments, Manner, Outcome, Plan, read};
use crate::{CardData, Issues, Limits};

/// The name by which `RawValue` asks for raw text. Unlike `RawValue`, we go on as usual with a
/// deserializer that does not know it.
const RAW: &str = "$serde_json::private::RawValue";

/// A resolution is one level around an answer.
const LIMITS: Limits =
    Limits { bytes: usize::MAX, depth: Limits::DEFAULT.depth + 1, issues: usize::MAX };

/// An envelope's data or its resolution, still to be read.
pub enum Part<'de> {
    Text(Cow<'de, str>),
    Value(Value),
}

impl From<Value> for Part<'_> {
    fn from(value: Value) -> Self {
        Self::Value(value)
    }
}

impl Part<'_> {
    /// Whatever the type can hold, valid or not.
    pub(super) fn open_with<T>(
        &self,
        read: impl FnOnce(Arguments<'_>, Manner, &Limits) -> Outcome<T>,
    ) -> Result<T, Issues> {
        let arguments = match self {
            Self::Text(text) => Arguments::Text(text),
            Self::Value(value) => Arguments::Value(value),
        };
        let Outcome { value, issues, .. } = read(arguments, Manner::STORED, &LIMITS);
        value.ok_or(Issues(issues))
    }

    pub(super) fn open<T: CardData + DeserializeOwned>(&self) -> Result<T, Issues> {
        self.open_with(|part, manner, limits| read(Plan::of(T::NODE), part, manner, limits))
    }
}

impl<'de: 'a, 'a> Deserialize<'de> for Part<'a> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(RAW, PartVisitor)
    }
}

struct PartVisitor;

impl<'de> Visitor<'de> for PartVisitor {
    type Value = Part<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<Part<'de>, D::Error> {
        Value::deserialize(deserializer).map(Part::Value)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut raw: A) -> Result<Part<'de>, A::Error> {
        #[derive(Deserialize)]
        #[serde(transparent)]
        struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

        let (IgnoredAny, Text(text)) =
            raw.next_entry()?.ok_or_else(|| Error::custom("expected raw JSON"))?;
        Ok(Part::Text(text))
    }
}
