//! Arrays and tuples.

use std::marker::PhantomData;

use serde::de::{DeserializeSeed, IgnoredAny, SeqAccess, Visitor};

use super::unique::{Seen, repeats};
use super::{Walker, joined};
use crate::Keyword;
use crate::issue::Segment;
use crate::read::plan::{ArrayPlan, Digest, Digests, Expect, Id};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::rule::{Report, counted};
use crate::schema::{Kinds, wire};

struct Items<'w, 'p, 's, S: Source<'s>> {
    walker: &'w mut Walker<'p, 's, S>,
    /// The plans of the first items, and then of all the others.
    leading: &'p [Id],
    others: &'p Expect,
    cursor: Cursor<'s, S>,
    count: usize,
    unique: bool,
    /// Where this array's part of the stack of seen items ends.
    seen: usize,
    digest: Digest,
}

enum Cursor<'s, S: Source<'s>> {
    Array(S::Items),
    /// The values of an encoded tuple.
    Marks(std::vec::IntoIter<S::Mark>),
    Ended,
}

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    #[inline]
    pub(super) fn array<V: Visitor<'p>>(
        &mut self,
        expect: &'p Expect,
        plan: &'p ArrayPlan,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.descend()?;
        let (cursor, start) = (Cursor::Array(self.source.open_array()), self.state.items.len());
        let (result, count) = self.items(expect, &[], plan.item, cursor, plan.unique, visitor);
        if count < plan.min || count > plan.max {
            self.miscount(expect, plan.min, plan.max, count);
        }
        if self.state.items.len() > start {
            self.check_unique(plan, start);
        }
        result
    }

    pub(super) fn tuple<V: Visitor<'p>>(
        &mut self,
        expect: &'p Expect,
        items: &'p [Id],
        kind: Kinds,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let (cursor, end) = match kind {
            Kinds::ARRAY => (Cursor::Array(self.source.open_array()), None),
            _ => self
                .positions(items.len())
                .map(|(marks, end)| (Cursor::Marks(marks.into_iter()), Some(end)))?,
        };
        self.descend()?;
        let (result, count) = self.items(expect, items, Id::ANY, cursor, false, visitor);
        if let Some(end) = end {
            self.source.seek(end);
        }
        if count == items.len() {
            return result;
        }
        self.miscount(expect, items.len(), items.len(), count);
        Err(Stop::REPORTED)
    }

    #[inline]
    fn items<V: Visitor<'p>>(
        &mut self,
        expect: &'p Expect,
        leading: &'p [Id],
        others: Id,
        cursor: Cursor<'s, S>,
        unique: bool,
        visitor: V,
    ) -> (Result<V::Value, Stop>, usize) {
        let (others, seen, watching) =
            (&self.plan[others], self.state.items.len(), self.state.watching);
        self.state.watching |= unique || !expect.allowed.is_empty();
        let mut items = Items {
            walker: self,
            leading,
            others,
            cursor,
            count: 0,
            unique,
            seen,
            digest: Digests::EMPTY_ARRAY,
        };
        let mut result = visitor.visit_seq(&mut items);
        if !matches!(items.cursor, Cursor::Ended) {
            result = joined(result, items.drain());
        }
        let Items { count, digest, .. } = items;
        self.state.watching = watching;
        self.ascend(count);
        self.conclude(expect, |_| digest);
        (result, count)
    }

    /// Where each value of `{"_0": a, "_1": b}` is, and where the object ends.
    fn positions(&mut self, len: usize) -> Result<(Vec<S::Mark>, S::Mark), Stop> {
        let start = self.source.mark();
        let mut look = || {
            let (mut marks, mut members) = (vec![None; len], self.source.open_object());
            while self.source.next_member(&mut members).ok()? {
                let key = self.source.key(&members).ok()?;
                let position: usize = key.strip_prefix(wire::POSITION_PREFIX)?.parse().ok()?;
                marks.get_mut(position)?.replace(self.source.mark()).is_none().then_some(())?;
                // In full, because nothing else will see what lies between this value and the next.
                self.discard(&self.plan[Id::ANY]).ok()?;
            }
            Some((marks.into_iter().collect::<Option<_>>()?, self.source.mark()))
        };
        look().ok_or_else(|| {
            self.source.seek(start);
            self.state.log.report(Keyword::Type, &|| {
                format!("must be an array of {}, but is an object", counted(len, "item"))
            });
            self.abandon()
        })
    }

    #[cold]
    fn miscount(&mut self, expect: &Expect, min: usize, max: usize, count: usize) {
        let (keyword, side, limit) = if count < min {
            (Keyword::MinItems, "at least", min)
        } else {
            (Keyword::MaxItems, "at most", max)
        };
        let side = if min == max { "exactly" } else { side };
        self.state.log.hardening = expect.hard;
        if !self.is_over() {
            self.state.log.report(keyword, &|| {
                format!("must have {side} {}, but has {count}", counted(limit, "item"))
            });
        }
        self.state.log.hardening = false;
    }

    fn check_unique(&mut self, plan: &ArrayPlan, start: usize) {
        let log = &mut self.state.log;
        repeats(&self.state.items[start..], |later, first| {
            let mark = log.mark();
            match later.field.and_then(|slot| plan.unique_by.get(usize::from(slot))) {
                Some(name) => log.report_at(|| Segment::from(&**name), Keyword::UniqueBy, &|| {
                    format!("must be unique, but item {} has the same {name}", first.at)
                }),
                None => log.report(Keyword::UniqueItems, &|| {
                    format!("must be unique, but equals item {}", first.at)
                }),
            }
            log.place(mark, || Segment::Index(later.at));
            log.fatal.is_none()
        });
        self.state.items.truncate(start);
    }
}

