//! Choosing a union's variant: by its tag, by the kind of the value, or by trying each.

use super::literal::one_of;
use super::resolve::{Resolved, repair_of};
use super::{Detour, Walker};
use crate::Keyword;
use crate::base::issue::excerpt;
use crate::base::rule::Report;
use crate::read::log::Score;
use crate::read::plan::{Digest, Expect, Id, Key, Name, Selector, UnionPlan};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::schema::Kinds;

/// By the addresses of a union and of a value.
pub(super) type Trials<'p, Mark> = std::collections::HashMap<(usize, usize), Verdict<'p, Mark>>;

/// How one variant fared on one value.
#[derive(Clone, Copy)]
pub(super) struct Verdict<'p, Mark> {
    variant: &'p Expect,
    score: Score,
    /// Whether serde could build it, issues and all.
    buildable: bool,
    work: usize,
    end: Mark,
    digest: Digest,
}

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    /// How many unions may be directly inside one another.
    pub(super) const MAX_UNIONS: usize = 16;

    pub(super) fn choose(
        &mut self,
        expect: &'p Expect,
        union: &'p UnionPlan,
        kind: Kinds,
    ) -> Result<Resolved<'p>, Stop> {
        let candidates = match (&union.selector, kind) {
            (Selector::Tag(key, groups), Kinds::OBJECT) => self.by_tag(key, groups)?,
            (Selector::OnlyKey(groups), Kinds::OBJECT) => self.by_only_key(groups)?,
            _ => &union.variants,
        };
        let plan = self.plan;
        let mut kinds = kind;
        if kind == Kinds::STRING && self.state.manner.repairs && expect.kinds != kind {
            let start = self.source.mark();
            let text = self.source.string()?;
            self.source.seek(start);
            if expect.kinds.meets(kind) && repair_of(&text, expect.kinds).is_some() {
                kinds = kind.with(Kinds::of_json(text.trim_ascii()));
            }
        }
        let mut fitting =
            candidates.iter().map(|id| &plan[*id]).filter(|variant| variant.kinds.meets(kinds));
        let Some(first) = fitting.next() else { return self.repair_or_refuse(expect, kind) };
        if fitting.clone().next().is_none() {
            return Ok(Resolved::Here(first));
        }
        let verdict = self.verdict(union, &mut std::iter::once(first).chain(fitting))?;
        if self.state.log.trying {
            self.state.log.score.add(verdict.score);
            self.state.effort.work += verdict.work;
            self.state.digest = verdict.digest;
            self.source.seek(verdict.end);
            return if verdict.buildable {
                Ok(Resolved::Detour(Detour::Tried))
            } else {
                Err(Stop::REPORTED)
            };
        }
        if verdict.score.issues > 0 {
            self.state.log.unmet();
        }
        Ok(Resolved::Here(verdict.variant))
    }

    fn verdict(
        &mut self,
        union: &'p UnionPlan,
        variants: &mut dyn Iterator<Item = &'p Expect>,
    ) -> Result<Verdict<'p, S::Mark>, Stop> {
        let key = (std::ptr::from_ref(union).addr(), self.source.address());
        if let Some(verdict) = self.trials.as_ref().and_then(|trials| trials.get(&key)) {
            return Ok(*verdict);
        }
        let mut failed = Vec::new();
        let mut exact = None;
        for variant in variants {
            let verdict = self.trial(variant)?;
            // To a derived type `null` is `None`, but a document's later variant may keep it.
            let nulls = if self.plan.typed { 0 } else { verdict.score.nulls };
            if verdict.score.issues + verdict.score.repairs + nulls == 0 {
                exact = Some(verdict);
                break;
            }
            failed.push(verdict);
        }
        let nearest = |verdict: &&Verdict<'p, S::Mark>| {
            let Score { issues, repairs, mismatches, known, .. } = verdict.score;
            (issues > 0, issues == 0 && repairs > 0, mismatches, std::cmp::Reverse(known), issues)
        };
        let mut best =
            exact.or_else(|| failed.iter().min_by_key(nearest).copied()).ok_or(Stop::REPORTED)?;
        let chosen = best.variant;
        for earlier in failed
            .iter()
            .take_while(|earlier| union.untagged && !std::ptr::eq(earlier.variant, chosen))
        {
            if chosen.rules_out(earlier.variant).is_none()
                && earlier.buildable
                && earlier.score.repairs + earlier.score.strangers == 0
            {
                // serde would build this one, so its rules are the ones that count.
                best = Verdict { work: best.work, ..*earlier };
                break;
            }
            if chosen.object().is_none_or(|object| object.decoys.is_empty())
                || chosen.rules_out(earlier.variant).is_none()
            {
                best.work += earlier.work;
            }
        }
        if self.state.log.trying {
            self.trials.get_or_insert_default().insert(key, best);
        }
        Ok(best)
    }

    /// Reads the value as one variant, keeping only the score, and goes back.
    fn trial(&mut self, variant: &'p Expect) -> Result<Verdict<'p, S::Mark>, Stop> {
        let (start, state) = (self.source.mark(), &mut self.state);
        let (work, items) = (state.effort.work, state.items.len());
        let score = std::mem::take(&mut state.log.score);
        let trying = std::mem::replace(&mut state.log.trying, true);
        state.attention.set_trying(true);
        state.unions += 1;
        let buildable = if state.unions > state.depth + Self::MAX_UNIONS {
            self.refuse("the schema's alternatives refer to themselves".into());
            false
        } else {
            self.discard(variant).is_ok()
        };
        let affordable = self.afford_trials().is_ok();
        let state = &mut self.state;
        state.unions -= 1;
        state.log.trying = trying;
        state.attention.set_trying(trying);
        state.items.truncate(items);
        let verdict = Verdict {
            variant,
            score: std::mem::replace(&mut state.log.score, score),
            buildable,
            work: std::mem::replace(&mut state.effort.work, work) - work,
            end: self.source.mark(),
            digest: state.digest,
        };
        if self.is_over() || !affordable {
            return Err(Stop::REPORTED);
        }
        self.source.seek(start);
        Ok(verdict)
    }

    fn by_tag(&mut self, key: &'p Key, groups: &'p [(Name, Vec<Id>)]) -> Result<&'p [Id], Stop> {
        let start = self.source.mark();
        let tag = self.find_tag(key).ok().flatten();
        self.source.rewind(start);
        if let Some(Some(tag)) = &tag
            && let Some(group) = self.group(groups, tag)
        {
            return Ok(group);
        }
        let names = || one_of(groups.iter().map(|(name, _)| name));
        let (keyword, message): (_, &dyn Fn() -> String) = match &tag {
            None => (Keyword::Required, &|| format!("is required, and must be {}", names())),
            Some(None) => (Keyword::Type, &|| format!("must be {}", names())),
            Some(Some(tag)) => {
                (Keyword::Const, &move || format!("must be {}, but is {}", names(), excerpt(tag)))
            }
        };
        self.state.log.report_at(|| key.name.segment(), keyword, message);
        Err(self.abandon())
    }

    /// The tag, if the object has one; and then its text, if it is a string.
    fn find_tag(&mut self, key: &Key) -> Result<Option<Option<std::borrow::Cow<'s, str>>>, Stop> {
        let mut members = self.source.open_object();
        while self.source.next_member(&mut members)? {
            if self.source.take_key(&members, key) || key.name.is(&self.source.key(&members)?) {
                let is_string = self.source.peek()? == Kinds::STRING;
                return Ok(Some(is_string.then(|| self.source.string()).transpose()?));
            }
            self.source.skip();
        }
        Ok(None)
    }

    fn by_only_key(&mut self, groups: &'p [(Name, Vec<Id>)]) -> Result<&'p [Id], Stop> {
        let start = self.source.mark();
        let mut members = self.source.open_object();
        let has_key = self.source.next_member(&mut members).unwrap_or(false);
        let key = has_key.then(|| self.source.key(&members).ok()).flatten();
        self.source.rewind(start);
        if let Some((_, group)) =
            key.as_ref().and_then(|key| groups.iter().find(|(name, _)| name.is(key)))
        {
            return Ok(group);
        }
        self.state.log.report(Keyword::OneOf, &|| {
            let found = key.as_ref().map_or("none".to_owned(), |key| excerpt(key).to_string());
            format!(
                "its only key must be {}, but it has {found}",
                one_of(groups.iter().map(|(name, _)| name))
            )
        });
        Err(self.abandon())
    }

    /// The variants of a tag. Its letter case is repaired when the variant reads it.
    fn group(&self, groups: &'p [(Name, Vec<Id>)], tag: &str) -> Option<&'p [Id]> {
        let named =
            |tag: &str| groups.iter().find(|(name, _)| name.is(tag)).map(|(_, group)| &group[..]);
        named(tag).or_else(|| {
            let name = Name::only_by_case(groups.iter().map(|(name, _)| name), tag)?;
            named(&name.text).filter(|_| self.state.manner.repairs)
        })
    }
}
