//! serde can build something other than what was checked: it fills in defaults, merges equal keys,
//! converts, and takes the first untagged variant that it can. So where a type allows any of that,
//! the built value is written out and checked again.

use std::collections::HashMap;

use super::check::Checker;
use super::json::{Json, JsonRef, Node};
use super::plan::Shape;
use super::{Options, Plan, UNLIMITED, check_json};
use crate::base::issue::{Issue, Path, Segment, Tier};
use crate::schema::data::Built;
use crate::{Keyword, Limits};

/// Adds the issues that only the `written` value shows.
pub(super) fn recheck(
    plan: &Plan,
    checked: &Json,
    written: &Json,
    variants: &[Built],
    limits: &Limits,
    issues: &mut Vec<Issue>,
) {
    let limits = Limits { depth: limits.depth.max(UNLIMITED.depth), ..*limits };
    let again = check_json(plan, written.clone(), Options::EXACT, &limits);
    let lost = again.value.iter().flat_map(|again| losses(checked, again));
    let mut add = |found: &mut dyn Iterator<Item = Issue>| {
        // One that is at or under the same place says it better.
        let covers = |known: &Issue, new: &Issue| {
            known.path.starts_with(&new.path)
                && (known.keyword == new.keyword || known.tier == Tier::Hard)
        };
        let is_new = |new: &Issue| !issues.iter().any(|known| covers(known, new));
        let new: Vec<_> = found.take(Limits::DEFAULT.issues + 1).filter(is_new).collect();
        issues.extend(new);
    };
    add(&mut variant_issues(plan, written, variants).into_iter());
    add(&mut again.issues.iter().cloned());
    add(&mut { lost });
}

/// An untagged enum's value must keep the rules of the variant that it turned out to be.
fn variant_issues(plan: &Plan, written: &Json, variants: &[Built]) -> Vec<Issue> {
    if variants.is_empty() {
        return Vec::new();
    }
    let mut checker = Checker::new(plan, written.clone(), Options::EXACT, &UNLIMITED);
    let (mut index, mut issues) = (Index::default(), Vec::new());
    for Built { path, union, position, is_merged } in variants {
        let plan = Plan::of(union);
        let (Shape::Union(union), Some(at)) = (&plan[plan.root].shape, index.find(written, path))
        else {
            continue;
        };
        for mut issue in checker.issues_as((plan, union.variants[*position].id), at, *is_merged) {
            path.segments().rev().for_each(|segment| issue.path.prepend(segment.clone()));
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

/// All the containers that one chain of fields leads to. Sets and maps reorder what they hold, so
/// values cannot be compared one by one.
#[derive(Default)]
struct Census<'j> {
    /// The first container, and how many there are that are not empty.
    first: usize,
    containers: usize,
    /// Their items and map entries in all, and the sum of the plans that they were checked as.
    entries: usize,
    plans: u64,
    fields: HashMap<&'j str, Census<'j>>,
    inside: Option<Box<Census<'j>>>,
}

impl<'j> Census<'j> {
    fn add(&mut self, value: JsonRef<'j>) {
        if value.node().len() == 0 {
            return;
        }
        self.first = if self.containers == 0 { value.at } else { self.first };
        self.containers += 1;
        if let Node::Object { plan, .. } = value.node() {
            self.plans += u64::from(plan);
        }
        for item in value.items() {
            self.add_entry(item);
        }
        for (key, member) in value.members() {
            match value.json.nodes[member.at - 1] {
                Node::Field(_) => self.fields.entry(key).or_default().add(member),
                _ => self.add_entry(member),
            }
        }
    }

    fn add_entry(&mut self, value: JsonRef<'j>) {
        self.entries += 1;
        self.inside.get_or_insert_default().add(value);
    }

    /// A field that serde leaves out or fills in changes the count of containers, and is no loss.
    fn compare(&self, built: &Self, found: &mut Vec<(usize, Keyword, &'static str)>) {
        if self.containers == built.containers && self.entries > built.entries {
            let message = "has two keys or items that mean the same, so one would be lost";
            return found.push((self.first, Keyword::UniqueItems, message));
        }
        if self.containers == built.containers && self.plans != built.plans {
            let message = "would be read as another variant than the one that it fits";
            return found.push((self.first, Keyword::AnyOf, message));
        }
        let fields =
            self.fields.iter().filter_map(|(key, own)| Some((own, built.fields.get(key)?)));
        for (own, built) in fields.chain(self.inside.as_deref().zip(built.inside.as_deref())) {
            own.compare(built, found);
        }
    }
}

/// What the built value lacks of the checked one.
fn losses(checked: &Json, built: &Json) -> impl Iterator<Item = Issue> {
    let [own, theirs] = [checked, built].map(|json| {
        let mut census = Census::default();
        census.add(json.root());
        census
    });
    let mut found = Vec::new();
    own.compare(&theirs, &mut found);
    found.sort_unstable();
    found.into_iter().map(|(at, keyword, message)| Issue {
        path: checked.path_to(at),
        keyword,
        ..Issue::hard(message)
    })
}
