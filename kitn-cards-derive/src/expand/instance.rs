//! What a generic type's tree depends on: that gives its bounds, and tells its instances apart.

use proc_macro2::{TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::{Generics, parse_quote};

use super::scope::{Scope, is_punct};
use crate::model::{Body, Facet, Item};

pub(super) struct Instance {
    /// With our bounds added.
    pub(super) generics: Generics,
    types: Vec<TokenStream>,
    constants: Vec<TokenStream>,
}

impl Instance {
    pub(super) fn new(item: &Item, scope: &Scope) -> Self {
        let fields = item.body.fields();
        let stand_in = if let Body::StandIn(ty, _) = &item.body { Some(&**ty) } else { None };
        let mut types = Vec::new();
        for ty in fields.iter().map(|field| &field.ty).chain(stand_in) {
            let written = ty.to_token_stream();
            if !scope.is_open(&written) {
                continue;
            }
            let rewritten = scope.rewrite(written.clone());
            if rewritten.to_string() == written.to_string() {
                types.push(written);
            } else {
                // A bound on a type that holds this one would be a cycle.
                collect_parameters(rewritten, &item.generics, &mut types);
            }
        }

        let notes = fields.iter().map(|field| &field.notes).chain([&item.notes]);
        let limits = notes.flat_map(|notes| &notes.facets).flat_map(Facet::constants);
        let constants = (item.generics.const_params().map(|it| it.ident.to_token_stream()))
            .chain(limits.filter(|tokens| scope.is_open(tokens)).cloned())
            .collect();

        let mut generics = item.generics.clone();
        for ty in &types {
            generics.make_where_clause().predicates.push(parse_quote!(#ty: __kitn::CardData));
        }
        Self { generics, types, constants }
    }

    /// The instance's id, given its definition's.
    pub(super) fn id(&self, origin: &TokenStream) -> TokenStream {
        let Self { types, constants, .. } = self;
        quote! {
            __p::instance(
                #origin,
                &[#(<#types as __kitn::CardData>::NODE),*],
                &[#((#constants) as ::core::primitive::i128),*],
            )
        }
    }
}

/// Finds `T` and `T::Item`, except in a `PhantomData`.
fn collect_parameters(tokens: TokenStream, generics: &Generics, found: &mut Vec<TokenStream>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut phantom_depth = None;
    for (at, token) in tokens.iter().enumerate() {
        if let Some(depth) = phantom_depth {
            let is = |character| i32::from(is_punct(Some(token), character));
            // The `>` of `fn() -> T` closes nothing.
            let depth = depth + is('<') + is('-') - is('>');
            phantom_depth = (depth > 0).then_some(depth);
            continue;
        }
        match token {
            TokenTree::Group(group) => collect_parameters(group.stream(), generics, found),
            TokenTree::Ident(ident) if ident == "PhantomData" => phantom_depth = Some(0),
            TokenTree::Ident(ident) if generics.type_params().any(|it| it.ident == *ident) => {
                match tokens.get(at + 1) {
                    next if is_punct(next, ':') => {
                        found.push(tokens[at..].iter().take(4).cloned().collect());
                    }
                    // In `<T as Trait>::Item`, it is not `T` that is on the wire.
                    Some(TokenTree::Ident(next)) if next == "as" => {}
                    _ => found.push(ident.to_token_stream()),
                }
            }
            _ => {}
        }
    }
}
