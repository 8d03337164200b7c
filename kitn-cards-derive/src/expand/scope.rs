//! Field types as they can be written in a constant.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{Generics, Ident, Type};

pub(super) struct Scope {
    ident: Ident,
    /// The type and const parameters.
    parameters: Vec<Ident>,
    /// `<T, N>`, as the type's own mentions of itself have it, token by token.
    own_arguments: Vec<String>,
    /// The type, as the derive's output can name it.
    pub(super) subject: TokenStream,
}

impl Scope {
    pub(super) fn new(ident: &Ident, generics: &Generics) -> Self {
        let parameters = generics
            .type_params()
            .map(|it| &it.ident)
            .chain(generics.const_params().map(|it| &it.ident));
        let arguments = generics.split_for_impl().1.to_token_stream();
        let mut scope = Self {
            ident: ident.clone(),
            parameters: parameters.cloned().collect(),
            own_arguments: arguments.clone().into_iter().map(|token| token.to_string()).collect(),
            subject: quote!(Self),
        };
        if !scope.is_generic() {
            let arguments = scope.rewrite(arguments);
            scope.subject = quote!(#ident #arguments);
        }
        scope
    }

    /// Lifetimes do not count: they make no difference to a schema.
    pub(super) fn is_generic(&self) -> bool {
        !self.parameters.is_empty()
    }

    /// The tree of a field's type. A missing `CardData` is reported at the type.
    pub(super) fn node(&self, ty: &Type) -> TokenStream {
        let ty = ty.to_token_stream();
        let (span, ty) = (first_span(&ty), self.rewrite(ty));
        let library = Ident::new("__kitn", Span::call_site());
        quote_spanned!(span=> <#ty as #library::CardData>::NODE)
    }

    /// Whether the tokens mean something only once the type's parameters are known.
    pub(super) fn is_open(&self, tokens: &TokenStream) -> bool {
        self.is_generic()
            && tokens.clone().into_iter().any(|token| match token {
                TokenTree::Ident(ident) => self.parameters.contains(&ident) || ident == "Self",
                TokenTree::Group(group) => self.is_open(&group.stream()),
                _ => false,
            })
    }

    /// Replaces mentions of the type itself. What is not open may go outside the `impl`, so its
    /// lifetimes become `'static`.
    pub(super) fn rewrite(&self, tokens: TokenStream) -> TokenStream {
        let outside = !self.is_open(&tokens);
        self.rewrite_part(tokens, outside)
    }

    fn rewrite_part(&self, tokens: TokenStream, outside: bool) -> TokenStream {
        let (tokens, mut out, mut at): (Vec<_>, Vec<TokenTree>, _) =
            (tokens.into_iter().collect(), Vec::new(), 0);
        while let Some(token) = tokens.get(at) {
            at += 1;
            match token {
                TokenTree::Group(group) => {
                    let inside = self.rewrite_part(group.stream(), outside);
                    let mut rewritten = Group::new(group.delimiter(), inside);
                    rewritten.set_span(group.span());
                    out.push(rewritten.into());
                }
                TokenTree::Ident(ident) if outside && is_punct(out.last(), '\'') => {
                    out.push(Ident::new("static", ident.span()).into())
                }
                // `Self::LIMIT` names a constant of the real type.
                TokenTree::Ident(ident) if ident == "Self" && is_punct(tokens.get(at), ':') => {
                    let subject = &self.subject;
                    out.extend(quote!(<#subject>));
                }
                TokenTree::Ident(ident) if ident == "Self" => out.extend(self.own_type()),
                TokenTree::Ident(ident)
                    if *ident == self.ident
                        && let Some(length) = self.own_arguments_in(&tokens[at..]) =>
                {
                    let (path, name) = (take_path(&mut out), &tokens[at - 1..at + length]);
                    at += length;
                    out.extend(match path.is_empty() {
                        true => self.own_type(),
                        false => quote!(__p::Recursion<Self, #(#path)* #(#name)*>),
                    });
                }
                _ => out.push(token.clone()),
            }
        }
        out.into_iter().collect()
    }

    /// What the type is called inside its own tree.
    fn own_type(&self) -> TokenStream {
        if self.is_generic() { quote!(__p::Recursion<Self>) } else { self.subject.clone() }
    }

    /// How many tokens `<T, N>` takes, if a generic type's own arguments come first.
    fn own_arguments_in(&self, tokens: &[TokenTree]) -> Option<usize> {
        let (_, opened) = self.own_arguments.split_last().filter(|_| self.is_generic())?;
        let (written, rest) = tokens.split_at_checked(opened.len())?;
        let comma = usize::from(is_punct(rest.first(), ','));
        let is_own = written.iter().zip(opened).all(|(token, own)| token.to_string() == *own);
        (is_own && is_punct(rest.get(comma), '>')).then_some(opened.len() + comma + 1)
    }
}

/// Takes any `a::b::` off the end.
fn take_path(tokens: &mut Vec<TokenTree>) -> Vec<TokenTree> {
    let mut rest = &tokens[..];
    while let [before @ .., _, last] = rest
        && is_punct(Some(last), ':')
    {
        rest = if let [before @ .., TokenTree::Ident(_)] = before { before } else { before };
    }
    tokens.split_off(rest.len())
}

/// What `Spanned` gives on stable Rust, without its walk to the last token.
pub(super) fn first_span(tokens: &TokenStream) -> Span {
    tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span())
}

pub(super) fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}
