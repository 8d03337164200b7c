//! The check that a value which `skip_serializing_if` leaves out is the one that is read back.

use proc_macro2::TokenStream;
use quote::quote;

use super::node::option;
use super::scope::Scope;
use crate::model::{Field, Presence};

pub(super) fn check(field: &Field, reference: &TokenStream, scope: &Scope) -> Option<TokenStream> {
    let (skip, ty) = (field.skip.as_ref()?, &field.ty);
    let (test, default) = (&skip.test, &skip.default);
    let stated = field.notes.default_value().map(|json| &json.text);
    // Method lookup ignores lifetimes, and would take a borrowing type for one that can be read.
    let is_readable = !field.stands_in && !quote!(#ty).to_string().contains('\'');
    // serde's bounds on a type parameter are not those of this `impl`.
    let is_known = field.presence != Presence::Flattened
        && !scope.is_open(&quote!(#ty #default))
        && (is_readable || (default.is_some() && stated.is_none()));
    if !is_known {
        let name = &test.path.segments.last()?.ident;
        let is_trusted = name == "is_empty" || name == "is_default";
        let message = "this may skip a value other than the default, which would be lost, and that cannot be checked on a generic, borrowed, flattened or converted field, or under a generic struct's `default`: put `default` on the field, remove `skip_serializing_if`, or use `is_none`, `is_empty` or `is_default`";
        return (!is_trusted).then(|| syn::Error::new_spanned(test, message).into_compile_error());
    }
    let (stated, default) = (option(stated.map(|json| quote!(#json))), option(default.clone()));
    let skipped = quote!((&&&__p::Skipped(#reference)));
    let absent =
        if is_readable { quote!(#skipped.when_absent(#stated, #default)) } else { default };
    Some(quote!(if #test(#reference) {
        use __p::{ByEquality as _, ByJson as _, Opaque as _, Readable as _};
        if #absent.is_some_and(|__absent| #skipped.differs_from(&__absent)) {
            __p::lost_by_skipping(__checks);
        }
    }))
}
