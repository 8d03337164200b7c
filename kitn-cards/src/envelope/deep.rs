//! serde_json refuses 128 levels in a whole document, and a card's data alone may have that many.
//! So that no card can make a stored thread unreadable, its parts are taken as raw text and parsed
//! with a limit of their own.

use std::fmt;

use serde::de::{DeserializeOwned, Error, IgnoredAny, MapAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::read::{Manner, PlanCache, read};
use crate::schema::Node;
use crate::{Issues, Limits};

/// The name by which `RawValue` asks for raw text. Unlike `RawValue`, we go on as usual with a
/// deserializer that does not know it.
const RAW: &str = "$serde_json::private::RawValue";

/// A resolution is one level around an answer.
const LIMITS: Limits =
    Limits { bytes: usize::MAX, depth: Limits::DEFAULT.depth + 1, ..Limits::DEFAULT };

pub(super) fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
    deserializer: D,
) -> Result<T, D::Error> {
    serde_json::from_value(deserializer.deserialize_newtype_struct(RAW, Deep)?)
        .map_err(Error::custom)
}

struct Deep;

impl<'de> Visitor<'de> for Deep {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<Value, D::Error> {
        Value::deserialize(deserializer)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut raw: A) -> Result<Value, A::Error> {
        static PLANS: PlanCache = PlanCache::new();
        let (_, text): (IgnoredAny, String) =
            raw.next_entry()?.ok_or_else(|| Error::custom("expected raw JSON"))?;
        let outcome = read(PLANS.get(Node::ANY), (&text).into(), Manner::EXACT, &LIMITS);
        outcome.value.ok_or_else(|| Error::custom(Issues(outcome.issues)))
    }
}
