use std::borrow::Cow;
use std::sync::LazyLock;

use serde_json::{Map, Value};

use super::Source;
use crate::base::issue::Issue;
use crate::base::rule::{Num, same_text};
use crate::read::plan::{Expect, Field, Key};
use crate::read::stop::Stop;
use crate::schema::Kinds;

pub(crate) struct ValueSource<'s> {
    root: &'s Value,
    here: &'s Value,
}

pub(crate) struct Members<'s> {
    rest: serde_json::map::Iter<'s>,
    key: &'s str,
}

#[inline(always)]
fn may_be_encoded(value: &Value) -> bool {
    let Value::Object(members) = value else { return false };
    members.len() == 1 && members.keys().all(|key| key.starts_with("kai_"))
}

/// The value's kind, if it is one of these and the value is not an encoding.
#[inline(always)]
fn plain_kind(value: &Value, kinds: Kinds) -> Option<Kinds> {
    let kind = Kinds::of_value(value);
    (kinds.meets(kind) && !may_be_encoded(value)).then_some(kind)
}

impl<'s> ValueSource<'s> {
    pub(crate) fn new(root: &'s Value) -> Self {
        Self { root, here: root }
    }
}

impl<'s> Source<'s> for ValueSource<'s> {
    type Mark = &'s Value;
    type Members = Members<'s>;
    type Items = std::slice::Iter<'s, Value>;

    const REPEATS_KEYS: bool = false;

    #[inline]
    fn mark(&self) -> &'s Value {
        self.here
    }

    #[inline]
    fn seek(&mut self, mark: &'s Value) {
        self.here = mark;
    }

    #[inline]
    fn rewind(&mut self, mark: &'s Value) {
        self.here = mark;
    }

    #[inline]
    fn address(&self) -> usize {
        std::ptr::from_ref(self.here).addr()
    }

    fn extent(&self) -> usize {
        let (mut waiting, mut extent) = (vec![self.root], 0);
        while let Some(value) = waiting.pop() {
            extent += 8 + value.as_str().map_or(0, str::len);
            waiting.extend(value.as_array().into_iter().flatten());
            waiting.extend(value.as_object().into_iter().flat_map(Map::values));
        }
        extent
    }

    #[inline]
    fn peek(&mut self) -> Result<Kinds, Stop> {
        Ok(Kinds::of_value(self.here))
    }

    #[inline]
    fn null(&mut self) -> Result<(), Stop> {
        Ok(())
    }

    #[inline]
    fn boolean(&mut self) -> Result<bool, Stop> {
        Ok(matches!(self.here, Value::Bool(true)))
    }

    #[inline]
    fn number(&mut self) -> Result<Num, Stop> {
        // Only serde_json's `arbitrary_precision` has numbers that no float holds.
        Ok(self.here.as_number().and_then(Num::of).unwrap_or(Num::Float(f64::INFINITY)))
    }

    #[inline(always)]
    fn plain_number(&mut self, accept: impl FnOnce(Num) -> bool) -> Option<Num> {
        let number = self.here.as_number()?;
        let number = match number.as_i64() {
            Some(integer) => Num::Integer(integer.into()),
            None => Num::Float(number.as_f64().filter(|_| number.is_f64())?),
        };
        accept(number).then_some(number)
    }

    #[inline]
    fn string(&mut self) -> Result<Cow<'s, str>, Stop> {
        Ok(Cow::Borrowed(if let Value::String(text) = self.here { text } else { "" }))
    }

    #[inline]
    fn plain_string(&mut self) -> Option<&'s str> {
        if let Value::String(text) = self.here { Some(text) } else { None }
    }

    #[inline]
    fn members_left(members: &Members<'s>) -> Option<usize> {
        Some(members.rest.len())
    }

    #[inline]
    fn pass_string(&mut self, expect: &Expect) -> bool {
        self.here.as_str().is_some_and(|text| expect.surely_allows(text))
    }

    #[inline]
    fn skip(&mut self) {}

    #[inline]
    fn open_array(&mut self) -> Self::Items {
        if let Value::Array(items) = self.here { items.iter() } else { [].iter() }
    }

    #[inline]
    fn next_item(&mut self, items: &mut Self::Items) -> Result<bool, Stop> {
        Ok(items.next().map(|item| self.here = item).is_some())
    }

    #[inline]
    fn items_left(items: &Self::Items) -> Option<usize> {
        Some(items.len())
    }

    #[inline]
    fn may_be_encoded(&self) -> bool {
        may_be_encoded(self.here)
    }

    #[inline]
    fn open_object(&mut self) -> Members<'s> {
        static EMPTY: LazyLock<Map<String, Value>> = LazyLock::new(Map::new);
        Members { rest: self.here.as_object().unwrap_or_else(|| &EMPTY).iter(), key: "" }
    }

    #[inline]
    fn next_member(&mut self, members: &mut Members<'s>) -> Result<bool, Stop> {
        let Some((key, value)) = members.rest.next() else {
            return Ok(false);
        };
        (members.key, self.here) = (key, value);
        Ok(true)
    }

    #[inline(always)]
    fn take_key(&mut self, members: &Members<'s>, key: &Key) -> bool {
        same_text(members.key, &key.name.text)
    }

    #[inline(always)]
    fn next_field<'f>(
        &mut self,
        members: &mut Members<'s>,
        fields: &'f [Field],
        given: u64,
    ) -> Option<(&'f Field, Kinds)> {
        let mut rest = members.rest.clone();
        let (key, value) = rest.next()?;
        let field = fields.iter().find(|field| same_text(key, &field.key.name.text))?;
        let kind = plain_kind(value, field.direct)?;
        (!field.is_in(given)).then(|| {
            (members.rest, self.here) = (rest, value);
            (field, kind)
        })
    }

    #[inline(always)]
    fn next_entry(
        &mut self,
        members: &mut Members<'s>,
        key: &Expect,
        value: &Expect,
    ) -> Option<(&'s str, usize, Kinds)> {
        let mut rest = members.rest.clone();
        let (text, member) = rest.next()?;
        let kind = plain_kind(member, value.direct)?;
        key.surely_allows(text).then(|| {
            (members.rest, self.here) = (rest, member);
            (&**text, 0, kind)
        })
    }

    #[inline(always)]
    fn next_plain_item(&mut self, items: &mut Self::Items, item: &Expect) -> Option<Kinds> {
        let (value, rest) = items.as_slice().split_first()?;
        let kind = plain_kind(value, item.direct)?;
        (*items, self.here) = (rest.iter(), value);
        Some(kind)
    }

    #[inline(always)]
    fn take_end(&mut self, members: &Members<'s>) -> bool {
        members.rest.len() == 0
    }

    #[inline]
    fn key(&mut self, members: &Members<'s>) -> Result<Cow<'s, str>, Stop> {
        Ok(Cow::Borrowed(members.key))
    }

    fn repeated_key(&mut self, _: usize) -> Stop {
        Stop::because("a key is given twice")
    }

    #[inline]
    fn finish(&mut self) -> Result<(), Stop> {
        Ok(())
    }

    #[inline]
    fn has_fault(&self) -> bool {
        false
    }

    fn fault(&self) -> Option<Issue> {
        None
    }
}
