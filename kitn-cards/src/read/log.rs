//! Issues and repairs, as they are found. No path is kept while checking: each enclosing value
//! adds its step to whatever was logged inside it, so valid input pays for none.

use crate::Keyword;
use crate::base::issue::{Issue, Path, Repair, RepairKind, Segment, Tier};
use crate::base::rule::Report;

pub(crate) struct Log {
    entries: Vec<Entry>,
    /// How many issues, and how many repairs, are kept.
    pub(super) room: usize,
    pub(super) score: Score,
    /// While a variant is being tried, issues are only counted.
    pub(super) trying: bool,
    /// What ended the checking early.
    fatal: Option<Issue>,
}

enum Entry {
    Issue(Issue),
    Repair(Repair),
}

/// How well the input has fitted so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Score {
    pub(super) issues: usize,
    /// Issues that leave serde nothing to build from.
    pub(super) unbuildable: usize,
    /// Wrong constants, which suggest another variant.
    pub(super) mismatches: usize,
    pub(super) repairs: usize,
    /// Those of the repairs that change a value.
    pub(super) changes: usize,
    /// `null`s that were read as absent.
    pub(super) nulls: usize,
    /// Members that are fields, and members with a value that are not.
    pub(super) known: usize,
    pub(super) unknown: usize,
    /// Keys of server fields that the source may not set.
    pub(super) server_keys: usize,
}

impl Log {
    #[inline]
    pub(super) fn new(room: usize) -> Self {
        let (entries, score) = (Vec::new(), Score::default());
        Self { entries, room: room.max(1), score, trying: false, fatal: None }
    }

    /// Marks the start of a value.
    #[inline]
    pub(super) fn mark(&self) -> usize {
        self.entries.len()
    }

    /// Places all that was logged since `mark` under one more step.
    #[inline]
    pub(super) fn place(&mut self, mark: usize, segment: impl FnOnce() -> Segment) {
        if self.mark() != mark {
            self.prepend(mark, segment());
        }
    }

    #[cold]
    fn prepend(&mut self, mark: usize, segment: Segment) {
        segment.prepend_to(self.entries[mark..].iter_mut().map(|entry| match entry {
            Entry::Issue(Issue { path, .. }) | Entry::Repair(Repair { path, .. }) => path,
        }));
    }

    /// Makes the issues since `mark` hard, if they are at most this far below the value.
    pub(super) fn harden(&mut self, mark: usize, depth: usize) {
        for entry in &mut self.entries[mark..] {
            if let Entry::Issue(issue) = entry
                && issue.path.segments().len() <= depth
            {
                issue.tier = Tier::Hard;
            }
        }
    }

    /// Drops what was logged while a variant was tried.
    pub(super) fn undo(&mut self, mark: usize, score: Score) {
        self.entries.truncate(mark);
        self.score = score;
    }

    #[cold]
    fn add(&mut self, keyword: Keyword, issue: &dyn Fn() -> Issue) {
        self.score.issues += 1;
        self.score.mismatches += usize::from(keyword == Keyword::Const);
        match self.score.issues {
            _ if self.trying || self.is_over() => {}
            count if count > self.room => self.end_with(Issue::too_many(self.room)),
            _ => self.entries.push(Entry::Issue(issue())),
        }
    }

    /// Reports an issue with a value that no type could be built from.
    #[cold]
    pub(super) fn refuse(&mut self, keyword: Keyword, message: &dyn Fn() -> String) {
        self.score.unbuildable += 1;
        self.report(keyword, message);
    }

    /// The same, one step below the value.
    #[cold]
    pub(super) fn refuse_at(
        &mut self,
        step: Segment,
        keyword: Keyword,
        message: &dyn Fn() -> String,
    ) {
        let mark = self.mark();
        self.refuse(keyword, message);
        self.place(mark, || step);
    }

    #[cold]
    pub(super) fn end_with(&mut self, issue: Issue) {
        self.fatal.get_or_insert(issue);
    }

    #[inline]
    pub(super) fn is_over(&self) -> bool {
        self.fatal.is_some()
    }

    pub(super) fn repair(&mut self, kind: RepairKind) {
        self.repair_at(Path::default(), kind);
    }

    /// The same, this far below the value.
    pub(super) fn repair_at(&mut self, path: Path, kind: RepairKind) {
        use RepairKind::*;
        self.score.repairs += 1;
        self.score.changes +=
            usize::from(!matches!(kind, NullAsAbsent | FloatAsInteger | UnknownKey));
        if self.score.repairs <= self.room {
            self.entries.push(Entry::Repair(Repair { path, kind }));
        }
    }

    #[inline]
    pub(super) fn finish(self, issues: &mut Vec<Issue>, repairs: &mut Vec<Repair>) {
        if self.entries.is_empty() && !self.is_over() {
            return;
        }
        for entry in self.entries {
            match entry {
                Entry::Issue(issue) => issues.push(issue),
                Entry::Repair(repair) => repairs.push(repair),
            }
        }
        if self.score.repairs > self.room {
            repairs.push(Repair { path: Path::default(), kind: RepairKind::More });
        }
        issues.extend(self.fatal);
    }
}

impl Report for Log {
    #[cold]
    fn report(&mut self, keyword: Keyword, message: &dyn Fn() -> String) {
        self.add(keyword, &|| Issue::of(keyword, message()));
    }

    #[cold]
    fn report_hard(&mut self, keyword: Keyword, message: &dyn Fn() -> String) {
        self.add(keyword, &|| Issue { keyword, ..Issue::hard(message()) });
    }
}
