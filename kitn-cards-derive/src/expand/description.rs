//! A description, as an expression of type `&'static str`.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};

use super::scope::{Scope, first_span};
use crate::json::escape;
use crate::model::{Description, Notes};

impl Description {
    /// As it was written.
    pub(super) fn plain(&self, scope: &Scope) -> TokenStream {
        match self {
            Self::Literal(text) => quote!(#text),
            Self::Constant(tokens) => scope.rewrite(tokens.clone()),
        }
    }

    /// As the inside of a JSON string.
    pub(super) fn escaped(&self, scope: &Scope) -> TokenStream {
        if let Self::Literal(text) = self {
            return escape(text).into_token_stream();
        }
        let (text, library) = (self.plain(scope), quote!(__p));
        let size = match scope.is_open(&text) {
            true => quote!(__p::GENERIC_ESCAPED_SIZE),
            false => quote!(__p::escaped_size(#text)),
        };
        let escaped =
            quote_spanned!(first_span(&text)=> #library::Escaped::<{ #size }>::new(#text));
        quote!(const { const { &#escaped }.as_str() })
    }
}

/// The escaped description, or `""`.
pub(super) fn or_empty(notes: &Notes, scope: &Scope) -> TokenStream {
    notes.description.as_ref().map_or_else(|| quote!(""), |text| text.escaped(scope))
}

/// The description, or `other` if there is none or it is empty.
pub(super) fn or(notes: &Notes, other: String) -> Description {
    match &notes.description {
        Some(Description::Constant(text)) => {
            Description::Constant(quote!(__p::text_or(#text, #other)))
        }
        Some(Description::Literal(text)) if !text.is_empty() => Description::Literal(text.clone()),
        _ => Description::Literal(other),
    }
}
