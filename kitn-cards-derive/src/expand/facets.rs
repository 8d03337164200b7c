use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};

use super::scope::Scope;
use crate::json::{self, escape};
use crate::model::{Bound, Count, Facet, FacetKind, Notes};

/// A slice of the library's facets, with the description first.
pub(super) fn notes(notes: &Notes, scope: &Scope) -> TokenStream {
    let description = notes.description.as_ref().map(|text| text.escaped(scope));
    let description = description.map(|text| quote!(__p::Facet::Description(#text),));
    let others = list(notes, scope);
    quote!(&[#description #others])
}

/// The facets other than the description.
pub(super) fn list(notes: &Notes, scope: &Scope) -> TokenStream {
    let facets = notes.facets.iter().map(|own| facet(own, scope));
    let checked = (!notes.checks.is_empty()).then(|| quote!(__p::Facet::Checked));
    let converted = notes.converted.then(|| quote!(__p::Facet::Converted,));
    let skippable = notes.skippable.then(|| quote!(__p::Facet::Skippable,));
    let approval = notes.needs_approval.then(|| quote!(__p::Facet::NeedsApproval,));
    quote!(#(#facets,)* #approval #converted #skippable #checked)
}

pub(super) fn facet(facet: &Facet, scope: &Scope) -> TokenStream {
    let keyword = |name: &str| {
        let name = format_ident!("{name}");
        quote!(__kitn::Keyword::#name)
    };
    let (variant, arguments) = match &facet.kind {
        FacetKind::UniqueItems => return quote!(__p::Facet::UniqueItems),
        FacetKind::Hard => return quote!(__p::Facet::Hard),
        FacetKind::Count(name, Count::Literal(count)) => {
            ("Count", vec![keyword(name), quote!(#count)])
        }
        FacetKind::Count(name, Count::Constant(tokens)) => {
            ("Count", vec![keyword(name), evaluated(&scope.rewrite(tokens.clone()))])
        }
        FacetKind::Bound(name, bound) => {
            ("Bound", vec![keyword(name), number(bound, facet, scope)])
        }
        FacetKind::Default(json) => ("Note", vec![keyword("Default"), text(&json.text)]),
        FacetKind::Examples(json) => ("Note", vec![keyword("Examples"), text(&json.text)]),
        FacetKind::Title(title) => ("Note", vec![keyword("Title"), text(&json::string(title))]),
        FacetKind::Hint(json) => ("Hint", vec![text(&escape(&facet.key)), text(&json.text)]),
        FacetKind::Const(json) => ("Const", vec![text(&json.text)]),
        FacetKind::Pattern(pattern) => ("Pattern", vec![text(&escape(pattern))]),
        FacetKind::Format(format) => ("Format", vec![text(&escape(format))]),
        FacetKind::UniqueBy(field) => ("UniqueBy", vec![text(&escape(field))]),
        FacetKind::Schemes(schemes) => ("Schemes", vec![quote!(&[#(#schemes),*])]),
        FacetKind::Items(facets) => {
            let facets = facets.iter().map(|inner| self::facet(inner, scope));
            ("Items", vec![quote!(&[#(#facets),*])])
        }
    };
    let variant = format_ident!("{variant}");
    quote!(__p::Facet::#variant(#(#arguments),*))
}

fn text(text: &str) -> TokenStream {
    quote!(#text)
}

fn number(bound: &Bound, facet: &Facet, scope: &Scope) -> TokenStream {
    match bound {
        Bound::Integer(integer) => quote!(__p::Number::Integer(#integer)),
        Bound::Decimal(text, float) => quote!(__p::Number::Decimal(#text, #float)),
        Bound::Constant(tokens) => {
            let (function, tokens) = (quote!(__p::integer_bound), scope.rewrite(tokens.clone()));
            let checked = quote_spanned!(facet.span=> #function(#tokens));
            let integer = evaluated(&quote!(#checked as ::core::primitive::i128));
            quote!(__p::Number::Integer(#integer))
        }
    }
}

/// A generic type's tree is an inline constant, where a call's result cannot be borrowed for ever.
fn evaluated(expression: &TokenStream) -> TokenStream {
    quote!(const { #expression })
}
