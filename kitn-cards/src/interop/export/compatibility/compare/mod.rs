//! Walks an old and a new schema together, and finds where one takes what the other does not.

mod bounds;
mod members;
mod rules;
mod union;

use indexmap::IndexSet;
use serde_json::Value;

use super::alternative::{Alternative, Identity, JsonType};
use super::document::{Document, Incomparable, MAX_DEPTH};
use super::keyword::schema_without_prose;
use super::{ChangeKind, SchemaPath, SchemaStep};

type Compared = Result<(), Incomparable>;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Effect {
    /// A value of the old schema may be refused, or read differently.
    pub(super) narrows: bool,
    /// A value of the new schema may be one that the old did not allow.
    pub(super) widens: bool,
}

impl Effect {
    const NONE: Self = Self { narrows: false, widens: false };
    const NARROWS: Self = Self { narrows: true, widens: false };
    const WIDENS: Self = Self { narrows: false, widens: true };
    const BOTH: Self = Self { narrows: true, widens: true };

    /// The effect of a constraint that now holds, or no longer does.
    fn of_constraint(holds: bool) -> Self {
        if holds { Self::NARROWS } else { Self::WIDENS }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Difference {
    pub(super) path: SchemaPath,
    pub(super) kind: ChangeKind,
    pub(super) effect: Effect,
}

pub(super) fn differences(old: &Value, new: &Value) -> IndexSet<Difference> {
    if schema_without_prose(old) == schema_without_prose(new) {
        return IndexSet::new();
    }
    let mut comparison = Comparison {
        old: Document::new(old),
        new: Document::new(new),
        path: SchemaPath::default(),
        seen: IndexSet::new(),
        found: Vec::new(),
    };
    if old.get("$schema").zip(new.get("$schema")).is_some_and(|(old, new)| old != new) {
        comparison.report(ChangeKind::NotUnderstood("$schema".to_owned()), Effect::BOTH);
    }
    if let Err(Incomparable) = comparison.schemas(&[old], &[new]) {
        comparison.report(ChangeKind::Incomparable, Effect::BOTH);
    }
    // Alternatives share keywords, so several can find the same difference.
    comparison.found.into_iter().collect()
}

struct Comparison<'a> {
    old: Document<'a>,
    new: Document<'a>,
    path: SchemaPath,
    /// Each pair is compared once, which ends the walk of a recursive type.
    seen: IndexSet<(Identity, Identity)>,
    found: Vec<Difference>,
}

impl<'a> Comparison<'a> {
    fn report(&mut self, kind: ChangeKind, effect: Effect) {
        self.found.push(Difference { path: self.path.clone(), kind, effect });
    }

    fn keyword(&mut self, name: &str, from: Option<&Value>, to: Option<&Value>, effect: Effect) {
        let (name, from, to) = (name.to_owned(), from.cloned(), to.cloned());
        self.report(ChangeKind::Keyword { name, from, to }, effect);
    }

    fn under(&mut self, step: SchemaStep, compare: impl FnOnce(&mut Self) -> Compared) -> Compared {
        if self.path.0.len() >= MAX_DEPTH {
            return Err(Incomparable);
        }
        self.path.0.push(step);
        let compared = compare(self);
        self.path.0.pop();
        compared
    }

    /// Each side is a list of schemas that all apply, so an empty one takes any value.
    fn schemas(&mut self, old: &[&'a Value], new: &[&'a Value]) -> Compared {
        if old.is_empty() && new.is_empty() {
            return Ok(());
        }
        let (old, new) = (self.old.alternatives(old)?, self.new.alternatives(new)?);
        self.types(&old, &new);
        for json_type in JsonType::ALL {
            let [old, new] = [&old, &new]
                .map(|all| Vec::from_iter(all.iter().filter(|it| it.json_type == json_type)));
            if !old.is_empty() && !new.is_empty() {
                self.union(&old, &new)?;
            }
        }
        Ok(())
    }

    fn types(&mut self, old: &[Alternative<'a>], new: &[Alternative<'a>]) {
        let has = |all: &[Alternative<'_>], own| all.iter().any(|it| it.json_type == own);
        let is_typed = |it: &&Alternative<'_>| it.json_type != JsonType::Null;
        let exceeds = |own: &[Alternative<'_>], other: &[Alternative<'_>]| {
            own.iter().filter(is_typed).any(|it| !has(other, it.json_type))
        };
        let effect = Effect { narrows: exceeds(old, new), widens: exceeds(new, old) };
        if effect != Effect::NONE {
            let [from, to] = [old, new].map(|all| {
                let names: IndexSet<_> = all.iter().map(Alternative::type_name).collect();
                Vec::from_iter(names)
            });
            self.report(ChangeKind::Type { from, to }, effect);
        }
        let nullable = has(new, JsonType::Null);
        if nullable != has(old, JsonType::Null) {
            self.report(ChangeKind::Nullable(nullable), Effect::of_constraint(!nullable));
        }
    }

    /// Two alternatives of one JSON type, which do not list different values.
    fn pair(&mut self, old: &Alternative<'a>, new: &Alternative<'a>) -> Compared {
        self.old.spend(1)?;
        if !self.seen.insert((old.identity(), new.identity())) {
            return Ok(());
        }
        let listed = new.literal.is_some();
        if listed != old.literal.is_some() {
            self.report(ChangeKind::Listed(listed), Effect::of_constraint(listed));
        }
        if old.is_integer != new.is_integer {
            let (from, to) = (vec![old.type_name()], vec![new.type_name()]);
            self.report(ChangeKind::Type { from, to }, Effect::of_constraint(new.is_integer));
        }
        self.bounds(old, new);
        self.rules(old, new);
        match old.json_type {
            JsonType::Array => self.items(old, new),
            JsonType::Object => self.members(old, new),
            _ => Ok(()),
        }
    }
}
