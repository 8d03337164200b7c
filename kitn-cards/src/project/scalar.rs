//! Unit enums, and the ranges that integer types imply.

use super::path::PropertyPath;
use super::projector::{Pass, Projector};
use crate::Keyword;
use crate::base::text::each;
use crate::schema::{Literals, Peeled, Range};

/// The bounds that an integer's Rust type adds to its author's.
pub(super) struct Implied {
    pub(super) min: Option<i128>,
    pub(super) max: Option<i128>,
    pub(super) skips_zero: bool,
}

impl<'a> Projector<'a, '_> {
    /// Why the provider cannot hold the model to these values, if it cannot.
    pub(super) const fn literals_refusal(&self, literals: &Literals<'_>) -> Option<&'static str> {
        if literals.case_clash && !self.subset.exact_case {
            return Some("the model may change the case of a value, and two differ only by case");
        }
        if !self.subset.any_string_literal {
            each!(for literal in literals.values {
                if let Some(reason) = self.subset.string_refusal(literal.value) {
                    return Some(reason);
                }
            });
        }
        None
    }

    pub(super) const fn literals(&mut self, literals: &Literals<'_>, path: &PropertyPath<'_>) {
        if let Some(reason) = self.literals_refusal(literals) {
            return self.concede(path, "enum", reason);
        }
        if let ([only], true) = (literals.values, self.subset.keywords.has(Keyword::Const)) {
            self.count_text(only.value);
            self.out.next("\"const\":");
            return self.out.string(only.value);
        }
        let mut characters = 0;
        self.out.next_open("\"enum\":[");
        each!(for literal in literals.values {
            characters += self.count_text(literal.value);
            self.out.next_string(literal.value);
        });
        self.out.close("]");
        self.count_enum(literals.values.len(), characters, path);
    }

    pub(super) const fn implied(&self, peeled: &Peeled<'a>, range: &Range) -> Implied {
        // A bound in the billions is worth its tokens only where something enforces it.
        let enforced = match self.pass {
            Pass::Schema => true,
            _ => self.is_strict() && self.subset.keywords.has(Keyword::Maximum),
        };
        let (mut min, mut max) = range.stated(if enforced { 64 } else { 32 });
        if peeled.facets.has(Keyword::Minimum) || peeled.facets.has(Keyword::ExclusiveMinimum) {
            min = None;
        }
        if peeled.facets.has(Keyword::Maximum) || peeled.facets.has(Keyword::ExclusiveMaximum) {
            max = None;
        }
        Implied { min, max, skips_zero: range.skips_zero() }
    }

    /// A range is not the author's keyword, so it never fails a build.
    pub(super) const fn range(
        &mut self,
        peeled: &Peeled<'a>,
        range: &Range,
        path: &PropertyPath<'_>,
    ) {
        let Implied { min, max, skips_zero } = self.implied(peeled, range);
        if let Some(min) = min {
            self.implied_bound(Keyword::Minimum, min, path);
        }
        if let Some(max) = max {
            self.implied_bound(Keyword::Maximum, max, path);
        }
        if skips_zero && self.subset.keywords.has(Keyword::Not) {
            self.out.next("\"not\":{\"const\":0}");
        } else if skips_zero {
            self.relaxation(path, "not", IMPLIED);
        }
    }

    const fn implied_bound(&mut self, keyword: Keyword, bound: i128, path: &PropertyPath<'_>) {
        if self.subset.keywords.has(keyword) {
            self.out.key(keyword.as_str());
            self.out.text.push_integer(bound);
        } else {
            self.relaxation(path, keyword.as_str(), IMPLIED);
        }
    }
}

const IMPLIED: &str = "the Rust type implies it, and it is not in the grammar";
