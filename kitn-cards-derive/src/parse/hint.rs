//! Hints. Any `x-` key is allowed, so a misspelling of one of ours would silently do nothing.

use super::meta::Meta;
use crate::json::Json;

const PREFIX: &str = "x-kai-";

/// The keys that the library or the front end reads, without the prefix.
const NAMES: &[&str] = &[
    "actions",
    "control",
    "default-action",
    "dismissible",
    "exclusive-maximum",
    "exclusive-minimum",
    "format",
    "inlineMax",
    "local",
    "maximum",
    "minimum",
    "mode",
    "multiple-of",
    "options",
    "order",
    "placeholder",
    "schemes",
    "select-max",
    "select-min",
    "step",
    "submitLabel",
    "unique",
    "unique-by",
    "unit",
    "version",
    "widget",
];

const WIDGETS: &[&str] =
    &["textarea", "slider", "rating", "radio", "select", "checkbox", "password", "switch"];
const FORMATS: &[&str] = &["url", "image", "code"];

pub(super) fn hint(meta: &Meta) -> syn::Result<Json> {
    let name = meta.key.strip_prefix(PREFIX).filter(|name| NAMES.contains(name));
    if let (None, Some(meant)) = (name, meant_name(&meta.key)) {
        let key = &meta.key;
        return Err(meta.error(format!("unknown hint {key:?}: did you mean \"{PREFIX}{meant}\"?")));
    }
    let is_ours = letters(&meta.key).starts_with("xkai") || meta.key == "x-widget";
    let says_password =
        || meta.value::<Json>("true").is_ok_and(|json| letters(&json.text) == "password");
    let is_mark = letters(&meta.key).ends_with("password")
        || (matches!(name, None | Some("format")) && says_password());
    if is_ours && is_mark {
        return Err(
            meta.error(r#"this would not mask the value: write `"x-kai-widget" = "password"`"#)
        );
    }
    match name {
        Some("unique-by") => Err(meta.error(r#"this keyword is ours: write `unique_by = "id"`"#)),
        Some("schemes") => Err(meta.error(r#"this keyword is ours: write `schemes("https")`"#)),
        Some("options") => path(meta),
        Some("widget") => word(meta, WIDGETS),
        Some("format") => word(meta, FORMATS),
        _ if meta.key.starts_with("x-") => meta.value("true"),
        _ => Err(meta.error(
            r#"only hints have quoted names, and they start with `x-`: `"x-name" = value`"#,
        )),
    }
}

/// Anything but a string would leave the answer unchecked.
fn path(meta: &Meta) -> syn::Result<Json> {
    let json: Json = meta.value(r#""plans.name""#)?;
    let message =
        r#"expected the path of the card's field that has the options, as in "plans.name""#;
    if json.text.starts_with('"') { Ok(json) } else { Err(syn::Error::new(json.span, message)) }
}

/// A word unlike any of ours may be for the app's own front end.
fn word(meta: &Meta, known: &[&'static str]) -> syn::Result<Json> {
    let json: Json = meta.value(&format!("{:?}", known[0]))?;
    let word = json.text.trim_matches('"');
    match near_miss(&letters(word), known).filter(|meant| *meant != word) {
        Some(meant) => {
            let message = format!("unknown value of {:?}: did you mean {meant:?}?", meta.key);
            Err(syn::Error::new(json.span, message))
        }
        None => Ok(json),
    }
}

/// The name of ours that a key was meant to have. Another vendor's `x-api-version` has none.
fn meant_name(key: &str) -> Option<&'static str> {
    let key = letters(key);
    let named = ["xkai", "xkia", "xaki", "kai"].iter().find_map(|prefix| key.strip_prefix(prefix));
    named.and_then(|name| near_miss(name, NAMES)).or_else(|| {
        let is_one_slip =
            |name: &&str| strsim::osa_distance(&key, &letters(&format!("{PREFIX}{name}"))) <= 1;
        NAMES.iter().copied().find(is_one_slip).filter(|_| key.starts_with("xk"))
    })
}

/// The nearest known word within one slip of the keyboard, or two if it is long.
fn near_miss(word: &str, known: &[&'static str]) -> Option<&'static str> {
    let scored = known.iter().map(|known| (strsim::osa_distance(word, &letters(known)), *known));
    let near = scored.filter(|(slips, known)| *slips <= if known.len() < 7 { 1 } else { 2 });
    near.min().map(|(_, known)| known)
}

/// Without case and punctuation.
fn letters(text: &str) -> String {
    text.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}
