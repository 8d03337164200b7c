//! `impl Card`, and the strict checks.

use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::Generics;
use syn::spanned::Spanned;

use super::scope::Scope;
use super::{blamed, fail_at};
use crate::json::escape;
use crate::model::{Body, CardOptions, Item, Presence, Strict, Style};

pub(super) fn card(
    item: &Item,
    card: &CardOptions,
    scope: &Scope,
    generics: &Generics,
) -> TokenStream {
    let (ident, card_type) = (&item.ident, &card.name);
    let is_tool = card.is_tool;
    let (tool_name, fallback) = match is_tool {
        true => (card_type.clone(), format!("Run `{card_type}`.")),
        false => (format!("kai_{card_type}"), format!("Show the user a `{card_type}` card.")),
    };
    let description = super::description::or(&item.notes, fallback);
    let (description, escaped_description) = (description.plain(scope), description.escaped(scope));
    let [escaped_type, escaped_name, resource_uri] =
        [card_type, &tool_name, &card.resource_uri].map(|text| escape(text));

    let blamed = blamed(ident, generics);
    let mut generics = generics.clone();
    if !generics.params.is_empty() {
        generics
            .make_where_clause()
            .predicates
            .push(syn::parse_quote!(Self: __p::Serialize + __p::DeserializeOwned));
    }
    let (impl_generics, type_generics, where_clause) = generics.split_for_impl();

    let (subject, answer) = (&scope.subject, super::answers::of_card(&card.answer));
    let lifecycle = lifecycle(card);
    let spec = quote! {
        &__p::CardSpec {
            card_type: #escaped_type,
            tool_name: #escaped_name,
            description: #escaped_description,
            resource_uri: #resource_uri,
            node: <#subject as __kitn::CardData>::NODE,
            is_tool: #is_tool,
            strict: true,
        }
    };
    let tool = is_tool.then(|| quote!(#[automatically_derived] impl #impl_generics __kitn::ToolSet for #ident #type_generics #where_clause { const DERIVED: () = (); }));
    let unapproved = (is_tool && card.approval.is_none()).then(|| {
        fail_at(ident.span(), &quote!(__p::check_unapproved(<#subject as __kitn::CardData>::NODE)))
    });
    // A generic card can be checked only where it is used.
    let (spec, strict) = if scope.is_generic() {
        let checks =
            card.strict.iter().flat_map(|strict| strict_checks(item, strict)).chain(unapproved);
        (
            quote!({ let __spec: &__p::CardSpec<'static> = #spec; #(#checks;)* __spec }),
            TokenStream::new(),
        )
    } else {
        let checks = card.strict.iter().map(|strict| eager_checks(item, strict, subject));
        (spec, checks.chain(unapproved.map(|check| quote!(const _: () = #check;))).collect())
    };
    quote! {
        #[automatically_derived]
        impl #impl_generics __kitn::Card for #ident #type_generics #where_clause {
            const DESCRIPTION: &'static ::core::primitive::str = #description;
            const SPEC: &'static __p::CardSpec<'static> = #spec;

            type Blame<__V: __p::Verdict> = Self;
            #answer
            #lifecycle
        }

        #tool
        #blamed
        #strict
    }
}

/// The items about versions, dismissal, waiting, approval and the view, where they are not the
/// usual ones.
fn lifecycle(card: &CardOptions) -> TokenStream {
    let version = card.version.iter();
    let upgrade = card.upgrade_from.iter().map(|earlier| {
        let (arguments, version) = (quote!(__version, __data), quote!(__version));
        let node = quote_spanned!(earlier.span()=> __p::node_of_version::<#earlier>(#version));
        let upgrade = quote_spanned!(earlier.span()=> __p::upgrade::<#earlier, Self>(#arguments));
        quote! {
            fn open_earlier(__version: ::core::primitive::u32, __data: __p::Json) -> ::core::result::Result<Self, __kitn::Issues> {
                #upgrade
            }

            fn earlier_node(__version: ::core::primitive::u32) -> ::core::option::Option<&'static __p::Node<'static>> {
                #node
            }
        }
    });
    let tests = [
        (quote!(may_be_dismissed), &card.dismissible),
        (quote!(may_be_answered), &card.answerable),
    ];
    let tests = tests.into_iter().filter_map(|(method, test)| {
        let (card, test) = (quote!(__card), test.as_ref()?);
        let test = quote_spanned!(test.span()=> #test(#card));
        Some(quote!(fn #method(#card: &Self) -> ::core::primitive::bool { #test }))
    });
    let approval = card.approval.iter().map(|ask| {
        let tool = quote!(__tool);
        let body = match ask {
            Some(ask) => {
                quote_spanned!(ask.span()=> __p::ApprovalResult::into_approval(#ask(#tool)))
            }
            None => quote!(__p::listed_approval(<Self as __kitn::Card>::TYPE, #tool)),
        };
        quote!(fn approval_of(#tool: &Self) -> ::core::option::Option<__kitn::Approval> { #body })
    });
    let offers_dismissal = card.dismissible.is_some().then(|| {
        quote!(
            const OFFERS_DISMISSAL: ::core::primitive::bool = true;
        )
    });
    let view = card.view.iter().map(|view| {
        let arguments = quote!(__card, __default);
        let call = quote_spanned!(view.span()=> #view(#arguments));
        let error = syn::Error::new_spanned(view, "a view needs the feature `view` of kitn-cards: turn on that, or `html`").into_compile_error();
        quote!(__p::with_view!({ fn layout_of(__card: &Self, __default: __kitn::view::Layout) -> __kitn::view::Layout { #call } } else { #error });)
    });
    quote!(#offers_dismissal #(#view)* #(#approval)* #(const VERSION: ::core::primitive::u32 = #version;)* #(#upgrade)* #(#tests)*)
}

pub(super) fn provider(strict: &Strict) -> TokenStream {
    let provider = format_ident!("{}", strict.provider);
    let mode = if strict.is_relaxed { quote!(StrictRelaxed) } else { quote!(Strict) };
    quote!(__kitn::provider::#mode<__kitn::provider::#provider>)
}

/// The violations of the whole card, and its share of a request.
fn strict_checks(item: &Item, strict: &Strict) -> [TokenStream; 2] {
    let provider = provider(strict);
    [
        fail_at(
            item.ident.span(),
            &quote!(__p::strict_report::<#provider>(__spec, __p::Only::Except(&[]))),
        ),
        fail_at(
            strict.span,
            &quote!(__p::strict_budget::<#provider>(&[*__spec], __p::BudgetOptions::DEFAULT)),
        ),
    ]
}

/// One error for each field that does not fit, at that field.
fn eager_checks(item: &Item, strict: &Strict, subject: &TokenStream) -> TokenStream {
    let provider = provider(strict);
    let fields: Vec<_> = match &item.body {
        Body::Struct { fields, .. } if fields.style == Style::Named => fields
            .list
            .iter()
            .filter(|field| field.presence != Presence::Flattened && field.server_at.is_none())
            .collect(),
        Body::Unknown => return TokenStream::new(),
        _ => Vec::new(),
    };
    let names: Vec<_> = fields.iter().map(|field| escape(&field.name.text)).collect();
    let parts = fields.iter().zip(&names).map(|(field, name)| (field.span, quote!(Field(#name))));
    let parts = parts.chain([(item.ident.span(), quote!(Except(&[#(#names),*])))]);
    let reports = parts.map(|(span, only)| {
        fail_at(span, &quote!(__p::strict_report::<#provider>(__SPEC, __p::Only::#only)))
    });
    let budget = fail_at(
        strict.span,
        &quote!(__p::strict_budget::<#provider>(&[*__SPEC], __p::BudgetOptions::DEFAULT)),
    );
    quote! {
        const _: () = {
            const __SPEC: &__p::CardSpec<'static> = <#subject as __kitn::Card>::SPEC;
            const __FAILS: ::core::primitive::bool = __p::strict_fails::<#provider>(__SPEC);
            #(const _: () = if __FAILS { #reports };)*
            const _: () = #budget;
        };
    }
}
