//! `impl CardSet`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Ident, parse_quote};

use super::card::provider;
use super::{blamed, fail_at, wrap};
use crate::model::{Amounts, Set, SetMember};

pub(crate) fn set(set: &Set) -> TokenStream {
    let ident = &set.ident;
    let variants: Vec<_> = set.members.iter().map(|member| &member.ident).collect();
    let types: Vec<_> = set.members.iter().map(|member| &member.ty).collect();
    let offered = set.members.iter().filter(|member| !member.retired).count();
    let flags: Vec<_> = set.members.iter().take(offered).map(|member| member.strict).collect();
    let specs: Vec<_> = set.members.iter().map(|member| constant(member, "SPEC")).collect();
    let card_types: Vec<_> = set.members.iter().map(|member| constant(member, "TYPE")).collect();
    let (card_types, retired) = card_types.split_at(offered);
    let non_strict = (0..flags.len()).filter(|index| !flags[*index]);
    let indices = 0..variants.len();
    let rest = (!set.whole).then(|| quote!(_ => ::core::unreachable!()));

    // The bounds keep the impls quiet about a type that is not a card, and `for` keeps the bounds
    // quiet too, which leaves the one error in `__CARDS`.
    let binder = set.generics.params.is_empty().then(|| quote!(for<'__any>));
    let mut generics = set.generics.clone();
    let library = &set.library;
    let bounds = types.iter().map(|ty| -> syn::WherePredicate {
        syn::parse_quote_spanned!(ty.span()=> #binder #ty: #library::Card)
    });
    generics.make_where_clause().predicates.extend(bounds);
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
        (Some(tables(quote!(const))), quote!(__CARDS))
    } else {
        let tables = tables(quote!(let));
        (None, quote!({ #tables #(#deferred;)* __CARDS }))
    };
    let (answer, (answers, answer_traits)) = (&set.answer, super::answers::of_set(set, &generics));
    let blamed = blamed(ident, &set.generics);
    let implementation = wrap(
        &set.library,
        quote! {
            #shared

            #[automatically_derived]
            #[allow(non_snake_case)]
            impl #impl_generics __kitn::CardSet for #ident #type_generics #where_clause {
                const TYPES: &'static [&'static ::core::primitive::str] = &[#(#card_types),*];
                const CARDS: &'static [&'static __p::CardSpec<'static>] = #cards.split_at(#offered).0;
                const RETIRED: &'static [&'static ::core::primitive::str] = &[#(#retired),*];
                const ALLOWANCE: __p::Allowance = #allowance;
                const NON_STRICT: &'static [::core::primitive::usize] = &[#(#non_strict),*];

                type Projected<__P: __kitn::provider::Provider> = Self;
                type Blame<__V: __p::Verdict> = Self;
                type Answer = #answer #type_generics;

                fn accept_in_set(__set: &Self, __event: &__kitn::EventKind, __given: __p::Context<'_>) -> __p::Acceptance<Self::Answer> {
                    match __set {
                        #(Self::#variants(__card) => __p::accept_member(__card, __event, __given, #answer::#variants),)*
                        #rest
                    }
                }

                #[inline]
                fn build<__B: __p::CardBuilder<Self>>(__index: ::core::primitive::usize, __builder: __B) -> __B::Output {
                    match __index {
                        #(#indices => __p::CardBuilder::card(__builder, Self::#variants),)*
                        _ => ::core::unreachable!(),
                    }
                }

                #[inline]
                fn visit<__V: __p::CardVisitor>(&self, __visitor: __V) -> __V::Output {
                    match self {
                        #(Self::#variants(__card) => __p::CardVisitor::card(__visitor, __card),)*
                        #rest
                    }
                }
            }

            #[automatically_derived]
            impl #projecting __p::Projects<__P> for #ident #type_generics #where_clause {
                const JSON: &'static [&'static ::core::primitive::str] = &[#(__p::tool_json::<#types, __P, #flags>()),*];
                const LAYOUTS: &'static [__p::Layout] = &[#(__p::layout::<#types, __P, #flags>()),*];
            }

            #blamed
            #answer_traits

            #(const _: () = #eager;)*
        },
    );
    quote!(#answers #implementation)
}

fn constant(member: &SetMember, name: &str) -> TokenStream {
    let (ty, library, name) =
        (&member.ty, Ident::new("__kitn", Span::call_site()), Ident::new(name, member.ty.span()));
    quote_spanned!(ty.span()=> <#ty as #library::Card>::#name)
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
        .map(|(index, member)| {
            fail_at(member.ty.span(), &quote!(__p::lint::distinct(__CARDS, __REPEATS, #index)))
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
