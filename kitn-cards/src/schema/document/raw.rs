//! Keywords that are carried as text.

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::subschema::{applies_in_place, subschemas, subschemas_mut};
use super::{DocumentParser, PendingSchema};
use crate::schema::{Node, Presence, Quirk, Raw};

pub(super) fn is_annotation(keyword: &str) -> bool {
    keyword.starts_with("x-")
        || matches!(
            keyword,
            "description"
                | "title"
                | "default"
                | "examples"
                | "$comment"
                | "deprecated"
                | "readOnly"
                | "writeOnly"
        )
}

/// Each distinct schema of each property.
type Declared<'v> = IndexMap<&'v str, IndexSet<&'v Value>>;

impl<'a, 'd> DocumentParser<'a, 'd> {
    /// `None` for a keyword that no tool has.
    pub(super) fn raw(
        &mut self,
        keyword: &str,
        mut value: Value,
        pending: &mut PendingSchema<'a>,
    ) -> Option<Raw<'a>> {
        if self.is_stripped(keyword, &mut pending.quirks) {
            return None;
        }
        let mut undeclared = Declared::new();
        self.collect_properties(keyword, &value, &mut undeclared, 0);
        undeclared.retain(|name, _| !pending.declared.contains(*name));
        let widens = !undeclared.is_empty()
            || matches!(
                keyword,
                "patternProperties" | "additionalProperties" | "unevaluatedProperties"
            );
        // Only the root has to list the properties that its combinators declare.
        if self.depth <= 1 {
            for (name, schemas) in undeclared {
                let schema =
                    if schemas.len() == 1 { schemas[0].clone() } else { json!({"anyOf": schemas}) };
                pending.hoisted.push(self.property(name, schema, Presence::Omissible));
                pending.declared.insert(name.to_owned());
            }
        }
        let mut links = Vec::new();
        subschemas_mut(keyword, &mut value)
            .into_iter()
            .for_each(|schema| self.strip_and_relink(schema, &mut links, &mut pending.quirks));
        Some(Raw {
            name: self.escaped(keyword),
            json: self.json(&value),
            annotation: is_annotation(keyword),
            combinator: matches!(keyword, "allOf" | "anyOf" | "oneOf" | "not"),
            widens,
            links: self.list(links),
        })
    }

    fn is_stripped(&mut self, keyword: &str, quirks: &mut Vec<Quirk>) -> bool {
        match keyword {
            "$id" | "$anchor" | "$dynamicAnchor" | "$dynamicRef" | "$recursiveRef"
                if !self.as_written =>
            {
                self.error.get_or_insert(format!(
                    "no provider resolves `{keyword}` inside a schema: use a `$ref` to a definition"
                ));
            }
            "$id" | "$schema" => quirks.push(Quirk::NestedId),
            "$defs" | "definitions" => {}
            _ => return keyword.starts_with("x-") && !self.as_written,
        }
        true
    }

    /// Strips a carried schema as the projector would, and points its references at our
    /// definitions.
    fn strip_and_relink(
        &mut self,
        schema: &mut Value,
        links: &mut Vec<&'a Node<'a>>,
        quirks: &mut Vec<Quirk>,
    ) {
        let Value::Object(keywords) = schema else { return };
        keywords.retain(|keyword, _| !self.is_stripped(keyword, quirks));
        for (keyword, value) in keywords {
            if keyword == "$ref"
                && let Some(definition) = self.define(value, quirks)
            {
                *value = format!("#/$defs/{}", definition.name).into();
                links.push(definition.node);
            }
            subschemas_mut(keyword, value)
                .into_iter()
                .for_each(|schema| self.strip_and_relink(schema, links, quirks));
        }
    }

    /// The properties that a combinator's branches declare.
    fn collect_properties<'v>(
        &mut self,
        keyword: &str,
        value: &'v Value,
        found: &mut Declared<'v>,
        depth: usize,
    ) where
        'd: 'v,
    {
        if !applies_in_place(keyword) || matches!(keyword, "not" | "if") || depth > 8 {
            return;
        }
        for branch in subschemas(keyword, value) {
            let target = self.target(&branch["$ref"]).map(|(_, target)| target);
            let target = target.filter(|target| self.spend(target).is_some());
            let schemas = [branch].into_iter().chain(target).filter_map(Value::as_object);
            for (keyword, value) in schemas.flatten() {
                if let ("properties", Value::Object(properties)) = (&**keyword, value) {
                    for (name, schema) in properties {
                        found.entry(name).or_default().insert(schema);
                    }
                }
                self.collect_properties(keyword, value, found, depth + 1);
            }
        }
    }
}
