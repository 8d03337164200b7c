//! Choosing a union's variant: by its tag, by the kind of the value, or by trying each.

use std::cmp::Reverse;

use super::Checker;
use super::work::Cost;
use crate::Keyword;
use crate::base::issue::{Issue, excerpt};
use crate::read::json::Node;
use crate::read::plan::{Expect, Id, Name, Rest, Selector, UnionPlan, Variant};
use crate::read::{Outcome, Source};
use crate::schema::Kinds;

/// The most unions that can be nested on a 2 MiB stack, together with the deepest value.
const MAX_OPEN_UNIONS: usize = 400;

#[derive(Clone, Copy)]
pub(super) struct ChosenVariant {
    position: usize,
    /// What serde will spend on the variants before it.
    retries: usize,
    /// Repairs would make it fit another variant too, as another value.
    is_guess: bool,
}

impl<'p> Checker<'p> {
    #[inline(never)]
    pub(super) fn union(&mut self, expect: &'p Expect, union: &'p UnionPlan, at: usize) {
        if self.work.unions == MAX_OPEN_UNIONS {
            self.log.end_with(Issue::of(Keyword::Limit, "enums are nested too deeply"));
        }
        if self.log.is_over() || (self.skips_untagged && union.untagged) {
            return self.pass(at);
        }
        let Some(candidates) = self.candidates(union, at) else { return self.pass(at) };
        let (plan, kind) = (self.plan, self.input[at].kind());
        // Where no variant takes a string at all, `convert` repairs it.
        let repaired = self.repair_of(at, expect.kinds).filter(|_| expect.kinds.meets(kind));
        let kinds = repaired.map_or(kind, |(_, other)| kind.with(other));
        let fits = |position: &usize| plan[union.variants[*position].id].kinds.meets(kinds);
        let mut fitting = candidates.iter().copied().filter(fits);
        let Some(first) = fitting.next() else { return self.convert(expect, at) };

        let (start, retries) = (self.out.nodes.len(), self.work.spent(Cost::Retries));
        self.work.unions += 1;
        self.work.untagged += usize::from(union.untagged);
        let choice = if fitting.clone().next().is_none() {
            self.value(&plan[union.variants[first].id], at);
            ChosenVariant { position: first, retries: 0, is_guess: false }
        } else {
            self.choose(expect.id, union, &mut std::iter::once(first).chain(fitting), at)
        };
        self.work.unions -= 1;
        self.work.untagged -= usize::from(union.untagged);
        if union.untagged && self.options.source != Source::Rust && !self.log.is_over() {
            self.steer(union, choice, start, retries);
        }
    }

