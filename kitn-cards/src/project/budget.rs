//! The limits that hold over all the strict schemas of one request.

use super::findings::write_source;
use crate::base::text::Text;
use crate::provider::{Budget, Target};

/// What a set says about a request's budget.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct BudgetOptions {
    /// Kept back for the app's own strict tools.
    pub reserved: Budget,
    /// In place of the provider's limits, for a model that allows more.
    pub limits: Option<Budget>,
}

impl BudgetOptions {
    /// The provider's limits, with nothing kept back.
    pub const DEFAULT: Self = Self { reserved: Budget::ZERO, limits: None };
}

/// The shares of a request's budget, added one at a time.
#[derive(Clone, Copy)]
pub(super) struct BudgetTotal {
    limits: Option<Budget>,
    total: Budget,
    /// The largest optional and union share of any one schema.
    largest: Budget,
}

impl BudgetTotal {
    pub(super) const fn new(target: Target, budget_options: BudgetOptions) -> Self {
        let limits = match (target.subset().budget, budget_options.limits) {
            (Some(_), Some(raised)) => Some(raised),
            (limits, _) => limits,
        };
        Self { limits, total: budget_options.reserved, largest: Budget::ZERO }
    }

    pub(super) const fn add(&mut self, share: Budget) {
        self.total = self.total.plus(share);
        if share.optional > self.largest.optional {
            self.largest.optional = share.optional;
        }
        if share.unions > self.largest.unions {
            self.largest.unions = share.unions;
        }
    }

    pub(super) const fn is_exceeded(&self) -> bool {
        self.write_excess(&mut Text::discarding(), "", "")
    }

    /// Writes a line for each limit that is exceeded, and says whether there was one.
    pub(super) const fn write_excess(&self, out: &mut Text<'_>, before: &str, after: &str) -> bool {
        let Some(limits) = self.limits else { return false };
        let start = out.len();
        let counts = &[
            (" strict tools", self.total.tools, 0, limits.tools),
            (" optional parameters", self.total.optional, self.largest.optional, limits.optional),
            (" union parameters", self.total.unions, self.largest.unions, limits.unions),
        ];
        crate::base::text::each!(for (what, total, largest, limit) in counts {
            // Anthropic refused one schema that used a whole limit, as "too complex".
            let alone = *largest == *limit && *limit > 0;
            if *total > *limit || alone {
                out.push(before);
                out.push_count(*total);
                out.push(what);
                out.push(if *total > *limit {
                    ", and the limit is "
                } else {
                    " in one schema, which alone must stay below "
                });
                out.push_count(*limit);
                out.push(after);
            }
        });
        out.len() > start
    }

    /// The start of the compile error. Follow with each card's share, then the ways out.
    pub(super) const fn write_heading(&self, out: &mut Text<'_>, target: Target) {
        out.push_all(&["one request cannot hold these cards in ", target.subset().title, ":\n"]);
        self.write_excess(out, "  - ", "\n");
        out.push("shares:\n");
    }
}

pub(super) const fn write_share(out: &mut Text<'_>, name: &str, share: Budget) {
    if share.tools + share.optional + share.unions > 0 {
        out.push_all(&["  - ", name, ": tools "]);
        out.push_count(share.tools);
        out.push(", optional ");
        out.push_count(share.optional);
        out.push(", unions ");
        out.push_count(share.unions);
        out.push("\n");
    }
}

pub(super) const fn write_ways_out(
    out: &mut Text<'_>,
    target: Target,
    budget_options: BudgetOptions,
) {
    write_share(out, "(reserved)", budget_options.reserved);
    write_source(out, target);
    out.push(concat!(
        "ways out:\n",
        "  - mark a card `#[card(non_strict)]` in its set, or offer fewer cards\n",
        "  - make optional fields required, or give them a default\n",
        "  - for a model that allows more, put `#[card(limits(tools = .., optional = .., unions = ..))]` on the set",
    ));
}
