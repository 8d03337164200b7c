//! Objects and maps.

mod advance;
mod closing;
mod entries;
mod key;
mod settle;

use std::collections::BTreeSet;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use serde::de::value::{BorrowedStrDeserializer, U64Deserializer};
use serde::de::{Deserialize, DeserializeSeed, MapAccess, Visitor};

use super::Walker;
use crate::base::rule::Num;
use crate::read::plan::{Digest, Digests, Expect, Field, ObjectPlan};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::schema::Kinds;
use entries::Entries;
use key::KeyDeserializer;

struct Members<'w, 'p, 's, S: Source<'s>> {
    walker: &'w mut Walker<'p, 's, S>,
    expect: &'p Expect,
    plan: &'p ObjectPlan,
    cursor: Cursor<'s, S>,
    /// The last member, until it is settled, and what [`Walker::prepare`] made of its value.
    member: Member<'p>,
    value: Option<&'p Expect>,
    /// The key of a [`Member::Other`], and whether serde is to have it as a number.
    key: Option<&'s str>,
    numeric: bool,
    /// Whether serde numbers the fields as the plan does.
    indexed: bool,
    /// The field that is likeliest to come next.
    next: usize,
    /// Members that are not fields.
    others: usize,
    /// A bit for each field that came, and for each that came as `null` and counts as absent.
    given: u64,
    nulled: u64,
    /// The rules whose condition on a value is met, a bit each.
    met: u32,
    /// Where the last member's part of the log starts.
    mark: usize,
    /// Where this object's part of the stack of seen keys starts.
    keys: usize,
    /// Whether the value around this one wants its digest.
    watched: bool,
    digest: Digest,
    /// Dropped by hand, which spares a call where there is none.
    rare: ManuallyDrop<Option<Box<Rare<'s, S>>>>,
}

/// What few objects need. Apart, it costs the others one word to make and to drop.
struct Rare<'s, S: Source<'s>> {
    entries: Option<Entries<'s, S>>,
    /// A key that is not in the source as it stands.
    key: String,
    /// The positions past the bits of `given` and `nulled`.
    given: BTreeSet<usize>,
    nulled: BTreeSet<usize>,
}

impl<'s, S: Source<'s>> Rare<'s, S> {
    #[cold]
    fn new(entries: Option<Entries<'s, S>>) -> Box<Self> {
        Box::new(Self {
            entries,
            key: String::new(),
            given: BTreeSet::new(),
            nulled: BTreeSet::new(),
        })
    }
}

#[inline(always)]
fn key_of<'k, 's: 'k, S: Source<'s>>(
    borrowed: Option<&'s str>,
    rare: &'k Option<Box<Rare<'s, S>>>,
) -> &'k str {
    borrowed.or_else(|| Some(&rare.as_ref()?.key)).unwrap_or_default()
}

enum Cursor<'s, S: Source<'s>> {
    /// From this decoy on.
    Decoys(usize),
    Object(S::Members),
    Entries,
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
        let mut rare = None;
        let cursor = match kind {
            Kinds::ARRAY => {
                rare = Some(Rare::new(Some(Entries::new(&mut self.source))));
                Cursor::Entries
            }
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
            key: None,
            numeric: false,
            indexed: names.is_some_and(|names| plan.is_listed_as(names)),
            next: 0,
            others: 0,
            given: 0,
            nulled: 0,
            met: 0,
            mark: self.state.log.mark(),
            keys: self.state.keys.len(),
            watched: self.state.watch(expect),
            digest: Digests::EMPTY_OBJECT,
            rare: ManuallyDrop::new(rare),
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
        if self.rare.is_some() {
            *self.rare = None;
        }
    }
}

impl<'p, 's, S: Source<'s>> Members<'_, 'p, 's, S> {
    fn rare(&mut self) -> &mut Rare<'s, S> {
        self.rare.get_or_insert_with(|| Rare::new(None))
    }

    /// Notes that the field came, and says whether it is the first time.
    #[inline]
    fn give(&mut self, field: &Field) -> bool {
        if field.bit == 0 {
            return self.rare().given.insert(field.position);
        }
        let is_new = !field.is_in(self.given);
        self.given |= field.bit;
        is_new
    }

    #[inline]
    fn null(&mut self, field: &Field) {
        self.nulled |= field.bit;
        if field.bit == 0 {
            self.rare().nulled.insert(field.position);
        }
    }

    fn has(&self, field: &Field) -> bool {
        match (field.bit, &*self.rare) {
            (0, Some(rare)) => {
                rare.given.contains(&field.position) && !rare.nulled.contains(&field.position)
            }
            (bit, _) => self.given & !self.nulled & bit != 0,
        }
    }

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
                let key = key_of(self.key, &self.rare);
                let number = if self.numeric { Num::of_key(key) } else { None };
                return seed.deserialize(KeyDeserializer::new(key, number)).map(Some);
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
