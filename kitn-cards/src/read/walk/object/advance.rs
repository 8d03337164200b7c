//! Finding an object's next member, and checking its key.

use std::borrow::Cow;
use std::marker::PhantomData;

use serde::de::{IgnoredAny, MapAccess};

use super::{Cursor, Members, Named, Pending};
use crate::Keyword;
use crate::issue::{RepairKind, Segment};
use crate::read::plan::{Field, Id, Rest, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::read::walk::scalar::one_of;
use crate::read::walk::unique::Seen;
use crate::schema::{Kinds, wire};

impl<'p, 's, S: Source<'s>> Members<'_, 'p, 's, S> {
    /// Moves to the next member that serde is to have.
    #[inline(never)]
    pub(super) fn advance(&mut self) -> Result<Named<'p>, Stop> {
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
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn advance_to_field(&mut self) -> Option<&'p str> {
        let Cursor::Object(members) = &mut self.cursor else { return None };
        let (ahead, given) = (
            self.plan.fields.get(self.next..self.plan.fields.len().min(64))?,
            self.present.low | self.nulled.low,
        );
        let (field, kind) = self.walker.source.next_field(members, ahead, given)?;
        self.present.low |= field.bit;
        self.next = field.position + 1;
        Some(self.enter(field, kind))
    }

    #[inline(never)]
    pub(super) fn advance_otherwise(&mut self) -> Result<Named<'p>, Stop> {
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
                let Some((position, field)) =
                    self.plan.next_default(*next, |position| self.present.has(position))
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
        let name = || field.key.name.segment();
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
        (self.key, self.pending) = (key, Pending::Other(value));
        // serde never sees an unknown key, so a closed type can still hold the rest.
        if plan.typed && !matches!(self.plan.rest, Rest::Map { .. }) {
            return self.next_value_seed(PhantomData::<IgnoredAny>).map(|_| None);
        }
        self.number = checked?;
        Ok(Some(Named::Other))
    }
}
