//! Field types as they can be written in a constant, and the bounds that they need.

use proc_macro2::{Group, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote, quote_spanned};
use syn::{GenericParam, Generics, Ident, Type, parse_quote};

use crate::model::{Body, Item};

pub(super) struct Scope {
    ident: Ident,
    /// With our bounds added.
    pub(super) generics: Generics,
    /// The type and const parameters.
    parameters: Vec<Ident>,
    /// `<T, N>`, as the type's own mentions of itself have it, token by token.
    own_arguments: Vec<String>,
    /// What `Self` becomes.
    own_type: TokenStream,
}

impl Scope {
    pub(super) fn new(item: &Item) -> Self {
        let generics = &item.generics;
        let parameters = generics
            .type_params()
            .map(|it| &it.ident)
            .chain(generics.const_params().map(|it| &it.ident));
        let type_generics = generics.split_for_impl().1.to_token_stream();
        let mut scope = Self {
            ident: item.ident.clone(),
            generics: generics.clone(),
            parameters: parameters.cloned().collect(),
            own_arguments: type_generics
                .clone()
                .into_iter()
                .map(|token| token.to_string())
                .collect(),
            own_type: quote!(()),
        };
        if scope.is_generic() {
            scope.bound(item);
        } else {
            let (ident, arguments) = (&item.ident, scope.rewrite(type_generics));
            scope.own_type = quote!(#ident #arguments);
        }
        scope
    }

    /// Lifetimes do not count: they make no difference to a schema.
    pub(super) fn is_generic(&self) -> bool {
        !self.parameters.is_empty()
    }

    /// What a generic type is called inside its own tree.
    pub(super) fn recursion(&self) -> Option<&TokenStream> {
        self.is_generic().then_some(&self.own_type)
    }

    /// The type itself, where it is not generic.
    pub(super) fn subject(&self) -> TokenStream {
        if self.is_generic() { quote!(Self) } else { self.own_type.clone() }
    }

    /// The tree of a field's type. A missing `CardData` is reported at the type.
    pub(super) fn node(&self, ty: &Type) -> TokenStream {
        let ty = ty.to_token_stream();
        let (span, ty) = (first_span(&ty), self.rewrite(ty));
        let library = Ident::new("__kitn", Span::call_site());
        quote_spanned!(span=> <#ty as #library::CardData>::NODE)
    }

    /// Whether the tokens can be checked only once the type's parameters are known.
    pub(super) fn is_open(&self, tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(ident) => {
                self.parameters.contains(&ident) || (ident == "Self" && self.is_generic())
            }
            TokenTree::Group(group) => self.is_open(group.stream()),
            _ => false,
        })
    }

    /// Replaces mentions of the type itself, and makes every lifetime `'static`.
    pub(super) fn rewrite(&self, tokens: TokenStream) -> TokenStream {
        let (tokens, mut out, mut at): (Vec<_>, Vec<TokenTree>, _) =
            (tokens.into_iter().collect(), Vec::new(), 0);
        while let Some(token) = tokens.get(at) {
            at += 1;
            let is_own_instance = || {
                tokens[at..]
                    .iter()
                    .take(self.own_arguments.len())
                    .map(ToString::to_string)
                    .eq(self.own_arguments.iter().cloned())
            };
            match token {
                TokenTree::Group(group) => {
                    let mut rewritten = Group::new(group.delimiter(), self.rewrite(group.stream()));
                    rewritten.set_span(group.span());
                    out.push(rewritten.into());
                }
                TokenTree::Ident(ident) if is_punct(out.last(), '\'') => {
                    out.push(Ident::new("static", ident.span()).into())
                }
                // `Self::LIMIT` names a constant of the real type.
                TokenTree::Ident(ident) if ident == "Self" && is_punct(tokens.get(at), ':') => {
                    let subject = self.subject();
                    out.extend(quote!(<#subject>));
                }
                TokenTree::Ident(ident) if ident == "Self" => out.extend(self.own_type.clone()),
                TokenTree::Ident(ident)
                    if *ident == self.ident && self.is_generic() && is_own_instance() =>
                {
                    at += self.own_arguments.len();
                    while is_punct(out.last(), ':') {
                        out.truncate(out.len().saturating_sub(3));
                    }
                    out.extend(self.own_type.clone());
                }
                _ => out.push(token.clone()),
            }
        }
        out.into_iter().collect()
    }

    /// Bounds each parameter that reaches the wire, and names the instance by them.
    fn bound(&mut self, item: &Item) {
        let mut types: Vec<&Type> = item.body.fields().into_iter().map(|field| &field.ty).collect();
        if let Body::StandIn(ty) = &item.body {
            types.push(ty);
        }
        let (mut arguments, mut bounded) = (Vec::new(), Vec::new());
        for ty in types {
            let (written, without_self) =
                (ty.to_token_stream(), self.rewrite(ty.to_token_stream()));
            self.collect_arguments(without_self.clone(), &mut arguments);
            // A map also needs its key to be `Serialize`, which only the whole type's bound says.
            if self.is_open(without_self) && !self.mentions_self(written.clone()) {
                bounded.push(written);
            }
        }
        let predicates = &mut self.generics.make_where_clause().predicates;
        predicates.extend(
            arguments
                .iter()
                .chain(&bounded)
                .map(|ty| -> syn::WherePredicate { parse_quote!(#ty: __kitn::CardData) }),
        );
        let lengths = item.generics.params.iter().filter_map(|parameter| match parameter {
            GenericParam::Const(it) if it.ty.to_token_stream().to_string() == "usize" => {
                Some(&it.ident)
            }
            _ => None,
        });
        let instance = (arguments.iter().map(|ty| quote!(::std::boxed::Box<#ty>)))
            .chain(lengths.map(|length| quote!([(); #length])))
            .fold(quote!(()), |rest, argument| quote!((#argument, #rest)));
        self.own_type = quote!(__p::Recursion<__ORIGIN, #instance>);
    }

    fn mentions_self(&self, tokens: TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Ident(ident) => ident == "Self" || ident == self.ident,
            TokenTree::Group(group) => self.mentions_self(group.stream()),
            _ => false,
        })
    }

    /// Finds `T` and `T::Item`, except in a `PhantomData`.
    fn collect_arguments(&self, tokens: TokenStream, found: &mut Vec<TokenStream>) {
        let tokens: Vec<_> = tokens.into_iter().collect();
        if tokens
            .iter()
            .any(|token| matches!(token, TokenTree::Ident(ident) if ident == "PhantomData"))
        {
            return;
        }
        for (at, token) in tokens.iter().enumerate() {
            match token {
                TokenTree::Group(group) => self.collect_arguments(group.stream(), found),
                TokenTree::Ident(ident)
                    if self.generics.type_params().any(|it| it.ident == *ident) =>
                {
                    let argument: TokenStream = match tokens.get(at + 1) {
                        next if is_punct(next, ':') => {
                            tokens[at..].iter().take(4).cloned().collect()
                        }
                        // `<T as Trait>::Item` has the whole type's bound.
                        Some(TokenTree::Ident(next)) if next == "as" => continue,
                        _ => ident.to_token_stream(),
                    };
                    if !found.iter().any(|known| known.to_string() == argument.to_string()) {
                        found.push(argument);
                    }
                }
                _ => {}
            }
        }
    }
}

/// What `Spanned` gives on stable Rust, without its walk to the last token.
pub(super) fn first_span(tokens: &TokenStream) -> Span {
    tokens.clone().into_iter().next().map_or_else(Span::call_site, |token| token.span())
}

fn is_punct(token: Option<&TokenTree>, wanted: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == wanted)
}
