//! The rules that span several parts of a type. Those that need to know a field's type are the
//! library's, and `expand::lints` calls them.

use std::collections::HashSet;

use syn::{Ident, Member};

use crate::errors::{Errors, nearest};
use crate::model::{
    AnswerOptions, Body, Borrow, CardOptions, Fields, Item, Name, Presence, Style, Tagging,
};

pub(crate) fn item(item: &Item, errors: &mut Errors) {
    if let Some(card) = &item.card {
        card_name(card, errors);
        answer(&card.answer, errors);
        borrowed_fields(&item.body, errors);
        if let (Some(earlier), None) = (&card.upgrade_from, &card.version) {
            errors.over(earlier, "say which version this card is too: `#[card(version = 2)]`");
        }
    }
    if let Body::Enum(tagging, variants) = &item.body
        && !matches!(tagging, Tagging::Untagged)
    {
        distinct(
            variants.iter().filter(|variant| !variant.untagged).map(|variant| &variant.name),
            "variant",
            errors,
        );
    }
    if let Body::Struct { fields, tag: Some((tag, _)) } = &item.body {
        struct_tag(tag, fields, errors);
    }
    if let Body::Transparent(field) = &item.body {
        field.server_at.inspect(|span| errors.at(*span, UNNAMED_SERVER_FIELD));
    }
    for fields in item.body.field_groups() {
        server_fields(fields, errors);
        field_names(fields, errors);
        rule_fields(fields, errors);
        flattened_fields(fields, errors);
        positional_fields(fields, errors);
    }
}

/// Every provider takes `[a-zA-Z0-9_-]{1,64}`, and `kai_` uses four.
fn card_name(card: &CardOptions, errors: &mut Errors) {
    let is_allowed =
        |character: char| character.is_ascii_alphanumeric() || matches!(character, '_' | '-');
    if card.is_tool {
        let starts_well = card.name.starts_with(|it: char| it.is_ascii_alphabetic() || it == '_');
        if card.name.starts_with("kai_") {
            errors.at(card.name_span, "`kai_` starts the names of cards: give the tool another, with `#[card(name = \"...\")]`");
        } else if card.name.len() > 64 || !starts_well || !card.name.chars().all(is_allowed) {
            errors.at(card.name_span, format!("providers refuse the tool name {:?}: write `#[card(name = \"...\")]` with a letter, and then up to 63 letters, digits, `_` or `-`", card.name));
        }
    } else if !(1..=60).contains(&card.name.len()) || !card.name.chars().all(is_allowed) {
        let message = format!(
            "providers refuse the tool name {:?}: write `#[card(name = \"...\")]` with 1 to 60 letters, digits, `_` or `-`",
            format!("kai_{}", card.name)
        );
        errors.at(card.name_span, message);
    }
}

fn answer(answer: &AnswerOptions, errors: &mut Errors) {
    match (&answer.ty, answer.checks.first().map(|check| &check.path), answer.with.as_ref()) {
        (None, Some(path), _) | (None, _, Some(path)) => {
            errors.over(path, "say what the answer is too: `#[card(answer = MyAnswer)]`")
        }
        (_, Some(check), Some(_)) => errors.over(
            check,
            "this would not run, because `answer_with` makes the answer: call it from there",
        ),
        _ => {}
    }
}

/// A hand-written `Deserialize` can fill a `&'static str`, so a lint looks into those.
fn borrowed_fields(body: &Body, errors: &mut Errors) {
    for field in body.fields() {
        if let Some(Borrow { is_static: false }) = field.borrow {
            errors.at(field.span, Borrow::ERROR);
        }
    }
}

fn field_names(fields: &Fields, errors: &mut Errors) {
    if fields.style != Style::Named {
        return;
    }
    let names = || {
        fields
            .list
            .iter()
            .filter(|field| field.presence != Presence::Flattened)
            .map(|field| &field.name)
    };
    distinct(names(), "field", errors);
    for name in names().filter(|name| matches!(&*name.text, "kai_json" | "kai_value")) {
        errors.at(
            name.span,
            format!(
                "\"{}\" is reserved for the strict modes' encodings: rename the field",
                name.text
            ),
        );
    }
}

