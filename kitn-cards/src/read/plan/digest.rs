//! Values are compared by a randomly keyed 64-bit hash, taken as they are read. That keeps
//! uniqueness linear with no copy of the values, and sees them as they are after repairs.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::RandomState;
use serde_json::Value;

use crate::base::rule::Num;

pub(crate) type Digest = u64;

/// Equal JSON values get equal digests: `1` and `1.0` do, and key order does not matter.
#[derive(Default)]
pub(crate) struct Digests(RandomState);

impl Digests {
    pub(crate) const NULL: Digest = 1;
    pub(crate) const EMPTY_ARRAY: Digest = 2;
    pub(crate) const EMPTY_OBJECT: Digest = 3;

    #[inline]
    fn of(&self, value: impl Hash) -> Digest {
        self.0.hash_one(value)
    }

    #[inline]
    pub(crate) fn boolean(value: bool) -> Digest {
        4 + u64::from(value)
    }

    #[inline]
    pub(crate) fn string(&self, text: &str) -> Digest {
        let mut hasher = self.0.build_hasher();
        hasher.write(text.as_bytes());
        hasher.finish()
    }

    pub(crate) fn number(&self, number: Num) -> Digest {
        match number.normalised() {
            Num::Integer(integer) => self.of((0_u8, integer)),
            Num::Huge(integer) => self.of((1_u8, integer)),
            Num::Float(float) if float.abs() < 1e38 && float.fract() == 0.0 => {
                self.of((0_u8, float as i128))
            }
            Num::Float(float) => self.of((2_u8, float.to_bits())),
        }
    }

    #[inline]
    pub(crate) fn with_item(&self, array: Digest, item: Digest) -> Digest {
        self.of((3_u8, array, item))
    }

    #[inline]
    pub(crate) fn with_member(&self, object: Digest, key: &str, value: Digest) -> Digest {
        object.wrapping_add(self.of((4_u8, self.string(key), value)))
    }

    /// Of a value in a schema.
    pub(crate) fn json(&self, json: &str) -> Digest {
        self.value(&serde_json::from_str(json).unwrap_or_default())
    }

    fn value(&self, value: &Value) -> Digest {
        match value {
            Value::Null => Self::NULL,
            Value::Bool(value) => Self::boolean(*value),
            Value::Number(number) => {
                Num::of(number).map_or(Self::NULL, |number| self.number(number))
            }
            Value::String(text) => self.string(text),
            Value::Array(items) => items
                .iter()
                .fold(Self::EMPTY_ARRAY, |array, item| self.with_item(array, self.value(item))),
            Value::Object(members) => {
                members.iter().fold(Self::EMPTY_OBJECT, |object, (key, value)| {
                    self.with_member(object, key, self.value(value))
                })
            }
        }
    }
}
