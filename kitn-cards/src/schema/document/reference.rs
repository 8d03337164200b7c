//! `$ref`. Every local target becomes a definition of its own, wherever it lies.

use serde_json::Value;

use super::{DocumentParser, PendingSchema};
use crate::base::issue::pointer_token;
use crate::schema::{Link, Node, Quirk, Shape, mix_text};

pub(super) struct Definition<'a> {
    pub(super) name: &'a str,
    /// `Back` until the definition is parsed, and then `Named`.
    pub(super) node: &'a Node<'a>,
}

/// The pointer and the schema that a `$ref` names in this document.
pub(super) fn target<'d>(root: &'d Value, reference: &Value) -> Option<(String, &'d Value)> {
    let reference = reference.as_str()?;
    let own_id = root.get("$id").and_then(Value::as_str).unwrap_or_default();
    let fragment = reference.strip_prefix(own_id).unwrap_or(reference).strip_prefix('#')?;
    let pointer = percent_encoding::percent_decode_str(fragment).decode_utf8().ok()?.into_owned();
    root.pointer(&pointer).map(|schema| (pointer, schema))
}

impl<'a, 'd> DocumentParser<'a, 'd> {
    pub(super) fn reference(&mut self, pending: &mut PendingSchema<'a>) -> Option<Shape<'a>> {
        let reference = pending.take("$ref", |reference| Some(reference.clone()))?;
        if !(pending.left.is_empty() && pending.facets.is_empty()) {
            pending.quirks.push(Quirk::RefWithAnnotations);
        }
        let node = self
            .define(&reference, &mut pending.quirks)
            .map_or(Node::ANY, |definition| definition.node);
        Some(Shape::Same(node))
    }

    pub(super) fn target(&self, reference: &Value) -> Option<(String, &'d Value)> {
        target(self.root, reference)
    }

    pub(super) fn define(
        &mut self,
        reference: &Value,
        quirks: &mut Vec<Quirk>,
    ) -> Option<&Definition<'a>> {
        let Some((pointer, schema)) = self.target(reference) else {
            quirks.push(Quirk::RefUnresolved);
            if !self.as_written {
                self.error.get_or_insert(format!(
                    "the `$ref` {reference} is not a JSON Pointer into the document itself"
                ));
            }
            return None;
        };
        if !matches!(
            pointer.split('/').collect::<Vec<_>>()[..],
            [""] | ["", "$defs" | "definitions", _]
        ) {
            quirks.push(Quirk::RefOutsideDefinitions);
        }
        self.parse_once(&pointer, schema);
        self.definitions.get(&pointer)
    }

    /// A provider compiles the definitions that nothing uses, too.
    pub(super) fn define_all(&mut self) {
        let root = self.root;
        for container in ["$defs", "definitions"] {
            for (name, schema) in
                root.get(container).and_then(Value::as_object).into_iter().flatten()
            {
                self.parse_once(&format!("/{container}/{}", pointer_token(name)), schema);
            }
        }
    }

    fn parse_once(&mut self, pointer: &str, schema: &Value) {
        if self.definitions.contains_key(pointer) {
            return;
        }
        if self.definitions.len() >= crate::schema::Survey::MAX_TYPES {
            self.error.get_or_insert_with(|| "it has over 768 definitions".into());
            return;
        }
        let (name, id) = (self.unused_name(pointer), mix_text(0, pointer));
        self.definitions.insert(
            pointer.to_owned(),
            Definition { name, node: self.arena.alloc(Node::of(Shape::Back(id))) },
        );
        let target = self.referenced(schema);
        let node = self.arena.alloc(Node::of(Shape::Named(Link::definition(
            name,
            id,
            self.arena.alloc(target),
        ))));
        self.definitions.insert(pointer.to_owned(), Definition { name, node });
        self.finished.push(node);
    }

    /// A name that needs no escaping in a `$ref`.
    fn unused_name(&self, pointer: &str) -> &'a str {
        let last = pointer.rsplit('/').next().filter(|last| !last.is_empty()).unwrap_or("Root");
        let base = last.replace(
            |character: char| !character.is_ascii_alphanumeric() && !"_.-".contains(character),
            "_",
        );
        let mut name = base.clone();
        for number in 2.. {
            if self.definitions.values().all(|definition| definition.name != name) {
                break;
            }
            name = format!("{base}-{}", number + self.definitions.len() - 1);
        }
        self.arena.alloc_str(&name)
    }
}
