use syn::{Data, DeriveInput, Fields};

use super::keys::Place;
use super::library;
use super::options::Options;
use crate::errors::Errors;
use crate::model::{Edit, EditKind, Set, SetMember};

pub(crate) fn set(input: &DeriveInput, of_tools: bool, errors: &mut Errors) -> Set {
    let options = Options::parse(&input.attrs, Place::Set, errors);
    let variants = match &input.data {
        Data::Enum(data) if !data.variants.is_empty() => data.variants.iter().collect(),
        _ => {
            errors.over(
                &input.ident,
                "a set is an enum with a card in each variant: `enum AppCard { Confirm(Confirm) }`",
            );
            Vec::new()
        }
    };
    let mut members = Vec::new();
    for variant in &variants {
        let Options { non_strict, retired, notes, edits, .. } =
            Options::parse(&variant.attrs, Place::SetVariant, errors);
        match &variant.fields {
            Fields::Unnamed(fields) if fields.unnamed.len() == 1 => {
                contradictions(&edits, errors);
                members.push(SetMember {
                    ident: variant.ident.clone(),
                    ty: fields.unnamed[0].ty.clone(),
                    strict: !non_strict,
                    retired,
                    description: notes.description,
                    edits,
                });
            }
            _ => errors.over(
                &variant.ident,
                format!(
                    "a variant of a set holds exactly one card: write `{0}({0})`",
                    variant.ident
                ),
            ),
        }
    }
    Set {
        ident: input.ident.clone(),
        visibility: input.vis.clone(),
        answer: options
            .answer_name
            .unwrap_or_else(|| quote::format_ident!("{}Answer", input.ident)),
        generics: input.generics.clone(),
        library: options.library.unwrap_or_else(library::path),
        whole: !members.is_empty() && members.len() == variants.len(),
        of_tools,
        members,
        strict: options.strict,
        reserve: options.reserve,
        limits: options.limits,
    }
}

fn contradictions(edits: &[Edit], errors: &mut Errors) {
    for hidden in edits.iter().filter(|edit| matches!(edit.kind, EditKind::Hide)) {
        let requires = |it: &Edit| {
            matches!(it.kind, EditKind::Require) && it.path.value() == hidden.path.value()
        };
        if edits.iter().any(requires) {
            errors.at(hidden.path.span(), "this field is both hidden and required: remove one");
        }
    }
}
