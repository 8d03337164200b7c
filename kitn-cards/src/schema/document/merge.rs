//! `allOf`, and a `$ref` with constraints beside it, as one schema where that means the same.

use serde_json::Value;

use super::raw::is_annotation;
use super::{DocumentParser, Keywords, PendingSchema};
use crate::schema::Quirk;

impl<'a> DocumentParser<'a, '_> {
    pub(super) fn merge(&mut self, pending: &mut PendingSchema<'a>) {
        let constrained_reference = pending.has("$ref") && pending.constrains_beyond(&["$ref"]);
        if constrained_reference {
            pending.quirks.push(Quirk::RefWithConstraints);
        }
        if let Some(members) = pending.left.get("allOf").and_then(Value::as_array) {
            let combines = |member: &Value| {
                ["$ref", "anyOf", "allOf"].iter().any(|key| member.get(key).is_some())
            };
            pending.quirks.push(Quirk::AllOf);
            pending.quirks.extend(
                (members.len() > 1 && members.iter().any(combines))
                    .then_some(Quirk::AllOfWithCombinators),
            );
        } else if !constrained_reference {
            return;
        }
        if super::rule::has_only_rules(&pending.left) {
            return;
        }
        let inlining = self.inlining.len();
        let copy = pending.left.iter().map(|(key, value)| Some((key.clone(), self.copy(value)?)));
        match copy.collect::<Option<_>>().and_then(|copy| self.flattened(copy, 0)) {
            Some(merged) => pending.left = merged,
            None => self.inlining.truncate(inlining),
        }
    }

    fn flattened(&mut self, mut schema: Keywords, depth: usize) -> Option<Keywords> {
        if depth >= 16 {
            return None;
        }
        let mut members = match schema.shift_remove("allOf") {
            Some(Value::Array(members)) => members,
            Some(_) => return None,
            None => Vec::new(),
        };
        // A lone member may stay a reference, which is how a recursive one gets a description.
        if let ([Value::Object(only)], true) =
            (&members[..], schema.keys().all(|key| is_annotation(key)))
            && only.keys().all(|key| key == "$ref")
        {
            return joined(schema, only.clone());
        }
        if let Some(reference) = schema.shift_remove("$ref") {
            let (pointer, target) =
                self.target(&reference).filter(|(pointer, _)| !self.inlining.contains(pointer))?;
            self.inlining.insert(pointer);
            members.insert(0, self.copy(target)?);
        }
        members.into_iter().try_fold(schema, |schema, member| match member {
            Value::Object(member) => joined(schema, self.flattened(member, depth + 1)?),
            other => (other == true).then_some(schema),
        })
    }
}

/// Keywords whose meaning depends on their neighbours, which therefore cannot come from two
/// schemas.
const ENTANGLED: &[(&[&str], &[&str])] = &[
    (&["additionalProperties"], &["properties", "patternProperties"]),
    (&["items", "additionalItems"], &["prefixItems"]),
    (&["then", "else"], &["if"]),
    (&["minContains", "maxContains"], &["contains"]),
];

fn joined(mut outer: Keywords, inner: Keywords) -> Option<Keywords> {
    let has = |schema: &Keywords, keys: &[&str]| keys.iter().any(|key| schema.contains_key(*key));
    let tangles =
        |a, b| ENTANGLED.iter().any(|(dependent, context)| has(a, dependent) && has(b, context));
    // These see only what their own schema evaluates.
    let looks_back = has(&inner, &["unevaluatedProperties", "unevaluatedItems"]);
    if looks_back || tangles(&outer, &inner) || tangles(&inner, &outer) {
        return None;
    }
    for (keyword, value) in inner {
        match (keyword.as_str(), outer.get_mut(&keyword), value) {
            ("$defs" | "definitions" | "$schema" | "$id", ..) => {}
            (_, None, value) => drop(outer.insert(keyword, value)),
            ("x-kai-schemes", Some(Value::Array(own)), Value::Array(schemes)) => {
                own.retain(|scheme| schemes.contains(scheme));
            }
            (_, Some(own), value) if *own == value || is_annotation(&keyword) => {}
            ("required", Some(Value::Array(own)), Value::Array(names)) => own.extend(names),
            ("properties", Some(Value::Object(own)), Value::Object(properties)) => {
                for (name, schema) in properties {
                    match own.get_mut(&name) {
                        Some(known) if *known != schema => conjoin(known, schema),
                        _ => drop(own.insert(name, schema)),
                    }
                }
            }
            _ => return None,
        }
    }
    Some(outer)
}

/// Keeps one flat `allOf`, however many schemas there are.
fn conjoin(known: &mut Value, more: Value) {
    let alone = known.as_object_mut().filter(|keywords| keywords.len() == 1);
    match alone.and_then(|keywords| keywords.get_mut("allOf")) {
        Some(Value::Array(members)) => members.push(more),
        _ => *known = Value::from_iter([("allOf", vec![known.take(), more])]),
    }
}
