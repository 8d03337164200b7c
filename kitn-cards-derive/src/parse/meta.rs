//! Splitting `#[card(..)]` into its keys, without judging them.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::parse::{Parse, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, LitStr, Token};

use crate::errors::Errors;

pub(super) struct Meta {
    pub(super) key: String,
    pub(super) span: Span,
    /// Whether the key is a string, as an `x-` hint's is.
    pub(super) quoted: bool,
    value: Value,
}

enum Value {
    None,
    Assigned(TokenStream),
    List(TokenStream),
}

pub(super) fn metas(attributes: &[Attribute], errors: &mut Errors) -> Vec<Meta> {
    let mut metas = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident("card")) {
        match &attribute.meta {
            syn::Meta::List(list) => metas.extend(split(list.tokens.clone(), errors)),
            other => errors.over(other, "write `#[card(key = value, ..)]`"),
        }
    }
    metas
}

fn split(tokens: TokenStream, errors: &mut Errors) -> Vec<Meta> {
    let mut pieces = vec![Vec::new()];
    let mut angles = 0;
    for token in tokens {
        let piece = pieces.last_mut().expect("there is always a piece");
        // Only a type can have a comma outside any group.
        let is_type =
            matches!(piece.first(), Some(TokenTree::Ident(key)) if key == "as" || key == "answer");
        match &token {
            TokenTree::Punct(punct) if punct.as_char() == ',' && angles <= 0 => {
                pieces.push(Vec::new());
                continue;
            }
            TokenTree::Punct(punct) if is_type => {
                angles += i32::from(punct.as_char() == '<') - i32::from(punct.as_char() == '>')
            }
            _ => {}
        }
        piece.push(token);
    }
    pieces
        .iter()
        .filter(|piece| !piece.is_empty())
        .filter_map(|piece| errors.ok(Meta::new(piece)))
        .collect()
}

impl Meta {
    fn new(tokens: &[TokenTree]) -> syn::Result<Self> {
        let (first, rest) = (&tokens[0], &tokens[1..]);
        let span = first.span();
        let (key, quoted) = match first {
            TokenTree::Ident(ident) => {
                (ident.to_string().trim_start_matches("r#").to_owned(), false)
            }
            other => match syn::parse2::<LitStr>(other.clone().into()) {
                Ok(text) => (text.value(), true),
                Err(_) => {
                    return Err(syn::Error::new(span, "expected a key, as in `min_length = 1`"));
                }
            },
        };
        let value = match rest {
            [] => Value::None,
            [TokenTree::Group(group)] if group.delimiter() == Delimiter::Parenthesis => {
                Value::List(group.stream())
            }
            [TokenTree::Punct(equals), value @ ..]
                if equals.as_char() == '=' && !value.is_empty() =>
            {
                Value::Assigned(value.iter().cloned().collect())
            }
            [TokenTree::Punct(dash), ..] if dash.as_char() == '-' && key == "x" => {
                return Err(syn::Error::new(
                    span,
                    r#"put a hint's name in quotes: `"x-name" = value`"#,
                ));
            }
            [other, ..] => {
                return Err(syn::Error::new(
                    other.span(),
                    format!("expected `{key} = value`, `{key}(..)` or a comma"),
                ));
            }
        };
        Ok(Self { key, span, quoted, value })
    }

    pub(super) fn error(&self, message: impl std::fmt::Display) -> syn::Error {
        syn::Error::new(self.span, message)
    }

    pub(super) fn is_flag(&self) -> bool {
        matches!(self.value, Value::None)
    }

    pub(super) fn flag(&self) -> syn::Result<()> {
        if self.is_flag() {
            Ok(())
        } else {
            Err(self.error(format!("`{0}` takes no value: write just `{0}`", self.key)))
        }
    }

    /// The tokens after `=`. `example` is a value to show if there are none.
    pub(super) fn tokens(&self, example: &str) -> syn::Result<TokenStream> {
        match &self.value {
            Value::Assigned(tokens) => Ok(tokens.clone()),
            _ => Err(self.error(format!("write `{} = {example}`", self.key))),
        }
    }

    pub(super) fn value<T: Parse>(&self, example: &str) -> syn::Result<T> {
        syn::parse2(self.tokens(example)?)
    }

    pub(super) fn string(&self, example: &str) -> syn::Result<LitStr> {
        let tokens = self.tokens(example)?;
        syn::parse2(tokens.clone()).map_err(|_| {
            syn::Error::new_spanned(
                tokens,
                format!("expected a string, as in `{} = {example}`", self.key),
            )
        })
    }

    /// A type or a path, bare or in quotes as serde has them.
    pub(super) fn code<T: Parse>(&self, example: &str) -> syn::Result<T> {
        let tokens = self.tokens(example)?;
        let quoted = syn::parse2::<LitStr>(tokens.clone());
        quoted.map_or_else(|_| syn::parse2(tokens), |quoted| quoted.parse()).map_err(|error| {
            let message = format!("expected a Rust name, as in `{} = {example}`", self.key);
            syn::Error::new(error.span(), message)
        })
    }

    fn inside(&self, example: &str) -> syn::Result<TokenStream> {
        match &self.value {
            Value::List(tokens) if !tokens.is_empty() => Ok(tokens.clone()),
            _ => Err(self.error(format!("write `{}({example})`", self.key))),
        }
    }

    pub(super) fn list<T: Parse>(&self, example: &str) -> syn::Result<Vec<T>> {
        let list = Punctuated::<T, Token![,]>::parse_terminated.parse2(self.inside(example)?);
        list.map(Vec::from_iter).map_err(|error| {
            syn::Error::new(error.span(), format!("{error}: write `{}({example})`", self.key))
        })
    }

    pub(super) fn nested(&self, example: &str, errors: &mut Errors) -> Vec<Self> {
        errors.ok(self.inside(example)).map(|tokens| split(tokens, errors)).unwrap_or_default()
    }
}
