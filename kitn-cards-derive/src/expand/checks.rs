//! The body of `run_checks`: the user's check functions, for the value and all that it holds.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{Ident, Member};

use super::node::{alternatives, untagged};
use super::scope::Scope;
use crate::model::{Body, Check, Field, Fields, Held, Item, Presence, Style, Tagging, Variant};

pub(super) fn body(item: &Item, scope: &Scope) -> TokenStream {
    let of_self = |field: &Field| {
        let member = &field.member;
        if item.packed { quote!(&{ self.#member }) } else { quote!(&self.#member) }
    };
    let inner = match &item.body {
        Body::Struct { fields: own, .. } => fields(own, of_self, scope),
        Body::Transparent(field) => value(field, &of_self(field)),
        Body::Enum(tagging, variants) => {
            let arms = variants
                .iter()
                .filter(|variant| !variant.fields.list.is_empty())
                .map(|variant| arm(variant, tagging, scope));
            // Beside an untagged variant, serde may build a tagged one that was not the one
            // checked.
            let is_open = untagged(tagging, variants).next().is_some();
            let variant =
                alternatives(tagging, variants).filter(|_| is_open).map(|(position, variant)| {
                    let ident = &variant.ident;
                    quote!(if ::core::matches!(self, Self::#ident { .. }) {
                        __checks.variant(<Self as __kitn::CardData>::NODE, #position);
                    })
                });
            quote!(#(#variant)* #[allow(unreachable_patterns)] match self { #(#arms)* _ => {} })
        }
        Body::StandIn(_, held) if !item.packed => held.iter().map(held_field).collect(),
        Body::StandIn(..) | Body::Unknown => TokenStream::new(),
    };
    let own = item.notes.checks.iter().map(|check| call(check, &quote!(self)));
    quote!(#inner #(#own)*)
}

fn held_field(Held { variant, member }: &Held) -> TokenStream {
    let (variant, checks) = (variant.iter(), converted(&quote!(__held), &quote!(Self), false));
    quote! {
        #[allow(irrefutable_let_patterns)]
        if let Self #(::#variant)* { #member: __held, .. } = self { #checks }
    }
}

/// The checks of a value that another type stands for, if its own type has any.
fn converted(reference: &TokenStream, wire: &TokenStream, is_password: bool) -> TokenStream {
    quote!({
        use __p::{WithChecks as _, WithoutChecks as _};
        (&__p::Converted::<_, #wire, #is_password>(#reference, [])).run_own_checks(__checks);
    })
}

fn arm(variant: &Variant, tagging: &Tagging, scope: &Scope) -> TokenStream {
    let binding = |field: &Field| match &field.member {
        Member::Named(name) => format_ident!("__field_{}", name.unraw(), span = Span::call_site()),
        Member::Unnamed(position) => format_ident!("__field_{}", position.index),
    };
    let (members, bindings) = (
        variant.fields.list.iter().map(|field| &field.member),
        variant.fields.list.iter().map(binding),
    );
    let inner =
        fields(&variant.fields, |field| quote::ToTokens::into_token_stream(binding(field)), scope);
    let inner = match tagging {
        _ if variant.untagged => inner,
        Tagging::External => under(&variant.name.text, &inner),
        Tagging::Adjacent { content, .. } => under(content, &inner),
        Tagging::Internal { .. } => merged(&inner),
        Tagging::Untagged => inner,
    };
    let ident = &variant.ident;
    quote!(Self::#ident { #(#members: #bindings,)* .. } => { #inner })
}

fn fields(
    fields: &Fields,
    reference: impl Fn(&Field) -> TokenStream,
    scope: &Scope,
) -> TokenStream {
    let each = fields.list.iter().enumerate().map(|(index, field)| {
        let (name, reference) = (&field.name.text, reference(field));
        let skipped = super::skipped::check(field, &reference, scope).map(|it| under(name, &it));
        let checks = match fields.style {
            _ if field.presence == Presence::Flattened => merged(&value(field, &reference)),
            Style::Named if field.server_at.is_some() => {
                let inner = under(name, &value(field, &reference));
                return quote!(if __checks.is_filled { #skipped #inner });
            }
            Style::Named if field.notes.checks.is_empty() && !field.stands_in => {
                let method = method(field, "run_field_checks");
                quote!(#method(#reference, #name, __checks);)
            }
            Style::Named => under(name, &value(field, &reference)),
            Style::Tuple => {
                let inner = value(field, &reference);
                quote!({ let __mark = __checks.mark(); #inner __checks.at(__mark, #index); })
            }
            Style::Newtype | Style::Unit => value(field, &reference),
        };
        quote!(#skipped #checks)
    });
    each.collect()
}

fn merged(inner: &TokenStream) -> TokenStream {
    quote!({ let __mark = __checks.mark(); #inner __checks.merged(__mark); })
}

fn under(key: &str, inner: &TokenStream) -> TokenStream {
    quote!({ let __mark = __checks.mark(); #inner __checks.under(__mark, #key); })
}

fn value(field: &Field, reference: &TokenStream) -> TokenStream {
    let nested = if field.stands_in {
        converted(
            reference,
            &quote::ToTokens::to_token_stream(&field.ty),
            field.notes.is_password(),
        )
    } else if field.server_at.is_some() {
        quote!(__p::ServerField::run_server_checks(#reference, __checks);)
    } else {
        let method = method(field, "run_checks");
        quote!(#method(#reference, __checks);)
    };
    let own = field.notes.checks.iter().map(|check| call(check, reference));
    quote!(#nested #(#own)*)
}

/// Spanned as the field's tree is, so that a missing `CardData` is reported once.
fn method(field: &Field, name: &str) -> TokenStream {
    let ty = quote::ToTokens::to_token_stream(&field.ty);
    let span = super::scope::first_span(&ty);
    let (library, name) = (Ident::new("__kitn", Span::call_site()), Ident::new(name, span));
    quote_spanned!(span=> <#ty as #library::CardData>::#name)
}

fn call(check: &Check, reference: &TokenStream) -> TokenStream {
    let (checks, value) = (quote!(__checks), Ident::new("__value", check.path.span()));
    let result = result(check, &quote!(#value), &quote!(#checks.context));
    // The binding puts a mismatch of the argument at the function's name, and not at the derive.
    quote_spanned! {check.path.span()=> {
        let #value = #reference;
        let __result = #result;
        __p::Checks::report(#checks, __result);
    }}
}

/// What a check function makes of these arguments, as issues.
pub(super) fn result(
    Check { path, takes_context }: &Check,
    arguments: &TokenStream,
    context: &TokenStream,
) -> TokenStream {
    match takes_context {
        true => {
            quote_spanned!(path.span()=> __p::Context::run(#context, |__context| #path(#arguments, __context)))
        }
        false => quote_spanned!(path.span()=> __p::CheckResult::into_result(#path(#arguments))),
    }
}
