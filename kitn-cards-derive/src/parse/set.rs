use syn::{Data, DeriveInput, Fields, GenericArgument, PathArguments, Type};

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
                let (ty, inner) = (&fields.unnamed[0].ty, unboxed(&fields.unnamed[0].ty));
                members.push(SetMember {
                    ident: variant.ident.clone(),
                    ty: inner.unwrap_or(ty).clone(),
                    boxed: inner.map(|_| ty.clone()),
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

/// The `T` of `Box<T>`. The library cannot make a boxed set a set, because a boxed card is a card
/// and the two `impl`s would overlap.
fn unboxed(ty: &Type) -> Option<&Type> {
    let last = match ty {
        Type::Group(group) => return unboxed(&group.elem),
        Type::Path(path) => path.path.segments.last().filter(|last| last.ident == "Box")?,
        _ => return None,
    };
    let PathArguments::AngleBracketed(arguments) = &last.arguments else { return None };
    if let GenericArgument::Type(inner) = arguments.args.first()? { Some(inner) } else { None }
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
