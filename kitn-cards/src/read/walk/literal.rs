//! An enum's values, and a variant's tag.

use std::fmt::Write;

use super::Walker;
use crate::Keyword;
use crate::base::issue::{LISTED, RepairKind, excerpt};
use crate::base::rule::{Report, message};
use crate::read::plan::{Expect, Name, Names};
use crate::read::source::Source;
use crate::read::stop::Stop;

impl<'p, 's, S: Source<'s>> Walker<'p, 's, S> {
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
