//! All that doc comments and `#[card(..)]` say in one place.

use proc_macro2::Span;
use syn::{Attribute, Expr, Ident, Lit, LitInt, LitStr, Path, Type};

use super::keys::{self, Place};
use super::meta::{Meta, metas};
use super::{docs, facet};
use crate::errors::Errors;
use crate::json::Json;
use crate::model::{
    Amounts, AnswerOptions, Check, Description, Edit, EditKind, Notes, Rule, Strict,
};

#[derive(Default)]
pub(super) struct Options {
    pub(super) notes: Notes,
    pub(super) stand_in: Option<Type>,
    pub(super) rules: Vec<Rule>,
    pub(super) library: Option<Path>,
    pub(super) name: Option<LitStr>,
    pub(super) answer: AnswerOptions,
    pub(super) answer_name: Option<Ident>,
    pub(super) resource_uri: Option<LitStr>,
    pub(super) strict: Vec<Strict>,
    pub(super) reserve: Option<Amounts>,
    pub(super) limits: Option<Amounts>,
    pub(super) non_strict: bool,
    pub(super) retired: bool,
    pub(super) server_at: Option<Span>,
    pub(super) version: Option<LitInt>,
    pub(super) upgrade_from: Option<Type>,
    pub(super) dismissible: Option<Path>,
    pub(super) view: Option<Path>,
    pub(super) answerable: Option<Path>,
    pub(super) approval: Option<Option<Path>>,
    pub(super) edits: Vec<Edit>,
}

impl Options {
    pub(super) fn parse(attributes: &[Attribute], place: Place, errors: &mut Errors) -> Self {
        let mut options = Self::default();
        for meta in metas(attributes, errors) {
            let result = options.take(&meta, place, errors);
            errors.ok(result);
        }
        options.notes.needs_approval = options.approval.is_some();
        if options.notes.description.is_none() && !matches!(place, Place::Set | Place::SetVariant) {
            match docs::description(attributes) {
                Ok(text) => options.notes.description = text.map(Description::Literal),
                Err(doc) => errors.over(doc, "a derive cannot read this doc: give the model's text with `#[card(description = \"...\")]`"),
            }
        }
        options
    }

