use std::collections::HashMap;
use std::sync::OnceLock;

use super::{Digest, Id, Key};
use crate::schema::Kinds;

/// An object or a map.
#[derive(Clone, Default)]
pub(crate) struct ObjectPlan {
    pub(crate) fields: Vec<Field>,
    /// Names and aliases.
    pub(crate) by_name: HashMap<String, usize, foldhash::fast::RandomState>,
    /// The bits of the required fields.
    pub(crate) required: u64,
    pub(crate) rest: Rest,
    pub(crate) min: usize,
    pub(crate) max: usize,
    pub(crate) rules: Vec<RulePlan>,
    /// Whether there is more to do at the end than to see that the `required` bits are set.
    pub(crate) elaborate: bool,
    /// The position of the first field that has a default, or of the end.
    pub(crate) first_default: usize,
    /// Fields that earlier variants of an untagged enum require and this one lacks. Giving serde
    /// junk for them first makes it drop those variants before it descends into them.
    pub(crate) decoys: Vec<String>,
    /// The first list of fields that serde gave, if it was found to be the same as ours.
    pub(super) listed: OnceLock<Option<&'static [&'static str]>>,
}

impl ObjectPlan {
    /// The fields from `start` on that have a default, with it.
    pub(crate) fn defaults(&self, start: usize) -> impl Iterator<Item = (&Field, &str)> {
        self.fields[start..].iter().filter_map(|field| Some((field, field.default.as_deref()?)))
    }

    /// The rules whose condition this value of a field meets, a bit each.
    #[inline]
    pub(crate) fn rules_met_by(&self, field: &Field, value: Digest) -> u32 {
        let is_met = |when: &When| {
            when.field == field.position && when.values.iter().any(|(digest, _)| *digest == value)
        };
        let rules = self.rules.iter().map(|rule| rule.when.as_ref().is_some_and(is_met));
        rules.enumerate().fold(0, |met, (index, is_met)| met | u32::from(is_met) << index)
    }

    /// Whether serde lists just these fields, in this order, and so numbers them as we do.
    #[inline]
    pub(crate) fn is_listed_as(&self, names: &'static [&'static str]) -> bool {
        let listed = self.listed.get().unwrap_or_else(|| self.list(names));
        listed.is_some_and(|listed| std::ptr::eq(listed, names))
    }

    #[cold]
    fn list(&self, names: &'static [&'static str]) -> &Option<&'static [&'static str]> {
        let own = self.fields.iter().map(|field| &*field.key.name.text);
        self.listed.get_or_init(|| own.eq(names.iter().copied()).then_some(names))
    }

    /// The fields worth trying for the next key, from this one on. Models mostly keep the schema's
    /// order, leaving out some optional fields.
    #[inline(always)]
    pub(crate) fn likely(&self, next: usize) -> &[Field] {
        let rest = self.fields.get(next..).unwrap_or_default();
        &rest[..rest.len().min(24)]
    }
}

/// What becomes of the members that are not fields.
#[derive(Clone, Copy, Default)]
pub(crate) enum Rest {
    #[default]
    Open,
    Closed,
    Map {
        key: Id,
        value: Id,
    },
}

#[derive(Clone)]
pub(crate) struct Field {
    pub(crate) key: Key,
    /// Among its object's fields.
    pub(crate) position: usize,
    /// `1 << position`, or 0 past the first 64.
    pub(crate) bit: u64,
    pub(crate) value: Id,
    pub(crate) optional: bool,
    /// The Rust type is an `Option`, which is `Some` if the field is there at all.
    pub(crate) option: bool,
    /// The author's default, as JSON.
    pub(crate) default: Option<String>,
    /// Its value's [`Expect::direct`](super::Expect::direct), nearer to hand.
    pub(crate) direct: Kinds,
    /// A rule or an enclosing array needs the value's digest.
    pub(crate) watched: bool,
    /// Its position in the enclosing array's `unique_by`.
    pub(crate) unique: Option<u8>,
}

impl Field {
    /// Whether its bit is set. Past the first 64, a field counts as set.
    #[inline(always)]
    pub(crate) fn is_in(&self, bits: u64) -> bool {
        !bits & self.bit == 0
    }
}

#[derive(Clone)]
pub(crate) struct RulePlan {
    pub(crate) when: Option<When>,
    pub(crate) fields: Vec<usize>,
    pub(crate) all: bool,
}

impl RulePlan {
    /// `value_met` says whether the condition's field came with one of its values.
    #[inline]
    pub(crate) fn applies(&self, has: impl Fn(usize) -> bool, value_met: bool) -> bool {
        self.when.as_ref().is_none_or(|when| match has(when.field) {
            true => value_met || when.values.is_empty(),
            false => when.when_absent,
        })
    }

    #[inline]
    pub(crate) fn is_kept(&self, has: impl Fn(usize) -> bool) -> bool {
        let mut fields = self.fields.iter().copied();
        if self.all { fields.all(has) } else { fields.any(has) }
    }
}

#[derive(Clone)]
pub(crate) struct When {
    pub(crate) field: usize,
    /// With none, being present is the condition.
    pub(crate) values: Vec<(Digest, String)>,
    pub(crate) when_absent: bool,
}
