//! Objects, maps, and the rules that a derive can write.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::scalar::counts;
use super::{Draft, Keywords, Parser, strings};
use crate::Keyword;
use crate::schema::{Condition, Node, Object, Presence, Property, Quirk, Rule, Shape, View};

impl<'a> Parser<'a, '_> {
    pub(super) fn object(&mut self, draft: &mut Draft<'a>) -> Shape<'a> {
        // Beside these, `additionalProperties` means more than the tree can say.
        let entangled = draft.has("patternProperties") || draft.has("unevaluatedProperties");
        let rest = if entangled { None } else { draft.left.shift_remove("additionalProperties") };
        let closed = rest.as_ref().is_some_and(|rest| *rest == false);
        let opened = rest.as_ref().is_some_and(|rest| *rest == true || *rest == json!({}));
        let rest =
            rest.filter(|rest| rest.as_object().is_some_and(|keywords| !keywords.is_empty()));
        let lists = entangled || draft.has("properties") || draft.has("required");
        if !(lists || closed) {
            return self.map(rest, draft);
        }
        // An author who asks for other members must not lose them when a strict mode closes objects.
        let rest = rest.or(opened.then(|| json!({})));
        let rules = written_rules(&draft.left);
        let declared = draft.take("properties", |properties| properties.as_object().cloned());
        draft.quirks.extend(declared.is_none().then_some(Quirk::MissingProperties));
        let mut declared = declared.unwrap_or_default();
        let required: IndexSet<_> = draft.take("required", strings).into_iter().flatten().collect();
        for name in &required {
            declared.entry(name).or_insert_with(|| {
                draft.quirks.push(Quirk::UndeclaredRequired);
                if closed { json!(false) } else { rest.clone().unwrap_or(json!({})) }
            });
        }
        let presence =
            |name| if required.contains(name) { Presence::Always } else { Presence::Defaulted };
        let mut properties: Vec<_> = declared
            .iter()
            .map(|(name, schema)| self.property(name, schema, presence(name)))
            .collect();
        let flattens = rest.is_some() && properties.len() < 256;
        match rest {
            Some(rest) if flattens => {
                let map = json!({"type": "object", "additionalProperties": rest});
                properties.push(self.property("", &map, Presence::Flattened));
            }
            rest => draft.left.extend(rest.map(|rest| ("additionalProperties".to_owned(), rest))),
        }
        if rules.is_some() {
            draft.left.retain(|key, _| key != "anyOf" && key != "allOf");
        }
        let rules = rules.into_iter().flatten().map(|rule| self.rule(&rule, &required)).collect();
        draft.declared = declared.into_iter().map(|(name, _)| name).collect();
        Shape::Object(Object {
            properties: self.list(properties),
            closed,
            flattens,
            rules: self.list(rules),
        })
    }

    fn map(&mut self, value: Option<Value>, draft: &mut Draft<'a>) -> Shape<'a> {
        counts(draft, [Keyword::MinProperties, Keyword::MaxProperties]);
        let mut key = Node::STRING;
        if let Some(mut names) = draft.left.get("propertyNames").and_then(Value::as_object).cloned()
        {
            names.entry("type").or_insert("string".into());
            let node = self.arena.alloc(self.node(&names.into()));
            if let View { shape: Shape::String | Shape::Literals(_), nullable: false, .. } =
                View::of(node, None)
            {
                key = node;
                draft.left.shift_remove("propertyNames");
            }
        }
        Shape::Map {
            key,
            value: value.map_or(Node::ANY, |value| self.arena.alloc(self.node(&value))),
        }
    }

    pub(super) fn property(
        &mut self,
        name: &str,
        schema: &Value,
        presence: Presence,
    ) -> Property<'a> {
        let node = self.arena.alloc(self.node(schema));
        Property {
            name: self.escaped(name),
            node,
            description: None,
            facets: &[],
            presence,
            aliases: &[],
            location: "",
        }
    }

    fn rule(&self, rule: &WrittenRule, required: &IndexSet<String>) -> Rule<'a> {
        let when = rule.when.as_ref().map(|(name, values, must_be_given)| Condition {
            name: self.escaped(name),
            values: self.list(values.iter().map(|value| self.json(value)).collect()),
            when_absent: !must_be_given && !required.contains(name),
        });
        Rule {
            when,
            names: self.list(rule.names.iter().map(|name| self.escaped(name)).collect()),
            all: rule.all,
        }
    }
}

struct WrittenRule {
    /// A name, its values, and whether it must be present.
    when: Option<(String, Vec<Value>, bool)>,
    names: Vec<String>,
    all: bool,
}

pub(super) fn has_only_rules(schema: &Keywords) -> bool {
    !schema.contains_key("$ref") && written_rules(schema).is_some()
}

/// The object's `anyOf` and `allOf`, if they say only which of its own properties are required.
fn written_rules(schema: &Keywords) -> Option<Vec<WrittenRule>> {
    let properties = schema.get("properties")?.as_object()?;
    let any_of = schema.get("anyOf").map(|choices| demand(&json!({"anyOf": choices})));
    let all_of = schema
        .get("allOf")
        .map_or(Some(&[][..]), |members| members.as_array().map(Vec::as_slice))?;
    let rules: Vec<_> = any_of
        .into_iter()
        .chain(all_of.iter().map(|member| demand(member).or_else(|| conditional(member))))
        .collect::<Option<_>>()?;
    let mut names = rules
        .iter()
        .flat_map(|rule| rule.names.iter().chain(rule.when.as_ref().map(|(name, ..)| name)));
    (names.all(|name| properties.contains_key(name)) && rules.len() <= 32).then_some(rules)
}

/// The value of a schema's only keyword.
fn only<'v>(schema: &'v Value, keyword: &str) -> Option<&'v Value> {
    schema.as_object().filter(|keywords| keywords.len() == 1)?.get(keyword)
}

fn only_name(schema: &Value) -> Option<String> {
    <[_; 1]>::try_from(strings(only(schema, "required")?)?).ok().map(|[name]| name)
}

fn demand(schema: &Value) -> Option<WrittenRule> {
    let (names, all) = match only(schema, "required") {
        Some(names) => (strings(names)?, true),
        None => (
            only(schema, "anyOf")?.as_array()?.iter().map(only_name).collect::<Option<_>>()?,
            false,
        ),
    };
    (!names.is_empty()).then_some(WrittenRule { when: None, names, all })
}

fn conditional(schema: &Value) -> Option<WrittenRule> {
    let keywords = schema.as_object().filter(|keywords| keywords.len() == 2)?;
    let (mut condition, rule) =
        (keywords.get("if")?.as_object()?.clone(), demand(keywords.get("then")?)?);
    let Some(properties) = condition.shift_remove("properties") else {
        return Some(WrittenRule {
            when: Some((only_name(&condition.into())?, Vec::new(), true)),
            ..rule
        });
    };
    let (name, test) =
        properties.as_object().filter(|properties| properties.len() == 1)?.iter().next()?;
    let values = only(test, "const")
        .map(|value| vec![value.clone()])
        .or_else(|| only(test, "enum")?.as_array().cloned())?;
    let must_be_given = !condition.is_empty();
    let is_plain = !values.is_empty() && (!must_be_given || only_name(&condition.into())? == *name);
    is_plain.then(|| WrittenRule { when: Some((name.clone(), values, must_be_given)), ..rule })
}
