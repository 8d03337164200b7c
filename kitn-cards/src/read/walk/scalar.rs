//! What every value ends with, and the values that need no more: booleans and null.

use super::Walker;
use crate::base::rule::Report;
use crate::read::plan::{Digest, Digests, Expect};
use crate::read::source::Source;
use crate::read::stop::Stop;

impl<'s, S: Source<'s>> Walker<'_, 's, S> {
    /// Notes the digest of the value just read, if anything wants it.
    #[inline(always)]
    pub(super) fn conclude(&mut self, expect: &Expect, digest: impl FnOnce(&Digests) -> Digest) {
        if self.state.attention.is_watching() || !expect.allowed.is_empty() {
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
}
