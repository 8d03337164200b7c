//! Arrays and tuples.

mod closing;
mod tuple;

use std::marker::PhantomData;

use serde::de::{Deserialize, DeserializeSeed, IgnoredAny, SeqAccess, Visitor};

use super::Walker;
use super::attention::Attention;
use super::unique::Seen;
use crate::base::issue::Segment;
use crate::read::plan::{Digest, Digests, Expect, Id, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::schema::Kinds;

struct Items<'w, 'p, 's, S: Source<'s>> {
    walker: &'w mut Walker<'p, 's, S>,
    expect: &'p Expect,
    /// The plans of the first items, and then of all the others.
    leading: &'p [Id],
    others: &'p Expect,
    cursor: Cursor<'s, S>,
    /// What [`Walker::prepare`] made of the last item.
    value: Option<&'p Expect>,
    count: usize,
    /// The count when an item was last settled.
    settled: usize,
    unique: bool,
    /// serde could not build one of the items.
    failed: bool,
    /// Where the last item's part of the log starts.
    mark: usize,
    /// Where this array's part of the stack of seen items starts.
    seen: usize,
    /// The index of the enclosing array's item.
    outer_index: usize,
    /// Whether the value around this one wants its digest.
    watched: bool,
    digest: Digest,
}

enum Cursor<'s, S: Source<'s>> {
    Array(S::Items),
    /// The values of an encoded tuple, and its end.
    Marks(Box<(std::vec::IntoIter<S::Mark>, S::Mark)>),
    Ended,
}

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn array<V: Visitor<'p>>(
        &mut self,
        expect: &'p Expect,
        kind: Kinds,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let (leading, others, unique) = match &expect.shape {
            Shape::Array(plan) => (&[][..], plan.item, plan.unique),
            Shape::Tuple(items) => (&items[..], Id::ANY, false),
            _ => (&[][..], Id::ANY, false),
        };
        let cursor = match kind {
            Kinds::ARRAY => Cursor::Array(self.source.open_array()),
            _ => self.positions(leading.len())?,
        };
        self.descend()?;
        let watched = self.state.watch(expect);
        self.state.attention.watch_if(unique);
        visitor.visit_seq(&mut Items {
            expect,
            leading,
            others: &self.plan[others],
            cursor,
            value: None,
            count: 0,
            settled: 0,
            unique,
            failed: false,
            mark: self.state.log.mark(),
            seen: self.state.items.len(),
            outer_index: self.state.index,
            watched,
            digest: Digests::EMPTY_ARRAY,
            walker: self,
        })
    }
}

impl<'p, 's, S: Source<'s>> Items<'_, 'p, 's, S> {
    /// Moves to the next item, if there is one. The usual case is inline: the last item left
    /// nothing to settle, and this one is of a plain kind.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(&mut self) -> Result<bool, Stop> {
        let Walker { source, state, .. } = &mut *self.walker;
        if let (Cursor::Array(items), []) = (&mut self.cursor, self.leading)
            && state.is_settled(self.mark)
            && let Some(kind) = source.next_plain_item(items, self.others)
        {
            (state.attention, state.some) = (Attention::only(kind, false), false);
            state.index = self.count;
            (self.value, self.count) = (Some(self.others), self.count + 1);
            return Ok(true);
        }
        self.advance_otherwise()
    }

    #[inline(never)]
    fn advance_otherwise(&mut self) -> Result<bool, Stop> {
        if matches!(self.cursor, Cursor::Ended) {
            return Ok(false);
        }
        self.settle(true);
        let source = &mut self.walker.source;
        let more = match &mut self.cursor {
            _ if self.walker.state.log.is_fatal() => return Err(Stop::REPORTED),
            Cursor::Array(items) => source.next_item(items)?,
            Cursor::Marks(marks) => {
                let next = marks.0.next();
                source.seek(next.unwrap_or(marks.1));
                next.is_some()
            }
            Cursor::Ended => false,
        };
        if !more {
            return self.close().map(|()| false);
        }
        let expect = self.leading.get(self.count).map_or(self.others, |id| &self.walker.plan[*id]);
        (self.walker.state.index, self.count) = (self.count, self.count + 1);
        self.value = self.walker.prepare(expect, false).map_err(|stop| self.fail(stop))?;
        Ok(true)
    }

    /// What is left to do after an item. `built` says whether serde could build it.
    #[inline]
    fn settle(&mut self, built: bool) {
        if std::mem::replace(&mut self.settled, self.count) == self.count {
            return;
        }
        self.walker.catch_up(self.value);
        let (state, index) = (&mut self.walker.state, self.count - 1);
        state.log.place(self.mark, || Segment::Index(index));
        self.mark = state.log.mark();
        if self.unique && built {
            Seen { digest: state.digest, at: index, field: None }.push(&mut state.items);
        }
        if state.attention.is_watching() {
            self.digest = self.walker.plan.digests.with_item(self.digest, state.digest);
        }
    }

    #[cold]
    #[inline(never)]
    fn fail(&mut self, stop: Stop) -> Stop {
        self.walker.catch_up(self.value);
        let stop = self.walker.log_reason(stop, self.mark);
        self.settle(false);
        self.failed = true;
        stop
    }

    /// Checks the remaining items, and builds nothing.
    #[inline(never)]
    fn drain(&mut self) {
        let (taken, stopped_by_choice) = (self.count, !self.failed);
        while !matches!(self.cursor, Cursor::Ended) {
            if self.walker.is_over() {
                self.settle(false);
                let _ = self.close();
            } else {
                let _ = self.next_element::<IgnoredAny>();
            }
        }
        self.walker.state.truncated |= stopped_by_choice && self.count > taken;
    }
}

/// Checks what the visitor left. Doing so here spares a move of what the visitor built.
impl<'s, S: Source<'s>> Drop for Items<'_, '_, 's, S> {
    #[inline(always)]
    fn drop(&mut self) {
        if !matches!(self.cursor, Cursor::Ended) {
            self.drain();
        }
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
        match self.walker.hand_over(self.value, seed) {
            Ok(value) => Ok(Some(value)),
            Err(stop) => Err(self.fail(stop)),
        }
    }

    /// Spelled out only to be forced inline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element<T: Deserialize<'p>>(&mut self) -> Result<Option<T>, Stop> {
        self.next_element_seed(PhantomData)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        match &self.cursor {
            Cursor::Array(items) => S::items_left(items),
            _ => None,
        }
    }
}
