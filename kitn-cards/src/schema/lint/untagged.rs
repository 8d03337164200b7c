//! Whether serde can reach each variant of an untagged enum. It takes the first that it can build,
//! and knows nothing of our constraints.

use crate::base::text::{Message, each, same};
use crate::schema::{Members, Node, Peeled, Shape};

const OPEN: &str = "it ignores the fields that a variant lacks";

/// What serde makes of a later variant's values when it tries an earlier variant on them.
#[derive(Clone, Copy)]
enum Attempt {
    /// It fails, at least for some values, or the types do not tell. The reader handles those
    /// cases.
    Fails,
    /// It succeeds, and the values do fit the earlier variant.
    Fits,
    /// It succeeds where it should not, for this reason.
    Steals(&'static str),
}

/// Whether an earlier variant takes the values of the one at `position`. `names` are those of the
/// untagged variants up to this one.
pub const fn shadowed(node: &Node<'_>, position: usize, names: &[&str]) -> Message {
    let (Shape::Union(variants, _), [earlier @ .., own]) = (Peeled::of(node, None).shape, names)
    else {
        return Message::NONE;
    };
    let (later, mut at) = (Peeled::of(&variants[position], None), position - earlier.len());
    each!(for name in earlier {
        let first = Peeled::of(&variants[at], None);
        if let Attempt::Steals(reason) = attempt(&first, &later, 0) {
            let close = match same(reason, OPEN) {
                true => ", or close the earlier variant with `#[serde(deny_unknown_fields)]`",
                false => "",
            };
            return Message::of(&[
                "serde would read a `",
                own,
                "` as the earlier variant `",
                name,
                "`, because ",
                reason,
                ": put `",
                own,
                "` first, or tag the enum with `#[serde(tag = \"kind\")]`",
                close,
            ]);
        }
        at += 1;
    });
    Message::NONE
}

const fn attempt(earlier: &Peeled<'_>, later: &Peeled<'_>, depth: usize) -> Attempt {
    const UNCONSTRAINED: &str = "it does not know a variant's constraints";
    let is_scalar = !matches!(earlier.shape, Shape::Object(_));
    // A named scalar may have a `Deserialize` that refuses more than its shape says.
    if depth > 4 || earlier.is_converted() || (is_scalar && earlier.links > 0) {
        return Attempt::Fails;
    }
    let inner = match (earlier.shape, later.shape) {
        (Shape::Number(narrow), Shape::Number(wide)) if *narrow < *wide => {
            Attempt::Steals("it rounds any number to fit an `f32`")
        }
        (Shape::Integer(own), Shape::Integer(other))
            if own.min <= other.min && own.max >= other.max && !own.nonzero =>
        {
            Attempt::Fits
        }
        (Shape::Any, _)
        | (Shape::Boolean, Shape::Boolean)
        | (Shape::Number(_), Shape::Number(_) | Shape::Integer(_))
        | (Shape::String, Shape::String | Shape::Literals(_)) => Attempt::Fits,
        (Shape::Array(own), Shape::Array(other))
        | (
            Shape::Map { key: Node { shape: Shape::String, facets: [] }, value: own },
            Shape::Map { value: other, .. },
        ) => attempt(&earlier.item(own, None), &later.item(other, None), depth + 1),
        (Shape::Object(_), _) if Members::forms(earlier.shape) == 1 => {
            object(earlier, later, depth)
        }
        _ => Attempt::Fails,
    };
    match inner {
        // Inside a field, the same constraints may well be on both sides.
        Attempt::Fits if earlier.facets.constrain() && depth > 0 && later.facets.constrain() => {
            inner
        }
        Attempt::Fits if earlier.facets.constrain() => Attempt::Steals(UNCONSTRAINED),
        _ => inner,
    }
}

const fn object(earlier: &Peeled<'_>, later: &Peeled<'_>, depth: usize) -> Attempt {
    let own = Members::of(earlier.shape, 0);
    match (earlier.shape, later.shape) {
        (_, Shape::Object(_)) if Members::forms(later.shape) == 1 && own.rest.is_none() => {
            members(&own, &Members::of(later.shape, 0), depth)
        }
        // A variant's own fields, and a struct that flattens, are never read from a list.
        (Shape::Object(object), Shape::Array(_) | Shape::Tuple(_))
            if earlier.links > 0 && !object.flattens && takes_list(&own, later, depth) =>
        {
            Attempt::Steals("it reads a struct from a list too")
        }
        _ => Attempt::Fails,
    }
}

const fn members(own: &Members<'_>, other: &Members<'_>, depth: usize) -> Attempt {
    let (mut result, mut shared, mut index) = (Attempt::Fits, 0, 0);
    while index < own.len() {
        let property = own.property(index);
        let peeled = Peeled::property(property, None);
        match other.named(property.name) {
            Some(theirs) => {
                shared += 1;
                match attempt(&peeled, &Peeled::property(theirs, None), depth + 1) {
                    Attempt::Fails => return Attempt::Fails,
                    Attempt::Fits => {}
                    steals => result = steals,
                }
            }
            // Reading makes serde fail on a field that an open variant lacks.
            None if !peeled.is_optional(property) => return Attempt::Fails,
            None if depth == 0 && !other.closed && other.rest.is_none() => return Attempt::Fails,
            None => {}
        }
        index += 1;
    }
    match shared < other.len() || other.rest.is_some() {
        true if own.closed => Attempt::Fails,
        true => Attempt::Steals(OPEN),
        false => result,
    }
}

/// Whether some valid list gives the struct its fields in order.
const fn takes_list(own: &Members<'_>, list: &Peeled<'_>, depth: usize) -> bool {
    let mut index = 0;
    while index < own.len() {
        let property = own.property(index);
        let item = match list.shape {
            Shape::Array(_) if property.is_defaulted() => {
                return index > 0 || !list.facets.has(crate::Keyword::MinItems);
            }
            Shape::Array(item) => list.item(item, None),
            Shape::Tuple(items) if index < items.len() => Peeled::of(&items[index], None),
            _ => return property.is_defaulted(),
        };
        if let Attempt::Fails = attempt(&Peeled::property(property, None), &item, depth + 1) {
            return false;
        }
        index += 1;
    }
    match list.shape {
        Shape::Tuple(items) => items.len() == index,
        _ => index > 0 || !list.facets.has(crate::Keyword::MinItems),
    }
}
