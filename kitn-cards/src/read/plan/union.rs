//! How a union's variant is found. That is worked out from the variants' shapes, so it serves
//! serde's four taggings, flattened enums and documents alike.

use super::{Expect, Field, Id, Key, Name, ObjectPlan, Rest, Shape};
use crate::schema::Kinds;

#[derive(Clone)]
pub(crate) struct UnionPlan {
    pub(crate) variants: Vec<Id>,
    /// serde takes the first variant that it can build, whatever our constraints say.
    pub(crate) untagged: bool,
    pub(crate) selector: Selector,
}

/// What tells the variants that are objects apart.
#[derive(Clone)]
pub(crate) enum Selector {
    /// Only trying them.
    Trial,
    /// The value of one member.
    Tag(Key, Vec<(Name, Vec<Id>)>),
    /// The name of their only member.
    OnlyKey(Vec<(Name, Vec<Id>)>),
}

impl Selector {
    pub(super) fn infer(variants: &[Id], expects: &[Expect]) -> Self {
        let objects: Option<Vec<(Id, &ObjectPlan)>> = variants
            .iter()
            .filter(|id| expects[id.0 as usize].kinds.meets(Kinds::OBJECT))
            .map(|id| Some((*id, expects[id.0 as usize].object()?)))
            .collect();
        let Some(objects @ [(_, first), ..]) = objects.as_deref() else { return Self::Trial };
        for candidate in &first.fields {
            let tag = |object: &ObjectPlan| {
                let field = &object.fields[*object.by_name.get(&*candidate.key.name.text)?];
                match &expects[field.value.0 as usize].shape {
                    Shape::Literals(names) if !field.optional => Some(names.to_vec()),
                    _ => None,
                }
            };
            match group(objects, tag) {
                Some(groups) if groups.iter().any(|(_, ids)| ids.len() < objects.len()) => {
                    return Self::Tag(candidate.key.clone(), groups);
                }
                _ => {}
            }
        }
        let only_key = |object: &ObjectPlan| match (&object.fields[..], object.rest) {
            ([only @ Field { optional: false, .. }], Rest::Closed) => {
                Some(vec![only.key.name.clone()])
            }
            _ => None,
        };
        group(objects, only_key).map_or(Self::Trial, Self::OnlyKey)
    }
}

/// The objects under each name, if every object has names.
fn group(
    objects: &[(Id, &ObjectPlan)],
    names: impl Fn(&ObjectPlan) -> Option<Vec<Name>>,
) -> Option<Vec<(Name, Vec<Id>)>> {
    let mut groups = indexmap::IndexMap::<_, (Name, Vec<Id>)>::new();
    for (id, object) in objects {
        for name in names(object)? {
            groups.entry(name.text.clone()).or_insert((name, Vec::new())).1.push(*id);
        }
    }
    Some(groups.into_values().collect())
}

impl Expect {
    pub(crate) fn object(&self) -> Option<&ObjectPlan> {
        match &self.shape {
            Shape::Object(object) => Some(object),
            _ => None,
        }
    }

    /// A field that `earlier` requires and that serde never gets when this variant is read.
    pub(crate) fn rules_out<'e>(&self, earlier: &'e Self) -> Option<&'e str> {
        let own = self.object().filter(|own| !matches!(own.rest, Rest::Map { .. }))?;
        let mut required = earlier.object()?.fields.iter().filter(|field| !field.optional);
        required
            .find(|field| !own.by_name.contains_key(&*field.key.name.text))
            .map(|field| &*field.key.name.text)
    }
}
