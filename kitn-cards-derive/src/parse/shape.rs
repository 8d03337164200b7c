//! A type's shape on the wire, from serde's reading of it.

use proc_macro2::{Span, TokenTree};
use quote::quote;
use serde_derive_internals::ast::{self, Container, Data};
use serde_derive_internals::attr::{self, TagType};
use serde_derive_internals::name::{MultiName, Name as SerdeName};
use syn::spanned::Spanned;
use syn::{Attribute, Ident, Type};

use super::keys::Place;
use super::options::Options;
use crate::errors::Errors;
use crate::model::{
    Body, Borrow, Field, Fields, Held, Name, Presence, Rule, Skip, Style, Tagging, Variant,
};

pub(super) fn body(container: &Container<'_>, options: &mut Options, errors: &mut Errors) -> Body {
    let (attrs, rules) = (&container.attrs, std::mem::take(&mut options.rules));
    let stand_in =
        options.stand_in.take().or_else(|| attrs.type_from().or(attrs.type_try_from()).cloned());
    let has_own_fields =
        matches!(container.data, Data::Struct(..)) && stand_in.is_none() && !attrs.transparent();
    if let (Some(rule), false) = (rules.first(), has_own_fields) {
        errors.over(
            &rule.fields[0],
            "put this rule on the struct or the variant whose fields are on the wire",
        );
    }
    if let Some(ty) = stand_in {
        options.notes.converted = true;
        return stood_in_for(container, ty, errors);
    }
    if let Some(into) = attrs.type_into() {
        errors.over(into, "the type would be written in one shape and read in another: add `#[serde(from = ..)]` or `try_from`");
    }
    match &container.data {
        Data::Struct(_, list) if attrs.transparent() => {
            let field = list.iter().find(|field| field.attrs.transparent());
            field.map_or(Body::Unknown, |inner| {
                Body::Transparent(Box::new(self::field(inner, attrs, errors)))
            })
        }
        Data::Struct(style, list) => Body::Struct {
            fields: fields(*style, list, rules, attrs, errors),
            tag: match attrs.tag() {
                TagType::Internal { tag } => {
                    Some((tag.clone(), name(attrs.name(), [].iter(), errors)))
                }
                _ => None,
            },
        },
        Data::Enum(variants) => {
            let tagging = match attrs.tag() {
                TagType::External => Tagging::External,
                TagType::Internal { tag } => Tagging::Internal { tag: tag.clone() },
                TagType::Adjacent { tag, content } => {
                    Tagging::Adjacent { tag: tag.clone(), content: content.clone() }
                }
                TagType::None => Tagging::Untagged,
            };
            Body::Enum(
                tagging,
                variants.iter().filter_map(|inner| variant(inner, attrs, errors)).collect(),
            )
        }
    }
}

fn stood_in_for(container: &Container<'_>, ty: Type, errors: &mut Errors) -> Body {
    let attributes = container.data.all_fields().flat_map(|field| &field.original.attrs);
    for attribute in attributes.filter(|attribute| attribute.path().is_ident("card")) {
        errors.over(attribute, "this would have no effect, because another type stands for this one on the wire: move it to that type, or onto this type as a whole");
    }
    let held = |variant: Option<&Ident>, fields: &[ast::Field<'_>]| -> Vec<_> {
        let members = fields.iter().map(|field| field.member.clone());
        members.map(|member| Held { variant: variant.cloned(), member }).collect()
    };
    let held = match &container.data {
        Data::Struct(_, fields) => held(None, fields),
        Data::Enum(variants) => variants
            .iter()
            .flat_map(|variant| held(Some(&variant.ident), &variant.fields))
            .collect(),
    };
    Body::StandIn(Box::new(ty), held)
}

fn variant(
    variant: &ast::Variant<'_>,
    container: &attr::Container,
    errors: &mut Errors,
) -> Option<Variant> {
    let (attrs, attributes) = (&variant.attrs, &variant.original.attrs);
    if attrs.skip_deserializing() {
        if !attrs.skip_serializing() {
            errors.over(
                &variant.ident,
                "this variant would be written but not be in the schema: use `#[serde(skip)]`",
            );
        }
        return None;
    }
    if let Some(path) = attrs.deserialize_with().or(attrs.serialize_with()) {
        errors.over(path, "the JSON that a custom serializer gives cannot be known: put `with` on the variant's field, with `#[card(as = ..)]` beside it");
    }
    let options = Options::parse(attributes, Place::Variant, errors);
    Some(Variant {
        ident: variant.ident.clone(),
        name: name(attrs.name(), attrs.aliases().iter(), errors),
        notes: options.notes,
        fields: fields(variant.style, &variant.fields, options.rules, container, errors),
        untagged: attrs.untagged(),
        default: attributes.iter().any(|attribute| attribute.path().is_ident("default")),
    })
}

