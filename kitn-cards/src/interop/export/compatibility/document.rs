//! Expands references and unions, so that two spellings of one schema compare as equal.

use std::cell::Cell;
use std::ptr;

use indexmap::IndexMap;
use serde_json::Value;

use super::alternative::{Alternative, Keywords};
use super::keyword::{Role, role, schema_without_prose};

/// Unions beside unions multiply, so a small schema can have very many alternatives.
const MAX_STEPS: usize = 1_000_000;
pub(super) const MAX_DEPTH: usize = 128;

/// A schema is past a limit, or has a reference that leads nowhere.
pub(super) struct Incomparable;

pub(super) struct Document<'a> {
    root: &'a Value,
    steps: Cell<usize>,
}

/// Schemas that all apply, after one choice from each union.
#[derive(Clone, Default)]
struct Choice<'a> {
    parts: Vec<&'a Keywords>,
    exclusive: bool,
}

impl<'a> Document<'a> {
    pub(super) fn new(root: &'a Value) -> Self {
        Self { root, steps: Cell::new(0) }
    }

    pub(super) fn spend(&self, steps: usize) -> Result<(), Incomparable> {
        self.steps.set(self.steps.get().saturating_add(steps));
        if self.steps.get() > MAX_STEPS { Err(Incomparable) } else { Ok(()) }
    }

    pub(super) fn resolve(&self, reference: &Value) -> Option<&'a Value> {
        self.root.pointer(reference.as_str()?.strip_prefix('#')?)
    }

    /// The forms of a value that fits all of these schemas.
    pub(super) fn alternatives(
        &self,
        schemas: &[&'a Value],
    ) -> Result<Vec<Alternative<'a>>, Incomparable> {
        let mut alternatives = Vec::new();
        for choice in self.all_of(vec![Choice::default()], schemas.iter().copied(), 0)? {
            let split = Alternative::split(&choice.parts, choice.exclusive);
            self.spend(split.len())?;
            alternatives.extend(split);
        }
        Ok(alternatives)
    }

    fn all_of(
        &self,
        mut choices: Vec<Choice<'a>>,
        schemas: impl IntoIterator<Item = &'a Value>,
        depth: usize,
    ) -> Result<Vec<Choice<'a>>, Incomparable> {
        for schema in schemas {
            for choice in std::mem::take(&mut choices) {
                choices.extend(self.expand(choice, schema, depth + 1)?);
            }
        }
        Ok(choices)
    }

    fn expand(
        &self,
        mut choice: Choice<'a>,
        schema: &'a Value,
        depth: usize,
    ) -> Result<Vec<Choice<'a>>, Incomparable> {
        self.spend(1 + choice.parts.len())?;
        let keywords = match schema {
            _ if depth > MAX_DEPTH => return Err(Incomparable),
            Value::Bool(false) => return Ok(Vec::new()),
            // A schema that already applies adds nothing, which ends a cycle of references.
            Value::Object(own) if !choice.parts.iter().any(|part| ptr::eq(*part, own)) => own,
            _ => return Ok(vec![choice]),
        };
        choice.parts.push(keywords);
        let branches = |name| {
            let list = keywords.get(name).filter(|list| role(name, list) == Role::Applicator);
            list.and_then(Value::as_array)
        };
        let reference = keywords.get("$ref").filter(|it| role("$ref", it) == Role::Applicator);
        let target = reference.map(|it| self.resolve(it).ok_or(Incomparable)).transpose()?;
        let all = target.into_iter().chain(branches("allOf").into_iter().flatten());
        let mut choices = self.all_of(vec![choice], all, depth)?;
        for name in ["anyOf", "oneOf"] {
            let Some(branches) = branches(name) else { continue };
            for mut choice in std::mem::take(&mut choices) {
                choice.exclusive |= name == "oneOf";
                for branch in branches {
                    choices.extend(self.expand(choice.clone(), branch, depth + 1)?);
                }
            }
        }
        Ok(choices)
    }

    /// What the references in a keyword lead to, for a keyword that is compared by its text.
    pub(super) fn targets(&self, name: &'a str, value: &'a Value) -> IndexMap<&'a str, Value> {
        let (mut targets, mut waiting) = (IndexMap::new(), vec![(name, value)]);
        while let Some((name, value)) = waiting.pop() {
            match value {
                Value::String(text) if is_reference(name) && !targets.contains_key(&**text) => {
                    // An anchor, or a URI with the document's own id, could be anywhere in it.
                    let target = self.resolve(value).unwrap_or(self.root);
                    targets.insert(&**text, schema_without_prose(target));
                    waiting.push(("", target));
                }
                Value::Array(items) => waiting.extend(items.iter().map(|item| ("", item))),
                Value::Object(all) => waiting.extend(all.iter().map(|(key, it)| (&**key, it))),
                _ => {}
            }
        }
        targets
    }
}

fn is_reference(name: &str) -> bool {
    matches!(name, "$ref" | "$dynamicRef" | "$recursiveRef")
}
