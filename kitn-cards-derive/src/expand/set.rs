//! `impl CardSet`.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};
use syn::Ident;
use syn::spanned::Spanned;

use super::card::provider;
use super::scope::Scope;
use super::{blamed, fail_at, wrap};
use crate::model::{Amounts, Set, SetMember};

pub(crate) fn set(set: &Set) -> TokenStream {
    let (ident, is_generic) = (&set.ident, !set.generics.params.is_empty());
    let variants: Vec<_> = set.members.iter().map(|member| &member.ident).collect();
    let items =
        |name| set.members.iter().map(|it| item(it, &quote!(__p), name)).collect::<Vec<_>>();
    let [build, visit] = ["member_build", "member_visit"].map(items);
    let held = set.members.iter().map(|member| match &member.boxed {
        Some(boxed) => quote!(<#boxed>::new(__member)),
        None => quote!(__member),
    });
    let rest = (!set.whole).then(|| quote!(_ => ::core::unreachable!()));

    // Bounds cost the square of their number to check, so only a generic set has them.
    let mut generics = set.generics.clone();
    if is_generic {
        let library = &set.library;
        let bounds = set.members.iter().map(|SetMember { ty, .. }| -> syn::WherePredicate {
            syn::parse_quote_spanned!(ty.span()=> #ty: #library::CardSet)
        });
        generics.make_where_clause().predicates.extend(bounds);
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();
    let implement = |name: TokenStream, body: TokenStream| {
        quote! {
            #[automatically_derived]
            #[allow(non_snake_case, unused_variables)]
            impl #impl_generics #name for #ident #type_generics #where_clause { #body }
        }
    };

    let (budget_options, of_tools) = (budget_options(set), set.of_tools);
    let lints = lints(set, &budget_options);
    let scope = Scope::new(ident, &set.generics);
    let specs = set.members.iter().map(|member| super::member::spec(member, &scope));
    let specs = quote!(&[#(#specs),*]);
    // A generic set can be checked only where it is used.
    let (eager, specs) = if is_generic {
        let checked = quote!({
            let __MEMBERS: &[__p::MemberSpec] = const { #specs };
            let __REPEAT = __p::first_repeat(__MEMBERS);
            #(#lints;)*
            __MEMBERS
        });
        (None, checked)
    } else {
        // Each member's lint is an item, which costs less the less it holds.
        let eager = quote! {
            const __MEMBERS: &[__p::MemberSpec] = #specs;
            const __REPEAT: __p::Repeat = __p::first_repeat(__MEMBERS);
            #[track_caller]
            #[allow(dead_code)]
            const fn __check(__index: ::core::primitive::usize) {
                __raise(__p::check_member(__MEMBERS, __REPEAT, __index, #of_tools))
            }
            #(const _: () = #lints;)*
        };
        (Some(eager), quote!(__MEMBERS))
    };

    let (answers, answer_traits, answering) = answers(set, &generics, rest.as_ref());
    let card_set = quote! {
        const TYPES: &'static [&'static ::core::primitive::str] = __p::Table::<Self, false>::TYPES;
        const CARDS: &'static [__p::CardSpec<'static>] = __p::Table::<Self, false>::CARDS;
        const RETIRED: &'static [__p::CardSpec<'static>] = __p::Table::<Self, true>::CARDS;
        const BUDGET_OPTIONS: __p::BudgetOptions = __p::budget_options(#budget_options, <Self as __p::HasMembers>::MEMBERS);

        type Blame<__V: __p::Verdict> = Self;
        #answering

        #[inline]
        fn build_member<__S, __B: __p::CardBuilder<__S>>(
            __type: &::core::primitive::str,
            __builder: __B,
            __wrap: impl ::core::ops::FnOnce(Self) -> __S + ::core::marker::Copy,
        ) -> ::core::result::Result<__B::Output, __B> {
            #(let __builder = match #build(__type, __builder, move |__member| __wrap(Self::#variants(#held))) {
                ::core::result::Result::Err(__builder) => __builder,
                __built => return __built,
            };)*
            ::core::result::Result::Err(__builder)
        }

        #[inline]
        fn visit_member<__V: __p::CardVisitor>(__set: &Self, __visitor: __V) -> __V::Output {
            match __set {
                #(Self::#variants(__card) => #visit(__card, __visitor),)*
                #rest
            }
        }
    };
    let implementations = [
        implement(quote!(__kitn::CardSet), card_set),
        implement(
            quote!(__p::HasMembers),
            quote!(const MEMBERS: &'static [__p::MemberSpec] = #specs;),
        ),
        if of_tools {
            implement(
                quote!(__kitn::ToolSet),
                quote!(
                    const DERIVED: () = ();
                ),
            )
        } else {
            quote!()
        },
        blamed(ident, &set.generics),
        conversions(set),
    ];
    let implementation = wrap(&set.library, quote!(#eager #(#implementations)* #answer_traits));
    quote!(#answers #implementation)
}

/// The enum of answers, its traits, and the items of `impl CardSet` that are about it.
fn answers(
    set: &Set,
    generics: &syn::Generics,
    rest: Option<&TokenStream>,
) -> (TokenStream, TokenStream, TokenStream) {
    let (answer, type_generics) = (&set.answer, generics.split_for_impl().1);
    // The whole call is spanned as the type is, since its signature names the answer.
    let accepted = set.members.iter().map(|member| {
        let (variant, accept) = (&member.ident, item(member, &quote!(__p), "member_accept"));
        let arguments = quote!(__card, __event, __given, #answer::#variant);
        let call = quote_spanned!(ends(member).1=> #accept(#arguments));
        quote!(Self::#variant(__card) => #call)
    });
    let ((definition, traits), ty, body) = match set.of_tools {
        true => {
            let refusal = quote!(::core::result::Result::Err(__kitn::AnswerError::NotAnAnswer));
            (Default::default(), quote!(__kitn::NoAnswer), refusal)
        }
        false => {
            let body = quote!(match __set { #(#accepted,)* #rest });
            (super::answers::of_set(set, generics), quote!(#answer #type_generics), body)
        }
    };
    let items = quote! {
        type Answer = #ty;

        fn accept_in_set(__set: &Self, __event: &__kitn::EventKind, __given: __p::Context<'_>) -> __p::Acceptance<Self::Answer> {
            #body
        }
    };
    (definition, traits, items)
}

/// `From` for each member, boxed or not. In a generic set two members could be one type, so it
/// has none.
fn conversions(set: &Set) -> TokenStream {
    let (ident, mut seen) = (&set.ident, std::collections::HashSet::new());
    let sources = set.members.iter().flat_map(|SetMember { ty, boxed, ident, .. }| {
        boxed.iter().chain([ty]).map(move |ty| (ty, ident))
    });
    let sources = sources.filter(|(ty, _)| {
        set.generics.params.is_empty() && seen.insert(ty.to_token_stream().to_string())
    });
    let from = sources.map(|(ty, variant)| {
        quote! {
            #[automatically_derived]
            impl ::core::convert::From<#ty> for #ident {
                fn from(__member: #ty) -> Self { Self::#variant(::core::convert::From::from(__member)) }
            }
        }
    });
    from.collect()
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

fn budget_options(set: &Set) -> TokenStream {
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
    quote!(__p::BudgetOptions { reserved: #reserved, limits: #limits })
}

fn lints(set: &Set, budget_options: &TokenStream) -> Vec<TokenStream> {
    let (mut lints, of_tools) = (Vec::new(), set.of_tools);
    for (index, member) in set.members.iter().enumerate() {
        let span = member.ty.span();
        lints.push(match set.generics.params.is_empty() {
            true => quote_spanned!(span=> __check(#index)),
            false => {
                fail_at(span, &quote!(__p::check_member(__MEMBERS, __REPEAT, #index, #of_tools)))
            }
        });
        lints.extend(super::member::lints(member, &quote!(__MEMBERS[#index])));
        lints.extend(set.strict.iter().map(provider).map(|provider| {
            fail_at(span, &quote!(__p::member_report::<#provider>(&__MEMBERS[#index])))
        }));
    }
    lints.extend(set.strict.iter().map(|strict| {
        let provider = provider(strict);
        fail_at(strict.span, &quote!(__p::set_budget::<#provider>(__MEMBERS, #budget_options)))
    }));
    lints
}
