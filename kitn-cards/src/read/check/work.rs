//! Work that nesting multiplies. It is added up as the checking goes, and a value that would take
//! too long or too much memory is refused before serde starts on it.

use super::Checker;
use crate::Keyword;
use crate::base::issue::Issue;
use crate::read::Source;
use crate::read::json::Json;

#[derive(Clone, Copy)]
pub(super) enum Cost {
    /// Values that our own trials of variants have visited.
    Trials,
    /// Bytes of JSON text read from inside strings.
    Reparsing,
    /// Values that serde would visit again: it tries an untagged enum's variants afresh at every
    /// level, which can take exponential time.
    Retries,
    /// Values that serde would copy: all that is inside an untagged enum, for each one around it.
    Copies,
    /// Fields of the structs that serde would build. `{}` is two bytes, whatever its type takes.
    Fields,
}

#[derive(Clone, Copy)]
pub(super) struct Work {
    spent: [usize; 5],
    /// About the input's size.
    bytes: usize,
    /// Unions that the checking is inside, and how many of them are untagged enums.
    pub(super) unions: usize,
    pub(super) untagged: usize,
}

impl Work {
    #[inline]
    pub(super) fn new(input: &Json, source: Source) -> Self {
        // A Rust value is not untrusted input, so it has no limit.
        let bytes = if source == Source::Rust { usize::MAX } else { input.text.len() };
        Self { spent: [0; _], bytes: bytes.max(input.nodes.len()), unions: 0, untagged: 0 }
    }

    pub(super) fn spent(&self, cost: Cost) -> usize {
        self.spent[cost as usize]
    }

    /// serde's costs count only for the variant that it gets.
    pub(super) fn undo(&mut self, before: &Self) {
        self.spent[Cost::Retries as usize..]
            .copy_from_slice(&before.spent[Cost::Retries as usize..]);
    }
}

impl Checker<'_> {
    #[inline]
    pub(super) fn spend(&mut self, cost: Cost, amount: usize) {
        const FREE: usize = 1 << 20;
        let spent = &mut self.work.spent[cost as usize];
        *spent = spent.saturating_add(amount);
        if *spent > FREE {
            self.check_spending(cost, self.work.spent(cost) - FREE);
        }
    }

    #[cold]
    fn check_spending(&mut self, cost: Cost, spent: usize) {
        let (for_each_byte, what) = match cost {
            Cost::Trials | Cost::Retries => {
                (64, "untagged enums are nested too deeply to be told apart in reasonable time")
            }
            Cost::Reparsing => (8, "JSON is nested too deeply inside strings"),
            Cost::Copies => (2, "untagged enums are nested too deeply around this many values"),
            Cost::Fields if self.options.source == Source::Store => return,
            Cost::Fields => (1, "there are too many objects with most of their fields left out"),
        };
        if spent > self.work.bytes.saturating_mul(for_each_byte) {
            self.log.end_with(Issue::of(Keyword::Limit, what));
        }
    }
}
