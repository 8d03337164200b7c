//! Reading and checking strings, numbers, booleans and null.

use std::borrow::Cow;
use std::fmt::Write;

use super::Walker;
use crate::Keyword;
use crate::issue::{LISTED, RepairKind, excerpt};
use crate::read::plan::{Digest, Digests, Expect, Name, Names, NumberPlan, Shape};
use crate::read::source::Source;
use crate::read::stop::Stop;
use crate::rule::{Num, NumberRules, Report, StringRules, message, url};

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
    /// Notes the digest of the value just read, if anything wants it.
    #[inline(always)]
    pub(super) fn conclude(&mut self, expect: &Expect, digest: impl FnOnce(&Digests) -> Digest) {
        if self.state.watching || !expect.allowed.is_empty() {
            self.state.digest = digest(&self.plan.digests);
            if !expect.allowed.is_empty() {
                self.check_allowed(expect);
            }
        }
    }

    #[inline(never)]
    fn check_allowed(&mut self, expect: &Expect) {
        for allowed in expect
            .allowed
            .iter()
            .filter(|allowed| allowed.digests.binary_search(&self.state.digest).is_err())
        {
            let lead = if allowed.digests.len() == 1 { "" } else { "one of " };
            self.state.log.report(allowed.keyword, &|| format!("must be {lead}{}", allowed.listed));
        }
    }

    #[inline]
    pub(super) fn null(&mut self, expect: &Expect) -> Result<(), Stop> {
        self.source.null()?;
        self.state.digest = Digests::NULL;
        if !expect.nullable {
            self.conclude(expect, |_| Digests::NULL);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn boolean(&mut self, expect: &Expect) -> Result<bool, Stop> {
        let value = self.source.boolean()?;
        self.conclude(expect, |_| Digests::boolean(value));
        Ok(value)
    }

    /// Reads a string that needs no decoding or repair, and otherwise stays. What it gives fits in
    /// registers, unlike a `Cow`.
    #[inline(always)]
    pub(super) fn plain_string(&mut self, expect: &Expect) -> Option<&'s str> {
        let start = self.source.mark();
        let text = self.source.plain_string()?;
        let is_done = expect.surely_allows(text) && self.state.is_unobserved();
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
        self.state.is_unobserved() && self.source.pass_string(expect)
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

    #[inline(never)]
    pub(super) fn variant_name(
        &mut self,
        expect: &Expect,
        names: &'p Names,
    ) -> Result<&'p str, Stop> {
        match self.source.plain_string() {
            Some(text) => self.literal(expect, names, text),
            None => self.source.string().and_then(|text| self.literal(expect, names, &text)),
        }
    }

    /// Gives the variant's own name, whatever the spelling that was read.
    #[inline(always)]
    pub(super) fn literal(
        &mut self,
        expect: &Expect,
        names: &'p Names,
        text: &str,
    ) -> Result<&'p str, Stop> {
        let name = match names.spelled(text) {
            Some(name) => name,
            None => self.other_spelling(expect, names, text)?,
        };
        self.conclude(expect, |digests| digests.string(&name.text));
        Ok(&name.text)
    }

    #[cold]
    fn other_spelling(
        &mut self,
        expect: &Expect,
        names: &'p Names,
        text: &str,
    ) -> Result<&'p Name, Stop> {
        if let Some(name) = names.iter().find(|name| name.is(text)) {
            return Ok(name);
        }
        if let Some(name) =
            Name::only_by_case(names.iter(), text).filter(|_| self.state.manner.repairs)
        {
            self.state.log.repair(RepairKind::EnumCase);
            return Ok(name);
        }
        let keyword = if names.len() == 1 { Keyword::Const } else { Keyword::Enum };
        self.state.log.hardening = expect.hard;
        self.state.log.report(keyword, &|| {
            message(format_args!("must be {}, but is {}", one_of(names.iter()), excerpt(text)))
        });
        self.state.log.hardening = false;
        self.state.digest = self.plan.digests.string(text);
        Err(Stop::REPORTED)
    }

    /// Reads a short number that is valid at a glance, and otherwise stays.
    #[inline(always)]
    pub(super) fn plain_number(&mut self, expect: &Expect) -> Option<Num> {
        if !self.state.is_unobserved() || !expect.allowed.is_empty() {
            return None;
        }
        self.source.plain_number(|number| match &expect.shape {
            Shape::Number(plan) => plan.surely_allows(number),
            _ => true,
        })
    }

    /// Also says whether serde is to have all 128 bits.
    #[inline(never)]
    pub(super) fn number(&mut self, expect: &Expect) -> Result<(Num, bool), Stop> {
        let number = self.source.number()?;
        match &expect.shape {
            Shape::Number(plan) => {
                Ok((self.check_number(expect, plan, number)?, plan.integer && self.plan.typed))
            }
            _ => {
                self.conclude(expect, |digests| digests.number(number));
                Ok((number, false))
            }
        }
    }

    #[inline(never)]
    pub(super) fn check_number(
        &mut self,
        expect: &Expect,
        plan: &NumberPlan,
        mut number: Num,
    ) -> Result<Num, Stop> {
        if let (true, Num::Float(_)) = (plan.integer, number) {
            number = self.whole(number)?;
        }
        self.conclude(expect, |digests| digests.number(number));
        self.state.log.hardening = expect.hard;
        let within = plan.rules.check(number, &mut self.state.log);
        let broken = plan.broken_by(number);
        if let (Some((keyword, limit)), true) = (broken, within) {
            NumberRules::refuse(keyword, limit, number, &mut self.state.log);
        }
        self.state.log.hardening = false;
        if broken.is_some() { Err(Stop::REPORTED) } else { Ok(number) }
    }

    /// To JSON Schema, `5.0` is an integer.
    #[cold]
    fn whole(&mut self, float: Num) -> Result<Num, Stop> {
        if let integer @ Num::Integer(_) = float.normalised() {
            if self.state.manner.repairs {
                self.state.log.repair(RepairKind::FloatAsInteger);
            }
            return Ok(integer);
        }
        let advice = if float.as_f64().fract() == 0.0 { ", in digits only" } else { "" };
        self.state
            .log
            .report(Keyword::Type, &|| format!("must be an integer{advice}, but is {float}"));
        self.state.digest = self.plan.digests.number(float);
        Err(Stop::REPORTED)
    }
}

/// As in `one of "a", "b"`.
pub(super) fn one_of<'n>(names: impl ExactSizeIterator<Item = &'n Name>) -> String {
    let count = names.len();
    let mut list = String::with_capacity(128);
    for (index, name) in names.take(LISTED).enumerate() {
        let lead = if index > 0 {
            ", "
        } else if count > 1 {
            "one of "
        } else {
            ""
        };
        list.push_str(lead);
        if name.text.bytes().all(|byte| matches!(byte, b' '..=b'~') && !b"\"\\".contains(&byte)) {
            // What `Debug` would write, at a fraction of its cost.
            list.extend(["\"", &name.text, "\""]);
        } else {
            let _ = write!(list, "{:?}", name.text);
        }
    }
    if count > LISTED {
        let _ = write!(list, ", and {} more", count - LISTED);
    }
    list
}