    /// The variants that the value's tag allows. `None` leaves an issue.
    fn candidates(&mut self, union: &'p UnionPlan, at: usize) -> Option<&'p [usize]> {
        let (key, groups) = match (&union.selector, self.input[at]) {
            (Selector::Tag(key, groups), Node::Object { .. }) => (Some(key), groups),
            (Selector::OnlyKey(groups), Node::Object { .. }) => (None, groups),
            _ => return Some(&union.all),
        };
        let tag = match key {
            Some(key) => self.tag_key(key, at).map(|own| own + 1),
            None => self.keys(at).next(),
        };
        let tag = tag.map(|tag| (self.input[tag].kind(), self.out.text.of(self.input[tag])));
        // A tag's spelling is repaired when the variant reads it.
        if let Some((Kinds::STRING, tag)) = tag
            && let Some(group) = groups.find(tag, self.options.repairs)
        {
            return Some(group);
        }
        let names = &groups.names.listed;
        let found = || tag.map_or("none".to_owned(), |(_, tag)| excerpt(tag).to_string());
        let Some(key) = key else {
            let message = || format!("its only key must be {names}, but it has {}", found());
            self.log.refuse(Keyword::OneOf, &message);
            return None;
        };
        let (keyword, message): (_, &dyn Fn() -> String) = match tag {
            None => (Keyword::Required, &|| format!("is required, and must be {names}")),
            Some((Kinds::STRING, _)) => {
                (Keyword::Const, &|| format!("must be {names}, but is {}", found()))
            }
            Some(_) => (Keyword::Type, &|| format!("must be {names}")),
        };
        self.log.refuse_at(key.segment(), keyword, message);
        None
    }

    fn tag_key(&self, tag: &Name, object: usize) -> Option<usize> {
        let is_exact = |key: &usize| match self.input[*key] {
            Node::String(span) | Node::Field(span) => tag.is(self.out.text.bytes(span)),
            _ => false,
        };
        let is_alike = |key: &usize| self.options.repairs && tag.is_like(self.text(*key));
        self.keys(object).find(is_exact).or_else(|| self.keys(object).find(is_alike))
    }

    /// Checks the value as the first variant that fits it exactly, or else as the nearest.
    fn choose(
        &mut self,
        id: Id,
        union: &'p UnionPlan,
        positions: &mut dyn Iterator<Item = usize>,
        at: usize,
    ) -> ChosenVariant {
        // A document keeps every key, so another of its variants may account for one.
        let widens = usize::from(!self.plan.typed);
        self.widened += widens;
        let known = self.memo.as_ref().and_then(|memo| memo.choices.get(&(id, at)).copied());
        let (choice, is_checked) = match known {
            Some(choice) => (choice, false),
            None => self.try_each(union, positions, at),
        };
        if self.log.trying && self.input[at].size() > 1 && self.work.unions > 1 {
            self.memo.get_or_insert_default().choices.insert((id, at), choice);
        }
        if choice.is_guess {
            let message = || {
                "fits more than one variant once repaired: send each value as its own type"
                    .to_owned()
            };
            self.log.refuse(Keyword::OneOf, &message);
        }
        if !is_checked {
            let mark = self.log.mark();
            self.value(&self.plan[union.variants[choice.position].id], at);
            self.log.harden(mark, usize::MAX);
        }
        self.widened -= widens;
        choice
    }

    /// Tries each variant. The flag says that one fitted exactly, and so is in the output already.
    fn try_each(
        &mut self,
        union: &'p UnionPlan,
        positions: &mut dyn Iterator<Item = usize>,
        at: usize,
    ) -> (ChosenVariant, bool) {
        let (start, mark) = (self.out.nodes.len(), self.log.mark());
        let (before, work) = (self.log.score, self.work);
        let (mut failed, mut exact, mut repaired) = (Vec::new(), None, Vec::new());
        let trying = std::mem::replace(&mut self.log.trying, true);
        for position in positions {
            self.value(&self.plan[union.variants[position].id], at);
            let (now, size) = (self.log.score, self.out.nodes.len() - start);
            let (issues, unknown) = (now.issues - before.issues, now.unknown - before.unknown);
            // To a derived type `null` is `None`, but a document's later variant may keep it.
            let nulls = if self.plan.typed { 0 } else { now.nulls - before.nulls };
            let changes = now.changes - before.changes + nulls;
            if issues + unknown + changes == 0 || self.log.is_over() {
                exact = Some(position);
                break;
            }
            if issues + unknown == 0 && self.options.repairs && now.changes > before.changes {
                repaired.push(self.out.at(start).digest());
            }
            // serde would give a later variant's member of that name to this one's server field.
            let is_buildable = now.unbuildable == before.unbuildable;
            let is_final = union.untagged && is_buildable && now.server_keys > before.server_keys;
            let (mismatches, known) =
                (now.mismatches - before.mismatches, now.known - before.known);
            let distance = (
                !is_final,
                issues > 0,
                mismatches,
                issues == 0 && unknown > 0,
                Reverse(known),
                issues,
                changes,
            );
            let retries = self.work.spent(Cost::Retries) - work.spent(Cost::Retries);
            failed.push((distance, position, retries.saturating_add(size)));
            self.out.nodes.truncate(start);
            self.log.undo(mark, before);
            self.work.undo(&work);
            self.spend(Cost::Trials, self.input[at].size());
            if is_final {
                break;
            }
        }
        self.log.trying = trying;
        let position = exact.or(failed.iter().min().map(|(_, position, _)| *position)).unwrap_or(0);
        let is_retried =
            |earlier: usize| earlier < position && !union.variants[position].deters(earlier);
        let retried = failed.iter().filter(|(_, earlier, _)| is_retried(*earlier));
        let retries = retried.fold(0, |sum, (.., cost)| cost.saturating_add(sum));
        let is_guess = exact.is_none() && repaired.windows(2).any(|pair| pair[0] != pair[1]);
        (ChosenVariant { position, retries, is_guess }, exact.is_some())
    }

    /// serde buffers an untagged enum's value, and takes the first variant that it can build. This
    /// makes the earlier ones fail where it can, and counts the work of those that fail late
    /// against the limit.
    fn steer(
        &mut self,
        union: &UnionPlan,
        choice: ChosenVariant,
        start: usize,
        retries_before: usize,
    ) {
        let (node, Variant { decoys, .. }) =
            (self.out.nodes[start], &union.variants[choice.position]);
        if self.work.untagged > 0 {
            self.spend(Cost::Copies, node.size() - 1);
        }
        let own = (self.work.spent(Cost::Retries) - retries_before).saturating_add(node.size());
        let first_key = self.out.at(start).members().next().map(|(key, _)| key);
        let untried = union.entered_in_vain(self.plan, choice.position, node.kind(), first_key);
        self.spend(Cost::Retries, own.saturating_mul(untried).saturating_add(choice.retries));
        if let (Node::Object { len, plan, .. }, [_, ..]) = (node, &decoys[..]) {
            let text = &mut self.out.text;
            let members =
                decoys.iter().flat_map(|(_, name)| [Node::Field(text.push(name)), Node::Decoy]);
            self.out.nodes.splice(start + 1..start + 1, members);
            self.out.nodes[start] =
                Node::object(&self.out.nodes, start, len as usize + decoys.len(), plan);
        }
    }

    /// The issues of the value at `at` as one variant of an untagged enum. `is_merged` says that
    /// the enum is flattened, so that other members belong to the object around it.
    pub(crate) fn issues_as(
        &mut self,
        (plan, id): (&'p crate::read::Plan, Id),
        at: usize,
        is_merged: bool,
    ) -> Vec<Issue> {
        (self.plan, self.skips_untagged) = (plan, true);
        self.out.nodes.clear();
        self.value(&plan[id], at);
        let mut outcome = Outcome::<()>::default();
        let log = std::mem::replace(&mut self.log, crate::read::log::Log::new(usize::MAX));
        log.finish(&mut outcome.issues, &mut outcome.repairs);
        let is_own = |issue: &Issue| match (plan[id].object(), issue.path.segments().next()) {
            (Some(object), Some(crate::Segment::Key(key)))
                if !matches!(object.rest, Rest::Open) =>
            {
                object.find(key).is_some()
            }
            _ => true,
        };
        outcome.issues.retain(|issue| !is_merged || is_own(issue));
        outcome.issues
    }
}
