use std::borrow::Cow;

use serde_json::Value;

use super::Source;
use crate::issue::Issue;
use crate::read::plan::{Field, Key};
use crate::read::stop::Stop;
use crate::rule::{Num, same_text};
use crate::schema::Kinds;

pub(crate) struct ValueSource<'s> {
    root: &'s Value,
    here: &'s Value,
}

pub(crate) struct Members<'s> {
    rest: Option<serde_json::map::Iter<'s>>,
    key: &'s str,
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
    const IN_ORDER: bool = false;

    #[inline]
    fn fork(&mut self) -> Self {
        Self { ..*self }
    }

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
            waiting.extend(value.as_object().into_iter().flat_map(serde_json::Map::values));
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
        members.rest.as_ref().map(ExactSizeIterator::len)
    }

    #[inline]
    fn pass_escaped_string(&mut self) -> bool {
        true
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
        matches!(self.here, Value::Object(members) if members.len() == 1 && members.keys().all(|key| key.starts_with("kai_")))
    }

    #[inline]
    fn open_object(&mut self) -> Members<'s> {
        Members {
            rest: if let Value::Object(members) = self.here { Some(members.iter()) } else { None },
            key: "",
        }
    }

    #[inline]
    fn next_member(&mut self, members: &mut Members<'s>) -> Result<bool, Stop> {
        let Some((key, value)) = members.rest.as_mut().and_then(Iterator::next) else {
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
    fn next_field(
        &mut self,
        members: &mut Members<'s>,
        fields: &[Field],
        accept: impl FnOnce(usize, Kinds) -> bool,
    ) -> Option<(usize, Kinds)> {
        let rest = members.rest.as_mut()?;
        let (key, value) = rest.clone().next()?;
        let position = fields.iter().position(|field| field.key.name.text == *key)?;
        let kind = Kinds::of_value(value);
        accept(position, kind).then(|| {
            rest.next();
            self.here = value;
            (position, kind)
        })
    }

    #[inline]
    fn key(&mut self, members: &Members<'s>) -> Result<Cow<'s, str>, Stop> {
        Ok(Cow::Borrowed(members.key))
    }

    #[inline]
    fn plain_key(&mut self, members: &Members<'s>) -> Option<&'s str> {
        Some(members.key)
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
