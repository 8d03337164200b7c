//! Objects and maps.

mod closing;

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::de::value::{BorrowedStrDeserializer, BytesDeserializer};
use serde::de::{Deserialize, DeserializeSeed, IgnoredAny, MapAccess, Visitor};

use super::entries::Entries;
use super::key::KeyDeserializer;
use super::unique::Seen;
use super::{Walker, joined};
use crate::Keyword;
use crate::issue::{RepairKind, Segment};
use crate::read::plan::{Bits, Digest, Digests, Expect, Field, Id, ObjectPlan, Rest};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::rule::Num;
use crate::schema::{Kinds, wire};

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
    /// Moves to the next member that serde is to have.
    #[inline(never)]
    fn advance(&mut self) -> Result<Named<'p>, Stop> {
        loop {
            let Cursor::Object(members) = &mut self.cursor else { return self.advance_otherwise() };
            let source = &mut self.walker.source;
            if !source.next_member(members)? {
                if !self.plan.elaborate
                    && self.present.surely_covers(&self.plan.required)
                    && self.walker.state.keys.len() == self.keys
                {
                    self.cursor = Cursor::Ended;
                    return Ok(Named::End);
                }
                return self.close(false);
            }
            let address = source.address();
            let likely = self.plan.likely(self.next);
            let position =
                match likely.iter().position(|field| source.take_key(members, &field.key)) {
                    Some(skipped) => self.next + skipped,
                    None => {
                        let key = source.key(members)?;
                        match self.plan.by_name.get(&*key) {
                            Some(position) => *position,
                            None => match self.other(key, address, false)? {
                                Some(named) => return Ok(named),
                                None => continue,
                            },
                        }
                    }
                };
            let (field, kind) = (&self.plan.fields[position], self.walker.source.peek()?);
            self.next = position + 1;
            if field.optional
                && (kind == Kinds::NULL
                    || (kind == Kinds::OBJECT && self.walker.source.may_be_encoded()))
                && self.is_absent(position, kind, address)?
            {
                continue;
            }
            if !self.present.insert(position) || self.nulled.has(position) {
                return Err(self.repeated(field, address));
            }
            return Ok(Named::Field(self.enter(field, kind)));
        }
    }

    #[inline(always)]
    fn enter(&mut self, field: &'p Field, kind: Kinds) -> &'p str {
        self.count += 1;
        self.walker.state.log.score.known += 1;
        self.pending = Pending::Field(field, kind);
        &field.key.name.text
    }

    /// [`Self::advance`] for the usual case: a likely field, not given before, whose value cannot
    /// stand for its absence. Otherwise stays.
    #[inline(never)]
    fn advance_to_field(&mut self) -> Option<&'p str> {
        let Cursor::Object(members) = &mut self.cursor else { return None };
        let (next, likely) = (self.next, self.plan.likely(self.next));
        let (skipped, kind) = self.walker.source.next_field(members, likely, |skipped, kind| {
            let position = next + skipped;
            position < 64
                && !(likely[skipped].optional && kind.meets(Kinds::NULL.with(Kinds::OBJECT)))
                && !self.nulled.has(position)
                && self.present.insert(position)
        })?;
        self.next = next + skipped + 1;
        Some(self.enter(&likely[skipped], kind))
    }

    #[inline(never)]
    fn advance_otherwise(&mut self) -> Result<Named<'p>, Stop> {
        match &mut self.cursor {
            Cursor::Decoys(next) => {
                match self.plan.decoys.get(std::mem::replace(next, *next + 1)) {
                    Some(decoy) => {
                        self.pending = Pending::Decoy;
                        Ok(Named::Field(decoy))
                    }
                    None => {
                        self.cursor = Cursor::Object(self.walker.source.open_object());
                        self.advance()
                    }
                }
            }
            Cursor::Entries(entries) => match entries.next(self.walker)? {
                Some(key) => {
                    self.other(key, self.count, true).map(|named| named.unwrap_or(Named::End))
                }
                None => self.close(true),
            },
            Cursor::Defaults(next) => {
                let absent = |(position, field): &(usize, &Field)| {
                    field.default.is_some() && !self.present.has(*position)
                };
                let Some((position, field)) =
                    self.plan.fields.iter().enumerate().skip(*next).find(absent)
                else {
                    self.cursor = Cursor::Ended;
                    return Ok(Named::End);
                };
                (*next, self.pending) = (position + 1, Pending::Default(field));
                Ok(Named::Field(&field.key.name.text))
            }
            Cursor::Object(_) | Cursor::Ended => Ok(Named::End),
        }
    }

    /// Whether an optional field's value stands for its absence. If so, moves past it.
    #[inline(never)]
    fn is_absent(&mut self, position: usize, kind: Kinds, address: usize) -> Result<bool, Stop> {
        let (walker, field) = (&mut *self.walker, &self.plan.fields[position]);
        let takes_null = walker.plan[field.value].kinds.meets(Kinds::NULL);
        if kind == Kinds::NULL && !takes_null && walker.state.manner.null_as_absent {
            walker.source.null()?;
            if walker.state.manner.repairs {
                let mark = walker.state.log.mark();
                walker.state.log.repair(RepairKind::NullAsAbsent);
                walker.state.log.place(mark, || Segment::from(&*field.key.name.text));
            }
        } else if kind == Kinds::OBJECT
            && takes_null
            && let Some(end) = walker.enter_wrapper(wire::JSON, Kinds::NULL)
        {
            walker.source.null()?;
            walker.source.seek(end);
        } else {
            return Ok(false);
        }
        if self.nulled.insert(position) && !self.present.has(position) {
            return Ok(true);
        }
        Err(self.repeated_key(field, address))
    }

    /// For a field that came twice, with the source at its second value.
    #[cold]
    fn repeated(&mut self, field: &Field, address: usize) -> Stop {
        self.walker.abandon();
        self.repeated_key(field, address)
    }

    #[cold]
    fn repeated_key(&mut self, field: &Field, address: usize) -> Stop {
        if S::REPEATS_KEYS {
            return self.walker.source.repeated_key(address);
        }
        let name = || Segment::from(&*field.key.name.text);
        self.walker.state.log.report_at(name, Keyword::Syntax, &|| {
            "is given twice, under two of its names".to_owned()
        });
        Stop::REPORTED
    }

    /// A member that is not a field. `None` if it has been dealt with here.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn other(
        &mut self,
        mut key: Cow<'s, str>,
        at: usize,
        encoded: bool,
    ) -> Result<Option<Named<'p>>, Stop> {
        let (plan, walker) = (self.walker.plan, &mut *self.walker);
        if walker.state.log.fatal.is_some() {
            return Err(Stop::REPORTED);
        }
        self.count += 1;
        let (mut checked, mut value, mut repaired) = (Ok(None), &plan[Id::ANY], false);
        match self.plan.rest {
            Rest::Map { key: key_id, value: value_id } => {
                let mark = walker.state.log.mark();
                (checked, value) = (walker.check_key(&plan[key_id], &mut key), &plan[value_id]);
                walker.state.log.place(mark, || Segment::from(&*key));
                repaired = !matches!(&plan[key_id].shape, crate::read::plan::Shape::String(rules) if rules.content.is_empty());
            }
            Rest::Closed => walker.state.log.report_at(
                || Segment::from(&*key),
                Keyword::AdditionalProperties,
                &|| {
                    let names = self.plan.fields.iter().map(|field| &field.key.name);
                    match names.len() {
                        0 => "is not allowed: the object takes no fields".to_owned(),
                        _ => format!(
                            "is not allowed: a key must be {}",
                            super::scalar::one_of(names)
                        ),
                    }
                },
            ),
            Rest::Open => {}
        }
        if S::REPEATS_KEYS || encoded || repaired {
            Seen { digest: plan.digests.string(&key), at, field: None }
                .push(&mut walker.state.keys);
        }
        (self.key, self.pending) = (key, Pending::Other(value));
        // serde never sees an unknown key, so a closed type can still hold the rest.
        if plan.typed && !matches!(self.plan.rest, Rest::Map { .. }) {
            return self.next_value_seed(PhantomData::<IgnoredAny>).map(|_| None);
        }
        self.number = checked?;
        Ok(Some(Named::Other))
    }

    /// Notes the digest of a field that a rule or the enclosing array looks at.
    fn remember(&mut self, field: &Field, valid: bool) {
        let state = &mut self.walker.state;
        if valid && field.unique.is_some() {
            Seen { digest: state.digest, at: 0, field: field.unique }.push(&mut state.items);
        }
        for (index, rule) in self.plan.rules.iter().enumerate() {
            if let Some(when) = rule
                .when
                .as_ref()
                .filter(|when| valid && std::ptr::eq(&self.plan.fields[when.field], field))
            {
                self.met |= u32::from(when.is_met_by(state.digest)) << index;
            }
        }
    }

    fn add_to_digest(&mut self, key: Option<&str>) {
        let key = key.unwrap_or(&self.key);
        self.digest =
            self.walker.plan.digests.with_member(self.digest, key, self.walker.state.digest);
    }

    /// What is left to do after a field's value, if it logged something or is watched.
    #[inline(never)]
    fn after_field(&mut self, field: &Field, mark: usize, valid: bool) {
        let name = &*field.key.name.text;
        self.walker.state.log.place(mark, || Segment::from(name));
        if field.watched {
            self.remember(field, valid);
        }
        if self.walker.state.watching {
            self.add_to_digest(Some(name));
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
                walker.state.log.place(mark, || Segment::from(&*field.key.name.text));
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
