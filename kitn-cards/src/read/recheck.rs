//! serde can build something other than what was checked: it fills in defaults, merges equal keys,
//! converts, and takes the first untagged variant that it can. So where a type allows any of that,
//! the built value is written out and checked again.

use std::collections::{HashMap, HashSet};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::check::Checker;
use super::json::{Json, JsonRef, Node};
use super::plan::{Id, ShapePlan};
use super::{Options, Plan, Serialized, UNLIMITED, check_json, round_trip};
use crate::base::issue::{Issue, Path, Segment, Tier};
use crate::schema::Audience;
use crate::schema::data::Built;
use crate::{CardData, Issues, Keyword, Limits};

pub(super) struct Recheck<'a> {
    pub(super) plan: &'a Plan,
    pub(super) checked: &'a Json,
    /// The built value's untagged enums.
    pub(super) variants: &'a [Built],
    pub(super) options: Options,
    pub(super) limits: &'a Limits,
}

impl Recheck<'_> {
    /// Adds the issues that only the built value shows.
    pub(super) fn run<T: CardData + Serialize + DeserializeOwned>(
        &self,
        value: &T,
        issues: &mut Vec<Issue>,
    ) {
        // A card with only soft issues can still be drawn and stored.
        let may_be_stored = issues.iter().all(|issue| issue.tier == Tier::Soft)
            && self.limits.depth <= UNLIMITED.depth;
        match Serialized::of(value, Audience::Server) {
            Ok(Serialized { json: written, .. }) => {
                // The rules would only find what follows from a value that does not read back.
                match may_be_stored.then(|| round_trip::issue::<T>(&written)).flatten() {
                    Some(issue) => issues.push(issue),
                    None => self.compare(&written, issues),
                }
            }
            Err(error) => issues.push(Issue::unwritable(error)),
        }
        Issues::cap(issues, self.limits.issues);
    }

    fn compare(&self, written: &Json, issues: &mut Vec<Issue>) {
        let Self { plan, checked, variants, options, limits } = *self;
        let limits = Limits { depth: limits.depth.max(UNLIMITED.depth), ..*limits };
        // Server fields that are still to be filled in are not judged.
        let options = Options {
            audience: options.audience,
            drops_unknown_keys: true,
            is_recheck: true,
            ..Options::EXACT
        };
        let again = check_json(plan, written.clone(), options, &limits);
        let lost = again.value.iter().flat_map(|again| losses(plan, checked, again, variants));
        let mut add = |found: &mut dyn Iterator<Item = Issue>| {
            // An issue is dropped if a known one at or under its path covers it.
            let covers = |known: &Issue, new: &Issue| {
                known.path.starts_with(&new.path)
                    && (known.keyword == new.keyword || known.tier == Tier::Hard)
            };
            let is_new = |new: &Issue| !issues.iter().any(|known| covers(known, new));
            let new: Vec<_> = found.take(Limits::DEFAULT.issues + 1).filter(is_new).collect();
            issues.extend(new);
        };
        add(&mut variant_issues(plan, written, variants, options).into_iter());
        add(&mut again.issues.iter().cloned());
        add(&mut { lost });
    }
}

/// An untagged enum's value must keep the rules of the variant that it turned out to be.
fn variant_issues(plan: &Plan, written: &Json, variants: &[Built], options: Options) -> Vec<Issue> {
    if variants.is_empty() {
        return Vec::new();
    }
    let mut checker = Checker::new(plan, written.clone(), options, &UNLIMITED);
    let (mut index, mut issues) = (Index::default(), Vec::new());
    for Built { path, union, position, is_merged } in variants {
        let plan = Plan::of(union);
        let (ShapePlan::Union(union), Some(at)) =
            (&plan[plan.root].shape, index.find(written, path))
        else {
            continue;
        };
        for mut issue in checker.issues_as((plan, union.variants[*position].id), at, *is_merged) {
            issue.path.prepend_path(path);
            issues.push(Issue { tier: Tier::Hard, ..issue });
        }
        if issues.len() > Limits::DEFAULT.issues {
            break;
        }
    }
    issues
}

/// The children of each container that has been looked into, so that finding many paths is linear.
#[derive(Default)]
struct Index(HashMap<usize, HashMap<Segment, usize>>);

impl Index {
    fn find(&mut self, json: &Json, path: &Path) -> Option<usize> {
        path.segments().try_fold(0, |at, segment| {
            let children = self.0.entry(at).or_insert_with(|| {
                let items =
                    json.at(at).items().enumerate().map(|(index, it)| (index.into(), it.at));
                items.chain(json.at(at).members().map(|(key, it)| (key.into(), it.at))).collect()
            });
            children.get(segment).copied()
        })
    }
}

/// As much of a value as tells one variant from another.
#[derive(Clone, Copy, PartialEq)]
enum Outline {
    /// With the plan that it was checked as.
    Object(u32),
    Array,
    /// A string, a boolean or a number other than zero.
    Scalar,
    /// `null` or zero.
    Nothing,
}

