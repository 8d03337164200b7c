use super::counts::Counts;
use super::findings::{FindingRef, FindingSink, TOO_LARGE};
use super::path::PropertyPath;
use super::reference::Definitions;
use super::writer::JsonWriter;
use crate::provider::{Mode, Subset, Target};
use crate::schema::{Audience, Node, Survey};

/// What the projector is making.
#[derive(Clone, Copy)]
pub(super) enum Pass {
    /// The whole schema.
    Schema,
    Plain,
    Strict,
    Relaxed,
    /// No output. It only checks a document that will be sent as it is.
    #[cfg_attr(not(feature = "registry"), expect(dead_code))]
    AsWritten,
    /// A schema inside a description, for a value that travels as JSON text.
    Quoted,
}

impl Pass {
    /// Only the whole schema has the fields that the app fills in.
    pub(super) const fn audience(self) -> Audience {
        if let Self::Schema = self { Audience::Browser } else { Audience::Model }
    }
}

pub(super) struct Projector<'a, 'b> {
    pub(super) out: JsonWriter<'b>,
    pub(super) findings: FindingSink<'a, 'b>,
    pub(super) pass: Pass,
    pub(super) subset: &'static Subset,
    pub(super) survey: Survey<'a>,
    pub(super) definitions: Definitions<'a>,
    pub(super) counts: Counts,
    pub(super) violations: usize,
    /// Findings are not recorded while this is set, because another walk reports them.
    pub(super) muted: bool,
    /// How many values enclose the current one, and how many more may be visited.
    pub(super) nesting: usize,
    pub(super) fuel: usize,
}

const FUEL: usize = 200_000;

impl<'a, 'b> Projector<'a, 'b> {
    pub(super) const fn new(
        out: JsonWriter<'b>,
        findings: FindingSink<'a, 'b>,
        pass: Pass,
        subset: &'static Subset,
    ) -> Self {
        Self {
            out,
            findings,
            pass,
            subset,
            survey: Survey::NEW,
            definitions: Definitions::NONE,
            counts: Counts::ZERO,
            violations: 0,
            muted: false,
            nesting: 0,
            fuel: FUEL,
        }
    }

    pub(super) const fn for_target(
        out: JsonWriter<'b>,
        findings: FindingSink<'a, 'b>,
        target: Target,
    ) -> Self {
        let pass = match target.mode {
            Mode::Plain => Pass::Plain,
            Mode::Strict => Pass::Strict,
            Mode::Relaxed => Pass::Relaxed,
        };
        Self::new(out, findings, pass, target.subset())
    }

    /// Finds the recursive types that the node reaches, before it is walked.
    pub(super) const fn prepare(&mut self, node: &'a Node<'a>) {
        self.survey.add(node);
        if self.survey.too_large {
            self.give_up(&PropertyPath::ROOT);
        }
    }

    pub(super) const fn is_strict(&self) -> bool {
        matches!(self.pass, Pass::Strict | Pass::Relaxed | Pass::AsWritten)
    }

    /// Reports, once, that the schema is past what the projector takes, and ends the walk.
    pub(super) const fn give_up(&mut self, path: &PropertyPath<'_>) {
        if self.fuel > 0 {
            let muted = std::mem::replace(&mut self.muted, false);
            self.violation(
                path,
                TOO_LARGE,
                "the schema is too large: over 64 levels, 768 named types, 512 forms of one object or 2,048 fields among them, 32 keywords on one value, or 200,000 values or 4 MiB once inlined",
            );
            (self.muted, self.fuel) = (muted, 0);
        }
    }

    /// Reports what no mode can work around.
    pub(super) const fn violation(&mut self, path: &PropertyPath<'_>, keyword: &str, reason: &str) {
        self.record(FindingRef { path, keyword, reason, violation: true });
    }

    /// Reports what is worked around, which only `Strict` forbids.
    pub(super) const fn concede(&mut self, path: &PropertyPath<'_>, keyword: &str, reason: &str) {
        let violation = matches!(self.pass, Pass::Strict | Pass::AsWritten);
        self.record(FindingRef { path, keyword, reason, violation });
    }

    /// Reports what is worked around in every mode.
    pub(super) const fn relaxation(
        &mut self,
        path: &PropertyPath<'_>,
        keyword: &str,
        reason: &str,
    ) {
        self.record(FindingRef { path, keyword, reason, violation: false });
    }

    /// Reports what a projection rewrites without loss, if the document is to be sent as written.
    pub(super) const fn rewrite(&mut self, path: &PropertyPath<'_>, keyword: &str, reason: &str) {
        if let Pass::AsWritten = self.pass {
            self.violation(path, keyword, reason);
        }
    }

    const fn record(&mut self, finding: FindingRef<'_>) {
        if !self.muted {
            self.violations += finding.violation as usize;
            self.findings.add(finding);
        }
    }
}
