//! How a union's variant is found. That is worked out from the variants' shapes, so it serves
//! serde's four taggings, flattened enums and documents alike.

use indexmap::IndexMap;

use super::{Field, Id, Name, Names, ObjectPlan, Plan, Rest, ShapePlan};
use crate::schema::Kinds;

const CONTAINERS: Kinds = Kinds::OBJECT.with(Kinds::ARRAY);

pub(crate) struct UnionPlan {
    pub(crate) variants: Vec<Variant>,
    /// The position of each variant.
    pub(crate) all: Vec<usize>,
    /// serde takes the first variant that it can build, whatever our constraints say.
    pub(crate) untagged: bool,
    pub(crate) selector: Selector,
}

pub(crate) struct Variant {
    pub(crate) id: Id,
    /// Earlier variants, each with a field that this one lacks. Given junk for that field first,
    /// serde drops the earlier variant at once, and this one ignores it.
    pub(crate) decoys: Vec<(usize, String)>,
}

impl Variant {
    pub(crate) fn deters(&self, earlier: usize) -> bool {
        self.decoys.iter().any(|(position, _)| *position == earlier)
    }
}

/// What tells the variants that are objects apart.
pub(crate) enum Selector {
    /// Nothing does, so each is tried.
    Trial,
    /// The value of one member.
    Tag(Name, Groups),
    /// The name of their only member.
    OnlyKey(Groups),
}

/// The positions of the variants under each name.
pub(crate) struct Groups {
    pub(crate) names: Names,
    positions: Vec<Vec<usize>>,
}

impl Groups {
    pub(crate) fn find(&self, name: &str, repairs: bool) -> Option<&[usize]> {
        self.names.find(name, repairs).map(|(index, _)| &self.positions[index][..])
    }

    /// `None` unless every object has names.
    fn of(
        objects: &[(usize, &ObjectPlan)],
        names: impl Fn(&ObjectPlan) -> Option<Vec<Name>>,
    ) -> Option<Self> {
        let mut groups = IndexMap::<_, (Name, Vec<usize>)>::new();
        for (position, object) in objects {
            for name in names(object)? {
                groups.entry(name.text.clone()).or_insert((name, Vec::new())).1.push(*position);
            }
        }
        let (names, positions) = groups.into_values().unzip();
        Some(Self { names: Names::new(names), positions })
    }
}

impl UnionPlan {
    /// Without what depends on the variants' plans, which may not be made yet.
    pub(super) fn new(ids: Vec<Id>, untagged: bool) -> Self {
        let variants: Vec<_> =
            ids.into_iter().map(|id| Variant { id, decoys: Vec::new() }).collect();
        Self { all: (0..variants.len()).collect(), variants, untagged, selector: Selector::Trial }
    }

    pub(super) fn linked(&self, plan: &Plan) -> Self {
        let variant = |(position, Variant { id, .. }): (usize, &Variant)| {
            let earlier = &self.variants[..if self.untagged { position } else { 0 }];
            let decoy = |(position, earlier): (usize, &Variant)| {
                Some((position, decoy(plan, plan[*id].object()?, plan[earlier.id].object()?)?))
            };
            Variant { id: *id, decoys: earlier.iter().enumerate().filter_map(decoy).collect() }
        };
        let variants = self.variants.iter().enumerate().map(variant).collect();
        Self {
            variants,
            all: self.all.clone(),
            untagged: self.untagged,
            selector: self.selector(plan),
        }
    }

    fn selector(&self, plan: &Plan) -> Selector {
        let objects: Option<Vec<_>> = (self.variants.iter().map(|it| &plan[it.id]).enumerate())
            .filter(|(_, variant)| variant.kinds.meets(Kinds::OBJECT))
            .map(|(position, variant)| Some((position, variant.object()?)))
            .collect();
        let Some(objects @ [(_, first), ..]) = objects.as_deref() else { return Selector::Trial };
        for candidate in &first.fields {
            let tag = |object: &ObjectPlan| {
                let (field, _) = object.find(&candidate.name.text)?;
                match &plan[field.value].shape {
                    ShapePlan::Literals(names) if !field.optional => Some(names.to_vec()),
                    _ => None,
                }
            };
            let narrows =
                |groups: &Groups| groups.positions.iter().any(|it| it.len() < objects.len());
            if let Some(groups) = Groups::of(objects, tag).filter(narrows) {
                return Selector::Tag(candidate.name.clone(), groups);
            }
        }
        let only_key = |object: &ObjectPlan| match (&object.fields[..], object.rest) {
            ([only @ Field { optional: false, .. }], Rest::Closed) => Some(vec![only.name.clone()]),
            _ => None,
        };
        Groups::of(objects, only_key).map_or(Selector::Trial, Selector::OnlyKey)
    }

    /// How many earlier variants serde may go deep into, although we had no need to try them.
    pub(crate) fn entered_in_vain(
        &self,
        plan: &Plan,
        chosen: usize,
        kind: Kinds,
        first_key: Option<&str>,
    ) -> usize {
        let nests = |field: &Field| plan[field.value].kinds.meets(CONTAINERS);
        let is_entered = |(position, object): &(usize, &ObjectPlan)| match (kind, &self.selector) {
            // serde reads a struct from a list too.
            (Kinds::ARRAY, _) => object.fields.first().is_some_and(nests),
            (Kinds::OBJECT, Selector::Tag(tag, _)) => {
                first_key != Some(&tag.text)
                    && !self.variants[chosen].deters(*position)
                    && object.fields.iter().any(nests)
            }
            _ => false,
        };
        let earlier = self.variants[..chosen].iter().enumerate();
        earlier.filter_map(|(at, it)| Some((at, plan[it.id].object()?))).filter(is_entered).count()
    }
}

/// A field of `earlier` that `own` lacks, unless serde soon fails for want of it anyway.
fn decoy(plan: &Plan, own: &ObjectPlan, earlier: &ObjectPlan) -> Option<String> {
    let lacking = earlier.fields.iter().filter(|field| own.find(&field.name.text).is_none());
    let field = lacking.min_by_key(|field| field.optional)?;
    let nests = own.fields.iter().any(|field| plan[field.value].kinds.meets(CONTAINERS));
    (matches!(own.rest, Rest::Open) && (field.optional || nests))
        .then(|| field.name.text.to_string())
}
