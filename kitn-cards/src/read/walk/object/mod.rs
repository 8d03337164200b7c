//! Objects and maps.

mod advance;
mod closing;
mod settle;

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::de::value::{BorrowedStrDeserializer, U64Deserializer};
use serde::de::{Deserialize, DeserializeSeed, MapAccess, Visitor};

use super::Walker;
use super::entries::Entries;
use super::key::KeyDeserializer;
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
    /// The last member, until it is settled, and what [`Walker::prepare`] made of its value.
    member: Member<'p>,
    value: Option<&'p Expect>,
    /// The key of a [`Member::Other`], and its number if it is one.
    key: Cow<'s, str>,
    number: Option<Num>,
    /// Whether serde numbers the fields as the plan does.
    indexed: bool,
    /// The field that is likeliest to come next.
    next: usize,
    /// Members that are not fields.
    others: usize,
    present: Bits,
    /// Fields that came as `null` and count as absent.
    nulled: Bits,
    /// The rules whose condition on a value is met, a bit each.
    met: u32,
    /// Where the last member's part of the log starts.
    mark: usize,
    /// Where this object's part of the stack of seen keys starts.
    keys: usize,
    /// Whether the value around this one wants its digest.
    watched: bool,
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
enum Member<'p> {
    Field(&'p Field),
    Default(&'p Field),
    Decoy(&'p String),
    Other,
    /// There is none, or no more.
    None,
}

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    /// `names` are a struct's fields, as serde lists them.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn object<V: Visitor<'p>>(
        &mut self,
        expect: &'p Expect,
        plan: &'p ObjectPlan,
        kind: Kinds,
        names: Option<&'static [&'static str]>,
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
        visitor.visit_map(&mut Members {
            expect,
            plan,
            cursor,
            member: Member::None,
            value: None,
            key: Cow::Borrowed(""),
            number: None,
            indexed: names.is_some_and(|names| plan.is_listed_as(names)),
            next: 0,
            others: 0,
            present: Bits::default(),
            nulled: Bits::default(),
            met: 0,
            mark: self.state.log.mark(),
            keys: self.state.keys.len(),
            watched: self.state.watch(expect),
            digest: Digests::EMPTY_OBJECT,
            walker: self,
        })
    }
}

/// Checks what the visitor left. Doing so here spares a move of what the visitor built.
impl<'s, S: Source<'s>> Drop for Members<'_, '_, 's, S> {
    #[inline(always)]
    fn drop(&mut self) {
        if !matches!(self.cursor, Cursor::Ended) {
            self.drain();
        }
    }
}

impl<'p, 's, S: Source<'s>> Members<'_, 'p, 's, S> {
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn name<D: DeserializeSeed<'p>>(
        &self,
        member: Member<'p>,
        seed: D,
    ) -> Result<Option<D::Value>, Stop> {
        let name = match member {
            Member::Field(field) | Member::Default(field) => &*field.key.name.text,
            Member::Decoy(name) => name,
            Member::Other => {
                return seed.deserialize(KeyDeserializer::new(&self.key, self.number)).map(Some);
            }
            Member::None => return Ok(None),
        };
        seed.deserialize(BorrowedStrDeserializer::new(name)).map(Some)
    }
}

/// The methods without a seed are spelled out to be forced inline, which saves moves of a value.
impl<'p, 's, S: Source<'s>> MapAccess<'p> for Members<'_, 'p, 's, S> {
    type Error = Stop;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<D: DeserializeSeed<'p>>(&mut self, seed: D) -> Result<Option<D::Value>, Stop> {
        let member = self.advance()?;
        self.name(member, seed)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key<K: Deserialize<'p>>(&mut self) -> Result<Option<K>, Stop> {
        let member = self.advance()?;
        // A hand-written visitor may know its fields only by name.
        if let (Member::Field(field), true) = (member, self.indexed)
            && let Ok(key) = K::deserialize(U64Deserializer::<Stop>::new(field.position as u64))
        {
            return Ok(Some(key));
        }
        self.name(member, PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<D: DeserializeSeed<'p>>(&mut self, seed: D) -> Result<D::Value, Stop> {
        match self.walker.hand_over(self.value, seed) {
            Ok(value) => Ok(value),
            Err(stop) => Err(self.fail(stop)),
        }
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value<V: Deserialize<'p>>(&mut self) -> Result<V, Stop> {
        self.next_value_seed(PhantomData)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_entry<K: Deserialize<'p>, V: Deserialize<'p>>(
        &mut self,
    ) -> Result<Option<(K, V)>, Stop> {
        let Some(key) = self.next_key_seed(PhantomData)? else { return Ok(None) };
        match self.walker.hand_over(self.value, PhantomData) {
            Ok(value) => Ok(Some((key, value))),
            Err(stop) => Err(self.fail(stop)),
        }
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        match &self.cursor {
            Cursor::Object(members) => S::members_left(members),
            _ => None,
        }
    }
}
