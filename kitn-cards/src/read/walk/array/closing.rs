//! What can be checked only at an array's end.

use super::{Cursor, Items};
use crate::Keyword;
use crate::base::issue::Segment;
use crate::base::rule::{Report, counted};
use crate::read::plan::{ArrayPlan, Expect, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::read::walk::Walker;
use crate::read::walk::unique::{differ_at_a_glance, repeats};

impl<'s, S: Source<'s>> Items<'_, '_, 's, S> {
    #[inline(always)]
    pub(super) fn close(&mut self) -> Result<(), Stop> {
        let (walker, expect, count) = (&mut *self.walker, self.expect, self.count);
        (self.cursor, walker.state.index) = (Cursor::Ended, self.outer_index);
        walker.ascend(expect, || count, self.watched, self.digest);
        match &expect.shape {
            Shape::Array(plan) => {
                if count < plan.min || count > plan.max {
                    walker.miscount(expect, plan.min, plan.max, count);
                }
                if !differ_at_a_glance(&walker.state.items[self.seen..]) {
                    walker.check_unique(plan, self.seen);
                }
                walker.state.items.truncate(self.seen);
            }
            Shape::Tuple(items) if count != items.len() => {
                walker.miscount(expect, items.len(), items.len(), count);
                return Err(Stop::REPORTED);
            }
            _ => {}
        }
        Ok(())
    }
}

impl<'s, S: Source<'s>> Walker<'_, 's, S> {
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

    #[inline(never)]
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
            !log.is_fatal()
        });
    }
}
