//! The optimistic first pass: a serde `Deserializer` for clean, valid input, which gives up on
//! anything else. It explains nothing, so it keeps no log, and the walker has the last word on
//! whatever it does not accept.
//!
//! Every check is made before serde's visitor returns, so a built value is never moved again just
//! to be looked at.

mod deserializer;
mod items;
mod members;
mod scalar;
mod variant;

use std::fmt;
use std::marker::PhantomData;

use serde::de::DeserializeSeed;

use super::plan::{Expect, Field, Plan};
use super::source::Source;
use super::stop::Stop;
use super::walk::Seen;
use super::{Limits, Manner};
use crate::issue::{Path, Repair, RepairKind, Segment};
use crate::schema::Kinds;
use deserializer::Reading;

pub(super) struct Quick<'s, S> {
    pub(super) source: S,
    plan: &'s Plan,
    manner: Manner,
    /// Of the value that serde is about to ask for.
    kind: Kinds,
    /// That value is an `Option` field that is present, and so `Some` even if it is `null`.
    some: bool,
    depth_left: usize,
    /// Values handed to serde and not yet checked to their end. A `Deserialize` that skips its
    /// value or swallows an error leaves this above zero.
    unchecked: usize,
    /// Stacks of what must be unique, shared by all open arrays and by all open objects.
    pub(super) items: Vec<Seen>,
    pub(super) keys: Vec<Seen>,
    /// Only `null` for an absent field, which OpenAI's strict mode sends in most calls.
    repairs: Vec<Repair>,
    repairs_made: usize,
    repairs_kept: usize,
}

impl<'s, S: Source<'s>> Quick<'s, S> {
    #[inline]
    pub(super) fn new(source: S, plan: &'s Plan, manner: Manner, limits: &Limits) -> Self {
        Self {
            source,
            plan,
            manner,
            kind: Kinds::NONE,
            some: false,
            depth_left: limits.depth,
            unchecked: 0,
            items: Vec::new(),
            keys: Vec::new(),
            repairs: Vec::new(),
            repairs_made: 0,
            repairs_kept: limits.issues.max(1),
        }
    }

    /// Reads the value here. What it gives counts only if [`Self::is_sound`] afterwards.
    #[inline]
    pub(super) fn read<D: DeserializeSeed<'s>>(
        &mut self,
        expect: &'s Expect,
        seed: D,
    ) -> Result<D::Value, GiveUp> {
        let expect = self.enter_next(expect)?;
        seed.deserialize(Reading { quick: self, expect })
    }

    /// Whether the value here is valid. If so, moves past it.
    #[inline]
    pub(super) fn check(&mut self, expect: &'s Expect) -> bool {
        self.read(expect, PhantomData::<serde::de::IgnoredAny>).is_ok() && self.is_sound()
    }

    #[inline]
    pub(super) fn is_sound(&self) -> bool {
        self.unchecked == 0 && !self.source.has_fault()
    }

    #[inline]
    pub(super) fn take_repairs(&mut self) -> Vec<Repair> {
        if self.repairs_made > self.repairs_kept {
            self.repairs.push(Repair { path: Path::default(), kind: RepairKind::More });
        }
        std::mem::take(&mut self.repairs)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter_next(&mut self, expect: &'s Expect) -> Result<&'s Expect, GiveUp> {
        let kind = self.source.peek()?;
        self.some = false;
        self.enter(expect, kind)
    }

    /// Gives what the value here is to be read as.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn enter(&mut self, expect: &'s Expect, kind: Kinds) -> Result<&'s Expect, GiveUp> {
        self.unchecked += 1;
        self.kind = kind;
        if expect.plain.meets(kind) {
            return Ok(expect);
        }
        self.resolve(expect)
    }

    #[inline]
    fn descend(&mut self) -> Result<(), GiveUp> {
        self.depth_left = self.depth_left.checked_sub(1).ok_or(GiveUp)?;
        Ok(())
    }

    /// Leaves an array or object that passed all of its checks.
    #[inline]
    fn ascend(&mut self) {
        self.depth_left += 1;
        self.unchecked -= 1;
    }

    /// Moves past a `null` that stands for an absent field.
    #[inline(never)]
    fn null_as_absent(&mut self, field: &Field) -> Result<(), GiveUp> {
        require(self.manner.null_as_absent)?;
        self.source.null()?;
        self.repairs_made += usize::from(self.manner.repairs);
        if self.manner.repairs && self.repairs_made <= self.repairs_kept {
            let mut path = Path::default();
            path.prepend(field.key.name.segment());
            self.repairs.push(Repair { path, kind: RepairKind::NullAsAbsent });
        }
        Ok(())
    }

    /// Places the repairs from `mark` on under one more step, and moves the mark past them.
    #[cold]
    fn place(&mut self, mark: &mut usize, segment: &dyn Fn() -> Segment) {
        segment().prepend_to(self.repairs[*mark..].iter_mut().map(|repair| &mut repair.path));
        *mark = self.repairs.len();
    }
}

/// The input is not plainly valid.
#[derive(Debug)]
pub(super) struct GiveUp;

#[inline(always)]
fn require(holds: bool) -> Result<(), GiveUp> {
    if holds { Ok(()) } else { Err(GiveUp) }
}

impl From<Stop> for GiveUp {
    #[inline(always)]
    fn from(_: Stop) -> Self {
        Self
    }
}

impl fmt::Display for GiveUp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the value is not valid")
    }
}

impl std::error::Error for GiveUp {}

impl serde::de::Error for GiveUp {
    #[inline]
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}
