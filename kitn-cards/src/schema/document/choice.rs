//! `anyOf` and `oneOf`, where nothing but a type stands beside them.

use serde_json::Value;

use super::{DocumentParser, PendingSchema, into_items};
use crate::Keyword;
use crate::schema::{Exclusion, Facet, Kinds, Members, Node, Peeled, Presence, Quirk, Shape};

impl<'a> DocumentParser<'a, '_> {
    pub(super) fn choice(&mut self, pending: &mut PendingSchema<'a>) -> Option<Shape<'a>> {
        let keyword = ["anyOf", "oneOf"].into_iter().find(|keyword| pending.has(keyword))?;
        let (members, shared_type) = (pending.left[keyword].as_array()?, pending.left.get("type"));
        let admits_type = |member: &Value| {
            member.is_object() && member.get("type").is_none_or(|own| Some(own) == shared_type)
        };
        if pending.constrains_beyond(&[keyword, "type"])
            || (shared_type.is_some() && !members.iter().all(admits_type))
        {
            return None;
        }
        let mut members = into_items(pending.left.shift_remove(keyword));
        if let Some(shared_type) = pending.left.shift_remove("type") {
            pending.quirks.push(Quirk::UnionBesideType);
            members
                .iter_mut()
                .filter(|member| member.get("$ref").is_none())
                .for_each(|member| member["type"] = self.copy(&shared_type).unwrap_or_default());
        }
        let mut variants: Vec<_> = members.into_iter().map(|member| self.node(member)).collect();
        let len = variants.len();
        variants.retain(|variant| self.as_written || !matches!(variant.shape, Shape::Never));
        match variants[..] {
            [] if len > 0 => return Some(Shape::Never),
            [only] if len > 1 => return Some(Shape::Same(self.arena.alloc(only))),
            _ => {}
        }
        let exclusion = match keyword {
            "anyOf" => Exclusion::AnyOf,
            _ if are_disjoint(&variants, &mut self.comparisons) => Exclusion::Disjoint,
            _ => Exclusion::OneOf,
        };
        let null = variants
            .iter()
            .position(|variant| matches!(variant, Node { shape: Shape::Null, facets: [] }));
        if let (Some(null), 2, Exclusion::AnyOf) = (null, variants.len(), exclusion) {
            return Some(Shape::Nullable(self.arena.alloc(variants.swap_remove(1 - null))));
        }
        Some(Shape::Union(self.list(variants), exclusion))
    }
}

fn are_disjoint(variants: &[Node<'_>], comparisons: &mut usize) -> bool {
    let peeled_variants: Vec<_> =
        variants.iter().map(|variant| Peeled::of(variant, None)).collect();
    peeled_variants.len() <= Members::MAX_FORMS
        && peeled_variants.iter().enumerate().all(|(index, peeled)| {
            peeled_variants[..index]
                .iter()
                .all(|earlier| disjoint(earlier, peeled, true, comparisons))
        })
}

/// Whether it is plain that no value fits both.
fn disjoint(
    left: &Peeled<'_>,
    right: &Peeled<'_>,
    look_inside: bool,
    comparisons: &mut usize,
) -> bool {
    match (
        left.shape,
        right.shape,
        left.facets.find(Keyword::Const),
        right.facets.find(Keyword::Const),
    ) {
        _ if !Kinds::of(left, None).meets(Kinds::of(right, None)) => true,
        _ if left.nullable && right.nullable => false,
        (Shape::Literals(a), Shape::Literals(b), ..) => {
            affords(a.values.len(), b.values.len(), comparisons)
                && a.values.iter().all(|a| b.values.iter().all(|b| a.value != b.value))
        }
        (Shape::Integer(_) | Shape::Boolean, _, Some(Facet::Const(a)), Some(Facet::Const(b))) => {
            !a.contains('.') && !b.contains('.') && a != b
        }
        (Shape::Object(_), Shape::Object(_), ..) if look_inside => {
            let (left, right) = (Members::of(left.shape, 0), Members::of(right.shape, 0));
            affords(left.len(), right.len(), comparisons)
                && (excludes(&left, &right, comparisons) || excludes(&right, &left, comparisons))
        }
        _ => false,
    }
}

/// Whether `one` requires a member that `other` cannot have.
fn excludes(one: &Members<'_>, other: &Members<'_>, comparisons: &mut usize) -> bool {
    let mut required = (0..one.len())
        .map(|index| one.property(index))
        .filter(|property| matches!(property.presence, Presence::Always));
    required.any(|own| match other.named(own.name) {
        Some(theirs) => disjoint(
            &Peeled::property(own, None),
            &Peeled::property(theirs, None),
            false,
            comparisons,
        ),
        None => other.closed,
    })
}

fn affords(left: usize, right: usize, comparisons: &mut usize) -> bool {
    *comparisons = comparisons.saturating_sub(left.saturating_mul(right));
    *comparisons > 0
}
