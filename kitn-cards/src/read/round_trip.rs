//! A card is stored as serde writes it, so that must read back as the same value. It does not if a
//! conversion runs only on reading, or if serde skips a value other than the default.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::index::children;
use super::json::{Json, JsonRef, Node};
use super::plan::{Id, MapPlan, Rest, ShapePlan};
use super::{Options, Plan, Serialized, Source, UNLIMITED, check_json, open};
use crate::base::issue::{Path, Segment};
use crate::schema::data::Context;
use crate::schema::{Audience, may_alter};
use crate::{CardData, Issue, Keyword, Limits, Tier};

const NOT_READ_BACK: &str = "would not be read back as it is stored: a type with `#[serde(from)]` or `try_from` needs an `into` that undoes the conversion, written as `#[serde(from = \"T\", into = \"T\")]`; add `into`, and make values only through the conversion";

/// The issues of a value that the app made, from the JSON that the server stores of it.
pub(crate) fn issues_of_written<T: CardData + Serialize + DeserializeOwned>(
    value: &T,
    written: Json,
    limits: &Limits,
    context: Context<'_>,
) -> Vec<Issue> {
    use Keyword::{AnyOf, Const, Enum, Required, Type};
    let (plan, options) =
        (Plan::of(T::NODE), Options { audience: Audience::Server, ..Options::EXACT });
    let kept = const { may_alter(T::NODE) }.then(|| written.clone());
    let mut issues = check_json(plan, written, options, limits)
        .typed(Some(value), plan, options, limits, context)
        .issues;
    // The recheck starts from the value as it was read back. And a type that is written in the wrong
    // shape has these issues, which do not say why.
    let leaves_open = |issue: &Issue| {
        issue.tier == Tier::Soft || matches!(issue.keyword, Type | Required | Enum | Const | AnyOf)
    };
    if const { may_alter(T::NODE) } && issues.iter().all(leaves_open) {
        issues.extend(kept.and_then(|written| issue::<T>(&written)));
    }
    issues
}

/// The issue, if opening this JSON and writing it again does not give the same.
pub(super) fn issue<T: CardData + Serialize + DeserializeOwned>(written: &Json) -> Option<Issue> {
    let opened = open::<T>(written.clone());
    let path = match opened.value.map(|value| Serialized::of(&value, Audience::Server)) {
        Some(Ok(again)) => difference(Plan::of(T::NODE), written, again.json)?,
        _ => opened.issues.into_iter().next().map(|issue| issue.path).unwrap_or_default(),
    };
    Some(Issue { path, ..Issue::hard(NOT_READ_BACK) })
}

/// The innermost place that differs, if any does.
fn difference(plan: &Plan, first: &Json, second: Json) -> Option<Path> {
    if first.root().digest() == second.root().digest() {
        return None;
    }
    // This marks each object with its plan.
    let planned = |json| check_json(plan, json, Options::of(Source::Rust), &UNLIMITED).value;
    let (Some(first), Some(second)) = (planned(first.clone()), planned(second)) else {
        return Some(Path::default());
    };
    let [mut own, mut theirs] =
        [&first, &second].map(|json| Planned { json: json.root(), id: Some(plan.root), plan });
    if own.digest() == theirs.digest() {
        return None;
    }
    let mut path = Path::default();
    while let Some((segment, own_child, their_child)) = own.differing_child(theirs) {
        path.push(segment);
        (own, theirs) = (own_child, their_child);
    }
    Some(path)
}

/// A value, and its plan where that is known.
#[derive(Clone, Copy)]
struct Planned<'a> {
    json: JsonRef<'a>,
    id: Option<Id>,
    plan: &'a Plan,
}

impl<'a> Planned<'a> {
    fn shape(self) -> Option<&'a ShapePlan> {
        match self.json.node() {
            Node::Object { plan, .. } => Some(&self.plan[Id(plan)].shape),
            _ => self.id.map(|id| &self.plan[id].shape),
        }
    }

    fn children(self) -> impl Iterator<Item = (Segment, Self)> {
        children(self.json).map(move |(segment, json)| {
            let id = match (self.shape(), &segment) {
                (Some(ShapePlan::Array(array)), Segment::Index(_)) => Some(array.item),
                (Some(ShapePlan::Tuple(items)), Segment::Index(at)) => items.get(*at).copied(),
                (Some(ShapePlan::Object(object)), Segment::Key(key)) => {
                    match (object.find(key), object.rest) {
                        (Some((field, _)), _) => Some(field.value),
                        (None, Rest::Map(MapPlan { value, .. })) => Some(value),
                        (None, _) => None,
                    }
                }
                _ => None,
            };
            (segment, Self { json, id, ..self })
        })
    }

    /// Whether the place of a child counts. Any list may be a `HashSet`, whose order varies.
    fn has_places(self) -> bool {
        match (self.json.node(), self.shape()) {
            (Node::Object { .. }, _) | (_, Some(ShapePlan::Tuple(_))) => true,
            (_, Some(ShapePlan::Array(array))) => array.min == array.max && !array.unique,
            _ => false,
        }
    }

    fn child_digest(self, (segment, child): &(Segment, Self)) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.has_places().then_some(segment), child.digest()).hash(&mut hasher);
        hasher.finish()
    }

    fn digest(self) -> u64 {
        let children = self.children().map(|child| self.child_digest(&child));
        children.reduce(u64::wrapping_add).unwrap_or_else(|| self.json.digest())
    }

    /// The first child that the other value lacks, and what that has in its place.
    fn differing_child(self, other: Self) -> Option<(Segment, Self, Self)> {
        let theirs: HashSet<_> = other.children().map(|it| other.child_digest(&it)).collect();
        let (segment, own) = self.children().find(|it| !theirs.contains(&self.child_digest(it)))?;
        let (_, in_its_place) = other.children().find(|(theirs, _)| *theirs == segment)?;
        Some((segment, own, in_its_place))
    }
}
