//! What can be checked only at an object's end.

use super::{Cursor, Member, Members};
use crate::Keyword;
use crate::base::issue::Segment;
use crate::base::rule::{Report, counted};
use crate::read::plan::{RulePlan, When};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::read::walk::unique::{pop_if_different, repeats};

impl<'p, 's, S: Source<'s>> Members<'_, 'p, 's, S> {
    /// Leaves an object that nothing observes, if it has the required fields and no key twice.
    #[inline(always)]
    pub(super) fn close_plainly(&mut self) -> bool {
        let is_complete = !self.plan.elaborate && self.has_required_bits();
        let state = &mut self.walker.state;
        let is_plain = is_complete
            && state.effort.untagged.is_empty()
            && (self.others == 0 || pop_if_different(&mut state.keys, self.keys));
        if is_plain {
            (self.cursor, state.depth) = (Cursor::Ended, state.depth - 1);
        }
        is_plain
    }

    #[inline(never)]
    pub(super) fn close(&mut self) -> Result<Member<'p>, Stop> {
        let distinct = self.check_keys();
        let complete = self.check_required();
        self.check_count();
        for (index, rule) in self.plan.rules.iter().enumerate() {
            self.check_rule(rule, self.met & (1 << index) != 0);
        }
        if !(distinct && complete) {
            self.leave();
            return Err(Stop::REPORTED);
        }
        self.cursor = Cursor::Defaults(self.plan.first_default);
        Ok(self.next_default())
    }

    #[inline(always)]
    pub(super) fn leave(&mut self) {
        (self.cursor, self.member) = (Cursor::Ended, Member::None);
        self.walker.state.keys.truncate(self.keys);
        let members = || self.others + self.given.count_ones() as usize;
        self.walker.ascend(self.expect, members, self.watched, self.digest);
    }

    fn check_keys(&mut self) -> bool {
        let encoded = matches!(self.cursor, Cursor::Entries);
        let mut repeat = None;
        repeats(&self.walker.state.keys[self.keys..], |later, first| {
            repeat = Some((later.at, first.at));
            false
        });
        let log = &mut self.walker.state.log;
        match repeat {
            None => return true,
            Some((later, first)) if encoded => {
                log.report(Keyword::Syntax, &|| {
                    format!("duplicate key: entries {first} and {later} have the same one")
                });
            }
            Some((later, _)) if S::REPEATS_KEYS => drop(self.walker.source.repeated_key(later)),
            Some(_) => log.report(Keyword::Syntax, &|| {
                "duplicate key: two of its keys mean the same".to_owned()
            }),
        }
        false
    }

    #[inline(always)]
    fn has_required_bits(&self) -> bool {
        self.plan.required & !(self.given & !self.nulled) == 0
    }

    fn check_required(&mut self) -> bool {
        if self.plan.fields.len() <= 64 && self.has_required_bits() {
            return true;
        }
        let mut complete = true;
        for field in self.plan.fields.iter().filter(|field| !field.optional) {
            if self.has(field) {
                continue;
            }
            let name = || field.key.name.segment();
            self.walker.state.log.report_at(name, Keyword::Required, &|| "is required".to_owned());
            complete = false;
        }
        complete
    }

    fn check_count(&mut self) {
        let (keyword, side, limit) = match self.others {
            count if count < self.plan.min => (Keyword::MinProperties, "least", self.plan.min),
            count if count > self.plan.max => (Keyword::MaxProperties, "most", self.plan.max),
            _ => return,
        };
        let log = &mut self.walker.state.log;
        log.hardening = self.expect.hard;
        log.report(keyword, &|| {
            format!("must have at {side} {}, but has {}", counted(limit, "key"), self.others)
        });
        log.hardening = false;
    }

    fn check_rule(&mut self, rule: &RulePlan, value_met: bool) {
        let has = |position: usize| self.has(&self.plan.fields[position]);
        if !rule.applies(has, value_met) || rule.is_kept(has) {
            return;
        }
        let name = |position: &usize| &*self.plan.fields[*position].key.name.text;
        let reason = || match &rule.when {
            None => String::new(),
            Some(When { field, values, .. }) if values.is_empty() => {
                format!(" when `{}` is given", name(field))
            }
            Some(When { field, values, .. }) => {
                let values: Vec<_> = values.iter().map(|(_, json)| &**json).collect();
                format!(" when `{}` is {}", name(field), values.join(" or "))
            }
        };
        let missing: Vec<_> = rule.fields.iter().filter(|position| !has(**position)).collect();
        let log = &mut self.walker.state.log;
        if rule.all {
            for missing in missing {
                log.report_at(|| Segment::from(name(missing)), Keyword::Required, &|| {
                    format!("is required{}", reason())
                });
            }
        } else {
            log.report(Keyword::AnyOf, &|| {
                let names: Vec<_> = rule.fields.iter().map(name).collect();
                format!("needs at least one of `{}`{}", names.join("`, `"), reason())
            });
        }
    }
}
