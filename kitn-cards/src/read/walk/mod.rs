//! The walker: a serde `Deserializer` that steps through the input and the plan together.
//!
//! serde builds the value, so every serde attribute keeps its meaning. When it cannot go on, each
//! enclosing array and object walks its remaining members for a visitor that keeps nothing, so one
//! pass finds every issue.
//!
//! The usual steps from a member to its value are forced inline, because copying a result out of
//! each costs more than their work. Debug builds are spared that: it would swell the recursion's
//! frames.

mod array;
mod attention;
mod deserializer;
mod detour;
mod effort;
mod literal;
mod number;
mod object;
mod resolve;
mod scalar;
mod state;
mod string;
mod union;
mod unique;

use std::marker::PhantomData;

use serde::de::{Deserialize, DeserializeSeed, IgnoredAny};

use super::plan::{Digest, Expect, Id, Plan};
use super::source::Source;
use super::stop::Stop;
use crate::Keyword;
use crate::base::issue::Issue;
use crate::base::rule::Report;
use crate::schema::Kinds;
use deserializer::ValueDeserializer;
use detour::Detour;
use resolve::Resolved;
pub(crate) use state::{Manner, State};

pub(crate) struct Walker<'p: 's, 's, S: Source<'s>> {
    pub(crate) source: S,
    plan: &'p Plan,
    pub(crate) state: State,
    /// The trials of unions that were inside another's trial, by union and value.
    trials: Option<Box<union::Trials<'p, S::Mark>>>,
    lend: Lend<'p, 's>,
    detour: Option<Detour<'p>>,
}

/// A string of the source for serde to borrow, if the source lives long enough.
type Lend<'p, 's> = fn(&'s str) -> Option<&'p str>;

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    #[inline]
    pub(crate) fn new(source: S, plan: &'p Plan, state: State, lend: Lend<'p, 's>) -> Self {
        Self { source, plan, state, trials: None, lend, detour: None }
    }

    /// Reads the whole source.
    #[inline(always)]
    pub(crate) fn root<T: Deserialize<'p>>(&mut self, root: Id) -> Option<T> {
        let mark = self.state.log.mark();
        let end = self.unwrap_root().ok()?;
        let (prepared, stop) = match self.prepare(&self.plan[root], false) {
            Ok(prepared) => match self.hand_over(prepared, PhantomData) {
                Ok(value) => return self.finish(prepared, end).then_some(value),
                Err(stop) => (prepared, stop),
            },
            Err(stop) => (None, stop),
        };
        self.finish(prepared, end);
        self.log_reason(stop, mark);
        None
    }

    /// Checks that nothing follows the root, and says whether what was built is all of it.
    #[inline(never)]
    fn finish(&mut self, prepared: Option<&'p Expect>, end: Option<S::Mark>) -> bool {
        self.catch_up(prepared);
        if let Some(end) = end {
            self.source.seek(end);
        }
        !self.is_over() && self.source.finish().is_ok() && !self.state.truncated
    }

    /// Reads the value here. Unless the reading is over, the source ends up past the value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<D: DeserializeSeed<'p>>(
        &mut self,
        expect: &'p Expect,
        some: bool,
        seed: D,
    ) -> Result<D::Value, Stop> {
        let mark = self.state.log.mark();
        let prepared = self.prepare(expect, some)?;
        let result = self.hand_over(prepared, seed);
        self.catch_up(prepared);
        result.map_err(|stop| self.log_reason(stop, mark))
    }

    /// Gets the value here ready for serde. Gives what to read it as, or `None` for a detour.
    #[inline(never)]
    fn prepare(&mut self, expect: &'p Expect, some: bool) -> Result<Option<&'p Expect>, Stop> {
        let kind = self.source.peek()?;
        let is_direct =
            expect.direct.meets(kind) && !(kind == Kinds::OBJECT && self.source.may_be_encoded());
        let prepared =
            match if is_direct { Resolved::Here(expect) } else { self.resolve(expect, kind)? } {
                Resolved::Here(expect) => Some(expect),
                Resolved::Detour(detour) => {
                    self.detour = Some(detour);
                    None
                }
            };
        self.state.attention.set_kind(kind);
        self.state.some = some;
        Ok(prepared)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn hand_over<D: DeserializeSeed<'p>>(
        &mut self,
        prepared: Option<&'p Expect>,
        seed: D,
    ) -> Result<D::Value, Stop> {
        match prepared {
            Some(expect) => seed.deserialize(ValueDeserializer { walker: self, expect }),
            None => self.take_detour(seed),
        }
    }

    /// Checks the prepared value, if serde has not looked at it.
    #[inline(always)]
    fn catch_up(&mut self, prepared: Option<&'p Expect>) {
        if self.state.attention.kind() != Kinds::NONE {
            self.pass(prepared);
        }
    }

    #[cold]
    #[inline(never)]
    fn pass(&mut self, prepared: Option<&'p Expect>) {
        let _ = self.hand_over(prepared, PhantomData::<IgnoredAny>);
    }

    /// Logs what serde had against a value, unless our own rules have spoken.
    #[cold]
    fn log_reason(&mut self, mut stop: Stop, mark: usize) -> Stop {
        if let Some(reason) = stop.take_reason()
            && !self.state.log.has_issue_since(mark)
        {
            self.state.log.report(Keyword::Check, &|| crate::base::issue::abridged(&reason));
        }
        stop
    }

    /// Checks the value here, and says whether serde could build it.
    fn discard(&mut self, expect: &'p Expect) -> Result<(), Stop> {
        self.read(expect, false, PhantomData::<IgnoredAny>).map(drop)
    }

    /// Moves past a value that nothing can be built from.
    #[cold]
    fn abandon(&mut self) -> Stop {
        let _ = self.discard(&self.plan[Id::ANY]);
        Stop::REPORTED
    }

    /// Whether something has made it pointless to read on.
    #[inline]
    pub(crate) fn is_over(&self) -> bool {
        self.state.log.is_fatal() || self.source.has_fault()
    }

    #[inline]
    fn descend(&mut self) -> Result<(), Stop> {
        if self.state.depth >= self.state.max_depth {
            return Err(self.too_deep());
        }
        self.state.depth += 1;
        Ok(())
    }

    #[cold]
    fn too_deep(&mut self) -> Stop {
        self.refuse(format!("the JSON is nested more than {} levels deep", self.state.max_depth))
    }

    /// Leaves an array or object.
    #[inline(always)]
    fn ascend(
        &mut self,
        expect: &Expect,
        members: impl FnOnce() -> usize,
        watched: bool,
        digest: Digest,
    ) {
        self.state.depth -= 1;
        if self.state.log.trying || !self.state.effort.untagged.is_empty() {
            self.count_members(members());
        }
        self.state.attention.set_watching(watched);
        self.conclude(expect, |_| digest);
    }

    #[cold]
    fn refuse(&mut self, message: String) -> Stop {
        self.state.log.end_with(Issue::of(Keyword::Limit, message));
        Stop::REPORTED
    }
}
