//! What to say about a key that is not known, or not known here.

use super::meta::Meta;
use crate::errors::nearest;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Card,
    Tool,
    Data,
    Variant,
    Field,
    Items,
    Set,
    SetVariant,
}

use Place::*;

/// The keys, where they go, and that place in words.
const GROUPS: &[(&[&str], &[Place], &str)] = &[
    (
        &[
            "min_length",
            "max_length",
            "pattern",
            "format",
            "schemes",
            "minimum",
            "maximum",
            "exclusive_minimum",
            "exclusive_maximum",
            "multiple_of",
            "min_items",
            "max_items",
            "unique_items",
            "unique_by",
            "min_properties",
            "max_properties",
            "items",
            "const",
            "default",
            "examples",
            "hard",
        ],
        &[Card, Tool, Data, Field, Items],
        "a field",
    ),
    (&["title"], &[Card, Tool, Data, Variant, Field, Items], "a field or a type"),
    (
        &["description"],
        &[Card, Tool, Data, Variant, Field, SetVariant],
        "a field, a variant or a type",
    ),
    (&["check", "check_in_context", "as"], &[Card, Tool, Data, Field], "a field or a type"),
    (
        &["at_least_one_of", "when"],
        &[Card, Tool, Data, Variant],
        "the struct or the variant that has the fields",
    ),
    (
        &[
            "resource_uri",
            "check_answer",
            "check_answer_in_context",
            "answer_with",
            "dismissible",
            "answerable",
            "view",
        ],
        &[Card],
        "a type that derives `Card`",
    ),
    (&["name", "version", "upgrade_from"], &[Card, Tool], "a type that derives `Card` or `Tool`"),
    (
        &["approval"],
        &[Tool],
        "a whole type that derives `Tool`. To ask only sometimes, give it a function that returns an `Option`",
    ),
    (&["answer"], &[Card, Set], "a type that derives `Card` or `CardSet`"),
    (
        &["strict", "strict_relaxed"],
        &[Card, Tool, Set],
        "a type that derives `Card`, `Tool` or `CardSet`",
    ),
    (&["crate"], &[Card, Tool, Data, Set], "the type"),
    (&["reserve", "limits"], &[Set], "an enum that derives `CardSet`"),
    (&["server"], &[Field], "a field"),
    (
        &["non_strict", "retired", "hide", "require", "describe"],
        &[SetVariant],
        "a variant of an enum that derives `CardSet`",
    ),
];

const SERDE: &[&str] = &[
    "rename",
    "rename_all",
    "alias",
    "skip",
    "flatten",
    "tag",
    "content",
    "untagged",
    "transparent",
    "deny_unknown_fields",
    "with",
];

/// Other crates' words for the same things.
const SYNONYMS: &[(&str, &str)] = &[
    ("min", "`minimum`, `min_length` or `min_items`"),
    ("max", "`maximum`, `max_length` or `max_items`"),
    ("length", "`min_length` and `max_length`"),
    ("range", "`minimum` and `maximum`"),
    ("regex", "`pattern`"),
    ("email", "`format = \"email\"`"),
    ("url", "`format = \"uri\"`"),
    ("inner", "`items(..)`"),
    ("custom", "`check`"),
    ("validate", "`check`"),
];

pub(super) fn unknown(meta: &Meta, place: Place) -> syn::Error {
    let key = &*meta.key;
    let here = || {
        GROUPS
            .iter()
            .filter(|(_, places, _)| places.contains(&place))
            .flat_map(|(keys, ..)| keys.iter().copied())
    };
    meta.error(if let Some((.., home)) = GROUPS.iter().find(|(keys, ..)| keys.contains(&key)) {
        format!("`{key}` does not go here: put it on {home}")
    } else if SERDE.contains(&key) {
        format!("`{key}` is serde's: write `#[serde({key} ..)]`, and the schema follows it")
    } else if let Some(hint) = key.strip_prefix("x_") {
        format!("put a hint's name in quotes: `\"x-{}\" = value`", hint.replace('_', "-"))
    } else if let Some((_, ours)) = SYNONYMS.iter().find(|(theirs, _)| *theirs == key) {
        format!("unknown key `{key}`: write {ours}")
    } else if let Some(near) = nearest(key, here()) {
        format!("unknown key `{key}`: did you mean `{near}`?")
    } else {
        format!("unknown key `{key}`: the keys here are {}", here().collect::<Vec<_>>().join(", "))
    })
}
