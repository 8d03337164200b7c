//! Arrays and tuples.

use serde::de::{DeserializeSeed, SeqAccess};

use super::deserializer::Reading;
use super::{GiveUp, Quick, require};
use crate::issue::Segment;
use crate::read::plan::{Expect, Id, Shape};
use crate::read::source::Source;
use crate::read::walk::{Seen, are_distinct};

pub(super) struct Items<'q, 's, S: Source<'s>> {
    quick: &'q mut Quick<'s, S>,
    cursor: S::Items,
    /// The plans of the first items, and then of all the others.
    leading: &'s [Id],
    others: &'s Expect,
    min: usize,
    max: usize,
    unique: bool,
    ended: bool,
    /// There may be more items, all alike, and none needs a digest.
    usual: bool,
    count: usize,
    /// Where this array's part of the stack of seen items starts.
    seen: usize,
    /// Where the last item's repairs start.
    repairs: usize,
}

impl<'q, 's, S: Source<'s>> Items<'q, 's, S> {
    #[inline(always)]
    pub(super) fn open(quick: &'q mut Quick<'s, S>, expect: &'s Expect) -> Result<Self, GiveUp> {
        quick.descend()?;
        let (leading, others, min, max, unique) = match &expect.shape {
            Shape::Array(plan) => (&[][..], plan.item, plan.min, plan.max, plan.unique),
            Shape::Tuple(items) => (&items[..], Id::ANY, items.len(), items.len(), false),
            Shape::Any { .. } => (&[][..], Id::ANY, 0, usize::MAX, false),
            _ => return Err(GiveUp),
        };
        Ok(Self {
            cursor: quick.source.open_array(),
            leading,
            others: &quick.plan[others],
            min,
            max,
            unique,
            ended: false,
            usual: leading.is_empty() && !unique,
            count: 0,
            seen: quick.items.len(),
            repairs: quick.repairs.len(),
            quick,
        })
    }

    /// Moves to the next item. A failure just ends the array, and leaves it unchecked.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn advance(&mut self) -> Result<Option<&'s Expect>, GiveUp> {
        let quick = &mut *self.quick;
        if self.usual
            && quick.repairs.len() == self.repairs
            && let Some(kind) = quick.source.next_plain_item(&mut self.cursor, self.others)
        {
            (quick.unchecked, quick.kind, quick.some) = (quick.unchecked + 1, kind, false);
            self.count += 1;
            return Ok(Some(self.others));
        }
        self.advance_otherwise()
    }

    /// Reads the array's end, if the visitor has not.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        if !self.ended {
            let _ = self.advance_otherwise();
        }
    }

    #[inline(never)]
    fn advance_otherwise(&mut self) -> Result<Option<&'s Expect>, GiveUp> {
        let usual = std::mem::take(&mut self.usual);
        if std::mem::replace(&mut self.ended, true) {
            return Ok(None);
        }
        let (quick, count) = (&mut *self.quick, self.count);
        if quick.repairs.len() != self.repairs {
            quick.place(&mut self.repairs, &move || Segment::Index(count - 1));
        }
        if !quick.source.next_item(&mut self.cursor)? {
            require((self.min..=self.max).contains(&count))?;
            require(are_distinct(&mut quick.items, self.seen))?;
            quick.ascend();
            return Ok(None);
        }
        self.count += 1;
        let expect = self.leading.get(count).map_or(self.others, |id| &quick.plan[*id]);
        let expect = quick.enter_next(expect)?;
        if self.unique {
            Seen { digest: quick.digest()?, at: count, field: None }.push(&mut quick.items);
        }
        (self.ended, self.usual) = (false, usual);
        Ok(Some(expect))
    }
}

impl<'s, S: Source<'s>> SeqAccess<'s> for Items<'_, 's, S> {
    type Error = GiveUp;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_element_seed<D: DeserializeSeed<'s>>(
        &mut self,
        seed: D,
    ) -> Result<Option<D::Value>, GiveUp> {
        let Some(expect) = self.advance()? else { return Ok(None) };
        seed.deserialize(Reading { quick: self.quick, expect }).map(Some)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        S::items_left(&self.cursor)
    }
}
