use std::borrow::Cow;

use serde::de::value::{BorrowedStrDeserializer, MapAccessDeserializer};
use serde::de::{Deserializer, Error, IntoDeserializer, MapAccess, Visitor};

use super::Walker;
use crate::base::issue::excerpt;
use crate::base::rule::Num;
use crate::read::plan::{Expect, Id, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::schema::Kinds;

/// One value, of a kind that its plan can read. It is two words, so it travels in registers.
pub(super) struct ValueDeserializer<'w, 'p, 's, S: Source<'s>> {
    pub(super) walker: &'w mut Walker<'p, 's, S>,
    pub(super) expect: &'p Expect,
}

#[inline(always)]
pub(super) fn visit_number<'p, V: Visitor<'p>>(
    number: Num,
    exact: bool,
    visitor: V,
) -> Result<V::Value, Stop> {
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

impl<'p, 's, S: Source<'s>> ValueDeserializer<'_, 'p, 's, S> {
    /// Whether the value is of this kind. If so, it counts as asked for.
    #[inline(always)]
    fn take(&mut self, kind: Kinds) -> bool {
        let is_kind = self.walker.state.attention.kind() == kind;
        if is_kind {
            self.walker.state.attention.set_kind(Kinds::NONE);
        }
        is_kind
    }

    /// Any string, however it is spelled.
    #[inline]
    fn text<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        if let Shape::Literals(names) = &self.expect.shape {
            return visitor.visit_borrowed_str(self.walker.variant_name(self.expect, names)?);
        }
        match self.walker.string(self.expect)? {
            Cow::Borrowed(text) => visitor.visit_str(text),
            Cow::Owned(text) => visitor.visit_string(text),
        }
    }

    #[inline]
    fn number<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        if let Some(number) = self.walker.plain_number(self.expect) {
            return visit_number(number, false, visitor);
        }
        let (number, exact) = self.walker.number(self.expect)?;
        visit_number(number, exact, visitor)
    }

    #[inline(never)]
    fn array<V: Visitor<'p>>(self, kind: Kinds, visitor: V) -> Result<V::Value, Stop> {
        self.walker.array(self.expect, kind, visitor)
    }

    #[inline(never)]
    fn object<V: Visitor<'p>>(
        self,
        kind: Kinds,
        names: Option<&'static [&'static str]>,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let Self { walker, expect } = self;
        match expect.object().or_else(|| walker.plan[Id::ANY_OBJECT].object()) {
            Some(plan) => walker.object(expect, plan, kind, names, visitor),
            None => Err(walker.abandon()),
        }
    }

    /// For a value of another kind than serde asked for.
    #[cold]
    #[inline(never)]
    fn otherwise<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_any(visitor)
    }
}

/// Methods that are called for one kind, and so need not look at the others.
macro_rules! numbers {
    ($($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'p>>(mut self, visitor: V) -> Result<V::Value, Stop> {
            if self.take(Kinds::NUMBER) { self.number(visitor) } else { self.otherwise(visitor) }
        }
    )*};
}

impl<'p, 's, S: Source<'s>> Deserializer<'p> for ValueDeserializer<'_, 'p, 's, S> {
    type Error = Stop;

    #[inline]
    fn deserialize_any<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        let (expect, kind) = (self.expect, self.walker.state.attention.kind());
        self.walker.state.attention.set_kind(Kinds::NONE);
        match (kind, &expect.shape) {
            (Kinds::STRING, Shape::Literals(_)) => self.text(visitor),
            (Kinds::STRING, _) => match self.walker.plain_string(expect) {
                // serde buffers an untagged enum this way, and copies only what it cannot borrow.
                Some(text) => match (self.walker.lend)(text) {
                    Some(text) => visitor.visit_borrowed_str(text),
                    None => visitor.visit_str(text),
                },
                None => self.text(visitor),
            },
            (Kinds::NUMBER, _) => self.number(visitor),
            (Kinds::BOOLEAN, _) => visitor.visit_bool(self.walker.boolean(expect)?),
            (Kinds::NULL, _) => {
                self.walker.null(expect)?;
                match self.walker.state.some {
                    true => visitor.visit_some(().into_deserializer()),
                    false => visitor.visit_unit(),
                }
            }
            (Kinds::NONE, _) => Err(Stop::out_of_turn()),
            (Kinds::ARRAY, Shape::Array(_) | Shape::Any { .. }) | (_, Shape::Tuple(_)) => {
                self.array(kind, visitor)
            }
            _ => self.object(kind, None, visitor),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_string<V: Visitor<'p>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        if !self.take(Kinds::STRING) {
            return self.otherwise(visitor);
        }
        match self.walker.plain_string(self.expect) {
            Some(text) => visitor.visit_str(text),
            None => self.text(visitor),
        }
    }

    /// This is how a type asks for text to parse, and its complaint seldom says what it was given.
    fn deserialize_str<V: Visitor<'p>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        if matches!(self.expect.shape, Shape::Literals(_)) || !self.take(Kinds::STRING) {
            return self.otherwise(visitor);
        }
        let text = self.walker.string(self.expect)?;
        let complain =
            |stop: Stop| Stop::because(format_args!("cannot be {}: {stop}", excerpt(&text)));
        visitor.visit_str(&text).map_err(complain)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_bool<V: Visitor<'p>>(mut self, visitor: V) -> Result<V::Value, Stop> {
        if !self.take(Kinds::BOOLEAN) {
            return self.otherwise(visitor);
        }
        visitor.visit_bool(self.walker.boolean(self.expect)?)
    }

    numbers! {
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f32
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f64
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'p>>(
        mut self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        if self.expect.object().is_none() || !self.take(Kinds::OBJECT) {
            return self.otherwise(visitor);
        }
        self.object(Kinds::OBJECT, Some(names), visitor)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_option<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        let state = &mut self.walker.state;
        if state.attention.kind() != Kinds::NULL || std::mem::take(&mut state.some) {
            return visitor.visit_some(self);
        }
        state.attention.set_kind(Kinds::NONE);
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
        mut self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        match &self.expect.shape {
            Shape::Literals(names) if self.take(Kinds::STRING) => {
                let name = self.walker.variant_name(self.expect, names)?;
                visitor.visit_enum(BorrowedStrDeserializer::new(name))
            }
            _ => self.otherwise(AsEnum(visitor)),
        }
    }

    #[inline]
    fn deserialize_ignored_any<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        if self.walker.state.attention.kind() == Kinds::STRING
            && self.walker.pass_string(self.expect)
        {
            self.walker.state.attention.set_kind(Kinds::NONE);
            return visitor.visit_unit();
        }
        self.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'p>>
        char bytes byte_buf unit unit_struct seq tuple tuple_struct map identifier
    }
}

/// Hands an externally tagged variant to an enum's visitor.
struct AsEnum<V>(V);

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
