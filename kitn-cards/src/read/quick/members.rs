//! Objects and maps.

use std::marker::PhantomData;

use serde::de::value::{BorrowedStrDeserializer, U64Deserializer};
use serde::de::{Deserialize, DeserializeSeed, MapAccess};

use super::deserializer::Reading;
use super::scalar::allows_text;
use super::{GiveUp, Quick, require};
use crate::issue::Segment;
use crate::read::plan::{Expect, Field, Id, ObjectPlan, Rest, Shape};
use crate::read::source::{Source, TextSource};
use crate::read::walk::{KeyDeserializer, Seen, are_distinct};
use crate::read::{Limits, Manner};
use crate::rule::Num;
use crate::schema::Kinds;

pub(super) struct Members<'q, 's, S: Source<'s>> {
    quick: &'q mut Quick<'s, S>,
    plan: &'s ObjectPlan,
    cursor: S::Members,
    stage: Stage,
    /// Whether serde numbers the fields as the plan does.
    indexed: bool,
    /// The last member's key, and its value's plan until serde asks for the value.
    key: &'s str,
    value: Option<&'s Expect>,
    /// The position after the last field.
    next: usize,
    /// Members that are not fields.
    others: usize,
    /// A bit for each field that came, and for each that came as `null` and counts as absent.
    given: u64,
    nulled: u64,
    /// The rules whose condition on a value is met, a bit each.
    met: u32,
    /// Where this object's part of the stack of seen keys starts.
    seen: usize,
    /// Where the last member's repairs start.
    repairs: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Members,
    Defaults,
    Ended,
}

/// What serde is told of a member.
#[derive(Clone, Copy)]
pub(super) enum Step {
    Field,
    TextKey,
    NumberKey,
    End,
}

