//! Whether a constraint, or a value written in an attribute, suits the type that it is on.

use crate::Keyword;
use crate::base::rule::format::Format;
use crate::base::text::{Message, each, raise, same};
use crate::schema::{
    Facet, Facets, Kinds, Members, Node, Number, Peeled, Property, Range, Shape, Side,
};

/// Whether `facet`, which the user wrote as `key`, suits a value of `node`. `depth` counts the
/// `items(..)` around it, and `earlier` holds the limits written before it.
pub const fn facet<const N: usize>(
    node: &Node<'_>,
    depth: usize,
    key: &str,
    // It is passed by value, because each reference in a constant costs the user's build a constant
    // of its own.
    facet: Facet<'_>,
    earlier: [Facet<'_>; N],
) -> Message {
    let (facet, earlier) = (&facet, &earlier);
    if depth == 0 && plainly_suits(node, facet, earlier) {
        return Message::NONE;
    }
    let mut peeled = Peeled::of(node, None);
    let mut level = 0;
    while level < depth {
        match peeled.shape {
            Shape::Array(item) | Shape::Map { value: item, .. } => peeled = peeled.item(item, None),
            // The `items` itself is reported.
            _ => return Message::NONE,
        }
        level += 1;
    }
    if let (Facet::Bound(_, limit), true) = (facet, is_decimal(&peeled)) {
        if limit.exact().is_none() {
            return Message::of(&[
                "`",
                key,
                "` is beyond a `Decimal`, which holds 28 digits: round it",
            ]);
        }
    } else if let Some(suits) = misapplied(facet, peeled.shape) {
        let advice = advice(facet, peeled.shape);
        return Message::of(&[
            "`",
            key,
            "` is for ",
            suits,
            ", but this is ",
            name(peeled.shape),
            advice,
        ]);
    }
    match (facet, peeled.shape) {
        (Facet::Const(json) | Facet::Note(Keyword::Default, json), _) => {
            literal(&peeled, key, json)
        }
        (Facet::Format(name), _) if Format::named(name).is_none() => unknown_format(name),
        (Facet::UniqueBy(field), Shape::Array(item)) => unique_field(item, field),
        (Facet::Bound(keyword, limit), Shape::Integer(range))
            if !reaches(range, *keyword, *limit) =>
        {
            out_of_range(key, range)
        }
        (Facet::Bound(Keyword::MultipleOf, step), _) if step.as_f64() <= 0.0 => {
            Message::of(&["`multiple_of` must be above zero"])
        }
        (Facet::Count(..) | Facet::Bound(..), _) => crossed(key, facet, earlier, &peeled.facets),
        _ => Message::NONE,
    }
}

/// Raises the error of a [`facet`] with no `items(..)` around it and no limit before it. Most are
/// such, and one short call costs the user's build less to check.
#[track_caller]
pub const fn lone_facet(node: &Node<'_>, key: &str, lone: Facet<'_>) {
    if !plainly_suits(node, &lone, &[]) {
        raise(facet(node, 0, key, lone, []));
    }
}

/// A fast path that needs no peeling: a count or a pattern on a bare string or list.
const fn plainly_suits(node: &Node<'_>, facet: &Facet<'_>, earlier: &[Facet<'_>]) -> bool {
    let uncrossed = match (facet, earlier) {
        (Facet::Count(..) | Facet::Pattern(_), []) => true,
        (Facet::Count(Keyword::MaxLength | Keyword::MaxItems, max), [Facet::Count(_, min)]) => {
            *min <= *max
        }
        _ => false,
    };
    uncrossed && matches!(node.facets, []) && misapplied(facet, &node.shape).is_none()
}

/// With `#[serde(default)]`, an absent field is empty or zero, and is then written as that.
pub const fn empty_default(property: &Property<'_>) -> Message {
    let peeled = Peeled::property(property, None);
    if peeled.option || peeled.links > 0 || peeled.stated_default().is_some() {
        return Message::NONE;
    }
    let zero = Number::Integer(0);
    each!(for facet in property.facets {
        let refuses = match (facet.side(), facet.limit()) {
            (Some(Side::Low), Some(limit)) => {
                zero.is_below(limit)
                    || (facet.is(Keyword::ExclusiveMinimum) && !limit.is_below(zero))
            }
            _ => matches!(facet, Facet::Format(_)) && property.node.facets.is_empty(),
        };
        if refuses {
            return Message::of(&[
                "when `",
                property.name,
                "` is absent, its default breaks its own constraints: make it an `Option`, or add `#[card(default = ..)]`",
            ]);
        }
    });
    Message::NONE
}

const fn is_decimal(peeled: &Peeled<'_>) -> bool {
    let facets = peeled.facets.as_slice();
    each!(for facet in facets {
        if let (Facet::Exact, Shape::String) = (facet, peeled.shape) {
            return true;
        }
    });
    false
}

/// What the facet is for, if not for this shape.
const fn misapplied(facet: &Facet<'_>, shape: &Shape<'_>) -> Option<&'static str> {
    let (suits, shapes) = match facet {
        Facet::Count(Keyword::MinLength | Keyword::MaxLength, _)
        | Facet::Pattern(_)
        | Facet::Format(_)
        | Facet::Schemes(_) => (matches!(shape, Shape::String), "strings"),
        Facet::Count(Keyword::MinItems | Keyword::MaxItems, _)
        | Facet::UniqueItems
        | Facet::UniqueBy(_) => (matches!(shape, Shape::Array(_)), "lists"),
        Facet::Count(..) => (matches!(shape, Shape::Map { .. }), "maps"),
        Facet::Bound(..) => (matches!(shape, Shape::Integer(_) | Shape::Number(_)), "numbers"),
        Facet::Items(_) => (matches!(shape, Shape::Array(_) | Shape::Map { .. }), "lists and maps"),
        Facet::Const(_) => (
            matches!(
                shape,
                Shape::String
                    | Shape::Literals(_)
                    | Shape::Integer(_)
                    | Shape::Number(_)
                    | Shape::Boolean
            ),
            "strings, numbers and booleans",
        ),
        _ => return None,
    };
    if suits { None } else { Some(shapes) }
}

const fn advice(facet: &Facet<'_>, shape: &Shape<'_>) -> &'static str {
    let is_limit = facet.limit().is_some();
    match shape {
        Shape::Integer(_) | Shape::Number(_) if is_limit => ": write `minimum` or `maximum`",
        Shape::String if matches!(facet, Facet::Bound(..)) => {
            " in JSON: write `min_length` or `max_length` for its length, or a `check` function for its value"
        }
        Shape::String if is_limit => ": write `min_length` or `max_length`",
        Shape::Array(_) if is_limit => {
            ": write `min_items` or `max_items`, or put it in `items(..)` to apply it to each item"
        }
        Shape::Map { .. } if is_limit => {
            ": write `min_properties` or `max_properties`, or put it in `items(..)` to apply it to each value"
        }
        Shape::Array(_) | Shape::Map { .. } => ": put it in `items(..)` to apply it to each item",
        _ => ": remove it, or change the type",
    }
}

