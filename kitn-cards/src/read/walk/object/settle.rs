//! What is left to do after a member's value. It waits for the next step, and mostly is nothing.

use serde::de::{IgnoredAny, MapAccess};

use super::{Cursor, Member, Members, key_of};
use crate::base::issue::Segment;
use crate::read::plan::Field;
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::read::walk::attention::Attention;
use crate::read::walk::unique::Seen;
use crate::schema::Kinds;

impl<'s, S: Source<'s>> Members<'_, '_, 's, S> {
    /// `built` says whether serde could build the value.
    #[inline(always)]
    pub(super) fn settle(&mut self, built: bool) {
        self.walker.catch_up(self.value);
        if let (Member::Field(field @ Field { watched: true, .. }), true) = (self.member, built) {
            self.remember(field);
        }
        let (state, digests) = (&mut self.walker.state, &self.walker.plan.digests);
        let key = match std::mem::replace(&mut self.member, Member::None) {
            Member::Field(field) => {
                state.log.place(self.mark, || field.key.name.segment());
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
        state.attention.set_watching(self.watched || !self.expect.allowed.is_empty());
        if let Some(key) = key.filter(|_| state.attention.is_watching()) {
            self.digest = digests.with_member(self.digest, key, state.digest);
        }
        self.mark = state.log.mark();
    }

    /// Settles, and says whether the next member can be read as usual.
    #[inline(never)]
    pub(super) fn settle_to_go_on(&mut self) -> bool {
        let state = &mut self.walker.state;
        // Mostly it is an id, whose digest is all that is left.
        if let (Member::Field(field), false) = (self.member, self.watched)
            && state.attention == Attention::only(Kinds::NONE, true)
            && state.log.mark() == self.mark
            && self.expect.allowed.is_empty()
        {
            (state.attention, self.member) = (Attention::NONE, Member::None);
            self.remember(field);
            return true;
        }
        self.settle_in_full()
    }

    /// Notes the digest of a field that a rule or the enclosing array looks at.
    #[inline(always)]
    fn remember(&mut self, field: &Field) {
        let state = &mut self.walker.state;
        if field.unique.is_some() {
            Seen { digest: state.digest, at: state.index, field: field.unique }
                .push(&mut state.items);
        }
        self.met |= self.plan.rules_met_by(field, state.digest);
    }

    #[inline(never)]
    fn settle_in_full(&mut self) -> bool {
        if matches!(self.cursor, Cursor::Ended) {
            return false;
        }
        self.settle(true);
        self.walker.state.attention.is_unobserved() && !self.walker.state.log.is_fatal()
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