impl<'q, 's, S: Source<'s>> Members<'q, 's, S> {
    /// `names` are a struct's fields, as serde lists them.
    #[inline(always)]
    pub(super) fn open(
        quick: &'q mut Quick<'s, S>,
        expect: &'s Expect,
        names: Option<&'static [&'static str]>,
    ) -> Result<Self, GiveUp> {
        require(!quick.source.may_be_encoded())?;
        quick.descend()?;
        let plan = expect.object().or_else(|| quick.plan[Id::ANY_OBJECT].object()).ok_or(GiveUp)?;
        Ok(Self {
            plan,
            cursor: quick.source.open_object(),
            stage: Stage::Members,
            indexed: names.is_some_and(|names| plan.is_listed_as(names)),
            key: "",
            value: None,
            next: 0,
            others: 0,
            given: 0,
            nulled: 0,
            met: 0,
            seen: quick.keys.len(),
            repairs: quick.repairs.len(),
            quick,
        })
    }

    /// Moves to the next member that serde is to have. A failure ends the object, unchecked.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn advance(&mut self) -> Result<Step, GiveUp> {
        if self.stage == Stage::Members && self.quick.repairs.len() == self.repairs {
            let source = &mut self.quick.source;
            if source.take_end(&self.cursor) {
                return self.close();
            }
            let (fields, given) = (&self.plan.fields, self.given);
            if self.next < fields.len()
                && let Some((field, kind)) =
                    source.next_field(&mut self.cursor, &fields[self.next..], given)
            {
                return self.enter_plain(field, kind);
            }
            if fields.is_empty() {
                return self.next_entry_key();
            }
        }
        self.advance_otherwise()
    }

    #[inline(always)]
    fn enter_plain(&mut self, field: &'s Field, kind: Kinds) -> Result<Step, GiveUp> {
        self.quick.unchecked += 1;
        self.quick.kind = kind;
        self.enter_field(field, &self.quick.plan[field.value])
    }

    /// The usual way through a map.
    #[inline(never)]
    fn next_entry_key(&mut self) -> Result<Step, GiveUp> {
        let (plan, quick) = (self.quick.plan, &mut *self.quick);
        if let Rest::Map { key, value } = self.plan.rest
            && let (key, value) = (&plan[key], &plan[value])
            && let Some((text, kind)) = quick.source.next_entry(&mut self.cursor, key, value)
        {
            (quick.unchecked, quick.kind, quick.some) = (quick.unchecked + 1, kind, false);
            (self.key, self.value) = (text, Some(value));
            self.note_key();
            return Ok(Step::TextKey);
        }
        self.advance_otherwise()
    }

    #[inline(always)]
    fn note_key(&mut self) {
        self.others += 1;
        if S::REPEATS_KEYS {
            let digest = self.quick.plan.digests.string(self.key);
            Seen { digest, at: 0, field: None }.push(&mut self.quick.keys);
        }
    }

    /// Reads the object's end, if the visitor has not.
    #[inline(always)]
    pub(super) fn finish(&mut self) {
        if self.stage != Stage::Ended {
            let _ = self.advance_otherwise();
        }
    }

    #[inline(always)]
    fn enter_field(&mut self, field: &'s Field, value: &'s Expect) -> Result<Step, GiveUp> {
        self.given |= field.bit;
        (self.key, self.next, self.value) = (&field.key.name.text, field.position + 1, Some(value));
        self.quick.some = field.option;
        if field.watched { self.watch(field) } else { Ok(Step::Field) }
    }

    #[inline(never)]
    fn advance_otherwise(&mut self) -> Result<Step, GiveUp> {
        if self.stage != Stage::Members {
            return Ok(self.next_default());
        }
        // Models mostly keep the schema's order, but a tag often comes last.
        if self.quick.repairs.len() == self.repairs
            && let Some(passed) = self.plan.fields.get(..self.next)
            && let Some((field, kind)) =
                self.quick.source.next_field(&mut self.cursor, passed, self.given)
        {
            return self.enter_plain(field, kind);
        }
        let step = self.next_member();
        if step.is_err() {
            self.stage = Stage::Ended;
        }
        step
    }

    #[inline(always)]
    fn next_member(&mut self) -> Result<Step, GiveUp> {
        loop {
            if self.quick.repairs.len() != self.repairs {
                let key = self.key;
                self.quick.place(&mut self.repairs, &move || Segment::from(key));
            }
            let source = &mut self.quick.source;
            if !source.next_member(&mut self.cursor)? {
                return self.close();
            }
            let likely = self.plan.likely(self.next);
            let found = likely.iter().position(|field| source.take_key(&self.cursor, &field.key));
            let position = match found {
                Some(skipped) => self.next + skipped,
                None => {
                    self.key = source.plain_key(&self.cursor).ok_or(GiveUp)?;
                    let fields = &self.plan.by_name;
                    match if fields.is_empty() { None } else { fields.get(self.key) } {
                        Some(position) => *position,
                        None => match self.other()? {
                            Some(step) => return Ok(step),
                            None => continue,
                        },
                    }
                }
            };
            let (field, quick) = (&self.plan.fields[position], &mut *self.quick);
            require(self.given & 1 << position == 0)?;
            let (expect, kind) = (&quick.plan[field.value], quick.source.peek()?);
            if kind != Kinds::NULL || !field.optional || expect.kinds.meets(kind) {
                let value = quick.enter(expect, kind)?;
                return self.enter_field(field, value);
            }
            quick.null_as_absent(field)?;
            self.repairs = quick.repairs.len();
            self.given |= 1 << position;
            self.nulled |= 1 << position;
            self.next = position + 1;
        }
    }

    /// A member that is not a field. `None` if it has been dealt with here.
    #[inline(always)]
    fn other(&mut self) -> Result<Option<Step>, GiveUp> {
        let (plan, text) = (self.quick.plan, self.key);
        self.note_key();
        let Rest::Map { key, value } = self.plan.rest else {
            return self.pass_unknown().map(|()| None);
        };
        let step = match &plan[key] {
            key if key.surely_allows(text) => Step::TextKey,
            key => check_key(&key.shape, text)?,
        };
        self.value = Some(self.quick.enter_next(&plan[value])?);
        Ok(Some(step))
    }

    #[inline(never)]
    fn pass_unknown(&mut self) -> Result<(), GiveUp> {
        require(matches!(self.plan.rest, Rest::Open))?;
        let any = &self.quick.plan[Id::ANY];
        self.quick.read(any, PhantomData::<serde::de::IgnoredAny>).map(drop)
    }

    /// Notes the digest of a field that a rule or the enclosing array looks at.
    #[inline(never)]
    fn watch(&mut self, field: &Field) -> Result<Step, GiveUp> {
        let digest = self.quick.digest().inspect_err(|_| self.stage = Stage::Ended)?;
        if field.unique.is_some() {
            Seen { digest, at: 0, field: field.unique }.push(&mut self.quick.items);
        }
        self.met |= self.plan.rules_met_by(field, digest);
        Ok(Step::Field)
    }

    #[inline(never)]
    fn close(&mut self) -> Result<Step, GiveUp> {
        self.stage = Stage::Ended;
        let (plan, present) = (self.plan, self.given & !self.nulled);
        require(plan.required.is_within(present))?;
        require(
            !S::REPEATS_KEYS || self.others == 0 || are_distinct(&mut self.quick.keys, self.seen),
        )?;
        if plan.elaborate {
            return self.close_elaborate(present);
        }
        self.quick.ascend();
        Ok(Step::End)
    }

    #[inline(never)]
    fn close_elaborate(&mut self, present: u64) -> Result<Step, GiveUp> {
        let (plan, has) = (self.plan, |position: usize| present & 1 << position != 0);
        require((plan.min..=plan.max).contains(&(self.others + present.count_ones() as usize)))?;
        for (index, rule) in plan.rules.iter().enumerate() {
            require(!rule.applies(has, self.met & 1 << index != 0) || rule.is_kept(has))?;
        }
        (self.stage, self.next, self.given) = (Stage::Defaults, 0, present);
        Ok(self.next_default())
    }

    #[inline(always)]
    fn next_default(&mut self) -> Step {
        if self.stage == Stage::Ended {
            return Step::End;
        }
        let Some((position, field)) =
            self.plan.next_default(self.next, |position| self.given & 1 << position != 0)
        else {
            self.stage = Stage::Ended;
            self.quick.ascend();
            return Step::End;
        };
        (self.key, self.next, self.value) = (&field.key.name.text, position + 1, None);
        self.quick.unchecked += 1;
        Step::Field
    }

    /// Reads the author's default for the last field.
    #[cold]
    fn default_value<D: DeserializeSeed<'s>>(&mut self, seed: D) -> Result<D::Value, GiveUp> {
        require(self.stage == Stage::Defaults && self.given & 1 << (self.next - 1) == 0)?;
        self.given |= 1 << (self.next - 1);
        let (field, plan) = (&self.plan.fields[self.next - 1], self.quick.plan);
        let source = TextSource::new(field.default.as_deref().ok_or(GiveUp)?, 0);
        let depth = self.quick.depth_left.checked_sub(1).ok_or(GiveUp)?;
        let mut inner =
            Quick::new(source, plan, Manner::EXACT, &Limits { depth, ..Limits::DEFAULT });
        let value = inner.read(&plan[field.value], seed);
        self.quick.unchecked -= usize::from(inner.is_sound());
        value
    }
}