fn fields(
    style: ast::Style,
    all: &[ast::Field<'_>],
    rules: Vec<Rule>,
    container: &attr::Container,
    errors: &mut Errors,
) -> Fields {
    let closed = container.deny_unknown_fields();
    let mut list = Vec::new();
    for inner in all {
        if !inner.attrs.skip_deserializing() {
            list.push(field(inner, container, errors));
        } else if !inner.attrs.skip_serializing() {
            let fix = match style {
                ast::Style::Struct => {
                    "for a field that the app fills in, write `#[card(server)]` and `#[serde(default)]` in its place, or else use `skip`"
                }
                _ => "use `skip`",
            };
            errors.at(
                serde_key(&inner.original.attrs, "skip_deserializing").unwrap_or(inner.ty.span()),
                format!("this field would be written to an envelope, and lost when that is opened: {fix}"),
            );
        }
    }
    let style = match style {
        ast::Style::Struct => Style::Named,
        ast::Style::Tuple => Style::Tuple,
        ast::Style::Newtype if list.len() == 1 => Style::Newtype,
        ast::Style::Newtype | ast::Style::Unit => Style::Unit,
    };
    Fields { style, list, closed, rules }
}

fn field(field: &ast::Field<'_>, container: &attr::Container, errors: &mut Errors) -> Field {
    let (attrs, attributes) = (&field.attrs, &field.original.attrs);
    let mut options = Options::parse(attributes, Place::Field, errors);
    let stands_in = options.stand_in.is_some();
    // serde gives a borrowed `Cow` a private `deserialize_with` of this name, which is no custom
    // deserializer. The compile-error case `types/borrowed` pins it.
    let custom = attrs.deserialize_with().filter(|it| {
        it.path
            .segments
            .last()
            .is_none_or(|last| !last.ident.to_string().starts_with("borrow_cow_"))
    });
    if let (Some(path), false) = (custom.or(attrs.serialize_with()), stands_in) {
        errors.over(path, "the JSON that a custom serializer gives cannot be known: name a type with the same JSON, as in `#[card(as = String)]`");
        // So that a foreign type does not get a second error.
        options.stand_in = Some(syn::parse_quote!(()));
        options.notes.facets.clear();
    }
    let presence = match (attrs.default(), container.default()) {
        _ if attrs.flatten() => Presence::Flattened,
        (attr::Default::None, attr::Default::None) => Presence::ByType,
        (attr::Default::Default, _) if !stands_in => Presence::TypeDefault,
        _ => Presence::Defaulted,
    };
    if let Some(span) = serde_key(attributes, "skip_serializing") {
        errors.at(span, "a value that the model sent would be lost when this is stored: remove `skip_serializing`, or use `skip`; for a value that the app sets and no browser may see, use `#[card(server)]` with a `ServerOnly`");
    }
    let skip = skip(field, container);
    options.notes.converted = stands_in;
    options.notes.skippable = skip.is_some();
    let ty = options.stand_in.clone().unwrap_or_else(|| field.ty.clone());
    let ty = match options.server_at {
        Some(_) => syn::parse_quote_spanned!(ty.span()=> __p::Server<#ty>),
        None => ty,
    };
    Field {
        server_at: options.server_at,
        member: field.member.clone(),
        name: name(attrs.name(), attrs.aliases().iter(), errors),
        stands_in: options.stand_in.is_some(),
        ty,
        notes: options.notes,
        presence,
        skipped_at: serde_key(attributes, "skip_serializing_if"),
        skip,
        borrow: attrs.borrowed_lifetimes().first().filter(|_| !stands_in).map(|_| Borrow {
            is_static: attrs.borrowed_lifetimes().iter().all(|it| it.ident == "static"),
        }),
        custom_at: custom.map(Spanned::span),
        span: field.original.ident.as_ref().map_or_else(|| field.ty.span(), syn::Ident::span),
    }
}

fn skip(field: &ast::Field<'_>, container: &attr::Container) -> Option<Skip> {
    let test = field.attrs.skip_serializing_if().filter(|test| {
        test.path.segments.last().is_none_or(|function| function.ident != "is_none")
    })?;
    let (ty, member) = (field.ty, &field.member);
    let default = match (field.attrs.default(), container.default()) {
        (attr::Default::Path(path), _) => Some(quote!({ let __own: #ty = #path(); __own })),
        (attr::Default::Default, _) => Some(quote!(<#ty as ::core::default::Default>::default())),
        (_, attr::Default::Path(path)) => {
            Some(quote!({ let __all: Self = #path(); __all.#member }))
        }
        (_, attr::Default::Default) => {
            Some(quote!(<Self as ::core::default::Default>::default().#member))
        }
        (attr::Default::None, attr::Default::None) => None,
    };
    Some(Skip { test: test.clone(), default })
}

fn name<'n>(
    names: &MultiName,
    aliases: impl Iterator<Item = &'n SerdeName>,
    errors: &mut Errors,
) -> Name {
    let (read, written) = (names.deserialize_name(), names.serialize_name());
    if read.value != written.value {
        let message = format!(
            "this is read as \"{}\" but written as \"{}\", and a schema has one name: use one for both, and `alias` for the other",
            read.value, written.value
        );
        errors.at(written.span, message);
    }
    let aliases = aliases
        .filter(|alias| alias.value != read.value)
        .map(|alias| (alias.value.clone(), alias.span));
    Name { text: read.value.clone(), span: read.span, aliases: aliases.collect() }
}

/// Where a key is in `#[serde(..)]`, which serde's parser does not keep.
fn serde_key(attributes: &[Attribute], key: &str) -> Option<Span> {
    let lists = attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("serde"))
        .filter_map(|attribute| attribute.meta.require_list().ok());
    lists
        .flat_map(|list| list.tokens.clone())
        .find(|token| matches!(token, TokenTree::Ident(ident) if ident == key))
        .map(|token| token.span())
}
