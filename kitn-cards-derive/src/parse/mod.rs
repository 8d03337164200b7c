//! From syntax to the model. serde's own parser reads serde's attributes.

mod docs;
mod facet;
mod hint;
mod keys;
mod library;
mod meta;
mod options;
mod set;
mod shape;

use serde_derive_internals::ast::Container;
use serde_derive_internals::{Ctxt, Derive};
use syn::DeriveInput;
use syn::ext::IdentExt;

pub(crate) use set::set;

use crate::errors::Errors;
use crate::json::Json;
use crate::model::{Body, CardOptions, Facet, FacetKind, Item, Role};
use keys::Place;
use options::Options;

pub(crate) fn item(input: &DeriveInput, role: Role, errors: &mut Errors) -> Item {
    let place = match role {
        Role::Card => Place::Card,
        Role::Tool => Place::Tool,
        Role::Data => Place::Data,
    };
    let mut options = Options::parse(&input.attrs, place, errors);
    let context = Ctxt::new();
    let container = Container::from_ast(
        &context,
        input,
        Derive::Deserialize,
        &quote::format_ident!("__private"),
    );
    let packed = container.as_ref().is_some_and(|container| container.attrs.is_packed());
    // If serde's derive is there too, the compiler shows each of its errors once.
    let body = match (errors.ok(context.check()), container) {
        (Some(()), Some(container)) => shape::body(&container, &mut options, errors),
        _ => Body::Unknown,
    };
    if let Some(version) = &options.version {
        let json =
            Json { text: version.base10_digits().to_owned(), span: version.span(), items: None };
        options.notes.facets.push(Facet {
            key: "x-kai-version".into(),
            span: version.span(),
            kind: FacetKind::Hint(json),
        });
    }
    let separator = if role == Role::Tool { "_" } else { "-" };
    let card = (role != Role::Data).then(|| CardOptions {
        name: options.name.as_ref().map_or_else(
            || kebab_case(&input.ident.unraw().to_string()).replace('-', separator),
            syn::LitStr::value,
        ),
        name_span: options.name.as_ref().map_or(input.ident.span(), syn::LitStr::span),
        strict: options.strict,
        answer: options.answer,
        version: options.version,
        upgrade_from: options.upgrade_from,
        dismissible: options.dismissible,
        view: options.view,
        answerable: options.answerable,
        is_tool: role == Role::Tool,
        approval: options.approval,
        resource_uri: options
            .resource_uri
            .map(|uri| checked_resource_uri(&uri, errors))
            .unwrap_or_default(),
    });
    let library = options.library.unwrap_or_else(library::path);
    Item {
        ident: input.ident.clone(),
        generics: input.generics.clone(),
        library,
        notes: options.notes,
        body,
        card,
        packed,
    }
}

fn checked_resource_uri(uri: &syn::LitStr, errors: &mut Errors) -> String {
    if !uri.value().starts_with("ui://") {
        errors.at(uri.span(), "an MCP Apps view has a `ui://` address, such as \"ui://app/view\"");
    }
    uri.value()
}

/// `HTTPStatus2` gives `http-status2`.
fn kebab_case(name: &str) -> String {
    let letters: Vec<char> = name.trim_matches('_').chars().collect();
    let mut kebab = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let ends_acronym = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
        if at > 0
            && letter.is_uppercase()
            && letters[at - 1] != '_'
            && (!letters[at - 1].is_uppercase() || ends_acronym)
        {
            kebab.push('-');
        }
        kebab.extend(if *letter == '_' { '-' } else { *letter }.to_lowercase());
    }
    kebab
}
