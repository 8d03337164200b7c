//! Keywords that are carried as text.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::{Draft, Parser};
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

/// The schemas directly inside a keyword's value.
fn subschemas<'v>(keyword: &str, value: &'v mut Value) -> Vec<&'v mut Value> {
    match (keyword, value) {
        ("allOf" | "anyOf" | "oneOf" | "prefixItems" | "items", Value::Array(schemas)) => {
            schemas.iter_mut().collect()
        }
        (
            "properties" | "patternProperties" | "dependentSchemas" | "dependencies",
            Value::Object(schemas),
        ) => schemas.values_mut().collect(),
        (
            "not"
            | "if"
            | "then"
            | "else"
            | "items"
            | "contains"
            | "additionalItems"
            | "unevaluatedItems"
            | "propertyNames"
            | "additionalProperties"
            | "unevaluatedProperties"
            | "contentSchema",
            schema,
        ) => vec![schema],
        _ => Vec::new(),
    }
}

/// Whether the keyword's schemas are about the same value as the one that it is on.
fn applies_in_place(keyword: &str) -> bool {
    matches!(keyword, "allOf" | "anyOf" | "oneOf" | "then" | "else" | "dependentSchemas")
}

impl<'a> Parser<'a, '_> {
    /// `None` for a keyword that no tool has.
    pub(super) fn raw(
        &mut self,
        keyword: &str,
        mut value: Value,
        draft: &mut Draft<'a>,
    ) -> Option<Raw<'a>> {
        if self.is_stripped(keyword, &mut draft.quirks) {
            return None;
        }
        let mut undeclared = IndexMap::<String, Vec<Value>>::new();
        self.collect_properties(keyword, &mut value, &mut undeclared, 0);
        undeclared.retain(|name, _| !draft.declared.contains(name));
        let widens = !undeclared.is_empty()
            || matches!(
                keyword,
                "patternProperties" | "additionalProperties" | "unevaluatedProperties"
            );
        // Only a root has to list them.
        for (name, schemas) in
            undeclared.into_iter().filter(|_| self.depth <= 1).collect::<Vec<_>>()
        {
            let schema =
                if let [only] = &schemas[..] { only.clone() } else { json!({"anyOf": schemas}) };
            draft.hoisted.push(self.property(&name, &schema, Presence::Defaulted));
            draft.declared.push(name);
        }
        let mut links = Vec::new();
        subschemas(keyword, &mut value)
            .into_iter()
            .for_each(|schema| self.tidy(schema, &mut links, &mut draft.quirks));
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
                self.fault.get_or_insert(format!(
                    "no provider resolves `{keyword}` inside a schema: use a `$ref` to a definition"
                ));
            }
            "$id" | "$schema" => quirks.push(Quirk::NestedId),
            "$defs" | "definitions" => {}
            _ => return keyword.starts_with("x-") && !self.as_written,
        }
        true
    }

    /// Strips a carried schema as the projector would, and points its references at our definitions.
    fn tidy(&mut self, schema: &mut Value, links: &mut Vec<&'a Node<'a>>, quirks: &mut Vec<Quirk>) {
        let Value::Object(keywords) = schema else { return };
        keywords.retain(|keyword, _| !self.is_stripped(keyword, quirks));
        for (keyword, value) in keywords {
            if keyword == "$ref"
                && let Some(definition) = self.define(value, quirks)
            {
                *value = format!("#/$defs/{}", definition.name).into();
                links.push(definition.node);
            }
            subschemas(keyword, value)
                .into_iter()
                .for_each(|schema| self.tidy(schema, links, quirks));
        }
    }

    /// The properties that a combinator's branches declare, with each distinct schema.
    fn collect_properties(
        &mut self,
        keyword: &str,
        value: &mut Value,
        found: &mut IndexMap<String, Vec<Value>>,
        depth: usize,
    ) {
        if !applies_in_place(keyword) || depth > 8 || self.fuel == 0 {
            return;
        }
        for branch in subschemas(keyword, value) {
            self.fuel = self.fuel.saturating_sub(1);
            let target = branch
                .get("$ref")
                .and_then(|reference| self.target(reference))
                .map(|(_, target)| target.clone());
            for schema in [branch.clone()].into_iter().chain(target) {
                let Value::Object(keywords) = schema else { continue };
                for (keyword, mut value) in keywords {
                    match (keyword.as_str(), &value) {
                        ("properties", Value::Object(properties)) => {
                            properties.iter().for_each(|(name, schema)| {
                                let known = found.entry(name.clone()).or_default();
                                known.extend((!known.contains(schema)).then(|| schema.clone()));
                            })
                        }
                        _ => self.collect_properties(&keyword, &mut value, found, depth + 1),
                    }
                }
            }
        }
    }
}
