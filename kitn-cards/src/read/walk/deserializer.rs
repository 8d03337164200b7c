use std::borrow::Cow;

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{Deserializer, Error, IntoDeserializer, MapAccess, Visitor};

use super::Walker;
use crate::read::plan::{Expect, Id, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::rule::Num;
use crate::schema::Kinds;

/// One value, of a kind that its plan can read.
pub(super) struct ValueDeserializer<'w, 'p, 's, S: Source<'s>> {
    pub(super) walker: &'w mut Walker<'p, 's, S>,
    pub(super) expect: &'p Expect,
    pub(super) kind: Kinds,
    /// It is an `Option` field that is present, and so `Some` even if it is `null`.
    pub(super) some: bool,
}

#[inline(always)]
pub(crate) fn visit_number<'p, V: Visitor<'p>, E: Error>(
    number: Num,
    exact: bool,
    visitor: V,
) -> Result<V::Value, E> {
    match number {
        Num::Integer(integer) if integer as u64 as i128 == integer => {
            visitor.visit_u64(integer as u64)
        }
        Num::Integer(integer) if integer as i64 as i128 == integer => {
            visitor.visit_i64(integer as i64)
        }
        Num::Integer(integer) if exact => visitor.visit_i128(integer),
        Num::Huge(integer) if exact => visitor.visit_u128(integer),
        _ => visitor.visit_f64(number.as_f64()),
    }
}

#[inline]
pub(crate) fn visit_text<'p, V: Visitor<'p>, E: Error>(
    text: Cow<'_, str>,
    visitor: V,
) -> Result<V::Value, E> {
    match text {
        Cow::Borrowed(text) => visitor.visit_str(text),
        Cow::Owned(text) => visitor.visit_string(text),
    }
}

impl<'p, 's, S: Source<'s>> ValueDeserializer<'_, 'p, 's, S> {
    #[inline]
    fn number<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        let Self { walker, expect, .. } = self;
        let number = walker.source.number()?;
        let Shape::Number(plan) = &expect.shape else {
            walker.conclude(expect, |digests| digests.number(number));
            return visit_number(number, false, visitor);
        };
        visit_number(
            walker.number(expect, plan, number)?,
            plan.integer && walker.plan.typed,
            visitor,
        )
    }

    #[inline]
    fn object<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        let Self { walker, expect, kind, .. } = self;
        match (&expect.shape, &walker.plan[Id::ANY_OBJECT].shape) {
            (Shape::Object(plan), _) | (_, Shape::Object(plan)) => {
                walker.object(expect, plan, kind, visitor)
            }
            _ => Err(walker.abandon()),
        }
    }

    #[inline]
    fn array<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        let Self { walker, expect, kind, .. } = self;
        match (&expect.shape, &walker.plan[Id::ANY_ARRAY].shape) {
            (Shape::Tuple(items), _) => walker.tuple(expect, items, kind, visitor),
            (Shape::Array(plan), _) | (_, Shape::Array(plan)) => {
                walker.array(expect, plan, visitor)
            }
            _ => Err(walker.abandon()),
        }
    }
}

/// Methods that are called for one kind, and so need not look at the others.
macro_rules! numbers {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
            if self.kind != Kinds::NUMBER {
                return self.deserialize_any(visitor);
            }
            self.walker.state.unread = false;
            self.number(visitor)
        }
    )*};
}

impl<'p, 's, S: Source<'s>> Deserializer<'p> for ValueDeserializer<'_, 'p, 's, S> {
    type Error = Stop;

    #[inline(never)]
    fn deserialize_any<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        let expect = self.expect;
        self.walker.state.unread = false;
        match (self.kind, &expect.shape) {
            (Kinds::STRING, Shape::String(rules)) => {
                match self.walker.plain_string(expect, rules) {
                    // serde buffers an untagged enum this way, and copies only what it cannot borrow.
                    Some(text) => match (self.walker.lend)(text) {
                        Some(text) => visitor.visit_borrowed_str(text),
                        None => visitor.visit_str(text),
                    },
                    None => visit_text(self.walker.string(expect, Some(rules))?, visitor),
                }
            }
            (Kinds::STRING, Shape::Literals(names)) => {
                let text = self.walker.source.string()?;
                visitor.visit_borrowed_str(self.walker.literal(expect, names, &text)?)
            }
            (Kinds::STRING, _) => visit_text(self.walker.string(expect, None)?, visitor),
            (Kinds::NUMBER, _) => self.number(visitor),
            (Kinds::BOOLEAN, _) => visitor.visit_bool(self.walker.boolean(expect)?),
            (Kinds::NULL, _) => {
                self.walker.null(expect)?;
                if self.some {
                    visitor.visit_some(().into_deserializer())
                } else {
                    visitor.visit_unit()
                }
            }
            (Kinds::ARRAY, Shape::Array(_) | Shape::Any { .. }) | (_, Shape::Tuple(_)) => {
                self.array(visitor)
            }
            _ => self.object(visitor),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_string<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        let (Kinds::STRING, Shape::String(rules)) = (self.kind, &self.expect.shape) else {
            return self.deserialize_any(visitor);
        };
        self.walker.state.unread = false;
        match self.walker.plain_string(self.expect, rules) {
            Some(text) => visitor.visit_str(text),
            None => visit_text(self.walker.string(self.expect, Some(rules))?, visitor),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_bool<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.kind != Kinds::BOOLEAN {
            return self.deserialize_any(visitor);
        }
        self.walker.state.unread = false;
        visitor.visit_bool(self.walker.boolean(self.expect)?)
    }

    numbers! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f32
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f64
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_option<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.kind != Kinds::NULL || self.some {
            return visitor.visit_some(Self { some: false, ..self });
        }
        self.walker.state.unread = false;
        self.walker.null(self.expect)?;
        visitor.visit_none()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'p>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'p>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.walker.state.unread = false;
        let (Kinds::STRING, Shape::Literals(names)) = (self.kind, &self.expect.shape) else {
            return self.deserialize_any(AsEnum(visitor));
        };
        let text = self.walker.source.string()?;
        visitor.visit_enum(BorrowedStrDeserializer::new(self.walker.literal(
            self.expect,
            names,
            &text,
        )?))
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        // An array is taken item by item, so that one bad item does not waste the others.
        let passed = match self.kind {
            Kinds::OBJECT => self.walker.pass_if_valid(self.expect),
            Kinds::STRING => self.walker.pass_string(self.expect),
            _ => false,
        };
        self.walker.state.unread = false;
        match self.kind {
            _ if passed => visitor.visit_unit(),
            Kinds::BOOLEAN => self.deserialize_bool(visitor),
            _ => self.deserialize_any(visitor),
        }
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'p>>
        char str bytes byte_buf unit unit_struct seq tuple tuple_struct map struct identifier
    }
}

/// Hands an externally tagged variant to an enum's visitor.
pub(crate) struct AsEnum<V>(pub(crate) V);

impl<'p, V: Visitor<'p>> Visitor<'p> for AsEnum<V> {
    type Value = V::Value;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.expecting(f)
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<V::Value, E> {
        self.0.visit_enum(name.into_deserializer())
    }

    fn visit_map<A: MapAccess<'p>>(self, map: A) -> Result<V::Value, A::Error> {
        self.0.visit_enum(MapAccessDeserializer::new(map))
    }
}