#[inline(never)]
fn check_key(shape: &Shape, text: &str) -> Result<Step, GiveUp> {
    let Shape::Number(plan) = shape else {
        return require(allows_text(shape, text)).map(|()| Step::TextKey);
    };
    require(Num::of_key(text).is_some_and(|number| plan.allows(number)))?;
    Ok(Step::NumberKey)
}

impl<'s, S: Source<'s>> MapAccess<'s> for Members<'_, 's, S> {
    type Error = GiveUp;

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_key_seed<D: DeserializeSeed<'s>>(
        &mut self,
        seed: D,
    ) -> Result<Option<D::Value>, GiveUp> {
        match self.advance()? {
            Step::Field if self.indexed => {
                seed.deserialize(U64Deserializer::new(self.next as u64 - 1))
            }
            Step::Field => seed.deserialize(BorrowedStrDeserializer::new(self.key)),
            Step::TextKey => seed.deserialize(KeyDeserializer::new(self.key, None)),
            Step::NumberKey => {
                seed.deserialize(KeyDeserializer::new(self.key, Num::of_key(self.key)))
            }
            Step::End => return Ok(None),
        }
        .map(Some)
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value_seed<D: DeserializeSeed<'s>>(&mut self, seed: D) -> Result<D::Value, GiveUp> {
        match self.value.take() {
            Some(expect) => seed.deserialize(Reading { quick: self.quick, expect }),
            None => self.default_value(seed),
        }
    }

    /// Spelled out only to be forced inline.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_value<V: Deserialize<'s>>(&mut self) -> Result<V, GiveUp> {
        self.next_value_seed(PhantomData)
    }

    /// Spelled out to save moves of a large value.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn next_entry<K: Deserialize<'s>, V: Deserialize<'s>>(
        &mut self,
    ) -> Result<Option<(K, V)>, GiveUp> {
        let Some(key) = self.next_key_seed(PhantomData)? else { return Ok(None) };
        match self.next_value() {
            Ok(value) => Ok(Some((key, value))),
            Err(GiveUp) => Err(GiveUp),
        }
    }

    #[inline]
    fn size_hint(&self) -> Option<usize> {
        S::members_left(&self.cursor)
    }
}
