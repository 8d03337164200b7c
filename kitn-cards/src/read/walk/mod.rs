//! The walker: a serde `Deserializer` that steps through the input and the plan together.
//!
//! serde builds the value, so every serde attribute keeps its meaning. When it cannot go on, each
//! enclosing array and object walks its remaining members for a visitor that keeps nothing, so one
//! pass finds every issue.
//!
//! The steps from a member to its value are forced inline, because copying a result out of each
//! costs more than their work. Debug builds are spared that: it would swell the recursion's frames.

mod array;
mod deserializer;
mod entries;
mod key;
mod object;
mod resolve;
mod scalar;
mod shortcut;
mod union;
mod unique;

use std::marker::PhantomData;

use serde::de::{DeserializeSeed, IgnoredAny, IntoDeserializer};

use super::log::Log;
use super::plan::{Digest, Expect, Id, Plan};
use super::source::{Source, TextSource};
use super::stop::Stop;
use crate::Keyword;
use crate::issue::Issue;
use crate::rule::Report;
use crate::schema::Kinds;
use deserializer::ValueDeserializer;
pub(super) use deserializer::{AsEnum, visit_number, visit_text};
pub(super) use key::KeyDeserializer;
use resolve::Resolved;
pub(super) use unique::{Seen, are_distinct};

/// What is let through besides valid JSON.
#[derive(Clone, Copy, Default)]
pub(crate) struct Manner {
    /// The strict modes' encodings.
    pub(crate) decodes: bool,
    /// `null` for an absent field, which is also how OpenAI's strict mode says it.
    pub(crate) null_as_absent: bool,
    pub(crate) repairs: bool,
    /// A typed plan is being read into a `Value`, for a draft.
    pub(crate) draft: bool,
}

pub(crate) struct Walker<'p: 's, 's, S: Source<'s>> {
    pub(crate) source: S,
    plan: &'p Plan,
    pub(crate) state: State,
    /// The trials of unions that were inside another's trial, by union and value.
    trials: Option<Box<union::Trials<'p, S::Mark>>>,
    lend: Lend<'p, 's>,
    /// The address at which the optimistic pass last gave up.
    tried_to: usize,
}

