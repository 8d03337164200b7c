//! Objects and maps.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::rule::parsed_rules;
use super::scalar::counts;
use super::{DocumentParser, Keywords, PendingSchema, strings};
use crate::Keyword;
use crate::schema::{Node, Object, Peeled, Presence, Property, Quirk, Shape};

/// Keywords besides `properties` that may evaluate a member.
const EVALUATORS: [&str; 8] = [
    "patternProperties",
    "additionalProperties",
    "allOf",
    "anyOf",
    "oneOf",
    "if",
    "dependentSchemas",
    "$ref",
];

impl<'a> DocumentParser<'a, '_> {
    pub(super) fn object(&mut self, pending: &mut PendingSchema<'a>) -> Shape<'a> {
        // Beside these, `additionalProperties` means more than the tree can say.
        let entangled = pending.has("patternProperties") || pending.has("unevaluatedProperties");
        let rest = if entangled { None } else { pending.left.shift_remove("additionalProperties") };
        let closed = rest.as_ref().is_some_and(|rest| *rest == false);
        let opened = rest.as_ref().is_some_and(|rest| *rest == true || *rest == json!({}));
        let rest =
            rest.filter(|rest| rest.as_object().is_some_and(|keywords| !keywords.is_empty()));
        let lists = entangled || pending.has("properties") || pending.has("required");
        if !(lists || closed) {
            return self.map(rest, pending);
        }
        let rules = parsed_rules(&pending.left);
        let mut declared = match pending.take_if("properties", Value::is_object) {
            Some(Value::Object(declared)) => declared,
            _ => {
                pending.quirks.push(Quirk::MissingProperties);
                Keywords::new()
            }
        };
        let required: IndexSet<_> =
            pending.take("required", strings).into_iter().flatten().collect();
        // Below the root, where it means a tool with no arguments, an object that describes no
        // property is any object.
        let is_any = declared.is_empty()
            && (self.depth > 1 || !required.is_empty())
            && !(closed || entangled || self.as_written);
        // An author who asks for other members must not lose them when a strict mode closes
        // objects.
        let rest = rest.or((opened || is_any).then(|| json!({})));
        // A name that we declare must still keep the rule for those that nothing evaluates.
        let unevaluated = (pending.left.get("unevaluatedProperties").cloned())
            .filter(|_| !EVALUATORS.iter().any(|keyword| pending.has(keyword)));
        // Where that rule depends on other keywords, declaring a name would exempt it.
        let would_exempt = unevaluated.is_none()
            && (pending.has("unevaluatedProperties") || pending.has("additionalProperties"))
            && !self.as_written;
        let (undeclared, declarable): (Vec<_>, Vec<_>) =
            required.iter().partition(|name| would_exempt && !declared.contains_key(*name));
        for name in declarable {
            declared.entry(name).or_insert_with(|| {
                pending.quirks.push(Quirk::UndeclaredRequired);
                let rest = rest.as_ref().or(unevaluated.as_ref()).and_then(|rest| self.copy(rest));
                if closed { json!(false) } else { rest.unwrap_or(json!({})) }
            });
        }
        pending.declared = declared.keys().cloned().collect();
        let presence = |name: &str| {
            if required.contains(name) { Presence::Always } else { Presence::Omissible }
        };
        let mut properties: Vec<_> = declared
            .into_iter()
            .map(|(name, schema)| self.property(&name, schema, presence(&name)))
            .collect();
        let flattens = rest.is_some() && properties.len() < 256;
        match rest {
            Some(rest) if flattens => {
                let mut map = json!({"type": "object"});
                map["additionalProperties"] = rest;
                properties.push(self.property("", map, Presence::Flattened));
            }
            rest => pending.left.extend(rest.map(|rest| ("additionalProperties".to_owned(), rest))),
        }
        if rules.is_some() {
            pending.left.retain(|key, _| key != "anyOf" && key != "allOf");
        }
        if !undeclared.is_empty() {
            pending.also(json!({"required": undeclared}));
        }
        let rules = rules.into_iter().flatten().map(|rule| self.rule(&rule, &required)).collect();
        Shape::Object(Object {
            properties: self.list(properties),
            closed,
            flattens,
            rules: self.list(rules),
            server: &[],
        })
    }

    fn map(&mut self, value: Option<Value>, pending: &mut PendingSchema<'a>) -> Shape<'a> {
        counts(pending, [Keyword::MinProperties, Keyword::MaxProperties]);
        let mut key = Node::STRING;
        if let Some(Value::Object(mut names)) =
            pending.left.get("propertyNames").and_then(|names| self.copy(names))
        {
            names.entry("type").or_insert("string".into());
            let node = self.arena.alloc(self.node(names.into()));
            if let Peeled { shape: Shape::String | Shape::Literals(_), nullable: false, .. } =
                Peeled::of(node, None)
            {
                key = node;
                pending.left.shift_remove("propertyNames");
            }
        }
        Shape::Map {
            key,
            value: value.map_or(Node::ANY, |value| self.arena.alloc(self.node(value))),
        }
    }

    pub(super) fn property(
        &mut self,
        name: &str,
        schema: Value,
        presence: Presence,
    ) -> Property<'a> {
        let node = self.arena.alloc(self.node(schema));
        Property {
            plain_name: false,
            name: self.escaped(name),
            node,
            description: None,
            facets: &[],
            presence,
            aliases: &[],
            location: "",
        }
    }
}
