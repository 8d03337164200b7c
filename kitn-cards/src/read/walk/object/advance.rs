//! Finding an object's next member, and checking its key.

use std::borrow::Cow;

use serde::de::{IgnoredAny, MapAccess};

use super::{Cursor, Member, Members};
use crate::Keyword;
use crate::base::issue::{RepairKind, Segment};
use crate::read::plan::{Expect, Field, Id, Rest, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::read::walk::Detour;
use crate::read::walk::attention::Attention;
use crate::read::walk::literal::one_of;
use crate::read::walk::unique::Seen;
use crate::schema::{Kinds, wire};

impl<'p, 's, S: Source<'s>> Members<'_, 'p, 's, S> {
    /// Moves to the next member that serde is to have. The usual case is inline: the last member
    /// left nothing to settle, and this one is a later field with a value of a plain kind.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn advance(&mut self) -> Result<Member<'p>, Stop> {
        if (self.walker.state.is_settled(self.mark) || self.settle_to_go_on())
            && let Cursor::Object(members) = &mut self.cursor
        {
            let (source, fields) = (&mut self.walker.source, &self.plan.fields);
            if source.take_end(members) {
                return if self.close_plainly() { Ok(Member::None) } else { self.close() };
            }
            if self.next < fields.len()
                && let Some((field, kind)) =
                    source.next_field(members, &fields[self.next..], self.given)
            {
                self.walker.state.attention = Attention::only(kind, field.watched);
                return Ok(self.enter_plain(field));
            }
            if fields.is_empty() && self.advance_in_map() {
                return Ok(Member::Other);
            }
        }
        self.advance_otherwise()
    }

    #[inline(always)]
    fn enter_plain(&mut self, field: &'p Field) -> Member<'p> {
        self.walker.state.some = field.option;
        self.given |= field.bit;
        (self.member, self.next) = (Member::Field(field), field.position + 1);
        self.value = Some(&self.walker.plan[field.value]);
        Member::Field(field)
    }

    /// The usual case for an object with no fields. Otherwise stays.
    #[inline(never)]
    fn advance_in_map(&mut self) -> bool {
        let (plan, walker) = (self.walker.plan, &mut *self.walker);
        if let (Rest::Map { key, value }, Cursor::Object(members)) =
            (self.plan.rest, &mut self.cursor)
            && let (key, value) = (&plan[key], &plan[value])
            && let Some((text, at, kind)) = walker.source.next_entry(members, key, value)
        {
            (walker.state.attention, walker.state.some) = (Attention::only(kind, false), false);
            if S::REPEATS_KEYS {
                Seen { digest: plan.digests.string(text), at, field: None }
                    .push(&mut walker.state.keys);
            }
            self.others += 1;
            (self.member, self.key, self.value) = (Member::Other, Some(text), Some(value));
            return true;
        }
        false
    }

    /// With the last member settled, or having left nothing to settle.
    #[inline(never)]
    fn advance_otherwise(&mut self) -> Result<Member<'p>, Stop> {
        let mut untried = self.plan.likely(0);
        if self.walker.state.attention.is_unobserved() {
            untried = &untried[..self.next.min(untried.len())];
        }
        while !matches!(self.cursor, Cursor::Ended) {
            self.member = Member::None;
            if self.walker.state.log.is_fatal() {
                return Err(Stop::REPORTED);
            }
            let found = match &mut self.cursor {
                Cursor::Object(members) => {
                    let (source, given) = (&mut self.walker.source, self.given);
                    if let Some((field, kind)) = source.next_field(members, untried, given) {
                        self.walker.state.log.score.known += 1;
                        self.walker.state.attention.set_kind(kind);
                        self.walker.state.attention.watch_if(field.watched);
                        return Ok(self.enter_plain(field));
                    }
                    if !source.next_member(members)? {
                        let is_plain =
                            self.walker.state.attention.is_unobserved() && self.close_plainly();
                        return if is_plain { Ok(Member::None) } else { self.close() };
                    }
                    let address = source.address();
                    let likely = self.plan.likely(self.next);
                    match likely.iter().find(|field| source.take_key(members, &field.key)) {
                        Some(field) => self.field(field, address)?,
                        None => {
                            let key = source.key(members)?;
                            match self.plan.by_name.get(&*key) {
                                Some(position) => {
                                    self.field(&self.plan.fields[*position], address)?
                                }
                                None => self.other(key, address, false)?,
                            }
                        }
                    }
                }
                Cursor::Entries => {
                    let entries = self.rare.as_mut().and_then(|rare| rare.entries.as_mut());
                    match entries.map_or(Ok(None), |entries| entries.next(self.walker))? {
                        Some(key) => self.other(key, self.others, true)?,
                        None => return self.close(),
                    }
                }
                Cursor::Decoys(next) => {
                    let decoy = self.plan.decoys.get(std::mem::replace(next, *next + 1));
                    match decoy {
                        Some(name) => self.supply(Member::Decoy(name), Detour::Decoy),
                        None => self.cursor = Cursor::Object(self.walker.source.open_object()),
                    }
                    decoy.is_some()
                }
                Cursor::Defaults(_) | Cursor::Ended => return Ok(self.next_default()),
            };
            if found {
                return Ok(self.member);
            }
            self.settle(true);
            untried = self.plan.likely(self.next);
        }
        Ok(Member::None)
    }

    /// Supplies the author's default for the next field that is absent.
    pub(super) fn next_default(&mut self) -> Member<'p> {
        if let Cursor::Defaults(next) = self.cursor
            && let Some((field, json)) =
                self.plan.defaults(next).find(|(field, _)| !self.has(field))
        {
            self.cursor = Cursor::Defaults(field.position + 1);
            let detour = Detour::Text(json.into(), &self.walker.plan[field.value]);
            self.supply(Member::Default(field), detour);
        } else {
            self.leave();
        }
        self.member
    }

    /// Gives serde a member that is not in the source.
    fn supply(&mut self, member: Member<'p>, detour: Detour<'p>) {
        let walker = &mut *self.walker;
        (walker.detour, walker.state.some) = (Some(detour), false);
        walker.state.attention.set_kind(Kinds::ALL);
        (self.member, self.value, self.mark) = (member, None, walker.state.log.mark());
    }

    /// Gets the value here ready for serde.
    fn enter(&mut self, member: Member<'p>, expect: &'p Expect, some: bool) -> Result<(), Stop> {
        (self.member, self.mark) = (member, self.walker.state.log.mark());
        self.value = self.walker.prepare(expect, some).inspect_err(|_| self.settle(false))?;
        Ok(())
    }

    /// With the source at the field's value. Says whether serde is to have it.
    #[inline(always)]
    fn field(&mut self, field: &'p Field, address: usize) -> Result<bool, Stop> {
        let kind = self.walker.source.peek()?;
        self.next = field.position + 1;
        let may_be_absent =
            kind == Kinds::NULL || (kind == Kinds::OBJECT && self.walker.source.may_be_encoded());
        if field.optional && may_be_absent && self.is_absent(field, kind, address)? {
            return Ok(false);
        }
        if !self.give(field) {
            return Err(self.repeated(field, address));
        }
        self.walker.state.log.score.known += 1;
        self.walker.state.attention.watch_if(field.watched);
        self.enter(Member::Field(field), &self.walker.plan[field.value], field.option)?;
        Ok(true)
    }

    /// Whether an optional field's value stands for its absence. If so, moves past it.
    #[inline]
    fn is_absent(&mut self, field: &Field, kind: Kinds, address: usize) -> Result<bool, Stop> {
        let walker = &mut *self.walker;
        let takes_null = walker.plan[field.value].kinds.meets(Kinds::NULL);
        if kind == Kinds::NULL && !takes_null && walker.state.manner.null_as_absent {
            walker.source.null()?;
            walker.state.log.score.nulls += 1;
            if walker.state.manner.repairs {
                let mark = walker.state.log.mark();
                walker.state.log.repair(RepairKind::NullAsAbsent);
                walker.state.log.place(mark, || field.key.name.segment());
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
        self.null(field);
        if self.give(field) { Ok(true) } else { Err(self.repeated_key(field, address)) }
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
        let name = || field.key.name.segment();
        self.walker.state.log.report_at(name, Keyword::Syntax, &|| {
            "is given twice, under two of its names".to_owned()
        });
        Stop::REPORTED
    }

    /// A member that is not a field. Says whether serde is to have it.
    #[inline(never)]
    fn other(&mut self, mut key: Cow<'s, str>, at: usize, encoded: bool) -> Result<bool, Stop> {
        let (plan, walker) = (self.walker.plan, &mut *self.walker);
        self.others += 1;
        let (mut checked, mut value, mut repaired) = (Ok(false), &plan[Id::ANY], false);
        match self.plan.rest {
            Rest::Map { key: key_id, value: value_id } => {
                let mark = walker.state.log.mark();
                (checked, value) = (walker.check_key(&plan[key_id], &mut key), &plan[value_id]);
                walker.state.log.place(mark, || Segment::from(&*key));
                repaired = !matches!(&plan[key_id].shape, Shape::String(rules) if rules.content.is_empty());
            }
            Rest::Closed => walker.state.log.report_at(
                || Segment::from(&*key),
                Keyword::AdditionalProperties,
                &|| {
                    let names = self.plan.fields.iter().map(|field| &field.key.name);
                    match names.len() {
                        0 => "is not allowed: the object takes no fields".to_owned(),
                        _ => format!("is not allowed: a key must be {}", one_of(names)),
                    }
                },
            ),
            Rest::Open => {}
        }
        if S::REPEATS_KEYS || encoded || repaired {
            Seen { digest: plan.digests.string(&key), at, field: None }
                .push(&mut walker.state.keys);
        }
        self.key = match key {
            Cow::Borrowed(key) => Some(key),
            Cow::Owned(key) => {
                self.rare().key = key;
                None
            }
        };
        self.enter(Member::Other, value, false)?;
        // serde never sees an unknown key, so a closed type can still hold the rest.
        if plan.typed && !matches!(self.plan.rest, Rest::Map { .. }) {
            return self.next_value::<IgnoredAny>().map(|_| false);
        }
        self.numeric = checked?;
        Ok(true)
    }
}
