//! The third stage: a `Deserializer` over checked nodes. It neither parses nor checks.
//!
//! It is the only part of the reader that is compiled for each card, so each method calls just the
//! visitor's method that it was asked for.

use std::fmt;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{
    self, DeserializeSeed, Deserializer, EnumAccess, MapAccess, SeqAccess, VariantAccess, Visitor,
};

use super::json::{Children, Json, JsonRef, Node};
use crate::base::issue::{Issue, abridged, excerpt};

/// An error from a type's own `Deserialize`, with the position of the value.
#[derive(Debug)]
pub(crate) struct Error(Box<(String, Option<usize>)>);

impl Error {
    /// The innermost value that fails is the one at fault.
    #[cold]
    #[inline(never)]
    fn at(&mut self, at: usize) {
        self.0.1.get_or_insert(at);
    }

    /// Adds the text to the message, since a type that parses text seldom quotes it.
    #[cold]
    fn about(mut self, text: &str) -> Self {
        self.0.0 = format!("cannot be {}: {self}", excerpt(text));
        self
    }

    #[cold]
    pub(super) fn into_issue(self, json: &Json) -> Issue {
        let (message, at) = *self.0;
        Issue { path: json.path_to(at.unwrap_or(0)), ..Issue::hard(abridged(&message)) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.0)
    }
}

impl std::error::Error for Error {}

impl de::Error for Error {
    #[cold]
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self(Box::new((message.to_string(), None)))
    }
}

impl<'j> JsonRef<'j> {
    #[cold]
    fn mistyped(self, wanted: &dyn de::Expected) -> Error {
        de::Error::invalid_type(de::Unexpected::Other(self.node().kind().name()), wanted)
    }

    #[inline]
    fn contents(self) -> Contents<'j> {
        Contents { children: self.children(), left: self.node().len() }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn give<D: DeserializeSeed<'j>>(self, seed: D) -> Result<D::Value, Error> {
        let mut built = seed.deserialize(self);
        if let Err(error) = &mut built {
            error.at(self.at);
        }
        built
    }

    #[inline]
    fn visit_number<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node() {
            Node::Integer(integer @ 0..) => visitor.visit_u64(integer as u64),
            Node::Integer(integer) => visitor.visit_i64(integer),
            Node::Float(float, _) => visitor.visit_f64(float),
            Node::Digits(_) => self.visit_digits(visitor),
            _ => Err(self.mistyped(&visitor)),
        }
    }

    #[cold]
    fn visit_key<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.small_integer()? {
            Ok(integer) => visitor.visit_u64(integer),
            Err(negative) => visitor.visit_i64(negative),
        }
    }

    fn small_integer(self) -> Result<Result<u64, i64>, Error> {
        let digits = self.text();
        digits.parse().map(Ok).or_else(|_| digits.parse().map(Err)).map_err(de::Error::custom)
    }

    #[cold]
    fn visit_digits<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        let digits = self.text();
        match (digits.parse(), digits.parse(), digits.parse(), digits.parse()) {
            (Ok(integer), ..) => visitor.visit_u64(integer),
            (_, Ok(integer), ..) => visitor.visit_i64(integer),
            (.., Ok(integer), _) => visitor.visit_i128(integer),
            (.., Ok(integer)) => visitor.visit_u128(integer),
            _ => (digits.parse::<serde_json::Number>())
                .and_then(|number| number.deserialize_any(visitor))
                .map_err(de::Error::custom),
        }
    }
}

macro_rules! forward {
    ($($target:ident: $($method:ident($($type:ty),*))*;)*) => {$($(
        #[inline]
        fn $method<V: Visitor<'j>>(self, $(_: $type,)* visitor: V) -> Result<V::Value, Error> {
            self.$target(visitor)
        }
    )*)*};
}

type Name = &'static str;

