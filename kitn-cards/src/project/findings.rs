//! Where violations and relaxations go: into a compile error, or into records for run-time use.

use super::path::PropertyPath;
use crate::base::text::{Text, contains, same};
use crate::provider::{Mode, Target};

/// Which findings a compile error is about, so that each field can have its own.
#[derive(Clone, Copy)]
pub enum Only<'a> {
    /// Those at or under this field of the card.
    Field(&'a str),
    /// Those of the card as a whole, and of any field not named here.
    Except(&'a [&'a str]),
}

pub(super) enum FindingSink<'a, 'b> {
    /// Only counted.
    Ignored,
    Report {
        out: Text<'b>,
        start: usize,
        only: Only<'a>,
        card_type: &'a str,
        target: Target,
    },
    /// Fields end in [`FIELD`] and records in [`RECORD`], which escaped text cannot hold.
    Records(Text<'b>),
}

/// The keyword of the finding that ends a walk.
pub(super) const TOO_LARGE: &str = "limit";

pub(super) const FIELD: &str = "\x1f";
pub(super) const RECORD: &str = "\x1e";

#[derive(Clone, Copy)]
pub(super) struct FindingRef<'f> {
    pub(super) path: &'f PropertyPath<'f>,
    pub(super) keyword: &'f str,
    pub(super) reason: &'f str,
    /// Whether it fails the projection, or was worked around.
    pub(super) violation: bool,
}

impl<'a, 'b> FindingSink<'a, 'b> {
    /// The one field of the card whose findings are wanted, so that the others need no walk.
    pub(super) const fn only_field(&self) -> Option<&'a str> {
        match self {
            Self::Report { only: Only::Field(name), .. } => Some(name),
            _ => None,
        }
    }

    /// Gives back the buffer that the findings went into.
    pub(super) const fn into_text(self) -> Text<'b> {
        match self {
            Self::Ignored => Text::discarding(),
            Self::Report { out, .. } | Self::Records(out) => out,
        }
    }

    pub(super) const fn add(&mut self, finding: FindingRef<'_>) {
        let FindingRef { path, keyword, reason, violation } = finding;
        match self {
            Self::Report { out, start, only, card_type, target }
                if violation && only.admits(&finding) =>
            {
                if out.len() == *start {
                    out.push_all(&[
                        "card `",
                        card_type,
                        "` does not fit ",
                        target.subset().title,
                        ":\n",
                    ]);
                }
                out.push("  - ");
                path.write(out);
                out.push_all(&[": `", keyword, "`: ", reason]);
                match path.ends() {
                    Some((_, field)) if !field.location.is_empty() => {
                        out.push_all(&[" (", field.location, ")\n"]);
                    }
                    _ => out.push("\n"),
                }
            }
            Self::Records(out) => {
                out.push_all(&[if violation { "violation" } else { "relaxation" }, FIELD]);
                path.write(out);
                out.push_all(&[FIELD, keyword, FIELD, reason, RECORD]);
            }
            _ => {}
        }
    }
}

impl Only<'_> {
    const fn admits(&self, finding: &FindingRef<'_>) -> bool {
        // Size is the whole card's: a walk of one field may not meet the limit.
        let ends = if same(finding.keyword, TOO_LARGE) { None } else { finding.path.ends() };
        match (self, ends) {
            (Self::Field(name), Some((outer, _))) => same(name, outer.name),
            (Self::Field(_), None) => false,
            (Self::Except(names), Some((outer, _))) => !contains(names, outer.name),
            (Self::Except(_), None) => true,
        }
    }
}

pub(super) const fn write_source(out: &mut Text<'_>, target: Target) {
    let subset = target.subset();
    out.push_all(&["rules: ", subset.source, ", as read on ", subset.date, "\n"]);
}

pub(super) const fn write_ways_out(out: &mut Text<'_>, target: Target) {
    let provider = target.dialect.name;
    write_source(out, target);
    out.push("ways out:\n  - change the card so that it fits");
    if let Mode::Strict = target.mode {
        out.push_all(&[
            "\n  - use `StrictRelaxed<",
            provider,
            ">` (as an attribute, `strict_relaxed`), which says in descriptions or encodes what the grammar lacks, and still enforces it on reading",
        ]);
    }
    if target.is_strict() {
        out.push_all(&[
            "\n  - use plain `",
            provider,
            "`, or mark this card `#[card(non_strict)]` in its set",
        ]);
    }
}
