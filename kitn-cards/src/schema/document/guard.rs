//! A copy of a document in which a card's own rules are keywords: safe URLs, `x-kai-schemes`,
//! `x-kai-unique-by` and a decimal's bounds.
//!
//! The copy accepts nothing that the document refuses. Under `not`, `if`, `oneOf` and `contains`,
//! a schema that fails can make a value pass. So those keep their plain schemas, and the rules are
//! added beside them.

use std::collections::HashSet;
use std::ptr::from_ref;

use indexmap::{IndexMap, IndexSet};
use serde_json::{Value, json};

use super::reference::target;
use super::subschema::{subschemas, subschemas_mut};
use super::{Keywords, strings};
use crate::Keyword;
use crate::base::rule::Decimal;
use crate::base::rule::url::FORMATS;

/// In the copy, its value is a position in [`Guarded::rules`].
pub(crate) const RULE: &str = "x-kai-rule";

/// Marks the schema under a `not` that the copy added.
pub(crate) const BREAKS_RULE: &str = "x-kai-breaks-rule";

pub(crate) struct Guarded {
    pub(crate) schema: Value,
    /// Each is a schema that the tree can express.
    pub(crate) rules: Vec<Value>,
}

/// `None` for a document that has no rules. Its references must be pointers into itself.
pub(crate) fn guarded(root: &Value) -> Option<Guarded> {
    let finder = RuleFinder::new(root, |keywords| rules(keywords).next().is_some());
    if !finder.finds(root) {
        return None;
    }
    let mut copier = Copier { finder, targets: IndexMap::new(), rules: IndexSet::new() };
    let (mut schema, mut definitions) = (copier.copy(root, true), Keywords::new());
    while let Some((&(_, guards), &target)) = copier.targets.get_index(definitions.len()) {
        definitions.insert(definitions.len().to_string(), copier.copy(target, guards));
    }
    schema["$defs"] = definitions.into();
    Some(Guarded { schema, rules: copier.rules.into_iter().collect() })
}

pub(super) fn url_rule(keywords: &Keywords) -> Option<Value> {
    let is_url = |name: &&Value| name.as_str().is_some_and(|name| FORMATS.contains(&name));
    let format = keywords.get("format").filter(is_url);
    let schemes = keywords.get(Keyword::Schemes.as_str()).filter(|it| strings(it).is_some());
    format.or(schemes)?;
    let mut rule = json!({"type": "string"});
    for (keyword, value) in [(Keyword::Format, format), (Keyword::Schemes, schemes)] {
        if let Some(value) = value {
            rule[keyword.as_str()] = value.clone();
        }
    }
    Some(rule)
}

fn rules(keywords: &Keywords) -> impl Iterator<Item = Value> {
    let keyword = Keyword::UniqueBy.as_str();
    let field = keywords.get(keyword).filter(|field| field.is_string());
    let unique = field.map(|it| json!({"type": "array", keyword: it}));
    let bounds = Decimal::BOUNDS.into_iter().filter_map(|(_, name)| {
        Some(json!({"type": "string", name: keywords.get(name)?.as_str()?}))
    });
    url_rule(keywords).into_iter().chain(unique).chain(bounds)
}

/// Tells whether a schema has a rule in it, or behind its references.
pub(super) struct RuleFinder<'d> {
    root: &'d Value,
    has_rule: fn(&Keywords) -> bool,
    /// The schemas that references lead to, and in which it finds one.
    targets: HashSet<*const Value>,
}

impl<'d> RuleFinder<'d> {
    pub(super) fn new(root: &'d Value, has_rule: fn(&Keywords) -> bool) -> Self {
        let (mut waiting, mut seen, mut targets) = (vec![root], HashSet::new(), IndexMap::new());
        while let Some(schema) = waiting.pop() {
            if let (Some(keywords), true) = (schema.as_object(), seen.insert(from_ref(schema))) {
                if let Some((_, target)) = target(root, &schema["$ref"]) {
                    targets.insert(from_ref(target), target);
                    waiting.push(target);
                }
                waiting.extend(applied(keywords));
            }
        }
        let mut finder = Self { root, has_rule, targets: HashSet::new() };
        // References may go round in a circle, so this repeats until it finds no more.
        loop {
            let known = finder.targets.len();
            for (address, target) in targets.iter().rev() {
                if !finder.targets.contains(address) && finder.finds(target) {
                    finder.targets.insert(*address);
                }
            }
            if finder.targets.len() == known {
                return finder;
            }
        }
    }

