//! Once nothing more can be built, most of what is left is still valid, and the optimistic pass
//! checks that faster.

use std::mem::swap;

use super::{Manner, Walker};
use crate::read::Limits;
use crate::read::plan::Expect;
use crate::read::quick::Quick;
use crate::read::source::Source;

/// In fewer bytes than this, one failed try costs more than the others save. Debug builds always
/// try, so that small tests come this way too.
const WORTH_TRYING: usize = if cfg!(debug_assertions) { 1 } else { 2048 };

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    /// Moves past the value here if it is plainly valid, and otherwise stays.
    #[inline]
    pub(super) fn pass_if_valid(&mut self, expect: &'p Expect) -> bool {
        let state = &mut self.state;
        // No stretch of input is tried twice, which keeps the time linear.
        let untried = S::IN_ORDER && self.source.address() >= self.tried_to;
        if !untried || !self.plan.optimistic || state.watching || state.log.trying {
            return false;
        }
        if state.log.score.issues == 0
            || self.source.has_fault()
            || self.source.extent() < WORTH_TRYING
        {
            return false;
        }
        let (start, items, keys) = (self.source.mark(), state.items.len(), state.keys.len());
        let limits =
            Limits { depth: state.max_depth.saturating_sub(state.depth), ..Limits::DEFAULT };
        let mut quick = Quick::new(self.source.fork(), self.plan, Manner::EXACT, &limits);
        swap(&mut quick.items, &mut state.items);
        swap(&mut quick.keys, &mut state.keys);
        let valid = quick.check(expect);
        (self.source, state.items, state.keys) = (quick.source, quick.items, quick.keys);
        if !valid {
            self.tried_to = self.source.address();
            self.source.rewind(start);
            state.items.truncate(items);
            state.keys.truncate(keys);
        }
        valid
    }
}
