//! JSON Schema documents, parsed into the tree that derives make, so that one projector and one
//! reader serve both. What the tree has no shape for is carried as text, and left to the
//! jsonschema crate to enforce.

mod choice;
mod merge;
mod object;
mod raw;
mod reference;
mod scalar;

use std::collections::HashMap;

use bumpalo::Bump;
use serde_json::{Map, Value};

use crate::Keyword;
use crate::schema::{Facet, Node, Property, Quirk, Raw, Shape, Written};

type Keywords = Map<String, Value>;

pub(crate) struct Document<'a> {
    pub(crate) node: &'a Node<'a>,
    /// Why no tool can be made of it, if so.
    pub(crate) fault: Option<String>,
}

/// `as_written` keeps to what a provider would see, rather than to what can be made of it.
pub(crate) fn parse<'a>(root: &Value, arena: &'a Bump, as_written: bool) -> Document<'a> {
    let mut parser = Parser {
        arena,
        root,
        as_written,
        definitions: HashMap::new(),
        finished: Vec::new(),
        inlining: Vec::new(),
        depth: 0,
        fuel: 200_000,
        fault: None,
    };
    let node = parser.root();
    Document { node, fault: parser.fault }
}

struct Parser<'a, 'd> {
    arena: &'a Bump,
    root: &'d Value,
    as_written: bool,
    /// By JSON Pointer.
    definitions: HashMap<String, reference::Definition<'a>>,
    finished: Vec<&'a Node<'a>>,
    /// The pointers of the definitions that are being merged into another schema.
    inlining: Vec<String>,
    depth: usize,
    fuel: usize,
    fault: Option<String>,
}

/// One schema object, while its keywords are being taken from it.
struct Draft<'a> {
    left: Keywords,
    facets: Vec<Facet<'a>>,
    quirks: Vec<Quirk>,
    hoisted: Vec<Property<'a>>,
    /// The properties that its shape lists.
    declared: Vec<String>,
}

impl Draft<'_> {
    fn new(left: Keywords) -> Self {
        Self {
            left,
            facets: Vec::new(),
            quirks: Vec::new(),
            hoisted: Vec::new(),
            declared: Vec::new(),
        }
    }

    /// Removes a keyword, if its value is one that `read` understands.
    fn take<T>(&mut self, keyword: &str, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        let taken = read(self.left.get(keyword)?)?;
        self.left.shift_remove(keyword);
        Some(taken)
    }

    fn has(&self, keyword: &str) -> bool {
        self.left.contains_key(keyword)
    }

    /// Whether anything that constrains is left, besides these keywords.
    fn constrains_beyond(&self, keywords: &[&str]) -> bool {
        self.left.keys().any(|key| !raw::is_annotation(key) && !keywords.contains(&key.as_str()))
    }
}

impl<'a> Parser<'a, '_> {
    const MAX_DEPTH: usize = 64;

    fn root(&mut self) -> &'a Node<'a> {
        if !crate::read::is_within(self.root, crate::Limits::DEFAULT.depth) {
            (self.root, self.fault) =
                (&Value::Bool(true), Some("it is nested over 128 levels deep".into()));
        }
        let (root, mut quirks) = (self.root, Vec::new());
        let node = self.node(root);
        if root.get("$ref").is_some() {
            quirks.push(Quirk::RootRef);
        }
        if root.get("$defs").is_some() && root.get("definitions").is_some() {
            quirks.push(Quirk::BothDefinitionKeywords);
        }
        if self.as_written {
            self.define_all();
            quirks.extend(self.fault.is_some().then_some(Quirk::TooLarge));
        }
        let written = Written {
            quirks: self.list(quirks),
            definitions: self.list(self.finished.clone()),
            ..Written::NOTHING
        };
        let facets = self.list(vec![Facet::Written(self.arena.alloc(written))]);
        self.arena.alloc(Node { shape: Shape::Same(self.arena.alloc(node)), facets })
    }

    fn node(&mut self, schema: &Value) -> Node<'a> {
        self.fuel = self.fuel.saturating_sub(1);
        if self.depth >= Self::MAX_DEPTH || self.fuel == 0 {
            self.fault.get_or_insert_with(|| {
                "it is over 64 levels deep, or over 200,000 schemas once merged".into()
            });
            return Node::of(Shape::Any);
        }
        let Value::Object(keywords) = schema else {
            let draft = Draft { quirks: vec![Quirk::BooleanSchema], ..Draft::new(Keywords::new()) };
            return self.finish(if *schema == false { Shape::Never } else { Shape::Any }, draft);
        };
        let (inlining, mut draft) = (self.inlining.len(), Draft::new(Keywords::new()));
        let is_root = std::ptr::eq(schema, self.root);
        for (keyword, value) in keywords {
            match keyword.as_str() {
                "$defs" | "definitions" => {}
                "$schema" | "$id" if is_root => {}
                _ => drop(draft.left.insert(keyword.clone(), value.clone())),
            }
        }
        self.depth += 1;
        self.merge(&mut draft);
        self.annotations(&mut draft);
        let shape = self
            .reference(&mut draft)
            .or_else(|| self.choice(&mut draft))
            .unwrap_or_else(|| self.typed(&mut draft));
        let node = self.finish(shape, draft);
        self.depth -= 1;
        self.inlining.truncate(inlining);
        node
    }

    fn annotations(&mut self, draft: &mut Draft<'a>) {
        let description = draft.take("description", |text| Some(self.escaped(text.as_str()?)));
        draft.facets.extend(description.map(Facet::Description));
        for keyword in [Keyword::Title, Keyword::Default, Keyword::Examples] {
            let json = draft.take(keyword.as_str(), |value| Some(self.json(value)));
            draft.facets.extend(json.map(|json| Facet::Note(keyword, json)));
        }
    }

    /// Carries the keywords that are left as text.
    fn finish(&mut self, shape: Shape<'a>, mut draft: Draft<'a>) -> Node<'a> {
        let mut raw: Vec<Raw<'a>> = Vec::new();
        for (keyword, value) in std::mem::take(&mut draft.left) {
            raw.extend(self.raw(&keyword, value, &mut draft));
        }
        if !(raw.is_empty() && draft.quirks.is_empty()) {
            let (raw, quirks, hoisted) =
                (self.list(raw), self.list(draft.quirks), self.list(draft.hoisted));
            draft.facets.push(Facet::Written(self.arena.alloc(Written {
                raw,
                quirks,
                hoisted,
                definitions: &[],
            })));
        }
        Node { shape, facets: self.list(draft.facets) }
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

/// Text as the tree holds it.
pub(crate) fn escaped<'a>(text: &str, arena: &'a Bump) -> &'a str {
    let json = Value::from(text).to_string();
    arena.alloc_str(&json[1..json.len() - 1])
}

fn strings(value: &Value) -> Option<Vec<String>> {
    value.as_array()?.iter().map(|item| item.as_str().map(str::to_owned)).collect()
}
