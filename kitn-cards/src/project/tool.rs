//! One card's tool definition, and its JSON Schema.

use super::findings::FindingSink;
use super::path::PropertyPath;
use super::projector::{Pass, Projector};
use super::value::Site;
use super::writer::JsonWriter;
use crate::base::text::Text;
use crate::provider::{Budget, Subset, Target};
use crate::schema::{CardSpec, Node, Shape};

/// Where a tool's parts lie in its JSON, and what it costs.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ToolLayout {
    pub(super) len: usize,
    /// The bytes after the JSON: a plain copy of a schema that the JSON holds as a string.
    pub(super) appended: usize,
    pub(super) name: (usize, usize),
    pub(super) description: (usize, usize),
    pub(super) schema: (usize, usize),
    pub(super) strict: bool,
    pub(super) budget: Budget,
    pub(crate) violations: usize,
}

impl ToolLayout {
    pub(crate) const EMPTY: Self = Self {
        len: 0,
        appended: 0,
        name: (0, 0),
        description: (0, 0),
        schema: (0, 0),
        strict: false,
        budget: Budget::ZERO,
        violations: 0,
    };
}

impl<'a> Projector<'a, '_> {
    pub(super) const fn tool(&mut self, card: &CardSpec<'a>, target: Target) -> ToolLayout {
        let frame = &target.dialect.tool;
        let mut layout = ToolLayout { strict: target.is_strict(), ..ToolLayout::EMPTY };
        let root = self.root(card.node);
        self.out.close(frame.before_name);
        layout.name = (self.out.text.len() + 1, self.out.text.len() + 1 + card.tool_name.len());
        write_name(card.tool_name, target, &mut self.out.text);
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
            layout.budget = Budget { tools: 1, ..self.counts.budget };
        }
        ToolLayout { len: self.out.text.len(), violations: self.violations, ..layout }
    }

    /// Judges a document and all of its definitions, and gives its share of a request.
    #[cfg(feature = "registry")]
    pub(super) fn as_written(&mut self, node: &'a Node<'a>) -> Budget {
        let root = self.root(node);
        self.describe_root(&root);
        for facet in node.facets {
            let crate::schema::Facet::Extras(extras) = facet else { continue };
            for definition in extras.definitions {
                if let Shape::Named(link) = &definition.shape {
                    self.define(link, &PropertyPath::ROOT);
                }
            }
        }
        self.finish_root(&root);
        Budget { tools: 1, ..self.counts.budget }
    }

    /// The whole schema, as a document.
    pub(super) const fn schema(&mut self, node: &'a Node<'a>) -> ToolLayout {
        self.prepare(node);
        let mut peeled = self.peel(node);
        if let Shape::Named(link) = peeled.shape {
            peeled.enter(link, None);
        }
        self.out.close("{\"$schema\":\"https://json-schema.org/draft/2020-12/schema\"");
        self.value_members(&peeled, Site::PLAIN, &PropertyPath::ROOT);
        self.finish_definitions();
        self.out.close_object();
        ToolLayout { len: self.out.text.len(), violations: self.violations, ..ToolLayout::EMPTY }
    }
}

pub(super) const fn write_schema(node: &Node<'_>, out: &mut Text<'_>) -> ToolLayout {
    let mut projector = Projector::new(
        JsonWriter::new(out.take()),
        FindingSink::Ignored,
        Pass::Schema,
        &Subset::EVERYTHING,
    );
    let layout = projector.schema(node);
    *out = projector.out.text;
    layout
}

pub(super) const fn write_tool(
    card: &CardSpec<'_>,
    target: Target,
    out: &mut Text<'_>,
) -> ToolLayout {
    let mut projector =
        Projector::for_target(JsonWriter::new(out.take()), FindingSink::Ignored, target);
    let layout = projector.tool(card, target);
    *out = projector.out.text;
    layout
}

/// Writes a tool's name as the provider takes it.
pub(super) const fn write_name(mut name: &str, target: Target, out: &mut Text<'_>) {
    out.push_quote();
    let mut at = 0;
    while !target.dialect.tool.hyphens && at < name.len() {
        if name.as_bytes()[at] == b'-' {
            let (before, rest) = name.split_at(at);
            out.push_after(before, "_");
            (name, at) = (rest.split_at(1).1, 0);
        } else {
            at += 1;
        }
    }
    out.push_after(name, "\"");
}
