//! Structured outputs: the model's whole reply is one card.

use std::fmt;

use super::budget::{self, BudgetOptions, BudgetTotal};
use super::findings::{self, FindingSink, Only};
use super::path::{PathStep, PropertyPath};
use super::projector::Projector;
use super::tool::{ToolLayout, write_name};
use super::value::Site;
use super::writer::JsonWriter;
use crate::base::text::{Text, each};
use crate::provider::{Budget, Target};
use crate::schema::{CardSpec, wire};

/// A provider's structured-output setting. Serialises as its JSON.
#[derive(Clone, Copy)]
pub struct OutputFormat {
    pub(crate) json: &'static str,
    pub(crate) layout: ToolLayout,
}

impl OutputFormat {
    /// The setting, as JSON text.
    pub const fn json(&self) -> &'static str {
        self.json.split_at(self.layout.len - self.layout.appended).0
    }

    /// The schema inside it, as JSON text.
    pub fn schema(&self) -> &'static str {
        &self.json[self.layout.schema.0..self.layout.schema.1]
    }

    /// Its share of a request's budget, to `reserve` in a set of strict tools that goes with it.
    pub const fn budget(&self) -> Budget {
        self.layout.budget
    }
}

super::tools::as_json!(OutputFormat);

/// Writes the format or, if there are violations, the compile error.
pub(super) const fn write_output(
    cards: &[CardSpec<'_>],
    target: Target,
    budget_options: BudgetOptions,
    out: &mut Text<'_>,
) -> ToolLayout {
    let (name, card_type) =
        if let [only] = cards { (only.tool_name, only.card_type) } else { ("kai_cards", "(set)") };
    let findings = FindingSink::Report {
        out: out.take(),
        start: 0,
        only: Only::Except(&[]),
        card_type,
        target,
    };
    let mut checker = Projector::for_target(JsonWriter::discarding(), findings, target);
    let share = checker.output(cards);
    *out = checker.findings.into_text();
    let mut total = BudgetTotal::new(target, budget_options);
    total.add(share);
    if out.len() > 0 {
        findings::write_ways_out(out, target);
    } else if total.is_exceeded() {
        total.write_heading(out, target);
        budget::write_share(out, name, share);
        budget::write_ways_out(out, target, budget_options);
    } else {
        return write_format(cards, name, target, out);
    }
    ToolLayout { len: out.len(), violations: 1, ..ToolLayout::EMPTY }
}

const fn write_format(
    cards: &[CardSpec<'_>],
    name: &str,
    target: Target,
    out: &mut Text<'_>,
) -> ToolLayout {
    let frame = &target.dialect.output;
    if let Some(before_name) = frame.before_name {
        out.push(before_name);
        write_name(name, target, out);
    }
    out.push(frame.before_schema);
    let after = if target.is_strict() { frame.after_strict } else { frame.after_plain };
    if !frame.schema_as_string {
        let layout = write_schema(cards, target, out);
        out.push(after);
        return ToolLayout { len: out.len(), ..layout };
    }
    out.push_quote();
    out.set_quoted(true);
    write_schema(cards, target, out);
    out.set_quoted(false);
    out.push_after("\"", after);
    // `OutputFormat::schema` borrows its text, so it needs a copy that is not escaped.
    let layout = write_schema(cards, target, out);
    ToolLayout { len: out.len(), appended: out.len() - layout.schema.0, ..layout }
}

const fn write_schema(cards: &[CardSpec<'_>], target: Target, out: &mut Text<'_>) -> ToolLayout {
    let start = out.len();
    let mut projector =
        Projector::for_target(JsonWriter::new(out.take()), FindingSink::Ignored, target);
    let budget = projector.output(cards);
    *out = projector.out.text;
    ToolLayout { schema: (start, out.len()), budget, ..ToolLayout::EMPTY }
}

impl<'a> Projector<'a, '_> {
    /// Writes the schema, and gives its share of a request.
    const fn output(&mut self, cards: &[CardSpec<'a>]) -> Budget {
        self.out.close("{\"type\":\"object\"");
        if let [card] = cards {
            let root = self.root(card.node);
            self.out.say(card.description);
            self.describe_root(&root);
            self.out.end_description();
            self.finish_root(&root);
        } else {
            self.choice_of_cards(cards);
        }
        if self.is_strict() { self.counts.budget } else { Budget::ZERO }
    }

    /// `{"card": {"type": .., "data": ..}}`, because a root cannot be a choice.
    const fn choice_of_cards(&mut self, cards: &[CardSpec<'a>]) {
        each!(for card in cards {
            self.prepare(card.node);
        });
        self.open_properties();
        self.property_key(wire::CARD);
        self.counts.budget.unions += 1;
        self.out.open("{\"anyOf\":[");
        each!(for card in cards {
            self.out.next("{\"type\":\"object\"");
            self.out.say(card.description);
            self.out.end_description();
            self.open_properties();
            self.property_key("type");
            self.out.text.push_all(&["{\"type\":\"string\",\"enum\":[\"", card.card_type, "\"]}"]);
            self.count_enum(1, 0, &PropertyPath::ROOT);
            self.property_key("data");
            let mut peeled = self.peel(card.node);
            peeled.facets = peeled.facets.without_description();
            self.value(
                &peeled,
                Site::PLAIN,
                &PropertyPath::ROOT.then(PathStep::Card(card.card_type)),
            );
            self.close_properties();
            self.require_all(&["type", "data"]);
            self.out.close_object();
        });
        self.out.close("]}");
        self.close_properties();
        self.require_all(&[wire::CARD]);
        self.finish_definitions();
        self.out.close_object();
    }
}