const fn name(shape: &Shape<'_>) -> &'static str {
    match shape {
        Shape::Any => "any JSON",
        Shape::Null => "a unit",
        Shape::Boolean => "a boolean",
        Shape::Integer(_) | Shape::Number(_) => "a number",
        Shape::String => "a string",
        Shape::Array(_) => "a list",
        Shape::Tuple(_) => "a tuple",
        Shape::Map { .. } => "a map",
        Shape::Object(_) => "a struct",
        Shape::Literals(_) | Shape::Union(..) => "an enum",
        _ => "another type",
    }
}

const fn literal(peeled: &Peeled<'_>, key: &str, json: &str) -> Message {
    let kind = Kinds::of_json(json);
    if !Kinds::of(peeled, None).meets(kind) {
        return Message::of(&[
            "the value in `",
            key,
            "` is ",
            kind.name(),
            ", but the field is ",
            name(peeled.shape),
            ": write the value as it is in JSON",
        ]);
    }
    if let (Shape::Integer(range), Ok(value)) = (peeled.shape, i128::from_str_radix(json, 10))
        && !reaches(range, Keyword::Const, Number::Integer(value))
    {
        return out_of_range(key, range);
    }
    let Shape::Literals(literals) = peeled.shape else { return Message::NONE };
    if !kind.is(Kinds::STRING) {
        return Message::NONE;
    }
    let text = json.split_at(json.len() - 1).0.split_at(1).1;
    let mut message = Message::NONE;
    let mut out = message.writer();
    out.push_all(&["this enum has no value ", json, ": write one of"]);
    let mut lead = " \"";
    each!(for literal in literals.values {
        if same(literal.value, text) {
            return Message::NONE;
        }
        out.push_all(&[lead, literal.value, "\""]);
        lead = ", \"";
    });
    message
}

const fn unknown_format(name: &str) -> Message {
    let mut message = Message::NONE;
    let mut out = message.writer();
    out.push_all(&["unknown format \"", name, "\": use a `pattern`, or one of"]);
    let (all, mut lead) = (Format::ALL, " \"");
    each!(for (known, _) in all {
        out.push_all(&[lead, known, "\""]);
        lead = ", \"";
    });
    message
}

const fn unique_field(item: &Node<'_>, field: &str) -> Message {
    let shape = Peeled::of(item, None).shape;
    if let Shape::Back(_) = shape {
        return Message::NONE;
    }
    let forms = Members::forms(shape);
    if has_field(shape, forms, field) {
        return Message::NONE;
    }
    let mut message = Message::NONE;
    let mut out = message.writer();
    out.push_all(&["the items have no field \"", field, "\""]);
    let (mut is_listing, mut form) = (false, 0);
    while form < forms {
        let (members, mut index) = (Members::of(shape, form), 0);
        while index < members.len() {
            let name = members.property(index).name;
            if !members.is_forbidden(index) && !has_field(shape, form, name) {
                // A message stops at the first piece that does not fit.
                if out.len() + name.len() > 900 {
                    out.push(" and more");
                    return message;
                }
                out.push_all(&[
                    if is_listing { ", \"" } else { ": write its name in JSON, one of \"" },
                    name,
                    "\"",
                ]);
                is_listing = true;
            }
            index += 1;
        }
        form += 1;
    }
    if !is_listing {
        out.push(", nor any other: write `unique_items`");
    }
    message
}

/// Whether one of the first `forms` forms has the field.
const fn has_field(shape: &Shape<'_>, mut forms: usize, field: &str) -> bool {
    while forms > 0 {
        forms -= 1;
        if Members::of(shape, forms).named(field).is_some() {
            return true;
        }
    }
    false
}

const fn out_of_range(key: &str, range: &Range) -> Message {
    let mut message = Message::NONE;
    let mut out = message.writer();
    out.push_all(&["`", key, "` is beyond this integer type, which holds "]);
    Number::Integer(range.min).write(&mut out);
    if range.max <= i128::MAX as u128 {
        out.push(" to ");
        Number::Integer(range.max as i128).write(&mut out);
    } else {
        out.push(" and up");
    }
    out.push(": change the number, or the type");
    message
}

const fn reaches(range: &Range, keyword: Keyword, limit: Number<'_>) -> bool {
    let Number::Integer(limit) = limit else { return true };
    let nearest = match keyword {
        Keyword::ExclusiveMinimum => limit.saturating_add(1),
        Keyword::ExclusiveMaximum => limit.saturating_sub(1),
        Keyword::MultipleOf => return true,
        _ => limit,
    };
    nearest >= range.min && (nearest < 0 || nearest as u128 <= range.max)
}

const fn crossed(
    key: &str,
    facet: &Facet<'_>,
    earlier: &[Facet<'_>],
    of_type: &Facets<'_>,
) -> Message {
    each!(for other in earlier {
        if let Some(message) = crossed_pair(key, facet, other) {
            return message;
        }
    });
    let of_type = of_type.as_slice();
    each!(for other in of_type {
        if let Some(message) = crossed_pair(key, facet, other) {
            return message;
        }
    });
    Message::NONE
}

const fn crossed_pair(key: &str, facet: &Facet<'_>, other: &Facet<'_>) -> Option<Message> {
    let (low, high) = match (facet.side(), other.side()) {
        (Some(Side::Low), Some(Side::High)) => (facet, other),
        (Some(Side::High), Some(Side::Low)) => (other, facet),
        _ => return None,
    };
    let (Some(min), Some(max)) = (low.limit(), high.limit()) else { return None };
    let exclusive = low.is(Keyword::ExclusiveMinimum) || high.is(Keyword::ExclusiveMaximum);
    if min.is_below(max) || !(exclusive || max.is_below(min)) {
        return None;
    }
    let mut message = Message::NONE;
    let mut out = message.writer();
    out.push_all(&["`", key, "` leaves no valid value: the lower limit is "]);
    min.write(&mut out);
    out.push(" and the upper limit is ");
    max.write(&mut out);
    out.push("; swap them, or change one");
    Some(message)
}

/// Whether a rule's condition compares the field with a value that it can have.
pub const fn condition(node: &Node<'_>, json: &str) -> Message {
    literal(&Peeled::of(node, None), "when", json)
}
