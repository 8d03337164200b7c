//! One member of a set, with the edits that the set lays over it.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};

use super::fail_at;
use super::scope::Scope;
use super::set::{ends, item};
use crate::json::escape;
use crate::model::{EditKind, SetMember};

type Entry<'m> = (Vec<String>, &'m EditKind);

pub(super) fn spec(member: &SetMember, scope: &Scope) -> TokenStream {
    let (spec, (strict, retired)) =
        (item(member, &quote!(__p), "MEMBER_SPEC"), (member.strict, member.retired));
    let mut changes = Vec::new();
    changes.extend((!strict).then(|| quote!(strict: false)));
    changes.extend(retired.then(|| quote!(is_retired: true)));
    let only = quote_spanned!(ends(member).0=> #spec.only_card());
    if let Some(text) = member.description.as_ref().map(|text| text.escaped(scope)) {
        changes.push(quote!(description: { #only; ::core::option::Option::Some(#text) }));
    }
    if !member.edits.is_empty() {
        let entries = member.edits.iter().map(|edit| (names(&edit.path), &edit.kind));
        let edits = tree(&Vec::from_iter(entries), scope);
        let node = quote!(__p::Node { shape: __p::Shape::Same(#only.node), facets: &[__p::Facet::Edits(#edits)] });
        changes.push(quote!(node: ::core::option::Option::Some(&const { #node })));
    }
    if changes.is_empty() { spec } else { quote!(__p::MemberSpec { #(#changes,)* ..#spec }) }
}

/// One check for each path, at that path.
pub(super) fn lints(member: &SetMember, spec: &TokenStream) -> Vec<TokenStream> {
    let lints = member.edits.iter().map(|edit| {
        let (names, demand) = (names(&edit.path), demand([&edit.kind]));
        let check = quote!(__p::check_edit(#spec.node.unwrap(), &[#(#names),*], #demand));
        fail_at(edit.path.span(), &check)
    });
    lints.collect()
}

fn names(path: &syn::LitStr) -> Vec<String> {
    path.value().split('.').map(escape).collect()
}

fn demand<'k>(kinds: impl IntoIterator<Item = &'k EditKind>) -> TokenStream {
    let demand = kinds.into_iter().find_map(|kind| match kind {
        EditKind::Hide => Some(quote!(__p::Demand::Hidden)),
        EditKind::Require => Some(quote!(__p::Demand::Required)),
        EditKind::Describe(_) => None,
    });
    demand.unwrap_or_else(|| quote!(__p::Demand::AsDeclared))
}

fn tree(entries: &[Entry<'_>], scope: &Scope) -> TokenStream {
    let mut seen = std::collections::HashSet::new();
    let names = entries.iter().map(|(path, _)| &path[0]).filter(|name| seen.insert(*name));
    let edits = names.map(|name| {
        let under = entries.iter().filter(|(path, _)| path[0] == *name);
        let (own, inner): (Vec<Entry<'_>>, Vec<_>) = under
            .map(|(path, kind)| (path[1..].to_vec(), *kind))
            .partition(|(path, _)| path.is_empty());
        let description = own.iter().rev().find_map(|(_, kind)| match kind {
            EditKind::Describe(text) => Some(text.escaped(scope)),
            _ => None,
        });
        let (demand, inner) = (demand(own.iter().map(|(_, kind)| *kind)), tree(&inner, scope));
        let description = description.iter();
        quote!(__p::Edit { name: #name, presence: #demand, facets: &[#(__p::Facet::Description(#description))*], inner: #inner })
    });
    quote!(&[#(#edits),*])
}
