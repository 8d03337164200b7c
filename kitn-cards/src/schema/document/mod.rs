//! JSON Schema documents, parsed into the tree that derives make, so that one projector and one
//! reader serve both. What the tree has no shape for is carried as text, and left to the
//! jsonschema crate to enforce.

mod choice;
mod guard;
mod merge;
mod object;
mod raw;
mod reference;
mod rule;
mod scalar;
mod subschema;
mod upgrade;

use std::collections::{HashMap, HashSet};

use bumpalo::Bump;

pub(crate) use super::escaped;
use indexmap::IndexSet;
use serde_json::{Map, Value};

pub(crate) use guard::{BREAKS_RULE, Guarded, RULE, guarded};
pub(crate) use subschema::{applies_in_place, subschemas};
pub(crate) use upgrade::upgraded;

use crate::Keyword;
use crate::base::rule::weight;
use crate::schema::{Extras, Facet, Node, Property, Quirk, Raw, Shape};
use guard::{RuleFinder, url_rule};

type Keywords = Map<String, Value>;

pub(crate) struct Document<'a> {
    pub(crate) node: &'a Node<'a>,
    /// Why no tool can be made of it, if so.
    pub(crate) error: Option<String>,
}

/// With `as_written`, the document is not rewritten, so the tree shows what a provider would see.
pub(crate) fn parse<'a>(root: &Value, arena: &'a Bump, as_written: bool) -> Document<'a> {
    parse_hiding(root, arena, as_written, None)
}

/// The tree for a draft, which the jsonschema crate never sees. A schema with a URL rule that the
/// tree cannot express takes no value, so a draft leaves that value out.
pub(crate) fn parse_for_drafts<'a>(root: &Value, arena: &'a Bump) -> &'a Node<'a> {
    let urls = RuleFinder::new(root, |keywords| url_rule(keywords).is_some());
    parse_hiding(root, arena, false, Some(urls)).node
}

fn parse_hiding<'a>(
    root: &Value,
    arena: &'a Bump,
    as_written: bool,
    hidden: Option<RuleFinder<'_>>,
) -> Document<'a> {
    let error = check_depth(root).err().map(str::to_owned);
    let root = if error.is_some() { &Value::Bool(true) } else { root };
    let mut parser = DocumentParser {
        arena,
        root,
        as_written,
        hidden,
        definitions: HashMap::new(),
        finished: Vec::new(),
        inlining: IndexSet::new(),
        depth: 0,
        fuel: 500_000 + 8 * weight(root),
        comparisons: 1 << 24,
        error,
    };
    let node = parser.root();
    Document { node, error: parser.error }
}

/// Whether the document is safe to recurse into.
pub(crate) fn check_depth(root: &Value) -> Result<(), &'static str> {
    if crate::base::limits::is_within(root, 128) {
        Ok(())
    } else {
        Err("it is nested over 128 levels deep")
    }
}

struct DocumentParser<'a, 'd> {
    arena: &'a Bump,
    root: &'d Value,
    as_written: bool,
    /// For drafts: finds the URL rules that the tree cannot enforce. A schema with one accepts no
    /// value.
    hidden: Option<RuleFinder<'d>>,
    /// By JSON Pointer.
    definitions: HashMap<String, reference::Definition<'a>>,
    finished: Vec<&'a Node<'a>>,
    /// The pointers of the definitions that are being merged into another schema.
    inlining: IndexSet<String>,
    depth: usize,
    /// The weight that may still be copied. Merging can multiply a document.
    fuel: usize,
    /// The comparisons left for proving variants disjoint, which looks at every pair.
    comparisons: usize,
    error: Option<String>,
}

/// One schema object, while its keywords are being taken from it.
struct PendingSchema<'a> {
    left: Keywords,
    facets: Vec<Facet<'a>>,
    quirks: Vec<Quirk>,
    hoisted: Vec<Property<'a>>,
    /// The properties that its shape lists.
    declared: HashSet<String>,
}

impl PendingSchema<'_> {
    fn new(left: Keywords) -> Self {
        Self {
            left,
            facets: Vec::new(),
            quirks: Vec::new(),
            hoisted: Vec::new(),
            declared: HashSet::new(),
        }
    }

    /// Removes a keyword, if its value is one that `read` understands.
    fn take<T>(&mut self, keyword: &str, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let taken = read(self.left.get(keyword)?)?;
        self.left.shift_remove(keyword);
        Some(taken)
    }

    /// Removes a keyword, if its value is of this kind.
    fn take_if(&mut self, keyword: &str, is_kind: fn(&Value) -> bool) -> Option<Value> {
        self.left.get(keyword).filter(|value| is_kind(value))?;
        self.left.shift_remove(keyword)
    }

    /// Adds a schema that the value must fit as well.
    fn also(&mut self, schema: Value) {
        if let Value::Array(all) = self.left.entry("allOf").or_insert(Value::Array(Vec::new())) {
            all.push(schema);
        }
    }

    fn has(&self, keyword: &str) -> bool {
        self.left.contains_key(keyword)
    }

    /// Whether anything that constrains is left, besides these keywords.
    fn constrains_beyond(&self, keywords: &[&str]) -> bool {
        self.left.keys().any(|key| !raw::is_annotation(key) && !keywords.contains(&key.as_str()))
    }
}

