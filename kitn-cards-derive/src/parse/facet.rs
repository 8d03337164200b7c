//! The keys that constrain or annotate a value.

use proc_macro2::TokenStream;
use syn::{Lit, LitStr};

use super::hint::hint;
use super::keys::{self, Place};
use super::meta::Meta;
use crate::errors::Errors;
use crate::json::Json;
use crate::model::{Bound, Count, Facet, FacetKind};

/// `None` if the key is not a facet's.
pub(super) fn facet(meta: &Meta, errors: &mut Errors) -> Option<syn::Result<Facet>> {
    let count =
        |keyword| meta.constant("1").and_then(count).map(|count| FacetKind::Count(keyword, count));
    let bound =
        |keyword| meta.constant("1").and_then(bound).map(|bound| FacetKind::Bound(keyword, bound));
    let kind = match &*meta.key {
        _ if meta.quoted => hint(meta).map(FacetKind::Hint),
        "min_length" => count("MinLength"),
        "max_length" => count("MaxLength"),
        "min_items" => count("MinItems"),
        "max_items" => count("MaxItems"),
        "min_properties" => count("MinProperties"),
        "max_properties" => count("MaxProperties"),
        "minimum" => bound("Minimum"),
        "maximum" => bound("Maximum"),
        "exclusive_minimum" => bound("ExclusiveMinimum"),
        "exclusive_maximum" => bound("ExclusiveMaximum"),
        "multiple_of" => bound("MultipleOf"),
        "pattern" => meta.string(r#""^[a-z]+$""#).and_then(|text| pattern(&text)),
        "format" => meta.string(r#""email""#).map(|text| FacetKind::Format(text.value())),
        "schemes" => meta.list(r#""https", "http""#).and_then(schemes),
        "unique_items" => meta.flag().map(|()| FacetKind::UniqueItems),
        "unique_by" => meta.string(r#""id""#).map(|text| FacetKind::UniqueBy(text.value())),
        "hard" => meta.flag().map(|()| FacetKind::Hard),
        "const" => meta.value(r#""value""#).map(FacetKind::Const),
        "default" => meta.value("5").map(FacetKind::Default),
        "examples" => meta
            .list(r#""one", "another""#)
            .map(|items| FacetKind::Examples(Json::array(items, meta.span))),
        "title" => meta.string(r#""Title""#).map(|text| FacetKind::Title(text.value())),
        "items" => Ok(FacetKind::Items(items(meta, errors))),
        _ => return None,
    };
    Some(kind.map(|kind| Facet { key: meta.key.clone(), span: meta.span, kind }))
}

/// Adds a facet, unless its key has been used and cannot repeat.
pub(super) fn add(facets: &mut Vec<Facet>, facet: Facet, errors: &mut Errors) {
    if facet.key != "unique_by" && facets.iter().any(|known| known.key == facet.key) {
        return errors.at(facet.span, format!("`{}` is given twice: remove one", facet.key));
    }
    facets.push(facet);
}

fn items(meta: &Meta, errors: &mut Errors) -> Vec<Facet> {
    let mut facets = Vec::new();
    for inner in meta.nested("min_length = 1", errors) {
        let parsed =
            facet(&inner, errors).unwrap_or_else(|| Err(keys::unknown(&inner, Place::Items)));
        if let Some(facet) = errors.ok(parsed) {
            add(&mut facets, facet, errors);
        }
    }
    facets
}

fn count(tokens: TokenStream) -> syn::Result<Count> {
    match syn::parse2(tokens.clone()) {
        Ok(Lit::Int(count)) if count.base10_parse::<u64>().is_ok() => Ok(Count::Literal(count)),
        Ok(_) => Err(syn::Error::new_spanned(
            tokens,
            "expected a whole number that is not negative, or a `usize` constant",
        )),
        Err(_) => Ok(Count::Constant(tokens)),
    }
}

fn bound(tokens: TokenStream) -> syn::Result<Bound> {
    let Ok(literal) = syn::parse2::<Lit>(tokens.clone()) else {
        return Ok(Bound::Constant(tokens));
    };
    if !matches!(literal, Lit::Int(_) | Lit::Float(_)) {
        return Err(syn::Error::new_spanned(tokens, "expected a number, or an integer constant"));
    }
    let Json { text, .. } = syn::parse2(tokens)?;
    let float = text.parse().unwrap_or(f64::MAX);
    let text = if let Lit::Float(it) = &literal { plain(it.base10_digits()) } else { None }
        .unwrap_or(text);
    Ok(text.parse().map_or(Bound::Decimal(text, float), Bound::Integer))
}

/// A float's literal with every digit and no exponent, as a decimal's bound needs it. `None` if the
/// exponent is far beyond a decimal's.
fn plain(literal: &str) -> Option<String> {
    let (sign, literal) = literal.strip_prefix('-').map_or(("", literal), |rest| ("-", rest));
    let (mantissa, exponent) = literal.split_once(['e', 'E']).unwrap_or((literal, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let exponent = exponent.parse().ok().filter(|it: &isize| it.unsigned_abs() <= 29)?;
    let zeros = "0".repeat(exponent.unsigned_abs());
    let digits = format!("{zeros}{whole}{fraction}{zeros}");
    let (whole, fraction) =
        digits.split_at((zeros.len() + whole.len()).checked_add_signed(exponent)?);
    Some(format!(
        "{sign}{:0>1}.{:0<1}",
        whole.trim_start_matches('0'),
        fraction.trim_end_matches('0')
    ))
}

fn pattern(literal: &LitStr) -> syn::Result<FacetKind> {
    use regex_syntax::ast::ErrorKind::{UnsupportedBackreference, UnsupportedLookAround};
    let source = literal.value();
    let translated = jsonschema_regex::to_standard_regex(&source);
    let reason = match regex_syntax::parse(translated.as_deref().unwrap_or(&source)) {
        Ok(_) if translated.is_ok() && jsonschema_regex::is_valid_ecma_regex(&source) => return Ok(FacetKind::Pattern(source)),
        Err(_) if jsonschema_regex::is_valid_ecma_regex(&source) && translated.is_ok() => BACKTRACKING.to_owned(),
        Err(regex_syntax::Error::Parse(error)) => match error.kind() {
            UnsupportedLookAround | UnsupportedBackreference => BACKTRACKING.to_owned(),
            kind => format!("{kind}, at character {}", error.span().start.column),
        },
        Err(regex_syntax::Error::Translate(error)) => error.kind().to_string(),
        _ => r"JSON Schema's patterns are JavaScript's, which have no `(?i)`, `\A`, `\z` or `[[:alpha:]]`, and no `\` before punctuation that needs none".to_owned(),
    };
    Err(syn::Error::new(literal.span(), format!("bad pattern: {reason}")))
}

const BACKTRACKING: &str = "lookaround and backreferences cannot be matched in linear time; use a `check` function for that part";

fn schemes(list: Vec<LitStr>) -> syn::Result<FacetKind> {
    let is_scheme = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_lowercase())
            && text.chars().all(|c| matches!(c, 'a'..='z' | '0'..='9' | '+' | '-' | '.'))
    };
    match list.iter().find(|scheme| !is_scheme(&scheme.value())) {
        Some(wrong) => Err(syn::Error::new(
            wrong.span(),
            r#"write a scheme in lower case, with no colon: "https""#,
        )),
        None => Ok(FacetKind::Schemes(list.iter().map(LitStr::value).collect())),
    }
}