/// serde refuses this clash in an enum, but in a struct it writes the key twice.
fn struct_tag(tag: &str, fields: &Fields, errors: &mut Errors) {
    let own = fields.list.iter().filter(|field| field.presence != Presence::Flattened);
    for (_, span) in own.flat_map(|field| field.name.spellings()).filter(|(text, _)| *text == tag) {
        errors.at(span, format!("the tag is already named {tag:?} in JSON: rename one"));
    }
}

fn distinct<'n>(names: impl Iterator<Item = &'n Name>, what: &str, errors: &mut Errors) {
    let mut seen = HashSet::new();
    for name in names {
        for (text, span) in name.spellings() {
            if !seen.insert(text) {
                errors.at(
                    span,
                    format!("another {what} is already named {text:?} in JSON: rename one"),
                );
            }
        }
    }
}

fn rule_fields(fields: &Fields, errors: &mut Errors) {
    for rule in &fields.rules {
        for ident in rule.when.iter().map(|(ident, _)| ident).chain(&rule.fields) {
            match fields.named(ident) {
                None => unknown_field(ident, fields, errors),
                Some(field) if field.presence == Presence::Flattened => {
                    errors.over(ident, "a rule cannot name a flattened field: put it on the type that is flattened");
                }
                Some(field) if field.server_at.is_some() => {
                    errors.over(ident, "a rule is for the model, which never sends a server field: use a `check` function");
                }
                Some(_) => {}
            }
        }
        if let Some((ident, values)) = &rule.when
            && let Some(field) = fields.named(ident)
            && matches!(field.presence, Presence::Defaulted | Presence::TypeDefault)
            && field.notes.default_value().is_none()
            && !values.is_empty()
        {
            errors.over(ident, format!("whether the default of `{ident}` meets this condition is not known: state it, with `#[card(default = ..)]` on the field"));
        }
    }
}

fn unknown_field(ident: &Ident, fields: &Fields, errors: &mut Errors) {
    let names: Vec<_> = (fields.list.iter())
        .filter_map(|field| {
            if let Member::Named(name) = &field.member { Some(name.to_string()) } else { None }
        })
        .collect();
    let advice = match nearest(&ident.to_string(), names.iter().map(String::as_str)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "write a field's Rust name".to_owned(),
    };
    errors.over(ident, format!("there is no field `{ident}` here: {advice}"));
}

fn flattened_fields(fields: &Fields, errors: &mut Errors) {
    let flattened = fields.list.iter().filter(|field| field.presence == Presence::Flattened);
    for facet in flattened.flat_map(|field| &field.notes.facets) {
        errors.at(facet.span, format!("`{}` has nothing to apply to, because the field is flattened: put it on the fields inside", facet.key));
    }
}

const UNNAMED_SERVER_FIELD: &str = "only a field with a name of its own in JSON can be left to the server: put `server` on the field that holds this, or on the fields inside";

fn server_fields(fields: &Fields, errors: &mut Errors) {
    for field in &fields.list {
        if let syn::Type::Path(ty) = &field.ty
            && ty
                .path
                .segments
                .last()
                .is_some_and(|it| it.ident == "ServerOnly" && !it.arguments.is_none())
        {
            if field.server_at.is_none() {
                errors
                    .over(ty, "a model must not fill this in: add `#[card(server)]` to the field");
            } else if field.notes.default_value().is_some() {
                errors.over(ty, "a `ServerOnly` is empty until the app sets it: remove `default`");
            }
        }
    }
    for field in fields
        .list
        .iter()
        .filter(|it| fields.style != Style::Named || it.presence == Presence::Flattened)
    {
        field.server_at.inspect(|span| errors.at(*span, UNNAMED_SERVER_FIELD));
    }
}

fn positional_fields(fields: &Fields, errors: &mut Errors) {
    for span in fields
        .list
        .iter()
        .filter(|_| fields.style != Style::Named)
        .filter_map(|field| field.skipped_at)
    {
        errors.at(span, "leaving out a field that has no name would shift the others: use `skip`, or name the fields");
    }
}
