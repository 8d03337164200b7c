//! What is left to do after a member's value. It waits for the next step, and mostly is nothing.

use serde::de::{IgnoredAny, MapAccess};

use super::{Cursor, Member, Members, key_of};
use crate::issue::Segment;
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::read::walk::unique::Seen;

impl<'s, S: Source<'s>> Members<'_, '_, 's, S> {
    /// `built` says whether serde could build the value.
    #[inline(always)]
    pub(super) fn settle(&mut self, built: bool) {
        self.walker.catch_up(self.value);
        let (state, digests) = (&mut self.walker.state, &self.walker.plan.digests);
        let key = match std::mem::replace(&mut self.member, Member::None) {
            Member::Field(field) => {
                state.log.place(self.mark, || field.key.name.segment());
                if field.watched && built {
                    if field.unique.is_some() {
                        Seen { digest: state.digest, at: state.index, field: field.unique }
                            .push(&mut state.items);
                    }
                    self.met |= self.plan.rules_met_by(field, state.digest);
                }
                Some(&*field.key.name.text)
            }
            Member::Other => {
                let key = key_of(self.key, &self.rare);
                state.log.place(self.mark, || Segment::from(key));
                Some(key)
            }
            Member::Default(field) => {
                state.log.place(self.mark, || field.key.name.segment());
                None
            }
            Member::Decoy(_) | Member::None => None,
        };
        state.watching = self.watched || !self.expect.allowed.is_empty();
        if let Some(key) = key.filter(|_| state.watching) {
            self.digest = digests.with_member(self.digest, key, state.digest);
        }
        self.mark = state.log.mark();
    }

    /// Settles, and says whether the next member can be read as usual.
    #[inline(never)]
    pub(super) fn settle_to_go_on(&mut self) -> bool {
        if matches!(self.cursor, Cursor::Ended) {
            return false;
        }
        self.settle(true);
        self.walker.state.is_unobserved() && !self.walker.state.log.is_fatal()
    }

    #[cold]
    #[inline(never)]
    pub(super) fn fail(&mut self, stop: Stop) -> Stop {
        self.walker.catch_up(self.value);
        let stop = self.walker.log_reason(stop, self.mark);
        if !matches!(self.cursor, Cursor::Ended) {
            self.settle(false);
        }
        stop
    }

    /// Checks the remaining members, and builds nothing.
    #[inline(never)]
    pub(super) fn drain(&mut self) {
        while !matches!(self.cursor, Cursor::Ended) {
            if self.walker.is_over() {
                self.settle(false);
                return self.leave();
            }
            if !matches!(self.advance(), Ok(Member::None) | Err(_)) {
                let _ = self.next_value::<IgnoredAny>();
            }
        }
    }
}
