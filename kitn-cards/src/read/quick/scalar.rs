//! Strings, numbers, booleans and null, checked by the walker's own rules.

use std::borrow::Cow;

use super::{GiveUp, Quick, require};
use crate::read::plan::{Digest, Digests, Expect, Name, Shape};
use crate::read::source::Source;
use crate::rule::{Broken, Num, same_text};
use crate::schema::Kinds;

impl<'s, S: Source<'s>> Quick<'s, S> {
    /// Reads a valid string that needs no decoding. `None` leaves it to [`Self::string`].
    #[inline(always)]
    pub(super) fn plain_string(&mut self, expect: &Expect) -> Result<Option<&'s str>, GiveUp> {
        let Some(text) = self.source.plain_string() else { return Ok(None) };
        self.accept_string(expect, text).map(|()| Some(text))
    }

    #[inline(never)]
    pub(super) fn string(&mut self, expect: &Expect) -> Result<Cow<'s, str>, GiveUp> {
        let text = self.source.string()?;
        self.accept_string(expect, &text).map(|()| text)
    }

    #[inline(always)]
    fn accept_string(&mut self, expect: &Expect, text: &str) -> Result<(), GiveUp> {
        require(expect.surely_allows(text) || allows_text(&expect.shape, text))?;
        self.unchecked -= 1;
        Ok(())
    }

    /// Checks a string that nothing is built from, without decoding it if no rule needs that.
    #[inline(always)]
    pub(super) fn pass_string(&mut self, expect: &Expect) -> Result<(), GiveUp> {
        if self.source.pass_string(expect) {
            self.unchecked -= 1;
            return Ok(());
        }
        self.string(expect).map(drop)
    }

    #[inline(never)]
    pub(super) fn literal(&mut self, names: &'s [Name]) -> Result<&'s str, GiveUp> {
        let name = match self.source.plain_string() {
            Some(text) => named(names, text),
            None => named(names, &self.source.string()?),
        };
        let name = name.ok_or(GiveUp)?;
        self.unchecked -= 1;
        Ok(name)
    }

    /// Also says whether serde is to have all 128 bits.
    #[inline(always)]
    pub(super) fn number(&mut self, expect: &Expect) -> Result<(Num, bool), GiveUp> {
        let number = self.source.number()?;
        let exact = match &expect.shape {
            Shape::Number(plan) => require(plan.allows(number)).map(|()| plan.integer)?,
            _ => false,
        };
        self.unchecked -= 1;
        Ok((number, exact))
    }

    #[inline(always)]
    pub(super) fn boolean(&mut self) -> Result<bool, GiveUp> {
        let value = self.source.boolean()?;
        self.unchecked -= 1;
        Ok(value)
    }

    #[inline]
    pub(super) fn null(&mut self) -> Result<(), GiveUp> {
        self.source.null()?;
        self.unchecked -= 1;
        Ok(())
    }

    /// Of the scalar here, which is still to be read.
    #[inline(always)]
    pub(super) fn digest(&mut self) -> Result<Digest, GiveUp> {
        let start = self.source.mark();
        let plain = if self.kind == Kinds::STRING { self.source.plain_string() } else { None };
        let digest = match plain {
            Some(text) => self.plan.digests.string(text),
            None => self.read_digest()?,
        };
        self.source.seek(start);
        Ok(digest)
    }

    #[inline(never)]
    fn read_digest(&mut self) -> Result<Digest, GiveUp> {
        let digests = &self.plan.digests;
        Ok(match self.kind {
            Kinds::STRING => digests.string(&self.source.string()?),
            Kinds::NUMBER => digests.number(self.source.number()?),
            Kinds::BOOLEAN => Digests::boolean(self.source.boolean()?),
            Kinds::NULL => Digests::NULL,
            _ => return Err(GiveUp),
        })
    }
}

/// Aliases are left to the walker, which digests them as the name that they stand for.
#[inline]
fn named<'s>(names: &'s [Name], text: &str) -> Option<&'s str> {
    names.iter().map(|name| &*name.text).find(|name| same_text(name, text))
}

#[inline(never)]
pub(super) fn allows_text(shape: &Shape, text: &str) -> bool {
    match shape {
        Shape::String(rules) => {
            let mut broken = Broken(false);
            rules.check(text, &mut broken);
            !broken.0
        }
        Shape::Literals(names) => named(names, text).is_some(),
        _ => false,
    }
}
