//! `anyOf` and `allOf` that say only which properties are required: the rules that a derive can
//! write.

use indexmap::IndexSet;
use serde_json::Value;

use super::{DocumentParser, Keywords, strings};
use crate::schema::{Condition, Rule};

impl<'a> DocumentParser<'a, '_> {
    pub(super) fn rule(&self, rule: &ParsedRule, required: &IndexSet<String>) -> Rule<'a> {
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

pub(super) struct ParsedRule {
    /// A name, its values, and whether it must be present.
    when: Option<(String, Vec<Value>, bool)>,
    names: Vec<String>,
    all: bool,
}

pub(super) fn has_only_rules(schema: &Keywords) -> bool {
    !schema.contains_key("$ref") && parsed_rules(schema).is_some()
}

/// The object's `anyOf` and `allOf`, if they say only which of its own properties are required.
pub(super) fn parsed_rules(schema: &Keywords) -> Option<Vec<ParsedRule>> {
    let properties = schema.get("properties")?.as_object()?;
    let any_of = schema.get("anyOf").map(any_name);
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
fn sole_keyword<'v>(schema: &'v Value, keyword: &str) -> Option<&'v Value> {
    schema.as_object().filter(|keywords| keywords.len() == 1)?.get(keyword)
}

fn sole_required(schema: &Value) -> Option<String> {
    <[_; 1]>::try_from(strings(sole_keyword(schema, "required")?)?).ok().map(|[name]| name)
}

fn demand(schema: &Value) -> Option<ParsedRule> {
    match sole_keyword(schema, "required") {
        Some(names) => unconditional(strings(names)?, true),
        None => any_name(sole_keyword(schema, "anyOf")?),
    }
}

fn any_name(choices: &Value) -> Option<ParsedRule> {
    unconditional(choices.as_array()?.iter().map(sole_required).collect::<Option<_>>()?, false)
}

fn unconditional(names: Vec<String>, all: bool) -> Option<ParsedRule> {
    (!names.is_empty()).then_some(ParsedRule { when: None, names, all })
}

fn conditional(schema: &Value) -> Option<ParsedRule> {
    let keywords = schema.as_object().filter(|keywords| keywords.len() == 2)?;
    let (mut condition, rule) =
        (keywords.get("if")?.as_object()?.clone(), demand(keywords.get("then")?)?);
    let Some(properties) = condition.shift_remove("properties") else {
        return Some(ParsedRule {
            when: Some((sole_required(&condition.into())?, Vec::new(), true)),
            ..rule
        });
    };
    let (name, test) =
        properties.as_object().filter(|properties| properties.len() == 1)?.iter().next()?;
    let values = sole_keyword(test, "const")
        .map(|value| vec![value.clone()])
        .or_else(|| sole_keyword(test, "enum")?.as_array().cloned())?;
    let must_be_given = !condition.is_empty();
    let is_plain =
        !values.is_empty() && (!must_be_given || sole_required(&condition.into())? == *name);
    is_plain.then(|| ParsedRule { when: Some((name.clone(), values, must_be_given)), ..rule })
}
