//! A card's answer type, and a set's enum of answers.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Generics, Ident, parse_quote};

use super::checks::result;
use crate::model::{AnswerOptions, Set, SetMember};

/// The items of `impl Card` that are about answers.
pub(super) fn of_card(options: &AnswerOptions) -> TokenStream {
    let Some(ty) = &options.ty else {
        return quote!(
            type Answer = __kitn::NoAnswer;
        );
    };
    let (private, event, context) = (quote!(__p), quote!(__event), quote!(__given));
    let body = match &options.with {
        Some(with) => {
            let arguments = quote!(__card, __event);
            let accepted = quote_spanned!(with.span()=> #with(#arguments));
            quote!(__p::with_options::<#ty, Self>(__card, __event, #accepted))
        }
        None => {
            let checks = options
                .checks
                .iter()
                .map(|check| result(check, &quote!(__card, __answer), &context));
            let card = quote!(__card);
            let closure = quote!(|__answer| { #(#checks?;)* ::core::result::Result::Ok(()) });
            quote_spanned!(ty.span()=> #private::submitted::<#ty, Self>(#card, #event, #context, #closure))
        }
    };
    quote! {
        type Answer = #ty;

        fn accept_event(__card: &Self, __event: &__kitn::EventKind, __given: __p::Context<'_>) -> __p::Acceptance<#ty> {
            #body
        }
    }
}

/// The enum, which users name, and its traits.
pub(super) fn of_set(set: &Set, generics: &Generics) -> (TokenStream, TokenStream) {
    let (visibility, library, name) = (&set.visibility, &set.library, &set.answer);
    let variants: Vec<_> = set.members.iter().map(|member| &member.ident).collect();
    let private = quote!(#library::__private);
    let answers: Vec<_> =
        set.members.iter().map(|member| super::set::item(member, &private, "Answer")).collect();
    let doc =
        format!("The answer to a card of [`{}`], in the variant of the same name.", set.ident);
    let (declared, where_clause) = (&set.generics, &generics.where_clause);
    let definition = quote! {
        #[doc = #doc]
        #[allow(dead_code, missing_docs, private_interfaces, private_bounds, clippy::large_enum_variant, clippy::enum_variant_names)]
        #visibility enum #name #declared #where_clause {
            #(#variants(#answers),)*
        }
    };
    let implement_with = |generics: &Generics, own: TokenStream, body: TokenStream| {
        let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
        quote! {
            #[automatically_derived]
            #[allow(unreachable_code, unreachable_patterns)]
            impl #impl_generics #own for #name #type_generics #where_clause { #body }
        }
    };
    // Under `for<..>`, a bound that does not hold leaves the trait out rather than failing.
    let implement = |own: TokenStream, body: TokenStream| {
        let mut generics = generics.clone();
        let bounds = set.members.iter().map(|SetMember { ty, .. }| -> syn::WherePredicate {
            parse_quote!(for<'__any> #ty: __p::Member<Answer: #own>)
        });
        generics.make_where_clause().predicates.extend(bounds);
        implement_with(&generics, own, body)
    };
    // Every answer serialises, so this needs no bounds. It is spanned as `set::item` is.
    let serialized = set.members.iter().map(|member| {
        let (variant, (first, last)) = (&member.ident, super::set::ends(member));
        let answer = Ident::new("__answer", last);
        let field = quote_spanned!(first=> 0: ref #answer);
        let (write, arguments) =
            (super::set::item(member, &quote!(__p), "member_answer"), quote!(#answer, __out));
        let call = quote_spanned!(last=> #write(#arguments));
        quote!(Self::#variant { #field } => #call)
    });
    let labels = variants.iter().map(ToString::to_string);
    let traits = [
        implement(
            quote!(::core::fmt::Debug),
            quote! {
                fn fmt(&self, __out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                    match *self { #(Self::#variants(ref __answer) => __out.debug_tuple(#labels).field(__answer).finish(),)* }
                }
            },
        ),
        implement(
            quote!(::core::clone::Clone),
            quote! {
                fn clone(&self) -> Self {
                    match *self { #(Self::#variants(ref __answer) => Self::#variants(::core::clone::Clone::clone(__answer)),)* }
                }
            },
        ),
        implement(
            quote!(::core::cmp::PartialEq),
            quote! {
                fn eq(&self, __other: &Self) -> ::core::primitive::bool {
                    match (self, __other) { #((Self::#variants(__left), Self::#variants(__right)) => __left == __right,)* _ => false }
                }
            },
        ),
        implement_with(
            generics,
            quote!(__p::Serialize),
            quote! {
                fn serialize<__S: __p::Serializer>(&self, __out: __S) -> ::core::result::Result<__S::Ok, __S::Error> {
                    match *self { #(#serialized,)* }
                }
            },
        ),
    ];
    (definition, traits.into_iter().collect())
}