    fn take(&mut self, meta: &Meta, place: Place, errors: &mut Errors) -> syn::Result<()> {
        use Place::*;
        match (if meta.quoted { "" } else { &*meta.key }, place) {
            ("description", Card | Tool | Data | Variant | Field | SetVariant) => {
                once(&mut self.notes.description, description(meta)?, meta)?
            }
            ("check" | "check_in_context", Card | Tool | Data | Field) => {
                self.notes.checks.push(check(meta)?)
            }
            ("server", Field) => self.server_at = meta.flag().map(|()| Some(meta.span))?,
            ("version", Card | Tool) => once(&mut self.version, version(meta)?, meta)?,
            ("upgrade_from", Card | Tool) => {
                once(&mut self.upgrade_from, meta.code("MyCardV1")?, meta)?
            }
            ("answerable", Card) => once(&mut self.answerable, meta.code("my_function")?, meta)?,
            ("view", Card) => once(&mut self.view, meta.code("my_function")?, meta)?,
            ("dismissible", Card) => once(&mut self.dismissible, meta.code("my_function")?, meta)?,
            ("approval", Tool) if meta.is_flag() => once(&mut self.approval, None, meta)?,
            ("approval", Tool) => once(&mut self.approval, Some(meta.code("my_function")?), meta)?,
            ("hide" | "require", SetVariant) => {
                let kind = || if meta.key == "hide" { EditKind::Hide } else { EditKind::Require };
                let paths = meta.list(r#""field", "list.field""#)?.into_iter();
                self.edits.extend(paths.map(|path| Edit { path, kind: kind() }));
            }
            ("describe", SetVariant) => {
                for field in meta.nested(r#""field" = "...""#, errors) {
                    let kind = EditKind::Describe(description(&field)?);
                    self.edits.push(Edit { path: LitStr::new(&field.key, field.span), kind });
                }
            }
            ("retired", SetVariant) => self.retired = meta.flag().map(|()| true)?,
            ("as", Card | Tool | Data | Field) => {
                once(&mut self.stand_in, meta.code("String")?, meta)?
            }
            ("at_least_one_of", Card | Tool | Data | Variant) => self.rules.push(demand(meta)?),
            ("when", Card | Tool | Data | Variant) => self.rules.extend(conditional(meta, errors)?),
            ("crate", Card | Tool | Data | Set) => {
                once(&mut self.library, meta.code("my_crate::kitn_cards")?, meta)?
            }
            ("name", Card | Tool) => once(&mut self.name, meta.string(r#""my-card""#)?, meta)?,
            ("answer", Card) => once(&mut self.answer.ty, meta.code("MyAnswer")?, meta)?,
            ("answer", Set) => once(&mut self.answer_name, meta.code("AppAnswer")?, meta)?,
            ("check_answer" | "check_answer_in_context", Card) => {
                self.answer.checks.push(check(meta)?)
            }
            ("answer_with", Card) => once(&mut self.answer.with, meta.code("my_function")?, meta)?,
            ("resource_uri", Card) => {
                once(&mut self.resource_uri, meta.string(r#""ui://app/view""#)?, meta)?
            }
            ("strict" | "strict_relaxed", Card | Tool | Set) => {
                let providers = meta.list("openai, anthropic")?;
                self.strict.extend(
                    providers
                        .iter()
                        .filter_map(|provider| errors.ok(strict(provider, meta.key != "strict"))),
                );
            }
            ("reserve", Set) => once(&mut self.reserve, amounts(meta, errors), meta)?,
            ("limits", Set) => once(&mut self.limits, amounts(meta, errors), meta)?,
            ("non_strict", SetVariant) => self.non_strict = meta.flag().map(|()| true)?,
            (_, Card | Tool | Data | Field) | ("" | "title", Variant) => {
                let facet = facet::facet(meta, errors)
                    .unwrap_or_else(|| Err(keys::unknown(meta, place)))?;
                facet::add(&mut self.notes.facets, facet, errors);
            }
            _ => return Err(keys::unknown(meta, place)),
        }
        Ok(())
    }
}

fn once<T>(slot: &mut Option<T>, value: T, meta: &Meta) -> syn::Result<()> {
    match slot.replace(value) {
        Some(_) => Err(meta.error(format!("`{}` is given twice: remove one", meta.key))),
        None => Ok(()),
    }
}

fn description(meta: &Meta) -> syn::Result<Description> {
    let tokens = meta.tokens(r#""...""#)?;
    match syn::parse2(tokens.clone()) {
        Ok(Lit::Str(text)) => Ok(Description::Literal(text.value())),
        Err(_) if syn::parse2::<Expr>(tokens.clone()).is_ok() => Ok(Description::Constant(tokens)),
        _ => Err(syn::Error::new_spanned(
            tokens,
            format!(r#"expected a string or a `&str` constant, as in `{} = "..."`"#, meta.key),
        )),
    }
}

fn check(meta: &Meta) -> syn::Result<Check> {
    Ok(Check { path: meta.code("my_function")?, takes_context: meta.key.ends_with("_in_context") })
}

fn version(meta: &Meta) -> syn::Result<LitInt> {
    let version =
        meta.value::<LitInt>("2").ok().filter(|it| matches!(it.base10_parse::<u32>(), Ok(1..)));
    version.ok_or_else(|| meta.error("write a whole number from 1 up, as in `version = 2`"))
}

fn demand(meta: &Meta) -> syn::Result<Rule> {
    Ok(Rule { when: None, fields: meta.list("field, other_field")?, all: meta.key == "require" })
}

fn conditional(meta: &Meta, errors: &mut Errors) -> syn::Result<Vec<Rule>> {
    const EXAMPLE: &str = r#"kind = "link", require(url)"#;
    let parts = meta.nested(EXAMPLE, errors);
    let Some((condition, demands)) = parts.split_first() else { return Ok(Vec::new()) };
    if demands.is_empty() || condition.quoted {
        return Err(
            meta.error(format!("write a condition and then what it requires: `when({EXAMPLE})`"))
        );
    }
    let values = match condition.is_flag() {
        true => Vec::new(),
        false => condition
            .value::<Json>(r#""value""#)
            .map(|json| json.items.clone().unwrap_or(vec![json]))?,
    };
    let field = Ident::new(&condition.key, condition.span);
    let rule = |part: &Meta| match &*part.key {
        "require" | "at_least_one_of" => {
            Ok(Rule { when: Some((field.clone(), values.clone())), ..demand(part)? })
        }
        _ => Err(part.error("after the condition, write `require(..)` or `at_least_one_of(..)`")),
    };
    demands.iter().map(rule).collect()
}

fn strict(name: &Ident, is_relaxed: bool) -> syn::Result<Strict> {
    let provider = match &*name.to_string() {
        "openai" => "OpenAi",
        "anthropic" => "Anthropic",
        _ => {
            return Err(syn::Error::new(
                name.span(),
                "write `openai`, `anthropic` or both: no other provider has a strict mode with known rules",
            ));
        }
    };
    Ok(Strict { provider, is_relaxed, span: name.span() })
}

fn amounts(meta: &Meta, errors: &mut Errors) -> Amounts {
    let mut seen = std::collections::HashSet::new();
    let mut amount = |part: &Meta| match &*part.key {
        key if !seen.insert(key.to_owned()) => {
            Err(part.error(format!("`{key}` is given twice: remove one")))
        }
        "tools" | "optional" | "unions" => {
            Ok((Ident::new(&part.key, part.span), part.constant("4")?))
        }
        _ => Err(part.error("write `tools`, `optional` or `unions`")),
    };
    let parts = meta.nested("tools = 1, optional = 4, unions = 0", errors);
    parts.iter().filter_map(|part| errors.ok(amount(part))).collect()
}
