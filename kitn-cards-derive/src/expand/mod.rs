//! From the model to code. Everything goes in an anonymous const, with the library aliased inside.

mod answers;
mod card;
mod checks;
mod description;
mod facets;
mod instance;
mod lints;
mod member;
mod node;
mod scope;
mod set;
mod skipped;

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::ext::IdentExt;
use syn::{Generics, Ident, Path};

pub(crate) use set::set;

use crate::json::escape;
use crate::model::{Body, Item};
use instance::Instance;
use scope::Scope;

/// `source` is the text of the item's tokens.
pub(crate) fn item(item: &Item, source: &str) -> TokenStream {
    let scope = Scope::new(&item.ident, &item.generics);
    let (ident, node) = (&item.ident, node::item(item, &scope));
    let name = escape(&ident.unraw().to_string());
    let transparent = matches!(item.body, Body::Transparent(_) | Body::StandIn(..));
    let origin = origin(item, source);
    let instance = Instance::new(item, &scope);
    // A generic type cannot have a static, and refers to itself through `Recursion` instead.
    let (definition, own_id, id, target) = if scope.is_generic() {
        let id = instance.id(&origin);
        (
            None,
            Some(quote!(const INSTANCE: ::core::primitive::u64 = #id;)),
            quote!(<Self as __kitn::CardData>::INSTANCE),
            quote!(&const { #node }),
        )
    } else {
        (Some(quote!(static __NODE: __p::Node<'static> = #node;)), None, origin, quote!(&__NODE))
    };
    let lints = lints::item(item, &scope);
    let (eager, deferred) = (&lints.eager, &lints.deferred);
    let checks = checks::body(item, &scope);
    let (impl_generics, type_generics, where_clause) = instance.generics.split_for_impl();
    let card = item.card.as_ref().map(|card| card::card(item, card, &scope, &instance.generics));
    wrap(
        &item.library,
        quote! {
            use __p::{Declared as __Field, USUAL as __USUAL};
            #definition

            #[automatically_derived]
            impl #impl_generics __kitn::CardData for #ident #type_generics #where_clause {
                #own_id
                const NODE: &'static __p::Node<'static> = &__p::named(#name, #id, #transparent, #target);

                #[inline]
                fn run_checks(&self, __checks: &mut __p::Checks) {
                    #(const { #deferred };)*
                    #checks
                }
            }

            #(const _: () = #eager;)*
            #card
        },
    )
}

fn wrap(library: &Path, items: TokenStream) -> TokenStream {
    quote! {
        #[allow(unused_imports, private_bounds, deprecated, unused_qualifications, clippy::unnecessary_cast)]
        const _: () = {
            use #library as __kitn;
            use #library::__private::{self as __p, raise as __raise};
            #items
        };
    }
}

/// An expression that tells this definition from every other.
///
/// A macro can make many types of one name at one place. They differ in their tokens, their module,
/// or the place of the outermost macro call, which is what `line!` and `column!` give.
fn origin(item: &Item, source: &str) -> TokenStream {
    let (mut hasher, span) = (DefaultHasher::new(), item.ident.span().unwrap());
    (source, span.file(), span.line(), span.column()).hash(&mut hasher);
    let hash = hasher.finish();
    quote!(__p::origin(#hash, ::core::module_path!(), ::core::line!(), ::core::column!()))
}

/// Lets `tools` and `output_format` fail the build at the type's name.
fn blamed(ident: &Ident, generics: &Generics) -> TokenStream {
    let mut with_verdict = generics.clone();
    with_verdict.params.push(syn::parse_quote!(__V: __p::Verdict));
    let (impl_generics, (_, type_generics, where_clause)) =
        (with_verdict.split_for_impl().0, generics.split_for_impl());
    let raised = quote_spanned!(ident.span()=> __p::refuse(__V::ERROR));
    quote! {
        impl #impl_generics __p::Blamed<__V> for #ident #type_generics #where_clause {
            const RAISED: () = #raised;
        }
    }
}

/// An expression that fails the build at `span` if the library's `message` says anything.
fn fail_at(span: Span, message: &TokenStream) -> TokenStream {
    quote_spanned!(span=> __raise(#message))
}
