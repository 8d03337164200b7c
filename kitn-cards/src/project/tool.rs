//! The things that the walker makes of one card.

use super::budget::{self, Allowance, Ledger};
use super::findings::{self, Findings, Only};
use super::json::Json;
use super::path::Path;
use super::value::Site;
use super::walker::{Pass, Walker};
use crate::provider::{Budget, Provider, Subset, Target};
use crate::schema::{CardSpec, Node, Shape};
use crate::text::{Message, Text, each};

/// Where a tool's parts lie in its JSON, and what it costs.
#[derive(Debug, Clone, Copy)]
pub struct Layout {
    pub(super) len: usize,
    pub(super) name: (usize, usize),
    pub(super) description: (usize, usize),
    pub(super) schema: (usize, usize),
    pub(super) strict: bool,
    pub(super) budget: Budget,
    pub(super) violations: usize,
}

impl Layout {
    pub(super) const EMPTY: Self = Self {
        len: 0,
        name: (0, 0),
        description: (0, 0),
        schema: (0, 0),
        strict: false,
        budget: Budget::ZERO,
        violations: 0,
    };
}

impl<'a> Walker<'a, '_> {
    pub(super) const fn tool(&mut self, card: &CardSpec<'a>, target: Target) -> Layout {
        let frame = &target.dialect.tool;
        let mut layout = Layout { strict: target.is_strict(), ..Layout::EMPTY };
        let root = self.root(card.node);
        self.out.close(frame.before_name);
        layout.name = (self.out.text.len() + 1, self.out.text.len() + 1 + card.tool_name.len());
        self.out.string(card.tool_name);
        self.out.begin_description();
        layout.description.0 = self.out.text.len();
        self.out.say(card.description);
        self.describe_root(&root);
        layout.description.1 = self.out.text.len();
        self.out.end_description();
        self.out.text.push(frame.before_schema);
        layout.schema.0 = self.out.text.len();
        self.out.close("{\"type\":\"object\"");
        self.finish_root(&root);
        layout.schema.1 = self.out.text.len();
        if let (Some(before_view), false) = (frame.before_view, card.resource_uri.is_empty()) {
            self.out.text.push_all(&[before_view, "\"", card.resource_uri, "\"}}"]);
        }
        self.out.text.push(if layout.strict { frame.after_strict } else { frame.after_plain });
        if layout.strict {
            layout.budget = Budget { tools: 1, ..self.tally.budget };
        }
        Layout { len: self.out.text.len(), violations: self.violations, ..layout }
    }

    /// Judges a document and all of its definitions, and gives its share of a request.
    #[cfg(feature = "registry")]
    pub(super) fn as_written(&mut self, node: &'a Node<'a>) -> Budget {
        let root = self.root(node);
        self.describe_root(&root);
        for facet in node.facets {
            let crate::schema::Facet::Written(written) = facet else { continue };
            for definition in written.definitions {
                if let Shape::Named(link) = &definition.shape {
                    self.define(link, &Path::ROOT);
                }
            }
        }
        self.finish_root(&root);
        Budget { tools: 1, ..self.tally.budget }
    }

    /// The whole schema, as a document.
    pub(super) const fn schema(&mut self, node: &'a Node<'a>) -> Layout {
        self.survey.add(node);
        if self.survey.too_large {
            self.give_up(&Path::ROOT);
        }
        let mut view = self.view(node);
        if let Shape::Named(link) = view.shape {
            view.enter(link, None);
        }
        self.out.close("{\"$schema\":\"https://json-schema.org/draft/2020-12/schema\"");
        self.value_members(&view, Site::PLAIN, &Path::ROOT);
        self.finish_definitions();
        self.out.close("}");
        Layout { len: self.out.text.len(), violations: self.violations, ..Layout::EMPTY }
    }
}

pub(super) const fn write_schema(node: &Node<'_>, out: &mut Text<'_>) -> Layout {
    let mut walker =
        Walker::new(Json::new(out.lend()), Findings::Ignored, Pass::Schema, &Subset::EVERYTHING);
    let layout = walker.schema(node);
    out.catch_up(layout.len);
    layout
}

pub(super) const fn write_tool(card: &CardSpec<'_>, target: Target, out: &mut Text<'_>) -> Layout {
    let layout =
        Walker::for_target(Json::new(out.lend()), Findings::Ignored, target).tool(card, target);
    out.catch_up(layout.len);
    layout
}

/// Writes the card's violations, and says whether there were any.
pub(super) const fn write_violations(
    card: &CardSpec<'_>,
    target: Target,
    only: Only<'_>,
    out: &mut Text<'_>,
) -> bool {
    let start = out.len();
    let findings =
        Findings::Report { out: out.lend(), start, only, card_type: card.card_type, target };
    let mut walker = Walker::for_target(Json::discarding(), findings, target);
    walker.tool(card, target);
    let len = walker.findings.len();
    out.catch_up(len);
    len > start
}

pub(super) const fn write_closing(out: &mut Text<'_>, target: Target) {
    findings::write_source(out, target);
    findings::write_ways_out(out, target);
}

/// Whether the card has any violation, which spares a clean card one walk for each field.
pub const fn strict_fails<P: Provider>(card: &CardSpec<'_>) -> bool {
    write_tool(card, P::TARGET, &mut Text::discarding()).violations > 0
}

/// The compile error for one part of a card.
pub const fn strict_report<P: Provider>(card: &CardSpec<'_>, only: Only<'_>) -> Message<32_768> {
    let mut message = Message::NONE;
    let mut out = message.writer();
    if write_violations(card, P::TARGET, only, &mut out) {
        write_closing(&mut out, P::TARGET);
    }
    message
}

/// The compile error for cards that together exceed a request's budget.
pub const fn strict_budget<P: Provider>(
    cards: &[&CardSpec<'_>],
    allowance: Allowance,
) -> Message<32_768> {
    let (target, mut message) = (P::TARGET, Message::NONE);
    if target.subset().budget.is_none() {
        return message;
    }
    let mut ledger = Ledger::new(target, allowance);
    each!(for card in cards {
        ledger.add(write_tool(card, target, &mut Text::discarding()).budget);
    });
    if ledger.is_exceeded() {
        let mut out = message.writer();
        ledger.write_heading(&mut out, target);
        each!(for card in cards {
            let share = write_tool(card, target, &mut Text::discarding()).budget;
            budget::write_share(&mut out, card.card_type, share);
        });
        budget::write_share(&mut out, "(reserved)", allowance.reserved);
        budget::write_ways_out(&mut out, target);
    }
    message
}
