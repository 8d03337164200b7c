use std::borrow::Cow;

use super::Walker;
use crate::base::issue::RepairKind;
use crate::base::rule::{StringRules, url};
use crate::read::plan::{Expect, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;

impl<'s, S: Source<'s>> Walker<'_, 's, S> {
    /// Reads a string that needs no decoding or repair, and otherwise stays. What it gives fits in
    /// registers, unlike a `Cow`.
    #[inline(always)]
    pub(super) fn plain_string(&mut self, expect: &Expect) -> Option<&'s str> {
        let start = self.source.mark();
        let text = self.source.plain_string()?;
        let is_done = expect.surely_allows(text) && self.state.attention.is_unobserved();
        (is_done || self.check_plain(expect, text, start)).then_some(text)
    }

    /// Goes back to `start` if the string is not one to take as it stands.
    #[inline(never)]
    fn check_plain(&mut self, expect: &Expect, text: &str, start: S::Mark) -> bool {
        match &expect.shape {
            Shape::Any { .. } => {}
            _ if expect.surely_allows(text) => {}
            Shape::String(rules) if !self.may_repair(rules, text) => {
                self.check_rules(expect, rules, text)
            }
            _ => {
                self.source.seek(start);
                return false;
            }
        }
        self.conclude_string(expect, text);
        true
    }

    /// Moves past a string that nothing is built from, if that takes no look at its content.
    #[inline(always)]
    pub(super) fn pass_string(&mut self, expect: &Expect) -> bool {
        self.state.attention.is_unobserved() && self.source.pass_string(expect)
    }

    #[inline(always)]
    fn conclude_string(&mut self, expect: &Expect, text: &str) {
        self.state.effort.work += text.len() / 16;
        self.conclude(expect, |digests| digests.string(text));
    }

    #[inline(never)]
    pub(super) fn string(&mut self, expect: &Expect) -> Result<Cow<'s, str>, Stop> {
        let mut text = self.source.string()?;
        if let Shape::String(rules) = &expect.shape
            && !expect.surely_allows(&text)
        {
            self.check_string(expect, rules, &mut text);
        }
        self.conclude_string(expect, &text);
        Ok(text)
    }

    #[inline(never)]
    pub(super) fn check_string(
        &mut self,
        expect: &Expect,
        rules: &StringRules,
        text: &mut Cow<'s, str>,
    ) {
        if self.may_repair(rules, text)
            && let Some(encoded) = url::encode_non_ascii(text)
        {
            *text = Cow::Owned(encoded);
            self.state.log.repair(RepairKind::UrlEncoded);
        }
        self.check_rules(expect, rules, text);
    }

    #[inline]
    fn may_repair(&self, rules: &StringRules, text: &str) -> bool {
        self.state.manner.repairs && rules.is_strict_url() && !text.is_ascii()
    }

    #[inline(never)]
    fn check_rules(&mut self, expect: &Expect, rules: &StringRules, text: &str) {
        self.state.log.hardening = expect.hard;
        rules.check(text, &mut self.state.log);
        self.state.log.hardening = false;
    }
}
