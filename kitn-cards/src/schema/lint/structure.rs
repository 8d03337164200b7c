//! Whether fields, types and cards fit together as serde and a tool need them to.

use crate::base::text::{Message, contains, each, same};
use crate::schema::{Audience, Kinds, Members, Node, Peeled, Property, Shape, Survey};

/// A field that serde may leave out of the JSON must be one that may be absent.
pub const fn may_be_skipped(property: &Property<'_>) -> Message {
    if Peeled::property(property, None).is_optional(property) {
        return Message::NONE;
    }
    Message::of(&[
        "serde may leave `",
        property.name,
        "` out, but reading requires it: add `#[serde(default)]`, or make it an `Option`",
    ])
}

/// A model's call lacks a server field, so serde must be able to do without it.
pub const fn server_field(property: &Property<'_>) -> Message {
    if Peeled::property(property, None).is_optional(property) {
        return Message::NONE;
    }
    Message::of(&[
        "a model never sends `",
        property.name,
        "`, so it needs a value until the app fills it in: make it an `Option`, or add `#[serde(default)]`",
    ])
}

/// An upgrade leads to a later version.
pub const fn upgrade(from: u32, to: u32) -> Message {
    match from < to {
        true => Message::NONE,
        false => Message::of(&[
            "this is not an earlier version of the card: raise `version` above its own",
        ]),
    }
}

/// With `deserialize_with`, serde no longer reads an absent `Option` as `None`.
pub const fn custom_option(property: &Property<'_>) -> Message {
    if !Peeled::property(property, None).option {
        return Message::NONE;
    }
    Message::of(&[
        "with its own deserializer, serde fails when `",
        property.name,
        "` is absent: add `#[serde(default)]`",
    ])
}

/// A type that only stands in for another is never built, so its check functions cannot run.
pub const fn stand_in(node: &Node<'_>) -> Message {
    let mut survey = Survey::NEW;
    survey.add(node);
    if !survey.checked {
        return Message::NONE;
    }
    Message::of(&[
        "this type has a `check` function, which cannot run where the type only stands in for another: call it from the conversion, or move `check` to the converted type",
    ])
}

/// Whether the flattened property at `index` of `object` can be merged into it.
pub const fn flattened(object: &Node<'_>, index: usize) -> Message {
    let Shape::Object(own) = &object.shape else { return Message::NONE };
    let part = Peeled::property(&own.properties[index], None);
    let (forms, own_forms, mut form) =
        (Members::forms(&object.shape), Members::forms(part.shape), 0);
    if forms > Members::MAX_FORMS && is_last_part(own.properties, index) {
        return Message::of(&[
            "flattening makes over 512 forms of this object: give this field a name of its own",
        ]);
    }
    while form < forms && forms <= Members::MAX_FORMS {
        let members = Members::seen_by(&object.shape, form, Audience::Server);
        let own_form = if own_forms == 0 { 0 } else { form % own_forms };
        let alone = Members::seen_by(part.shape, own_form, Audience::Server);
        if let (Some(error), true) =
            (members.error, alone.error.is_some() || is_last_part(own.properties, index))
        {
            return Message::of(&[
                "this cannot be merged into the object around it: ",
                error,
                "; give it a name of its own",
            ]);
        }
        if members.closed && members.rest.is_some() {
            return Message::of(&[
                "a flattened map takes the fields that `deny_unknown_fields` refuses: remove one of the two",
            ]);
        }
        if let Some(name) = collision(&members, &alone) {
            return Message::of(&[
                "two fields are named \"",
                name,
                "\" once this is merged: rename one",
            ]);
        }
        form += 1;
    }
    Message::NONE
}

const fn is_last_part(properties: &[Property<'_>], index: usize) -> bool {
    let later = properties.split_at(index + 1).1;
    each!(for property in later {
        if property.is_flattened() {
            return false;
        }
    });
    true
}

/// A name in `part` that `members` has twice.
const fn collision<'a>(members: &Members<'a>, part: &Members<'a>) -> Option<&'a str> {
    let mut own = 0;
    while own < part.len() {
        let (property, mut uses, mut at) = (part.property(own), 0, 0);
        while at < members.len() {
            let other = members.property(at);
            let clashes = same(other.name, property.name)
                || contains(other.aliases, property.name)
                || contains(property.aliases, other.name);
            uses += (clashes && !members.is_forbidden(at)) as usize;
            at += 1;
        }
        if uses > 1 {
            return Some(property.name);
        }
        own += 1;
    }
    None
}

/// A tool's arguments are an object, so a card must be one.
pub const fn root(node: &Node<'_>) -> Message {
    let peeled = Peeled::of(node, None);
    if Kinds::of(&peeled, None).is(Kinds::OBJECT) {
        return Message::NONE;
    }
    let fix = match peeled.shape {
        Shape::Union(..) | Shape::Literals(_) => {
            "some variants are not: add `#[serde(tag = \"kind\")]`, or derive `CardData` and make this a field of a struct"
        }
        Shape::Null => "this is `null`: for a card with no fields, write `struct Name {}`",
        _ => "this is not: derive `CardData` and make it a named field of a struct",
    };
    Message::of(&["a card must be a JSON object, as a tool's arguments are, and ", fix])
}
