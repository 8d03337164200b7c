//! Compile errors: why cards cannot be projected, and where the compiler is to say so.

use super::budget::{self, BudgetOptions, BudgetTotal};
use super::findings::{self, FindingSink, Only};
use super::projector::Projector;
use super::tool::{ToolLayout, write_tool};
use super::writer::JsonWriter;
use crate::base::text::{Message, Text, each};
use crate::provider::{Provider, Target};
use crate::schema::CardSpec;

/// The outcome of a projection's checks.
pub trait Verdict {
    /// The compile error, or `""`.
    const ERROR: &'static str;
}

/// The derives implement this, because a constant's failure is reported where the constant is
/// written: so at the user's card or set, and not in this crate.
pub trait Blamed<V> {
    /// Fails the build, if the verdict is a failure.
    const RAISED: ();
}

/// Why a set's tools cannot be sent; nothing if they can.
pub(super) const fn write_compile_error(
    cards: &[CardSpec<'_>],
    layouts: &[ToolLayout],
    target: Target,
    budget_options: BudgetOptions,
    out: &mut Text<'_>,
) {
    let (mut total, mut index) = (BudgetTotal::new(target, budget_options), 0);
    each!(for layout in layouts {
        total.add(layout.budget);
        if layout.violations > 0 {
            write_violations(
                &cards[index],
                target.strict_if(layout.strict),
                Only::Except(&[]),
                out,
            );
        }
        index += 1;
    });
    if out.len() > 0 {
        findings::write_ways_out(out, target);
    } else if total.is_exceeded() {
        total.write_heading(out, target);
        index = 0;
        each!(for layout in layouts {
            budget::write_share(out, cards[index].card_type, layout.budget);
            index += 1;
        });
        budget::write_ways_out(out, target, budget_options);
    }
}

/// Writes the card's violations, and says whether there were any.
const fn write_violations(
    card: &CardSpec<'_>,
    target: Target,
    only: Only<'_>,
    out: &mut Text<'_>,
) -> bool {
    let start = out.len();
    let findings =
        FindingSink::Report { out: out.take(), start, only, card_type: card.card_type, target };
    let mut projector = Projector::for_target(JsonWriter::discarding(), findings, target);
    projector.tool(card, target);
    *out = projector.findings.into_text();
    out.len() > start
}

/// Whether the card has any violation. If not, the derive skips the walk that it makes for each
/// field.
pub const fn strict_fails<P: Provider>(card: &CardSpec<'_>) -> bool {
    write_tool(card, P::TARGET, &mut Text::discarding()).violations > 0
}

/// The compile error for one part of a card.
pub const fn strict_report<P: Provider>(card: &CardSpec<'_>, only: Only<'_>) -> Message<32_768> {
    let mut message = Message::NONE;
    let mut out = message.writer();
    if write_violations(card, P::TARGET, only, &mut out) {
        findings::write_ways_out(&mut out, P::TARGET);
    }
    message
}

/// The compile error for cards that together exceed a request's budget.
pub const fn strict_budget<P: Provider>(
    cards: &[CardSpec<'_>],
    budget_options: BudgetOptions,
) -> Message<32_768> {
    let (target, mut message) = (P::TARGET, Message::NONE);
    if target.subset().budget.is_none() {
        return message;
    }
    let mut total = BudgetTotal::new(target, budget_options);
    each!(for card in cards {
        total.add(write_tool(card, target.strict_if(card.strict), &mut Text::discarding()).budget);
    });
    if total.is_exceeded() {
        let mut out = message.writer();
        total.write_heading(&mut out, target);
        each!(for card in cards {
            let share =
                write_tool(card, target.strict_if(card.strict), &mut Text::discarding()).budget;
            budget::write_share(&mut out, card.card_type, share);
        });
        budget::write_ways_out(&mut out, target, budget_options);
    }
    message
}
