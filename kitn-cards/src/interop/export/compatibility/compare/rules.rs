//! Keywords that are compared by their text: rules, hints, and those that are not understood.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::{Comparison, Effect};
use crate::interop::export::compatibility::ChangeKind;
use crate::interop::export::compatibility::alternative::{Alternative, Keywords, list, same};
use crate::interop::export::compatibility::document::Document;
use crate::interop::export::compatibility::keyword::{
    Role, SCHEMES, role, schema_without_prose, without_prose,
};

/// One use of a keyword. Its text can stay the same while what it refers to changes.
struct Use<'a> {
    text: Value,
    targets: IndexMap<&'a str, Value>,
}

impl<'a> Comparison<'a> {
    pub(super) fn rules(&mut self, old: &Alternative<'a>, new: &Alternative<'a>) {
        self.schemes(old, new);
        let (old, new) = (uses(&self.old, old), uses(&self.new, new));
        for key @ &(name, role) in old.keys().chain(new.keys()).collect::<IndexSet<_>>() {
            let [old, new] = [&old, &new].map(|all| all.get(key).map_or(&[][..], Vec::as_slice));
            let (removed, added) = (missing(old, new), missing(new, old));
            for index in 0..removed.len().max(added.len()) {
                let (from, to) = (removed.get(index).copied(), added.get(index).copied());
                match role {
                    Role::Look => self.keyword(name, from, to, Effect::NONE),
                    Role::Rule => self.keyword(name, from, to, effect_of_rule(name, from, to)),
                    _ => self.report(ChangeKind::NotUnderstood(name.to_owned()), Effect::BOTH),
                }
            }
        }
    }

    fn schemes(&mut self, old: &Alternative<'a>, new: &Alternative<'a>) {
        let [from, to] = [old, new].map(|own| {
            let lists = own.stated(SCHEMES).map(|schemes| list(schemes).to_vec());
            lists.reduce(|all, next| all.into_iter().filter(|it| next.contains(it)).collect())
        });
        let exceeds = |own: &Option<Vec<Value>>, other: &Option<Vec<Value>>| match (own, other) {
            (Some(own), Some(other)) => own.iter().any(|scheme| !other.contains(scheme)),
            (_, other) => other.is_some(),
        };
        let effect = Effect { narrows: exceeds(&from, &to), widens: exceeds(&to, &from) };
        if effect != Effect::NONE {
            let (from, to) = (from.map(Value::Array), to.map(Value::Array));
            self.keyword(SCHEMES, from.as_ref(), to.as_ref(), effect);
        }
    }
}

fn uses<'a>(
    document: &Document<'a>,
    own: &Alternative<'a>,
) -> IndexMap<(&'a str, Role), Vec<Use<'a>>> {
    let mut uses = IndexMap::<_, Vec<_>>::new();
    for &part in &own.parts {
        for (name, value) in part {
            let role = role(name, value);
            let found = match role {
                Role::Rule if name == "if" => conditional(document, part),
                Role::Rule | Role::Look | Role::Unknown => {
                    Use { text: without_prose(name, value), targets: document.targets(name, value) }
                }
                Role::Note | Role::Applicator | Role::Compared => continue,
            };
            uses.entry((name.as_str(), role)).or_default().push(found);
        }
    }
    uses
}

fn conditional<'a>(document: &Document<'a>, part: &'a Keywords) -> Use<'a> {
    let clauses =
        ["if", "then", "else"].into_iter().filter_map(|name| Some((name, part.get(name)?)));
    Use {
        text: clauses.clone().map(|(name, schema)| (name, schema_without_prose(schema))).collect(),
        targets: clauses.flat_map(|(name, schema)| document.targets(name, schema)).collect(),
    }
}

/// The text of each of `own` that `other` lacks.
fn missing<'u>(own: &'u [Use<'_>], other: &[Use<'_>]) -> Vec<&'u Value> {
    let is_kept = |own: &Use<'_>| {
        other.iter().any(|it| same(&it.text, &own.text) && it.targets == own.targets)
    };
    own.iter().filter(|it| !is_kept(it)).map(|it| &it.text).collect()
}

/// Whether one pattern takes all that another does is not worked out, so a change counts both ways.
fn effect_of_rule(name: &str, from: Option<&Value>, to: Option<&Value>) -> Effect {
    match (from.and_then(Value::as_u64), to.and_then(Value::as_u64)) {
        (Some(from), Some(to)) if name == "multipleOf" => {
            Effect { narrows: !from.is_multiple_of(to), widens: !to.is_multiple_of(from) }
        }
        _ => Effect { narrows: to.is_some(), widens: from.is_some() },
    }
}