    fn finds(&self, schema: &Value) -> bool {
        schema.as_object().is_some_and(|keywords| self.finds_in(keywords))
    }

    pub(super) fn finds_in(&self, keywords: &Keywords) -> bool {
        let target = keywords.get("$ref").and_then(|reference| target(self.root, reference));
        (self.has_rule)(keywords)
            || target.is_some_and(|(_, target)| self.targets.contains(&from_ref(target)))
            || applied(keywords).any(|schema| self.finds(schema))
    }
}

/// The schemas inside this one that a valid value may have to fit.
fn applied(keywords: &Keywords) -> impl Iterator<Item = &Value> {
    let applies = |key: &str| !matches!(key, "$defs" | "definitions" | "contentSchema" | "not");
    keywords.iter().filter(move |(key, _)| applies(key)).flat_map(|(key, it)| subschemas(key, it))
}

struct Copier<'d> {
    finder: RuleFinder<'d>,
    /// The copy's definitions, by their source and whether they have its rules.
    targets: IndexMap<(*const Value, bool), &'d Value>,
    rules: IndexSet<Value>,
}

impl Copier<'_> {
    /// Copies a schema, and adds its rules as keywords if `guards` is set.
    fn copy(&mut self, schema: &Value, guards: bool) -> Value {
        let Value::Object(keywords) = schema else { return schema.clone() };
        let mut copy = Keywords::new();
        for (keyword, value) in keywords {
            let value = match &**keyword {
                "$defs" | "definitions" | "$id" | "$schema" | RULE | BREAKS_RULE => continue,
                "$ref" => self.reference(value, guards),
                "not" | "if" | "oneOf" | "contains" => self.copy_inside(keyword, value, false),
                _ => self.copy_inside(keyword, value, guards),
            };
            copy.insert(keyword.clone(), value);
        }
        let additions = if guards { self.additions(keywords) } else { Vec::new() };
        for addition in additions {
            match addition {
                // Each level of `allOf` counts against the limits on a schema.
                Value::Object(one)
                    if one.len() == 1 && !one.keys().any(|it| copy.contains_key(it)) =>
                {
                    copy.extend(one);
                }
                addition => {
                    let all = copy.entry("allOf").or_insert(json!([]));
                    all.as_array_mut().into_iter().for_each(|all| all.push(addition.clone()));
                }
            }
        }
        copy.into()
    }

    fn copy_inside(&mut self, keyword: &str, value: &Value, guards: bool) -> Value {
        let mut copy = value.clone();
        for schema in subschemas_mut(keyword, &mut copy) {
            *schema = self.copy(schema, guards);
        }
        copy
    }

    fn reference(&mut self, reference: &Value, guards: bool) -> Value {
        let Some((_, target)) = target(self.finder.root, reference) else {
            return reference.clone();
        };
        let guards = guards && self.finder.targets.contains(&from_ref(target));
        let (position, _) = self.targets.insert_full((from_ref(target), guards), target);
        format!("#/$defs/{position}").into()
    }

    /// The schemas that a value must fit besides the copy of these keywords.
    fn additions(&mut self, keywords: &Keywords) -> Vec<Value> {
        let mut additions: Vec<_> =
            rules(keywords).map(|rule| json!({RULE: self.rules.insert_full(rule).0})).collect();
        for keyword in ["oneOf", "if", "contains"] {
            let has_rules =
                |it: &&Value| subschemas(keyword, it).iter().any(|it| self.finder.finds(it));
            let Some(value) = keywords.get(keyword).filter(has_rules) else { continue };
            let guarded = self.copy_inside(keyword, value, true);
            additions.push(match keyword {
                "oneOf" => json!({"anyOf": guarded}),
                "if" => json!({"if": self.copy(value, false), "then": guarded}),
                // `items` would hide every item from `unevaluatedItems`.
                _ => {
                    let unsafe_item = json!({"allOf": [self.copy(value, false)], "not": guarded});
                    json!({"not": {"type": "array", "contains": unsafe_item, BREAKS_RULE: true}})
                }
            });
        }
        additions
    }
}
