//! Matches the old alternatives of one JSON type with the new: by value or tag, and otherwise by
//! which are most alike. Their order does not count.

use indexmap::IndexMap;
use serde_json::Value;

use super::members::is_forbidden;
use super::{Compared, Comparison, Difference, Effect};
use crate::interop::export::compatibility::alternative::{Alternative, same};
use crate::interop::export::compatibility::document::{Document, Incomparable};
use crate::interop::export::compatibility::{ChangeKind, SchemaStep};

/// An alternative, with what tells it from the others.
struct Variant<'v, 'a> {
    own: &'v Alternative<'a>,
    /// The required fields that have only one value.
    tags: IndexMap<&'a str, &'a Value>,
    /// The one field of a closed object, which is how serde tags a variant by default.
    key: Option<&'a str>,
}

/// An old and a new variant that may be one, by their indices.
struct Candidate {
    old: usize,
    new: usize,
    differences: Vec<Difference>,
}

impl<'a> Comparison<'a> {
    pub(super) fn union(&mut self, old: &[&Alternative<'a>], new: &[&Alternative<'a>]) -> Compared {
        if let ([old], [new]) = (old, new)
            && (old.literal.is_none() || new.literal.is_none())
        {
            return self.pair(old, new);
        }
        let (old, new) = (variants(&self.old, old)?, variants(&self.new, new)?);
        let (candidates, start) = (self.candidates(&old, &new)?, self.found.len());
        let (mut old_left, mut new_left) = (vec![true; old.len()], vec![true; new.len()]);
        for candidate in &candidates {
            if old_left[candidate.old] && new_left[candidate.new] {
                (old_left[candidate.old], new_left[candidate.new]) = (false, false);
                self.variant(&old[candidate.old], &new[candidate.new])?;
            }
        }
        // A variant with no partner is no change if another takes all of its values.
        for Candidate { old, new, differences } in &candidates {
            old_left[*old] &= differences.iter().any(|it| it.effect.narrows);
            new_left[*new] &= differences.iter().any(|it| it.effect.widens || is_new_field(it));
        }
        for (variant, _) in old.iter().zip(old_left).filter(|(_, is_left)| *is_left) {
            let value = variant.own.literal.cloned().map(ChangeKind::ValueRemoved);
            self.report(
                value.unwrap_or(ChangeKind::VariantRemoved(variant.tag())),
                Effect::NARROWS,
            );
        }
        for (variant, _) in new.iter().zip(new_left).filter(|(_, is_left)| *is_left) {
            let value = variant.own.literal.cloned().map(ChangeKind::ValueAdded);
            self.report(value.unwrap_or(ChangeKind::VariantAdded(variant.tag())), Effect::WIDENS);
        }
        // `oneOf` refuses what fits two branches, so there a wider branch can mean fewer values.
        let (was, is) = (overlaps(&old), overlaps(&new));
        let has_changed = self.found[start..].iter().any(|it| it.effect != Effect::NONE);
        if was != is || (is && has_changed) {
            self.report(ChangeKind::NotUnderstood("oneOf".to_owned()), Effect::BOTH);
        }
        Ok(())
    }

    /// The most alike first.
    fn candidates(
        &mut self,
        old: &[Variant<'_, 'a>],
        new: &[Variant<'_, 'a>],
    ) -> Result<Vec<Candidate>, Incomparable> {
        // Comparing two tags costs far less than a step.
        self.old.spend(old.len().saturating_mul(new.len()) / 64)?;
        let mut pairs = Vec::new();
        let (mut old_uses, mut new_uses) = (vec![0; old.len()], vec![0; new.len()]);
        for (from, variant) in old.iter().enumerate() {
            for to in (0..new.len()).filter(|to| !variant.is_tagged_apart(&new[*to])) {
                self.old.spend(1)?;
                pairs.push((from, to));
                old_uses[from] += 1;
                new_uses[to] += 1;
            }
        }
        let mut candidates = Vec::new();
        for (from, to) in pairs {
            let has_rival = old_uses[from] > 1 || new_uses[to] > 1;
            let differences =
                if has_rival { self.trial(old[from].own, new[to].own)? } else { Vec::new() };
            candidates.push(Candidate { old: from, new: to, differences });
        }
        candidates.sort_by_key(|Candidate { differences, .. }| {
            (differences.iter().filter(|it| it.effect != Effect::NONE).count(), differences.len())
        });
        Ok(candidates)
    }

    /// Compares a pair and leaves no trace of it.
    fn trial(
        &mut self,
        old: &Alternative<'a>,
        new: &Alternative<'a>,
    ) -> Result<Vec<Difference>, Incomparable> {
        let (seen, found) = (self.seen.len(), self.found.len());
        let compared = self.pair(old, new);
        self.seen.truncate(seen);
        let differences = self.found.split_off(found);
        compared.map(|()| differences)
    }

    fn variant(&mut self, old: &Variant<'_, 'a>, new: &Variant<'_, 'a>) -> Compared {
        match old.inner_tag() {
            Some(tag) => self.under(SchemaStep::Variant(tag), |it| it.pair(old.own, new.own)),
            None => self.pair(old.own, new.own),
        }
    }
}

impl Variant<'_, '_> {
    fn inner_tag(&self) -> Option<String> {
        let (_, tag) = self.tags.first().filter(|_| self.key.is_none())?;
        Some(tag.as_str().map_or_else(|| tag.to_string(), str::to_owned))
    }

    fn tag(&self) -> Option<String> {
        self.inner_tag().or(self.key.map(str::to_owned))
    }

    fn is_tagged_apart(&self, other: &Self) -> bool {
        self.own.literal.zip(other.own.literal).is_some_and(|(a, b)| !same(a, b))
            || self.key.zip(other.key).is_some_and(|(a, b)| a != b)
            || self.tags.iter().any(|(name, a)| other.tags.get(name).is_some_and(|b| !same(a, b)))
    }

    fn requires_what_is_refused_by(&self, other: &Self) -> bool {
        self.own.required().iter().any(|name| is_forbidden(&other.own.field(name)))
    }
}

fn variants<'v, 'a>(
    document: &Document<'a>,
    alternatives: &[&'v Alternative<'a>],
) -> Result<Vec<Variant<'v, 'a>>, Incomparable> {
    let variant = |&own: &&'v Alternative<'a>| {
        let (required, mut tags) = (own.required(), IndexMap::new());
        for &name in &required {
            if let [Alternative { literal: Some(tag), .. }] =
                document.alternatives(&own.field(name))?[..]
            {
                tags.insert(name, tag);
            }
        }
        let is_wrapper = own.is_closed() && own.field_names().len() == 1 && tags.is_empty();
        Ok(Variant { own, tags, key: required.first().copied().filter(|_| is_wrapper) })
    };
    alternatives.iter().map(variant).collect()
}

/// Whether two branches of a `oneOf` may take the same value.
fn overlaps(variants: &[Variant<'_, '_>]) -> bool {
    let exclusive = Vec::from_iter(variants.iter().filter(|it| it.own.exclusive));
    exclusive.iter().enumerate().any(|(index, a)| {
        exclusive[..index].iter().any(|b| {
            !(a.is_tagged_apart(b)
                || a.requires_what_is_refused_by(b)
                || b.requires_what_is_refused_by(a))
        })
    })
}

/// An open object takes a variant with more fields, but a front end would draw it as the other.
fn is_new_field(difference: &Difference) -> bool {
    matches!(difference.kind, ChangeKind::FieldAdded { .. })
}