impl<'p, 's, S: Source<'s>> Items<'_, 'p, 's, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(&mut self) -> Result<bool, Stop> {
        let more = match &mut self.cursor {
            Cursor::Array(items) => self.walker.source.next_item(items)?,
            Cursor::Marks(marks) => {
                marks.next().map(|mark| self.walker.source.seek(mark)).is_some()
            }
            Cursor::Ended => false,
        };
        if !more {
            self.cursor = Cursor::Ended;
        }
        Ok(more && self.walker.state.log.fatal.is_none())
    }

    /// Notes the item just read, for uniqueness and for the array's own digest.
    fn remember(&mut self, index: usize, valid: bool) {
        let state = &mut self.walker.state;
        if self.unique && valid {
            Seen { digest: state.digest, at: index, field: None }.push(&mut state.items);
        }
        state.items.iter_mut().skip(self.seen).for_each(|seen| seen.at = index);
        self.seen = state.items.len();
        if state.watching {
            self.digest = self.walker.plan.digests.with_item(self.digest, state.digest);
        }
    }

    #[inline(never)]
    fn drain(&mut self) -> Result<(), Stop> {
        let mut result = Ok(());
        while !matches!(self.cursor, Cursor::Ended) {
            if self.walker.is_over() {
                return Err(Stop::REPORTED);
            }
            result = self.next_element_seed(PhantomData::<IgnoredAny>).and(result);
        }
        result
    }
}

impl<'p, 's, S: Source<'s>> SeqAccess<'p> for Items<'_, 'p, 's, S> {
    type Error = Stop;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<D: DeserializeSeed<'p>>(
        &mut self,
        seed: D,
    ) -> Result<Option<D::Value>, Stop> {
        if !self.advance()? {
            return Ok(None);
        }
        let (index, mark) = (self.count, self.walker.state.log.mark());
        self.count += 1;
        let expect = self.leading.get(index).map_or(self.others, |id| &self.walker.plan[*id]);
        let result = self.walker.read_next(expect, seed);
        self.walker.state.log.place(mark, || Segment::Index(index));
        if self.walker.state.watching || self.walker.state.items.len() != self.seen {
            self.remember(index, result.is_ok());
        }
        result.map(Some)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        match &self.cursor {
            Cursor::Array(items) => S::items_left(items),
            _ => None,
        }
    }
}