impl<'j> Deserializer<'j> for JsonRef<'j> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node() {
            Node::Null | Node::None => visitor.visit_unit(),
            Node::Some => visitor.visit_some(self.json.at(self.at + 1)),
            // Bytes that are not UTF-8 are a value of no JSON type.
            Node::Decoy => visitor.visit_bytes(&[0xFF]),
            Node::Bool(value) => visitor.visit_bool(value),
            Node::Integer(_) | Node::Float(..) | Node::Digits(_) => self.visit_number(visitor),
            Node::String(span) | Node::Field(span) => {
                visitor.visit_borrowed_str(self.json.text.get(span))
            }
            Node::Array { .. } => self.deserialize_seq(visitor),
            Node::Object { .. } => self.deserialize_map(visitor),
        }
    }

    #[inline]
    fn deserialize_bool<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node() {
            Node::Bool(value) => visitor.visit_bool(value),
            _ => Err(self.mistyped(&visitor)),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node() {
            Node::String(span) | Node::Field(span) | Node::Digits(span) => {
                visitor.visit_borrowed_str(self.json.text.get(span))
            }
            _ => Err(self.mistyped(&visitor)),
        }
    }

    #[inline]
    fn deserialize_str<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_string(visitor).map_err(|error| error.about(self.text()))
    }

    #[inline]
    fn deserialize_identifier<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node() {
            // A key of a flattened map.
            Node::Digits(_) => self.visit_key(visitor),
            _ => visitor.visit_borrowed_str(self.text()),
        }
    }

    #[inline]
    fn deserialize_option<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.node() {
            Node::Null => visitor.visit_none(),
            node => {
                visitor.visit_some(self.json.at(self.at + usize::from(matches!(node, Node::Some))))
            }
        }
    }

    fn deserialize_seq<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        let Node::Array { len, .. } = self.node() else { return Err(self.mistyped(&visitor)) };
        let mut items = self.contents();
        match visitor.visit_seq(&mut items) {
            Ok(_) if items.left > 0 => Err(de::Error::invalid_length(len as usize, &"fewer items")),
            built => built,
        }
    }

    #[inline]
    fn deserialize_map<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        let Node::Object { .. } = self.node() else { return Err(self.mistyped(&visitor)) };
        visitor.visit_map(&mut self.contents())
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'j>>(
        self,
        _: Name,
        _: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let Node::Object { .. } = self.node() else { return Err(self.mistyped(&visitor)) };
        visitor.visit_map(&mut Fields(self.contents()))
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'j>>(
        self,
        _: Name,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'j>>(
        self,
        _: Name,
        _: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_enum(self)
    }

    #[inline]
    fn deserialize_unit<V: Visitor<'j>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_unit()
    }

    forward! {
        visit_number:
            deserialize_u8() deserialize_u16() deserialize_u32() deserialize_u64() deserialize_u128()
            deserialize_i8() deserialize_i16() deserialize_i32() deserialize_i64() deserialize_i128()
            deserialize_f32() deserialize_f64();
        deserialize_str: deserialize_char();
        deserialize_any: deserialize_bytes() deserialize_byte_buf();
        deserialize_unit: deserialize_unit_struct(Name) deserialize_ignored_any();
        deserialize_seq: deserialize_tuple(usize) deserialize_tuple_struct(Name, usize);
    }
}

/// An array's items, or an object's members.
struct Contents<'j> {
    children: Children<'j>,
    left: usize,
}

impl<'j> SeqAccess<'j> for Contents<'j> {
    type Error = Error;

    #[inline]
    fn next_element_seed<D: DeserializeSeed<'j>>(
        &mut self,
        seed: D,
    ) -> Result<Option<D::Value>, Error> {
        let Some(item) = self.children.next() else { return Ok(None) };
        self.left = self.left.saturating_sub(1);
        item.give(seed).map(Some)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

impl<'j> MapAccess<'j> for Contents<'j> {
    type Error = Error;

    #[inline]
    fn next_key_seed<D: DeserializeSeed<'j>>(
        &mut self,
        seed: D,
    ) -> Result<Option<D::Value>, Error> {
        self.next_element_seed(seed)
    }

    #[inline(never)] // Compiled for each type of field, and not for each field.
    fn next_value_seed<D: DeserializeSeed<'j>>(&mut self, seed: D) -> Result<D::Value, Error> {
        match self.children.next() {
            Some(value) => value.give(seed),
            None => Err(de::Error::custom("a value was asked for before its key")),
        }
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        Some(self.left)
    }
}

/// A struct's members, whose keys are all names.
struct Fields<'j>(Contents<'j>);

impl<'j> MapAccess<'j> for Fields<'j> {
    type Error = Error;

    #[inline]
    fn next_key_seed<D: DeserializeSeed<'j>>(
        &mut self,
        seed: D,
    ) -> Result<Option<D::Value>, Error> {
        let Some(name) = self.0.children.next_key() else { return Ok(None) };
        seed.deserialize(BorrowedStrDeserializer::new(name)).map(Some)
    }

    #[inline(never)] // Compiled for each type of field, and not for each field.
    fn next_value_seed<D: DeserializeSeed<'j>>(&mut self, seed: D) -> Result<D::Value, Error> {
        self.0.next_value_seed(seed)
    }
}

/// An externally tagged variant: its name, or an object of one member.
impl<'j> EnumAccess<'j> for JsonRef<'j> {
    type Error = Error;
    type Variant = Self;

    #[inline]
    fn variant_seed<D: DeserializeSeed<'j>>(self, seed: D) -> Result<(D::Value, Self), Error> {
        let mut parts = self.children();
        let (name, content) = (parts.next().unwrap_or(self), parts.next().unwrap_or(self));
        Ok((seed.deserialize(name)?, content))
    }
}

impl<'j> VariantAccess<'j> for JsonRef<'j> {
    type Error = Error;

    #[inline]
    fn unit_variant(self) -> Result<(), Error> {
        Ok(())
    }

    fn newtype_variant_seed<D: DeserializeSeed<'j>>(self, seed: D) -> Result<D::Value, Error> {
        self.give(seed)
    }

    forward! {
        deserialize_seq: tuple_variant(usize);
    }

    fn struct_variant<V: Visitor<'j>>(
        self,
        fields: &'static [Name],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_struct("", fields, visitor)
    }
}