/// A string of the source for serde to borrow, if the source lives long enough.
type Lend<'p, 's> = fn(&'s str) -> Option<&'p str>;

/// What carries over into JSON text that is inside a string.
#[derive(Default)]
pub(crate) struct State {
    pub(crate) log: Log,
    manner: Manner,
    max_depth: usize,
    depth: usize,
    /// Unions entered at the value here.
    unions: usize,
    /// serde was handed the value here, and has not asked for it.
    unread: bool,
    /// Whether `digest` is wanted.
    watching: bool,
    /// Of the value just read.
    digest: Digest,
    /// Stacks of what must be unique, shared by all open arrays and by all open objects.
    items: Vec<unique::Seen>,
    keys: Vec<unique::Seen>,
    effort: union::Effort,
}

impl State {
    #[inline]
    pub(crate) fn new(log: Log, manner: Manner, max_depth: usize) -> Self {
        Self { log, manner, max_depth, ..Self::default() }
    }
}

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    #[inline]
    pub(crate) fn new(source: S, plan: &'p Plan, state: State, lend: Lend<'p, 's>) -> Self {
        Self { source, plan, state, trials: None, lend, tried_to: 0 }
    }

    /// Reads the whole source.
    #[inline]
    pub(crate) fn root<D: DeserializeSeed<'p>>(
        &mut self,
        root: Id,
        seed: D,
    ) -> Result<D::Value, Stop> {
        let end = self.unwrap_root()?;
        let mut result = self.read_next(&self.plan[root], seed);
        if let Some(end) = end {
            self.source.seek(end);
        }
        if !self.is_over() && self.source.finish().is_err() {
            result = Err(Stop::REPORTED);
        }
        result
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_next<D: DeserializeSeed<'p>>(
        &mut self,
        expect: &'p Expect,
        seed: D,
    ) -> Result<D::Value, Stop> {
        let kind = self.source.peek()?;
        self.read(expect, kind, false, seed)
    }

    /// Reads the value here. Unless the reading is over, the source ends up past the value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read<D: DeserializeSeed<'p>>(
        &mut self,
        expect: &'p Expect,
        kind: Kinds,
        some: bool,
        seed: D,
    ) -> Result<D::Value, Stop> {
        if !expect.direct.meets(kind) || (kind == Kinds::OBJECT && self.source.may_be_encoded()) {
            return self.read_indirect(expect, kind, some, seed);
        }
        self.read_direct(expect, kind, some, seed)
    }

    #[inline(never)]
    fn read_indirect<D: DeserializeSeed<'p>>(
        &mut self,
        expect: &'p Expect,
        kind: Kinds,
        some: bool,
        seed: D,
    ) -> Result<D::Value, Stop> {
        match self.resolve(expect, kind)? {
            Resolved::Here(expect, kind) => self.read_direct(expect, kind, some, seed),
            Resolved::Text(text, expect) => self.read_text(&text, expect, some, seed),
            Resolved::Tried => seed.deserialize(().into_deserializer()),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn read_direct<D: DeserializeSeed<'p>>(
        &mut self,
        expect: &'p Expect,
        kind: Kinds,
        some: bool,
        seed: D,
    ) -> Result<D::Value, Stop> {
        let mark = self.state.log.mark();
        self.state.unread = true;
        let result = seed.deserialize(ValueDeserializer { walker: self, expect, kind, some });
        if self.state.unread {
            self.read_unread(expect, kind);
        }
        match result {
            Err(stop) => Err(self.log_reason(stop, mark)),
            value => value,
        }
    }

    /// Checks a value that its `Deserialize` did not look at.
    #[cold]
    fn read_unread(&mut self, expect: &'p Expect, kind: Kinds) {
        let _ = self.read(expect, kind, false, PhantomData::<IgnoredAny>);
    }

    /// Logs what serde had against a value, unless our own rules have spoken.
    #[cold]
    fn log_reason(&mut self, mut stop: Stop, mark: usize) -> Stop {
        if let Some(reason) = stop.take_reason()
            && !self.state.log.has_issue_since(mark)
        {
            self.state.log.report(Keyword::Check, &|| crate::issue::abridged(&reason));
        }
        stop
    }

    /// Reads JSON text that came inside a string, or from the schema.
    #[inline(never)]
    fn read_text<D: DeserializeSeed<'p>>(
        &mut self,
        text: &str,
        expect: &'p Expect,
        some: bool,
        seed: D,
    ) -> Result<D::Value, Stop> {
        self.spend(text.len())?;
        self.descend()?;
        let mut inner = Walker::new(
            TextSource::new(text, 0),
            self.plan,
            std::mem::take(&mut self.state),
            |_| None,
        );
        let (depth, watching) = (inner.state.depth, inner.state.watching);
        let mut result = inner.source.peek().and_then(|kind| inner.read(expect, kind, some, seed));
        if !inner.is_over() && inner.source.finish().is_err() {
            result = Err(Stop::REPORTED);
        }
        self.state = State { depth: depth - 1, watching, ..inner.state };
        if let Some(fault) = inner.source.fault() {
            self.state.log.report(Keyword::Syntax, &|| {
                format!("in the JSON text of this string, {}", fault.message)
            });
        }
        result
    }

    /// Checks the value here, and says whether serde could build it.
    fn discard(&mut self, expect: &'p Expect) -> Result<(), Stop> {
        self.read_next(expect, PhantomData::<IgnoredAny>).map(drop)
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
        self.state.log.fatal.is_some() || self.source.has_fault()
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

    /// Leaves an array or object of this many members.
    #[inline]
    fn ascend(&mut self, members: usize) {
        self.state.depth -= 1;
        self.state.effort.work += members + 1;
    }

    #[cold]
    fn refuse(&mut self, message: String) -> Stop {
        self.state.log.fatal.get_or_insert(Issue::of(Keyword::Limit, message));
        Stop::REPORTED
    }
}

/// Joins what a visitor made with how the rest of its array or object went.
#[inline(always)]
fn joined<T>(visited: Result<T, Stop>, rest: Result<(), Stop>) -> Result<T, Stop> {
    match rest {
        Err(stop) if visited.is_ok() => Err(stop),
        _ => visited,
    }
}
