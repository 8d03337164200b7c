//! JSON written as Rust tokens. The library copies text whole, so all of it is escaped here.

use proc_macro2::Span;
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Ident, Lit, LitStr, Token, token};

/// The inside of a JSON string.
pub(crate) fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '"' | '\\' => escaped.extend(['\\', character]),
            '\n' => escaped.push_str("\\n"),
            '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{2028}' | '\u{2029}' => {
                escaped.push_str(&format!("\\u{:04x}", character as u32))
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

pub(crate) fn string(text: &str) -> String {
    format!("\"{}\"", escape(text))
}

#[derive(Clone)]
pub(crate) struct Json {
    pub(crate) text: String,
    pub(crate) span: Span,
    /// If it is an array.
    pub(crate) items: Option<Vec<Json>>,
}

impl Json {
    pub(crate) fn array(items: Vec<Self>, span: Span) -> Self {
        let texts: Vec<_> = items.iter().map(|item| &*item.text).collect();
        Self { text: format!("[{}]", texts.join(",")), span, items: Some(items) }
    }
}

impl Parse for Json {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let span = input.span();
        let wrong = || {
            syn::Error::new(
                span,
                r#"expected a JSON value, such as "text", 5, true, null, [1, 2] or {"key": 1}"#,
            )
        };
        let inside;
        let text = if input.peek(token::Bracket) {
            syn::bracketed!(inside in input);
            return Ok(Self::array(
                Punctuated::<Self, Token![,]>::parse_terminated(&inside)?.into_iter().collect(),
                span,
            ));
        } else if input.peek(token::Brace) {
            syn::braced!(inside in input);
            let members: Vec<_> = inside.parse_terminated(member, Token![,])?.into_iter().collect();
            format!("{{{}}}", members.join(","))
        } else if input.peek(Lit) {
            match input.parse()? {
                Lit::Str(text) => string(&text.value()),
                Lit::Char(character) => string(&character.value().to_string()),
                Lit::Bool(value) => value.value.to_string(),
                Lit::Int(integer) => integer.base10_digits().to_owned(),
                Lit::Float(float) => Some(float.base10_parse::<f64>()?)
                    .filter(|float| float.is_finite())
                    .map(|float| format!("{float:?}"))
                    .ok_or_else(wrong)?,
                _ => return Err(wrong()),
            }
        } else if input.parse::<Ident>().is_ok_and(|word| word == "null") {
            "null".to_owned()
        } else {
            return Err(wrong());
        };
        Ok(Self { text, span, items: None })
    }
}

fn member(input: ParseStream<'_>) -> syn::Result<String> {
    let (key, _, value): (LitStr, Token![:], Json) =
        (input.parse()?, input.parse()?, input.parse()?);
    Ok(format!("{}:{}", string(&key.value()), value.text))
}
