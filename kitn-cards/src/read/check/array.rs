//! Arrays and tuples.

use super::Checker;
use crate::Keyword;
use crate::base::issue::Segment;
use crate::base::rule::{Report, check_count};
use crate::read::json::repeats;
use crate::read::plan::{ArrayPlan, Id};

impl<'p> Checker<'p> {
    /// Checks `len` values, from the one at `item` on, as an array.
    #[inline(never)]
    pub(super) fn array(&mut self, plan: &'p ArrayPlan, mut item: usize, len: usize) {
        let (start, expect) = (self.open(), &self.plan[plan.item]);
        for index in 0..len {
            let mark = self.log.mark();
            self.value(expect, item);
            self.log.place(mark, || Segment::Index(index));
            if self.log.is_over() {
                return;
            }
            item = self.after(item);
        }
        self.close_array(start, len);
        check_count(
            len,
            plan.min..=plan.max,
            [Keyword::MinItems, Keyword::MaxItems],
            &mut self.log,
        );
        if len > 1 {
            plan.unique.then(|| self.unique(start, None));
            plan.unique_by.iter().for_each(|field| self.unique(start, Some(field)));
        }
    }

    #[inline(never)]
    pub(super) fn tuple(&mut self, items: &[Id], at: usize) {
        let positions = std::iter::successors(Some(at + 1), |item| {
            self.input.get(*item).map(|node| item + node.size())
        });
        let positions: Vec<_> = positions.take(self.input[at].len()).collect();
        self.tuple_at(items, &positions);
    }

    pub(super) fn tuple_at(&mut self, items: &[Id], positions: &[usize]) {
        let start = self.open();
        for (index, at) in positions.iter().enumerate() {
            let mark = self.log.mark();
            self.value(&self.plan[items.get(index).copied().unwrap_or(Id::ANY)], *at);
            self.log.place(mark, || Segment::Index(index));
        }
        self.close_array(start, positions.len());
        let keywords = [Keyword::MinItems, Keyword::MaxItems];
        check_count(positions.len(), items.len()..=items.len(), keywords, &mut self.log);
        self.log.score.unbuildable += usize::from(positions.len() != items.len());
    }

    /// Compares the items, or one field of them, as they are after repairs and defaults.
    fn unique(&mut self, array: usize, field: Option<&str>) {
        let array = self.out.at(array);
        let values = array.items().map(|item| field.map_or(Some(item), |field| item.get(field)));
        for (later, first) in repeats(values, array.node().len()) {
            let mark = self.log.mark();
            match field {
                Some(field) => {
                    let message =
                        || format!("must be unique, but item {first} has the same {field}");
                    self.log.report(Keyword::UniqueBy, &message);
                    self.log.place(mark, || field.into());
                }
                None => {
                    let message = || format!("must be unique, but equals item {first}");
                    self.log.report(Keyword::UniqueItems, &message);
                }
            }
            self.log.place(mark, || Segment::Index(later));
        }
    }
}
