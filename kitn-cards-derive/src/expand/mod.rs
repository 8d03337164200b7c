//! From the model to code. Everything goes in an anonymous const, with the library aliased inside.

mod answers;
mod card;
mod checks;
mod facets;
mod lints;
mod node;
mod scope;
mod set;

use std::hash::{DefaultHasher, Hash, Hasher};

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::Path;
use syn::ext::IdentExt;

pub(crate) use set::set;

use crate::json::escape;
use crate::model::{Body, Item};
use scope::Scope;

pub(crate) fn item(item: &Item) -> TokenStream {
    let scope = Scope::new(item);
    let (ident, node) = (&item.ident, node::item(item, &scope));
    let name = escape(&ident.unraw().to_string());
    let transparent = matches!(item.body, Body::Transparent(_) | Body::StandIn(_));
    let origin = origin(item);
    let origin = quote!(__p::mix_text(#origin, ::core::module_path!()));
    // A generic type cannot have a static, and refers to itself through `Recursion` instead.
    let (definition, id, target) = match scope.recursion() {
        None => (quote!(static __NODE: __p::Node<'static> = #node;), origin, quote!(&__NODE)),
        Some(recursion) => (
            quote!(const __ORIGIN: ::core::primitive::u64 = #origin;),
            quote!(<#recursion>::ID),
            quote!(&const { #node }),
        ),
    };
    let lints = lints::item(item, &scope);
    let (eager, deferred) = (&lints.eager, &lints.deferred);
    let checks = checks::body(item);
    let (impl_generics, type_generics, where_clause) = scope.generics.split_for_impl();
    let card = item.card.as_ref().map(|card| card::card(item, card, &scope));
    wrap(
        &item.library,
        quote! {
            use __p::{Declared as __Field, USUAL as __USUAL};
            #definition

            #[automatically_derived]
            impl #impl_generics __kitn::CardData for #ident #type_generics #where_clause {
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

/// Tells this definition from every other, given the module's path too.
fn origin(item: &Item) -> u64 {
    let (mut hasher, span) = (DefaultHasher::new(), item.ident.span().unwrap());
    (item.ident.to_string(), span.file(), span.line(), span.column()).hash(&mut hasher);
    hasher.finish()
}

/// An expression that fails the build at `span` if the library's `message` says anything.
fn fail_at(span: Span, message: &TokenStream) -> TokenStream {
    quote_spanned!(span=> __raise(#message))
}