impl<'a> DocumentParser<'a, '_> {
    const MAX_DEPTH: usize = 64;

    fn root(&mut self) -> &'a Node<'a> {
        let (root, mut quirks) = (self.root, Vec::new());
        let node = self.referenced(root);
        if root.get("$ref").is_some() {
            quirks.push(Quirk::RootRef);
        }
        if root.get("$defs").is_some() && root.get("definitions").is_some() {
            quirks.push(Quirk::BothDefinitionKeywords);
        }
        if self.as_written {
            self.define_all();
            quirks.extend(self.error.is_some().then_some(Quirk::TooLarge));
        }
        let extras = Extras {
            quirks: self.list(quirks),
            definitions: self.list(self.finished.clone()),
            ..Extras::NOTHING
        };
        let facets = self.list(vec![Facet::Extras(self.arena.alloc(extras))]);
        self.arena.alloc(Node { shape: Shape::Same(self.arena.alloc(node)), facets })
    }

    /// Subtracts the value's weight from the fuel. `None` means that the fuel has run out.
    fn spend(&mut self, value: &Value) -> Option<()> {
        if self.fuel > 0 {
            self.fuel = self.fuel.saturating_sub(weight(value));
        }
        if self.fuel == 0 {
            self.error
                .get_or_insert_with(|| "merging `allOf` and `$ref` makes it too large".into());
        }
        (self.fuel > 0).then_some(())
    }

    fn copy(&mut self, value: &Value) -> Option<Value> {
        self.spend(value).map(|()| value.clone())
    }

    /// The node of a schema that stays in the document.
    fn referenced(&mut self, schema: &Value) -> Node<'a> {
        let mut copy = self.copy(schema).unwrap_or(Value::Bool(true));
        if let (Value::Object(keywords), true) = (&mut copy, std::ptr::eq(schema, self.root)) {
            keywords.retain(|keyword, _| keyword != "$schema" && keyword != "$id");
        }
        self.node(copy)
    }

    fn node(&mut self, schema: Value) -> Node<'a> {
        if self.depth >= Self::MAX_DEPTH {
            self.error.get_or_insert_with(|| "it is over 64 schemas deep".into());
            return Node::of(Shape::Any);
        }
        let Value::Object(mut keywords) = schema else {
            let pending = PendingSchema {
                quirks: vec![Quirk::BooleanSchema],
                ..PendingSchema::new(Keywords::new())
            };
            return self.finish(if schema == false { Shape::Never } else { Shape::Any }, pending);
        };
        keywords.retain(|keyword, _| keyword != "$defs" && keyword != "definitions");
        let (inlining, mut pending) = (self.inlining.len(), PendingSchema::new(keywords));
        self.depth += 1;
        self.merge(&mut pending);
        self.annotations(&mut pending);
        let shape = self
            .never(&mut pending)
            .or_else(|| self.reference(&mut pending))
            .or_else(|| self.choice(&mut pending))
            .unwrap_or_else(|| self.typed(&mut pending));
        let node = self.finish(shape, pending);
        self.depth -= 1;
        self.inlining.truncate(inlining);
        node
    }

    /// `{"not": {}}`, which is how zod writes `undefined`.
    fn never(&self, pending: &mut PendingSchema<'a>) -> Option<Shape<'a>> {
        let is_any =
            |schema: &Value| *schema == true || schema.as_object().is_some_and(Map::is_empty);
        pending.left.get("not").filter(|schema| is_any(schema) && !self.as_written)?;
        pending.left.clear();
        Some(Shape::Never)
    }

    fn annotations(&mut self, pending: &mut PendingSchema<'a>) {
        let description = pending.take("description", |text| Some(self.escaped(text.as_str()?)));
        pending.facets.extend(description.map(Facet::Description));
        for keyword in [Keyword::Title, Keyword::Default, Keyword::Examples] {
            let json = pending.take(keyword.as_str(), |value| Some(self.json(value)));
            pending.facets.extend(json.map(|json| Facet::Note(keyword, json)));
        }
    }

    /// Carries the keywords that are left as text.
    fn finish(&mut self, shape: Shape<'a>, mut pending: PendingSchema<'a>) -> Node<'a> {
        if self.hidden.as_ref().is_some_and(|hidden| hidden.finds_in(&pending.left)) {
            // The shape stays, or a union would take the value for another of its variants.
            pending.facets.retain(|facet| !matches!(facet, Facet::Enum(_)));
            pending.facets.push(Facet::Enum(&[]));
        }
        let mut raw: Vec<Raw<'a>> = Vec::new();
        for (keyword, value) in std::mem::take(&mut pending.left) {
            raw.extend(self.raw(&keyword, value, &mut pending));
        }
        if !(raw.is_empty() && pending.quirks.is_empty()) {
            let (raw, quirks, hoisted) =
                (self.list(raw), self.list(pending.quirks), self.list(pending.hoisted));
            pending.facets.push(Facet::Extras(self.arena.alloc(Extras {
                raw,
                quirks,
                hoisted,
                definitions: &[],
            })));
        }
        Node { shape, facets: self.list(pending.facets) }
    }

    fn list<T>(&self, items: Vec<T>) -> &'a [T] {
        self.arena.alloc_slice_fill_iter(items)
    }

    fn json(&self, value: &Value) -> &'a str {
        self.arena.alloc_str(&value.to_string())
    }

    fn escaped(&self, text: &str) -> &'a str {
        escaped(text, self.arena)
    }
}

fn into_items(list: Option<Value>) -> Vec<Value> {
    if let Some(Value::Array(items)) = list { items } else { Vec::new() }
}

fn strings(value: &Value) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|item| item.as_str().map(str::to_owned)).collect()
}
