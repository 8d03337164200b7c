//! Splitting `#[card(..)]` into its keys, without judging them.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use syn::parse::{Parse, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Expr, Lit, LitStr, Token};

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
    let (mut pieces, mut piece, mut angles) = (Vec::new(), Vec::new(), 0);
    for token in tokens {
        match &token {
            // A macro's `$key:meta` arrives as one invisible group.
            TokenTree::Group(group) if group.delimiter() == Delimiter::None && piece.is_empty() => {
                piece.extend(group.stream());
                continue;
            }
            TokenTree::Punct(punct) => match punct.as_char() {
                ',' if angles == 0 => {
                    pieces.push(std::mem::take(&mut piece));
                    continue;
                }
                '<' if angles > 0 || takes_arguments(&piece) => angles += 1,
                '>' if angles > 0 => angles -= 1,
                _ => {}
            },
            _ => {}
        }
        piece.push(token);
    }
    pieces.push(piece);
    pieces
        .iter()
        .filter(|piece| !piece.is_empty())
        .filter_map(|piece| errors.ok(Meta::new(piece)))
        .collect()
}

/// Whether a `<` after these tokens opens generic arguments, whose commas do not end a key.
fn takes_arguments(piece: &[TokenTree]) -> bool {
    match piece {
        [TokenTree::Ident(key), ..] if key == "as" || key == "answer" || key == "upgrade_from" => {
            true
        }
        [.., TokenTree::Punct(last)] => matches!(last.as_char(), ':' | '='),
        _ => false,
    }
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

    /// A literal, or an expression that is left to the compiler to evaluate.
    pub(super) fn constant(&self, example: &str) -> syn::Result<TokenStream> {
        let tokens = self.tokens(example)?;
        if syn::parse2::<Lit>(tokens.clone()).is_err() {
            syn::parse2::<Expr>(tokens.clone()).map_err(|error| {
                let message = format!(
                    "expected a number or a constant, as in `{} = {example}`, and a comma before the next key",
                    self.key
                );
                syn::Error::new(error.span(), message)
            })?;
        }
        Ok(tokens)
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
