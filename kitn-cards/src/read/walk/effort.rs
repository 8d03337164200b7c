//! Work that nesting multiplies. It is added up as the reading goes, and a value that would take
//! too long or too much memory is refused before serde starts on it.

use super::Walker;
use crate::read::source::Source;
use crate::read::stop::Stop;

/// How much of each kind of work any input may take.
const FREE: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Effort {
    /// Values that serde would have visited by now. Our own trials are remembered, but it tries an
    /// untagged enum's variants afresh at every level, which can take exponential time.
    pub(super) work: usize,
    /// Values that serde would copy: all that is inside an untagged enum, for each one around it.
    copies: usize,
    /// The depth of each untagged enum that the reading is inside.
    pub(super) untagged: Vec<usize>,
    /// Bytes of JSON text read from inside strings.
    reread: usize,
    /// Of the outermost source, once it is needed.
    extent: Option<usize>,
}

impl<'s, S: Source<'s>> Walker<'_, 's, S> {
    pub(super) fn afford_trials(&mut self) -> Result<(), Stop> {
        let what = "untagged enums are nested too deeply to be told apart in reasonable time";
        self.afford(self.state.effort.work, 64, what)
    }

    pub(super) fn afford_text(&mut self, bytes: usize) -> Result<(), Stop> {
        self.extent();
        self.state.effort.reread += bytes;
        self.afford(self.state.effort.reread, 8, "JSON is nested too deeply inside strings")
    }

    /// On leaving an array or object, in a trial or inside an untagged enum.
    #[inline(never)]
    pub(super) fn count_members(&mut self, members: usize) {
        let (effort, depth) = (&mut self.state.effort, self.state.depth);
        if self.state.log.trying {
            effort.work += members + 1;
        } else {
            // The outermost one is the only copy that there has to be.
            effort.copies += members * (effort.untagged.len() - 1);
        }
        while effort.untagged.pop_if(|entered| *entered >= depth).is_some() {}
        let what = "untagged enums are nested too deeply around this many values";
        let _ = self.afford(self.state.effort.copies, 2, what);
    }

    fn afford(&mut self, spent: usize, for_each_byte: usize, what: &str) -> Result<(), Stop> {
        if spent > FREE && spent - FREE > self.extent().saturating_mul(for_each_byte) {
            return Err(self.refuse(what.to_owned()));
        }
        Ok(())
    }

    /// The outermost source is the first to ask, since it does so before it reads any inner text.
    fn extent(&mut self) -> usize {
        *self.state.effort.extent.get_or_insert_with(|| self.source.extent())
    }
}
