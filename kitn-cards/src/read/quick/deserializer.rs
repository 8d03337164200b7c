use serde::de::value::BorrowedStrDeserializer;
use serde::de::{Deserializer, IgnoredAny, IntoDeserializer, MapAccess, SeqAccess, Visitor};

use super::items::Items;
use super::members::{Members, Step};
use super::{GiveUp, Quick, require};
use crate::read::plan::{Expect, Shape};
use crate::read::source::Source;
use crate::read::walk::{AsEnum, visit_number, visit_text};
use crate::schema::Kinds;

/// One value, of a kind that its plan can read. It is two words, so it travels in registers.
pub(super) struct Reading<'q, 's, S> {
    pub(super) quick: &'q mut Quick<'s, S>,
    pub(super) expect: &'s Expect,
}

impl<'s, S: Source<'s>> Reading<'_, 's, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn text<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
        match self.quick.plain_string(self.expect)? {
            Some(text) => visitor.visit_borrowed_str(text),
            None => visit_text(self.quick.string(self.expect)?, visitor),
        }
    }

    #[inline]
    fn number<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
        let (number, exact) = self.quick.number(self.expect)?;
        visit_number(number, exact, visitor)
    }

    /// A tuple's visitor stops at its last item, so the end is read here.
    #[inline(never)]
    fn array<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
        let mut items = Items::open(self.quick, self.expect)?;
        let value = visitor.visit_seq(&mut items);
        items.finish();
        value
    }

    /// So does an enum's visitor, at its only member.
    #[inline(never)]
    fn object<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
        let mut members = Members::open(self.quick, self.expect, None)?;
        let value = visitor.visit_map(&mut members);
        members.finish();
        value
    }

    #[inline(always)]
    fn pass(self) -> Result<(), GiveUp> {
        match self.quick.kind {
            Kinds::STRING => self.quick.pass_string(self.expect),
            Kinds::NUMBER => self.quick.number(self.expect).map(drop),
            Kinds::BOOLEAN => self.quick.boolean().map(drop),
            Kinds::NULL => self.quick.null(),
            _ => self.pass_container(),
        }
    }

    #[inline(never)]
    fn pass_container(self) -> Result<(), GiveUp> {
        if self.quick.kind == Kinds::ARRAY {
            let mut items = Items::open(self.quick, self.expect)?;
            while items.next_element::<IgnoredAny>()?.is_some() {}
        } else {
            let mut members = Members::open(self.quick, self.expect, None)?;
            while !matches!(members.advance()?, Step::End) {
                members.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }
}

/// Methods that are called for one kind, and so need not look at the others.
macro_rules! only {
    ($kind:ident by $read:ident: $($method:ident)*) => {$(
        #[inline]
        fn $method<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
            require(self.quick.kind == Kinds::$kind)?;
            self.$read(visitor)
        }
    )*};
}

impl<'s, S: Source<'s>> Deserializer<'s> for Reading<'_, 's, S> {
    type Error = GiveUp;

    #[inline]
    fn deserialize_any<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
        match self.quick.kind {
            Kinds::STRING => self.text(visitor),
            Kinds::NUMBER => self.number(visitor),
            Kinds::BOOLEAN => visitor.visit_bool(self.quick.boolean()?),
            Kinds::ARRAY => self.array(visitor),
            Kinds::OBJECT => self.object(visitor),
            _ => {
                self.quick.null()?;
                match self.quick.some {
                    true => visitor.visit_some(().into_deserializer()),
                    false => visitor.visit_unit(),
                }
            }
        }
    }

    only!(STRING by text: deserialize_string deserialize_str);

    only!(NUMBER by number:
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128 deserialize_f32
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128 deserialize_f64
    );

    #[inline]
    fn deserialize_bool<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
        require(self.quick.kind == Kinds::BOOLEAN)?;
        visitor.visit_bool(self.quick.boolean()?)
    }

    #[inline]
    fn deserialize_seq<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
        require(self.quick.kind == Kinds::ARRAY)?;
        visitor.visit_seq(&mut Items::open(self.quick, self.expect)?)
    }

    #[inline]
    fn deserialize_map<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
        require(self.quick.kind == Kinds::OBJECT)?;
        visitor.visit_map(&mut Members::open(self.quick, self.expect, None)?)
    }

    #[inline]
    fn deserialize_struct<V: Visitor<'s>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, GiveUp> {
        require(self.quick.kind == Kinds::OBJECT)?;
        visitor.visit_map(&mut Members::open(self.quick, self.expect, Some(names))?)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_option<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
        if self.quick.kind != Kinds::NULL || std::mem::take(&mut self.quick.some) {
            return visitor.visit_some(self);
        }
        self.quick.null()?;
        visitor.visit_none()
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'s>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, GiveUp> {
        visitor.visit_newtype_struct(self)
    }

    #[inline]
    fn deserialize_enum<V: Visitor<'s>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, GiveUp> {
        let (Kinds::STRING, Shape::Literals(names)) = (self.quick.kind, &self.expect.shape) else {
            return self.deserialize_any(AsEnum(visitor));
        };
        visitor.visit_enum(BorrowedStrDeserializer::new(self.quick.literal(names)?))
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn deserialize_ignored_any<V: Visitor<'s>>(self, visitor: V) -> Result<V::Value, GiveUp> {
        self.pass()?;
        visitor.visit_unit()
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'s>>
        char bytes byte_buf unit unit_struct tuple tuple_struct identifier
    }
}
