//! Objects and maps.

mod advance;
mod closing;

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::de::value::{BorrowedStrDeserializer, BytesDeserializer};
use serde::de::{Deserialize, DeserializeSeed, IgnoredAny, MapAccess, Visitor};

use super::entries::Entries;
use super::key::KeyDeserializer;
use super::unique::Seen;
use super::{Walker, joined};
use crate::issue::Segment;
use crate::read::plan::{Bits, Digest, Digests, Expect, Field, ObjectPlan};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::rule::Num;
use crate::schema::Kinds;

struct Members<'w, 'p, 's, S: Source<'s>> {
    walker: &'w mut Walker<'p, 's, S>,
    expect: &'p Expect,
    plan: &'p ObjectPlan,
    cursor: Cursor<'s, S>,
    /// The member whose key serde has, and whose value it has not asked for.
    pending: Pending<'p>,
    /// The key of a pending [`Pending::Other`], and its number if it is one.
    key: Cow<'s, str>,
    number: Option<Num>,
    /// The field that is likeliest to come next.
    next: usize,
    count: usize,
    present: Bits,
    /// Fields that came as `null` and count as absent.
    nulled: Bits,
    /// The rules whose condition on a value is met, a bit each.
    met: u32,
    /// Where this object's part of the stack of seen keys starts.
    keys: usize,
    digest: Digest,
}

enum Cursor<'s, S: Source<'s>> {
    /// From this decoy on.
    Decoys(usize),
    Object(S::Members),
    Entries(Box<Entries<'s, S>>),
    /// The members are read; defaults are supplied from this field on.
    Defaults(usize),
    Ended,
}

#[derive(Clone, Copy)]
enum Pending<'p> {
    None,
    Field(&'p Field, Kinds),
    Other(&'p Expect),
    Default(&'p Field),
    Decoy,
}

/// What serde is told of a member.
enum Named<'p> {
    Field(&'p str),
    /// The text is in [`Members::key`].
    Other,
    End,
}

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    #[inline]
    pub(super) fn object<V: Visitor<'p>>(
        &mut self,
        expect: &'p Expect,
        plan: &'p ObjectPlan,
        kind: Kinds,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.descend()?;
        let cursor = match kind {
            Kinds::ARRAY => Cursor::Entries(Box::new(Entries::new(&mut self.source))),
            _ if plan.decoys.is_empty() || self.state.manner.draft => {
                Cursor::Object(self.source.open_object())
            }
            _ => Cursor::Decoys(0),
        };
        let (keys, watching) = (self.state.keys.len(), self.state.watching);
        self.state.watching |= !expect.allowed.is_empty();
        let mut members = Members {
            walker: self,
            expect,
            plan,
            cursor,
            pending: Pending::None,
            key: Cow::Borrowed(""),
            number: None,
            next: 0,
            count: 0,
            present: Bits::default(),
            nulled: Bits::default(),
            met: 0,
            keys,
            digest: Digests::EMPTY_OBJECT,
        };
        let result = visitor.visit_map(&mut members);
        let rest = if matches!(members.cursor, Cursor::Ended) { Ok(()) } else { members.drain() };
        let Members { count, digest, .. } = members;
        self.state.keys.truncate(keys);
        self.state.watching = watching;
        self.ascend(count);
        self.conclude(expect, |_| digest);
        joined(result, rest)
    }
}

impl<'p, 's, S: Source<'s>> Members<'_, 'p, 's, S> {
    /// Notes the digest of a field that a rule or the enclosing array looks at.
    fn remember(&mut self, field: &Field) {
        let state = &mut self.walker.state;
        if field.unique.is_some() {
            Seen { digest: state.digest, at: 0, field: field.unique }.push(&mut state.items);
        }
        self.met |= self.plan.rules_met_by(field, state.digest);
    }

    fn add_to_digest(&mut self, key: Option<&str>) {
        let key = key.unwrap_or(&self.key);
        self.digest =
            self.walker.plan.digests.with_member(self.digest, key, self.walker.state.digest);
    }

    /// What is left to do after a field's value, if it logged something or is watched.
    #[inline(never)]
    fn after_field(&mut self, field: &Field, mark: usize, valid: bool) {
        self.walker.state.log.place(mark, || field.key.name.segment());
        if field.watched && valid {
            self.remember(field);
        }
        if self.walker.state.watching {
            self.add_to_digest(Some(&field.key.name.text));
        }
    }

    #[inline(never)]
    fn other_value<D: DeserializeSeed<'p>>(&mut self, seed: D) -> Result<D::Value, Stop> {
        let (mark, walker) = (self.walker.state.log.mark(), &mut *self.walker);
        let pending = &mut self.pending;
        if let Pending::Other(expect) = *pending {
            *pending = Pending::None;
            let result = walker.read_next(expect, seed);
            walker.state.log.place(mark, || Segment::from(&*self.key));
            if walker.state.watching {
                self.add_to_digest(None);
            }
            return result;
        }
        match std::mem::replace(pending, Pending::None) {
            Pending::Default(field) => {
                let json = field.default.as_deref().unwrap_or_default();
                let result = walker.read_text(json, &walker.plan[field.value], false, seed);
                walker.state.log.place(mark, || field.key.name.segment());
                result
            }
            // Bytes that are not UTF-8 are a value of no JSON type.
            Pending::Decoy => seed.deserialize(BytesDeserializer::new(&[0xFF])),
            _ => Err(Stop::because("a value was asked for before its key")),
        }
    }

    #[inline(never)]
    fn drain(&mut self) -> Result<(), Stop> {
        let mut result = Ok(());
        while !matches!(self.cursor, Cursor::Ended) {
            if self.walker.is_over() {
                return Err(Stop::REPORTED);
            }
            result = match self.pending {
                Pending::None => match self.advance_to_field() {
                    Some(_) => result,
                    None => self.advance().and(result),
                },
                _ => self.next_value_seed(PhantomData::<IgnoredAny>).and(result),
            };
        }
        result
    }
}

impl<'p, 's, S: Source<'s>> MapAccess<'p> for Members<'_, 'p, 's, S> {
    type Error = Stop;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<D: DeserializeSeed<'p>>(&mut self, seed: D) -> Result<Option<D::Value>, Stop> {
        let named = match self.advance_to_field() {
            Some(name) => Named::Field(name),
            None => self.advance()?,
        };
        match named {
            Named::Field(name) => seed.deserialize(BorrowedStrDeserializer::new(name)).map(Some),
            Named::Other => {
                seed.deserialize(KeyDeserializer::new(&self.key, self.number)).map(Some)
            }
            Named::End => Ok(None),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<D: DeserializeSeed<'p>>(&mut self, seed: D) -> Result<D::Value, Stop> {
        let Pending::Field(field, kind) = self.pending else { return self.other_value(seed) };
        self.pending = Pending::None;
        let walker = &mut *self.walker;
        let (mark, watching) = (walker.state.log.mark(), walker.state.watching);
        walker.state.watching = watching | field.watched;
        let result = walker.read(&walker.plan[field.value], kind, field.option, seed);
        walker.state.watching = watching;
        if watching | field.watched | (walker.state.log.mark() != mark) {
            self.after_field(field, mark, result.is_ok());
        }
        result
    }

    /// Spelled out only to be forced inline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value<V: Deserialize<'p>>(&mut self) -> Result<V, Stop> {
        self.next_value_seed(PhantomData)
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        match &self.cursor {
            Cursor::Object(members) => S::members_left(members),
            _ => None,
        }
    }
}