impl Outline {
    fn of(node: Node) -> Self {
        match node {
            Node::Object { plan, .. } => Self::Object(plan),
            Node::Array { .. } => Self::Array,
            Node::Null | Node::Some | Node::Integer(0) | Node::Float(0.0, _) => Self::Nothing,
            _ => Self::Scalar,
        }
    }
}

/// How many values have an outline, and where the first is.
struct OutlineCount {
    outline: Outline,
    count: usize,
    first: usize,
}

/// All the values that one chain of fields leads to. Sets and maps reorder what they hold, so
/// values cannot be compared one by one.
#[derive(Default)]
struct Census<'j> {
    outlines: Vec<OutlineCount>,
    /// Whether serde chose among untagged variants here.
    is_untagged: bool,
    /// The first container that has items or map entries, how many do, and their entries in all.
    first: usize,
    containers: usize,
    entries: usize,
    /// By the object's plan and the field's name.
    fields: HashMap<(u32, &'j str), Census<'j>>,
    inside: Option<Box<Census<'j>>>,
}

type Loss = (usize, Keyword, &'static str);

impl<'j> Census<'j> {
    fn add(&mut self, value: JsonRef<'j>, plan: &Plan, untagged: &HashSet<usize>) {
        self.is_untagged |= untagged.contains(&value.at);
        let (outline, entries) = (Outline::of(value.node()), self.entries);
        match self.outlines.iter_mut().find(|counted| counted.outline == outline) {
            Some(counted) => counted.count += 1,
            None => self.outlines.push(OutlineCount { outline, count: 1, first: value.at }),
        }
        for item in value.items() {
            self.add_entry(item, plan, untagged);
        }
        for (key, member) in value.members() {
            match outline {
                Outline::Object(id)
                    if plan[Id(id)].object().is_some_and(|it| it.find(key).is_some()) =>
                {
                    self.fields.entry((id, key)).or_default().add(member, plan, untagged)
                }
                _ => self.add_entry(member, plan, untagged),
            }
        }
        if self.entries > entries {
            self.first = if self.containers == 0 { value.at } else { self.first };
            self.containers += 1;
        }
    }

    fn add_entry(&mut self, value: JsonRef<'j>, plan: &Plan, untagged: &HashSet<usize>) {
        self.entries += 1;
        self.inside.get_or_insert_default().add(value, plan, untagged);
    }

    /// A value that was built with another outline. Outside an untagged enum only objects are
    /// compared, because a conversion may well make a list of one value.
    fn changed(&self, built: &Self, is_untagged: bool) -> Option<usize> {
        let counts = |it: &&OutlineCount| is_untagged || matches!(it.outline, Outline::Object(_));
        let total =
            |all: &Self| all.outlines.iter().filter(counts).map(|it| it.count).sum::<usize>();
        let mut left_out = total(self).saturating_sub(total(built));
        self.outlines.iter().filter(counts).find_map(|own| {
            let same = built.outlines.iter().find(|it| it.outline == own.outline);
            let missing = own.count.saturating_sub(same.map_or(0, |it| it.count));
            let is_changed = missing > left_out;
            left_out = left_out.saturating_sub(missing);
            is_changed.then_some(own.first)
        })
    }

    /// A field that serde leaves out or fills in changes the counts, and is no loss.
    fn compare(&self, built: &Self, in_untagged: bool, found: &mut Vec<Loss>) {
        let is_untagged = in_untagged || built.is_untagged;
        if let Some(at) = self.changed(built, is_untagged) {
            let message = "would be read as another variant than the one that it fits";
            return found.push((at, Keyword::AnyOf, message));
        }
        let filled = built.containers.checked_sub(self.containers);
        if filled.is_some_and(|filled| self.entries + filled > built.entries) {
            let message = "has two keys or items that mean the same, so one would be lost";
            return found.push((self.first, Keyword::UniqueItems, message));
        }
        for (key, own) in &self.fields {
            built.fields.get(key).inspect(|built| own.compare(built, false, found));
        }
        if let (Some(own), Some(built)) = (&self.inside, &built.inside) {
            own.compare(built, is_untagged, found);
        }
    }
}

/// What the built value lacks of the checked one.
fn losses(
    plan: &Plan,
    checked: &Json,
    built: &Json,
    variants: &[Built],
) -> impl Iterator<Item = Issue> {
    let mut index = Index::default();
    let untagged = variants.iter().filter_map(|it| index.find(built, &it.path)).collect();
    let (mut own, mut theirs, mut found) = (Census::default(), Census::default(), Vec::new());
    own.add(checked.root(), plan, &HashSet::new());
    theirs.add(built.root(), plan, &untagged);
    own.compare(&theirs, false, &mut found);
    found.sort_unstable();
    found.into_iter().map(|(at, keyword, message)| Issue {
        path: checked.path_to(at),
        keyword,
        ..Issue::hard(message)
    })
}
