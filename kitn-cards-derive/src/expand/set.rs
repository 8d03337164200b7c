//! `impl CardSet`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, parse_quote};

use super::card::provider;
use super::{blamed, fail_at, wrap};
use crate::model::{Amounts, Set, SetMember};

pub(crate) fn set(set: &Set) -> TokenStream {
    let ident = &set.ident;
    let variants: Vec<_> = set.members.iter().map(|member| &member.ident).collect();
    let types: Vec<_> = set.members.iter().map(|member| &member.ty).collect();
    // Retired members come last.
    let offered = set.members.iter().filter(|member| !member.retired).count();
    let flags: Vec<_> = set.members.iter().take(offered).map(|member| member.strict).collect();
    let items =
        |name| set.members.iter().map(|it| item(it, &quote!(__p), name)).collect::<Vec<_>>();
    let [specs, accept, build, visit, own_types] =
        ["SPEC", "accept", "build", "visit", "Card"].map(items);
    let (own_types, retired) = (&own_types[..offered], &specs[offered..]);
    let non_strict = (0..flags.len()).filter(|index| !flags[*index]);
    let indices = 0..variants.len();
    let rest = (!set.whole).then(|| quote!(_ => ::core::unreachable!()));

    // Bounds cost the square of their number to check, so only a generic set has them.
    let mut generics = set.generics.clone();
    if !generics.params.is_empty() {
        let library = &set.library;
        let bounds = types.iter().map(|ty| -> syn::WherePredicate {
            syn::parse_quote_spanned!(ty.span()=> #ty: #library::Card)
        });
        generics.make_where_clause().predicates.extend(bounds);
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let mut projecting = generics.clone();
    projecting.params.push(parse_quote!(__P: __kitn::provider::Provider));
    let projecting = projecting.split_for_impl().0;

    let allowance = allowance(set);
    let lints = lints(set, &specs, &allowance);
    // A generic set can be checked only where it is used.
    let (eager, deferred) =
        if set.generics.params.is_empty() { (lints, Vec::new()) } else { (Vec::new(), lints) };
    let count = specs.len();
    let tables = |binding: TokenStream| {
        quote! {
            #binding __CARDS: &[&__p::CardSpec<'static>] = &[#(#specs),*];
            #binding __REPEATS: &[::core::primitive::bool] = &__p::lint::repeats::<#count>(__CARDS);
        }
    };
    let (shared, cards) = if set.generics.params.is_empty() {
        let tables = tables(quote!(const));
        // Each member's lint is an item, which costs less the less it holds.
        let shared = quote! {
            #tables
            #[track_caller]
            #[allow(dead_code)]
            const fn __distinct(__index: ::core::primitive::usize) {
                __raise(__p::lint::distinct(__CARDS, __REPEATS, __index))
            }
        };
        (Some(shared), quote!(__CARDS))
    } else {
        let tables = tables(quote!(let));
        (None, quote!({ #tables #(#deferred;)* __CARDS }))
    };
    let (answer, (answers, answer_traits)) = (&set.answer, super::answers::of_set(set, &generics));
    // The whole call is spanned as the type is, since its signature names the answer.
    let accepted = set.members.iter().zip(accept).map(|(member, accept)| {
        let variant = &member.ident;
        let arguments = quote!(__card, __event, __given, #answer::#variant);
        quote_spanned!(ends(member).1=> #accept(#arguments))
    });
    let blamed = blamed(ident, &set.generics);
    let implementation = wrap(
        &set.library,
        quote! {
            #shared

            #[automatically_derived]
            #[allow(non_snake_case)]
            impl #impl_generics __kitn::CardSet for #ident #type_generics #where_clause {
                const TYPES: &'static [&'static ::core::primitive::str] = &__p::card_types::<#offered>(<Self as __kitn::CardSet>::CARDS);
                const CARDS: &'static [&'static __p::CardSpec<'static>] = #cards.split_at(#offered).0;
                const RETIRED: &'static [&'static ::core::primitive::str] = &[#(#retired.card_type),*];
                const ALLOWANCE: __p::Allowance = #allowance;
                const NON_STRICT: &'static [::core::primitive::usize] = &[#(#non_strict),*];

                type Projected<__P: __kitn::provider::Provider> = Self;
                type Blame<__V: __p::Verdict> = Self;
                type Answer = #answer #type_generics;

                fn accept_in_set(__set: &Self, __event: &__kitn::EventKind, __given: __p::Context<'_>) -> __p::Acceptance<Self::Answer> {
                    match __set {
                        #(Self::#variants(__card) => #accepted,)*
                        #rest
                    }
                }

                #[inline]
                fn build<__B: __p::CardBuilder<Self>>(__index: ::core::primitive::usize, __builder: __B) -> __B::Output {
                    match __index {
                        #(#indices => #build(__builder, Self::#variants),)*
                        _ => ::core::unreachable!(),
                    }
                }

                #[inline]
                fn visit<__V: __p::CardVisitor>(&self, __visitor: __V) -> __V::Output {
                    match self {
                        #(Self::#variants(__card) => #visit(__card, __visitor),)*
                        #rest
                    }
                }
            }

            #[automatically_derived]
            impl #projecting __p::Projects<__P> for #ident #type_generics #where_clause {
                const JSON: &'static [&'static ::core::primitive::str] = &[#(__p::tool_json::<#own_types, __P, #flags>()),*];
                const LAYOUTS: &'static [__p::Layout] = &[#(__p::layout::<#own_types, __P, #flags>()),*];
            }

            #blamed
            #answer_traits

            #(const _: () = #eager;)*
        },
    );
    quote!(#answers #implementation)
}

/// `<Type as Member>::name`, spanned exactly as the type is. The compiler merges equal errors, so
/// a member that is not a card is reported once, however often it is named.
pub(super) fn item(member: &SetMember, private: &TokenStream, name: &str) -> TokenStream {
    let (ty, (first, last)) = (&member.ty, ends(member));
    let name = Ident::new(name, last);
    quote_spanned!(first=> <#ty as #private::Member>::#name)
}

/// The spans of the first and the last token of a member's type, which stable Rust cannot join.
pub(super) fn ends(member: &SetMember) -> (Span, Span) {
    let mut spans = member.ty.to_token_stream().into_iter().map(|token| token.span());
    let first = spans.next().unwrap_or_else(Span::call_site);
    (first, spans.last().unwrap_or(first))
}

fn allowance(set: &Set) -> TokenStream {
    let budget = |amounts: &Amounts, base: TokenStream| {
        let (names, values): (Vec<_>, Vec<_>) = amounts.iter().cloned().unzip();
        let base = (names.len() < 3).then(|| quote!(..#base));
        quote!(__kitn::provider::Budget { #(#names: #values,)* #base })
    };
    let reserved =
        budget(set.reserve.as_ref().unwrap_or(&Vec::new()), quote!(__kitn::provider::Budget::ZERO));
    let limits = match &set.limits {
        Some(amounts) => {
            let limits = budget(amounts, quote!(__kitn::provider::Anthropic::LIMITS));
            quote!(::core::option::Option::Some(#limits))
        }
        None => quote!(::core::option::Option::None),
    };
    quote!(__p::Allowance { reserved: #reserved, limits: #limits })
}

fn lints(set: &Set, specs: &[TokenStream], allowance: &TokenStream) -> Vec<TokenStream> {
    let members = || set.members.iter().enumerate();
    let mut lints: Vec<_> = (members().skip(1))
        .map(|(index, member)| match set.generics.params.is_empty() {
            true => quote_spanned!(member.ty.span()=> __distinct(#index)),
            false => {
                fail_at(member.ty.span(), &quote!(__p::lint::distinct(__CARDS, __REPEATS, #index)))
            }
        })
        .collect();
    for strict in &set.strict {
        let provider = provider(strict);
        let held: Vec<_> = members()
            .filter(|(_, member)| member.strict && !member.retired)
            .map(|(index, member)| (&specs[index], member))
            .collect();
        lints.extend(held.iter().map(|(spec, member)| {
            fail_at(
                member.ty.span(),
                &quote!(__p::strict_report::<#provider>(#spec, __p::Only::Except(&[]))),
            )
        }));
        let held = held.iter().map(|(spec, _)| spec);
        lints.push(fail_at(
            strict.span,
            &quote!(__p::strict_budget::<#provider>(&[#(#held),*], #allowance)),
        ));
    }
    lints
}
