//! Issues and repairs, as they are found. No path is kept while reading: each enclosing value
//! adds its step to whatever was logged inside it, so valid input pays for none.

use super::Limits;
use crate::Keyword;
use crate::base::issue::{Issue, Path, Repair, RepairKind, Segment, Tier};
use crate::base::rule::Report;

#[derive(Default)]
pub(crate) struct Log {
    entries: Vec<Entry>,
    /// How many issues, and how many repairs, are kept.
    room: usize,
    pub(crate) score: Score,
    /// While a variant is being tried, only the score is kept.
    pub(crate) trying: bool,
    /// Every issue reported now is hard.
    pub(crate) hardening: bool,
    repairs_kept: usize,
    /// What ended the reading early.
    fatal: Option<Issue>,
}

/// What a reading has to say, with whole paths.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) issues: Vec<Issue>,
    pub(super) repairs: Vec<Repair>,
}

enum Entry {
    Issue(Issue),
    Repair(Repair),
    /// The issues that follow at or under this path are of a union that nothing fits.
    Unmet(Path),
    /// The reading ends here. As an entry, it keeps each enclosing value from going on as usual.
    End,
}

/// How well a value fits.
#[derive(Clone, Copy, Default)]
pub(crate) struct Score {
    pub(crate) issues: usize,
    /// Issues that suggest another variant: a wrong constant.
    pub(crate) mismatches: usize,
    /// Members that a closed object does not have.
    pub(crate) strangers: usize,
    /// Repairs that change a value.
    pub(crate) repairs: usize,
    /// `null`s that were read as absent.
    pub(crate) nulls: usize,
    /// Members that were recognised.
    pub(crate) known: usize,
}

impl Score {
    pub(crate) fn add(&mut self, other: Self) {
        self.issues += other.issues;
        self.mismatches += other.mismatches;
        self.strangers += other.strangers;
        self.repairs += other.repairs;
        self.nulls += other.nulls;
        self.known += other.known;
    }
}

impl Log {
    #[inline]
    pub(crate) fn new(limits: &Limits) -> Self {
        Self { room: limits.issues.max(1), ..Self::default() }
    }

    /// Marks the start of a value, for [`Self::place`].
    #[inline]
    pub(crate) fn mark(&self) -> usize {
        self.entries.len()
    }

    /// Places all that was logged since `mark` under one more step.
    #[inline(always)]
    pub(crate) fn place(&mut self, mark: usize, segment: impl Fn() -> Segment) {
        if self.entries.len() != mark {
            self.prepend(mark, &segment);
        }
    }

    #[cold]
    fn prepend(&mut self, mark: usize, segment: &dyn Fn() -> Segment) {
        segment().prepend_to(self.entries[mark..].iter_mut().filter_map(|entry| match entry {
            Entry::Issue(Issue { path, .. })
            | Entry::Repair(Repair { path, .. })
            | Entry::Unmet(path) => Some(path),
            Entry::End => None,
        }));
    }

    pub(crate) fn has_issue_since(&self, mark: usize) -> bool {
        self.entries[mark..].iter().any(|entry| matches!(entry, Entry::Issue(_)))
    }

    /// Reports an issue one step below the value being read.
    #[cold]
    pub(crate) fn report_at(
        &mut self,
        segment: impl Fn() -> Segment,
        keyword: Keyword,
        message: &dyn Fn() -> String,
    ) {
        let mark = self.mark();
        self.report(keyword, message);
        self.place(mark, segment);
    }

    #[cold]
    pub(crate) fn add(&mut self, keyword: Keyword, issue: &dyn Fn() -> Issue) {
        self.score.issues += 1;
        self.score.mismatches += usize::from(keyword == Keyword::Const);
        self.score.strangers += usize::from(keyword == Keyword::AdditionalProperties);
        if self.trying || self.fatal.is_some() {
            return;
        }
        if self.score.issues > self.room {
            return self.end_with(Issue::too_many(self.room));
        }
        let issue = issue();
        self.entries.push(Entry::Issue(if self.hardening {
            Issue { tier: Tier::Hard, ..issue }
        } else {
            issue
        }));
    }

    #[cold]
    pub(crate) fn end_with(&mut self, issue: Issue) {
        if self.fatal.is_none() {
            self.fatal = Some(issue);
            self.entries.push(Entry::End);
        }
    }

    #[inline]
    pub(crate) fn is_fatal(&self) -> bool {
        self.fatal.is_some()
    }

    pub(crate) fn unmet(&mut self) {
        if !self.trying && self.fatal.is_none() {
            self.entries.push(Entry::Unmet(Path::default()));
        }
    }

    pub(crate) fn repair(&mut self, kind: RepairKind) {
        self.score.repairs +=
            usize::from(!matches!(kind, RepairKind::NullAsAbsent | RepairKind::FloatAsInteger));
        if !self.trying {
            self.repairs_kept += 1;
            if self.repairs_kept <= self.room {
                self.entries.push(Entry::Repair(Repair { path: Path::default(), kind }));
            }
        }
    }

    /// How many more issues would be of use: the last of them shows that there are too many.
    #[inline]
    pub(crate) fn room_left(&self) -> usize {
        self.room.saturating_sub(self.score.issues).saturating_add(1)
    }

    #[inline]
    pub(super) fn finish(&mut self, notes: &mut Notes) {
        if !self.entries.is_empty() {
            self.sort_out(notes);
        }
    }

    fn sort_out(&mut self, Notes { issues, repairs }: &mut Notes) {
        issues.reserve_exact(self.score.issues.min(self.entries.len()));
        let mut unmet = Vec::new();
        for entry in std::mem::take(&mut self.entries) {
            match entry {
                Entry::End => {}
                Entry::Unmet(path) => unmet.push(path),
                Entry::Repair(repair) => repairs.push(repair),
                Entry::Issue(issue) if unmet.iter().any(|path| issue.path.starts_with(path)) => {
                    issues.push(Issue { tier: Tier::Hard, ..issue });
                }
                Entry::Issue(issue) => issues.push(issue),
            }
        }
        if self.repairs_kept > self.room {
            repairs.push(Repair { path: Path::default(), kind: RepairKind::More });
        }
        issues.extend(self.fatal.take());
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
