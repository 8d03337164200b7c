//! A map's keys.

use std::borrow::Cow;

use serde::de::{Deserializer, IntoDeserializer, Visitor};

use crate::Keyword;
use crate::base::issue::excerpt;
use crate::base::rule::{Num, Report};
use crate::read::plan::{Expect, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::read::walk::Walker;
use crate::read::walk::deserializer::visit_number;

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    /// Checks a key and repairs it in place. Says whether serde is to have it as a number.
    #[inline]
    pub(super) fn check_key(
        &mut self,
        expect: &'p Expect,
        key: &mut Cow<'s, str>,
    ) -> Result<bool, Stop> {
        match &expect.shape {
            _ if expect.surely_allows(key) => {}
            Shape::String(rules) => self.check_string(expect, rules, key),
            Shape::Literals(names) => {
                *key = Cow::Owned(self.literal(expect, names, key)?.to_owned())
            }
            Shape::Number(plan) => {
                let Some(number) = Num::of_key(key) else {
                    self.state.log.report_hard(Keyword::PropertyNames, &|| {
                        format!("the key must be an integer, but is {}", excerpt(key))
                    });
                    return Err(Stop::REPORTED);
                };
                return self.check_number(expect, plan, number).map(|_| self.plan.typed);
            }
            _ => {}
        }
        Ok(false)
    }
}

/// A key that is not a field's name.
pub(super) struct KeyDeserializer<'k> {
    text: &'k str,
    number: Option<Num>,
}

impl<'k> KeyDeserializer<'k> {
    #[inline]
    pub(super) fn new(text: &'k str, number: Option<Num>) -> Self {
        Self { text, number }
    }
}

impl<'p> Deserializer<'p> for KeyDeserializer<'_> {
    type Error = Stop;

    #[inline]
    fn deserialize_any<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.number {
            Some(number) => visit_number(number, true, visitor),
            None => visitor.visit_str(self.text),
        }
    }

    #[inline]
    fn deserialize_string<V: Visitor<'p>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_str(self.text)
    }

    fn deserialize_newtype_struct<V: Visitor<'p>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'p>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_enum(self.text.into_deserializer())
    }

    serde::forward_to_deserialize_any! {
        <W: Visitor<'p>>
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str bytes byte_buf option unit unit_struct
        seq tuple tuple_struct map struct identifier ignored_any
    }
}
