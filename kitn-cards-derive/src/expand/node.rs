//! The schema tree. Every enum with data becomes a union of plain objects, so the library knows
//! nothing of serde's taggings.

use proc_macro2::{Span, TokenStream};
use quote::quote;

use super::scope::Scope;
use super::{description, facets};
use crate::json::{self, escape};
use crate::model::{Body, Field, Fields, Item, Name, Presence, Rule, Style, Tagging, Variant};

pub(super) fn item(item: &Item, scope: &Scope) -> TokenStream {
    let shape = match &item.body {
        Body::Struct { fields, tag } => struct_shape(fields, tag.as_ref(), scope),
        Body::Transparent(field) => same(field, scope),
        Body::StandIn(ty, _) => {
            let node = scope.node(ty);
            quote!(__p::Shape::Same(#node))
        }
        Body::Enum(tagging, variants) => Enum { tagging, variants, scope }.shape(),
        Body::Unknown => quote!(__p::Shape::Any),
    };
    node(&shape, &facets::notes(&item.notes, scope))
}

pub(super) fn node(shape: &TokenStream, facets: &TokenStream) -> TokenStream {
    quote!(__p::Node { shape: #shape, facets: #facets })
}

pub(super) fn struct_shape(
    fields: &Fields,
    tag: Option<&(String, Name)>,
    scope: &Scope,
) -> TokenStream {
    match (fields.style, tag) {
        (Style::Named, _) => {
            let tag = tag.map(|(key, name)| tag_property(key, name, false));
            object(tag, fields, scope)
        }
        (Style::Tuple, _) => {
            let items = fields.list.iter().map(|field| positional(field, scope));
            quote!(__p::Shape::Tuple(&[#(#items),*]))
        }
        (Style::Newtype, _) => same(&fields.list[0], scope),
        (Style::Unit, _) => quote!(__p::Shape::Null),
    }
}

fn positional(field: &Field, scope: &Scope) -> TokenStream {
    let inner = scope.node(&field.ty);
    node(&quote!(__p::Shape::Same(#inner)), &facets::notes(&field.notes, scope))
}

fn same(field: &Field, scope: &Scope) -> TokenStream {
    let node = positional(field, scope);
    quote!(__p::Shape::Same(&#node))
}

/// Only what differs from the usual is written: each token costs the user's build.
pub(super) fn field_property(field: &Field, scope: &Scope) -> TokenStream {
    let (name, node, span) = (escape(&field.name.text), scope.node(&field.ty), field.span.unwrap());
    let location = format!("{}:{}", span.file(), span.line());
    let described = field.notes.description.is_some();
    let description = description::or_empty(&field.notes, scope);
    let facets = facets::list(&field.notes, scope);
    let more = match field.presence == Presence::ByType
        && facets.is_empty()
        && field.name.aliases.is_empty()
        && is_plain(&field.name.text)
    {
        true if described => quote!(__USUAL),
        true => quote!(__p::UNDESCRIBED),
        false => more(&field.name, &facets, field.presence, described),
    };
    quote!(__Field { name: #name, node: #node, location: #location, description: #description, more: #more })
}

/// Whether every provider takes this name as a key. The library judges the others.
fn is_plain(name: &str) -> bool {
    (1..=64).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

fn more(name: &Name, facets: &TokenStream, presence: Presence, described: bool) -> TokenStream {
    let aliases = name.aliases.iter().map(|(alias, _)| escape(alias));
    let presence = match presence {
        Presence::ByType => quote!(ByType),
        Presence::Always => quote!(Always),
        Presence::Defaulted => quote!(Defaulted),
        Presence::TypeDefault => quote!(TypeDefault),
        Presence::Flattened => quote!(Flattened),
        Presence::Content => quote!(Content),
    };
    let aliases =
        if name.aliases.is_empty() { quote!(__p::NO_ALIASES) } else { quote!(&[#(#aliases),*]) };
    let plain = is_plain(&name.text);
    quote! {
        &__p::More { facets: &[#facets], presence: __p::Presence::#presence, described: #described, aliases: #aliases, plain_name: #plain }
    }
}

/// A property that is not a field: a tag, or a variant's content.
fn holder(name: &Name, shape: &TokenStream, presence: Presence) -> TokenStream {
    let (text, more, node) =
        (escape(&name.text), more(name, &quote!(), presence, false), node(shape, &quote!(&[])));
    quote!(__Field { name: #text, node: &const { #node }, location: "", description: "", more: #more })
}

fn key(text: &str) -> Name {
    Name { text: text.to_owned(), span: Span::call_site(), aliases: Vec::new() }
}

fn tag_property(tag: &str, name: &Name, case_clash: bool) -> TokenStream {
    holder(&key(tag), &literals([literal(name, &quote!(""))], None, case_clash), Presence::Always)
}

fn literal(name: &Name, description: &TokenStream) -> TokenStream {
    let value = escape(&name.text);
    let aliases = name.aliases.iter().map(|(alias, _)| escape(alias));
    quote!(__p::Literal { value: #value, description: #description, aliases: &[#(#aliases),*] })
}

fn literals(
    values: impl IntoIterator<Item = TokenStream>,
    default: Option<String>,
    case_clash: bool,
) -> TokenStream {
    let (values, default) = (values.into_iter(), option(default.map(|json| quote!(#json))));
    quote!(__p::Shape::Literals(__p::Literals { values: &[#(#values),*], default: #default, case_clash: #case_clash }))
}

pub(super) fn option(value: Option<TokenStream>) -> TokenStream {
    value.map_or_else(
        || quote!(::core::option::Option::None),
        |value| quote!(::core::option::Option::Some(#value)),
    )
}

fn object(tag: Option<TokenStream>, fields: &Fields, scope: &Scope) -> TokenStream {
    let properties = |for_server| {
        let list = fields.list.iter().filter(move |field| field.server_at.is_some() == for_server);
        list.map(|field| field_property(field, scope))
    };
    let flattens = fields.list.iter().any(|field| field.presence == Presence::Flattened);
    let rules = fields.rules.iter().filter_map(|own| rule(own, fields));
    object_with(
        tag.into_iter().chain(properties(false)),
        fields.closed,
        flattens,
        rules,
        properties(true).collect(),
    )
}

fn object_with(
    properties: impl IntoIterator<Item = TokenStream>,
    closed: bool,
    flattens: bool,
    rules: impl IntoIterator<Item = TokenStream>,
    server: Vec<TokenStream>,
) -> TokenStream {
    let (properties, rules) = (properties.into_iter(), rules.into_iter());
    let server =
        if server.is_empty() { quote!(&[]) } else { quote!(&__p::properties([#(#server),*])) };
    quote! {
        __p::Shape::Object(__p::Object { properties: &__p::properties([#(#properties),*]), closed: #closed, flattens: #flattens, rules: &[#(#rules),*], server: #server })
    }
}

/// `None` if it names a field that is not there, which has been reported.
fn rule(rule: &Rule, fields: &Fields) -> Option<TokenStream> {
    let names: Vec<_> = rule
        .fields
        .iter()
        .map(|ident| Some(escape(&fields.named(ident)?.name.text)))
        .collect::<Option<_>>()?;
    let when = match &rule.when {
        None => None,
        Some((ident, values)) => {
            let field = fields.named(ident)?;
            let (name, values): (_, Vec<_>) =
                (escape(&field.name.text), values.iter().map(|json| &json.text).collect());
            let when_absent =
                field.notes.default_value().is_some_and(|default| values.contains(&&default.text));
            Some(
                quote!(__p::Condition { name: #name, values: &[#(#values),*], when_absent: #when_absent }),
            )
        }
    };
    let (when, all) = (option(when), rule.all);
    Some(quote!(__p::Rule { when: #when, names: &[#(#names),*], all: #all }))
}

/// Whether the variant is one of the enum's plain strings, which share one place in its union.
fn is_word(tagging: &Tagging, variant: &Variant) -> bool {
    matches!(tagging, Tagging::External) && variant.fields.style == Style::Unit && !variant.untagged
}

/// Each variant that has a place of its own in the enum's union, with its position.
pub(super) fn alternatives<'v>(
    tagging: &'v Tagging,
    variants: &'v [Variant],
) -> impl Iterator<Item = (usize, &'v Variant)> {
    let first = usize::from(variants.iter().any(|variant| is_word(tagging, variant)));
    (first..).zip(variants.iter().filter(|variant| !is_word(tagging, variant)))
}

/// Those of them that have no tag.
pub(super) fn untagged<'v>(
    tagging: &'v Tagging,
    variants: &'v [Variant],
) -> impl Iterator<Item = (usize, &'v Variant)> {
    alternatives(tagging, variants)
        .filter(move |(_, variant)| variant.untagged || matches!(tagging, Tagging::Untagged))
}

pub(super) struct Enum<'a> {
    pub(super) tagging: &'a Tagging,
    pub(super) variants: &'a [Variant],
    pub(super) scope: &'a Scope,
}

impl Enum<'_> {
    fn shape(&self) -> TokenStream {
        let (words, others): (Vec<_>, Vec<_>) =
            self.variants.iter().partition(|variant| is_word(self.tagging, variant));
        let values = words
            .iter()
            .map(|word| literal(&word.name, &description::or_empty(&word.notes, self.scope)));
        let default =
            words.iter().find(|word| word.default).map(|word| json::string(&word.name.text));
        let words = (!words.is_empty()).then(|| literals(values, default, self.has_case_clash()));
        if let (Some(words), true) = (&words, others.is_empty()) {
            return words.clone();
        }
        let words = words.map(|words| node(&words, &quote!(&[]))).into_iter();
        let others = others.iter().map(|variant| {
            node(&self.variant(variant), &facets::notes(&variant.notes, self.scope))
        });
        let untagged = matches!(self.tagging, Tagging::Untagged)
            || self.variants.iter().any(|variant| variant.untagged);
        let exclusion = if untagged { quote!(Untagged) } else { quote!(Disjoint) };
        quote!(__p::Shape::Union(&[#(#words,)* #(#others),*], __p::Exclusion::#exclusion))
    }

    fn has_case_clash(&self) -> bool {
        let names: std::collections::HashSet<_> =
            self.variants.iter().map(|variant| variant.name.text.to_lowercase()).collect();
        names.len() < self.variants.len()
    }

    pub(super) fn variant(&self, variant: &Variant) -> TokenStream {
        let fields = &variant.fields;
        let content = || struct_shape(fields, None, self.scope);
        let tag = |key: &str| tag_property(key, &variant.name, self.has_case_clash());
        match (if variant.untagged { &Tagging::Untagged } else { self.tagging }, fields.style) {
            (Tagging::Untagged, _) => content(),
            (Tagging::External, _) => object_with(
                [holder(&variant.name, &content(), Presence::Always)],
                true,
                false,
                [],
                Vec::new(),
            ),
            (Tagging::Internal { tag: name }, Style::Newtype) => object_with(
                [tag(name), holder(&key(""), &content(), Presence::Content)],
                false,
                true,
                [],
                Vec::new(),
            ),
            (Tagging::Internal { tag: name }, _) => object(Some(tag(name)), fields, self.scope),
            (Tagging::Adjacent { tag: name, .. }, Style::Unit) => {
                object_with([tag(name)], fields.closed, false, [], Vec::new())
            }
            (Tagging::Adjacent { tag: name, content: content_name }, _) => object_with(
                [tag(name), holder(&key(content_name), &content(), Presence::ByType)],
                fields.closed,
                false,
                [],
                Vec::new(),
            ),
        }
    }
}
