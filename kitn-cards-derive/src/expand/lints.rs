//! Calls to the library's lints, one for each of the user's tokens that could be wrong.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::node::{self, Enum};
use super::scope::Scope;
use super::{facets, fail_at};
use crate::model::{
    Body, Borrow, CardOptions, Facet, FacetKind, Field, Fields, Item, Presence, Style, Tagging,
};

#[derive(Default)]
pub(super) struct Lints {
    /// For `const` items, which `cargo check` evaluates.
    pub(super) eager: Vec<TokenStream>,
    /// These mention a type parameter, so they wait until the type is read.
    pub(super) deferred: Vec<TokenStream>,
}

struct Linter<'a> {
    lints: Lints,
    scope: &'a Scope,
}

pub(super) fn item(item: &Item, scope: &Scope) -> Lints {
    let mut linter = Linter { lints: Lints::default(), scope };
    let subject = &scope.subject;
    let own = quote!(<#subject as __kitn::CardData>::NODE);
    linter.facets(&own, &item.notes.facets, 0);
    item.body.fields().into_iter().for_each(|field| linter.field(field));
    item.body.field_groups().into_iter().for_each(|fields| linter.fields(fields));
    match &item.body {
        Body::StandIn(ty, _) => linter.stand_in(ty),
        Body::Struct { fields, tag } => {
            linter.flattened(fields, usize::from(tag.is_some()), || {
                node::struct_shape(fields, tag.as_ref(), scope)
            });
        }
        Body::Enum(tagging, variants) => {
            let untagged: Vec<_> = node::untagged(tagging, variants).collect();
            let names: Vec<_> = untagged.iter().map(|(_, it)| it.ident.to_string()).collect();
            for (count, (position, variant)) in (1..).zip(&untagged).skip(1) {
                let names = &names[..count];
                linter.add(variant.ident.span(), quote!(shadowed(#own, #position, &[#(#names),*])));
            }
            for variant in variants {
                let (fields, whole) =
                    (&variant.fields, || Enum { tagging, variants, scope }.variant(variant));
                match (tagging, variant.untagged, fields.style) {
                    (Tagging::Internal { .. }, false, Style::Newtype) => {
                        linter.merge(&fields.list[0], 1, &whole())
                    }
                    (Tagging::Internal { .. }, false, _) => linter.flattened(fields, 1, whole),
                    _ => linter.flattened(fields, 0, || node::struct_shape(fields, None, scope)),
                }
            }
        }
        Body::Transparent(_) | Body::Unknown => {}
    }
    let is_plain_object = matches!(
        item.body,
        Body::Struct { fields: Fields { style: Style::Named, .. }, .. } | Body::Unknown
    );
    if item.card.is_some() && !is_plain_object {
        linter.add(item.ident.span(), quote!(root(#own)));
    }
    if item.card.is_some() && !scope.is_generic() {
        item.body.fields().into_iter().for_each(|field| linter.static_borrow(field));
    }
    if let Some(CardOptions { upgrade_from: Some(earlier), version: Some(version), .. }) =
        &item.card
    {
        let from = quote_spanned!(earlier.span()=> <#earlier as __kitn::Card>::VERSION);
        linter.add(earlier.span(), quote!(upgrade(#from, #version)));
    }
    linter.lints
}

impl Linter<'_> {
    fn add(&mut self, span: Span, call: TokenStream) {
        self.push(fail_at(span, &quote!(__p::lint::#call)));
    }

    fn push(&mut self, lint: TokenStream) {
        let list = if self.scope.is_open(&lint) {
            &mut self.lints.deferred
        } else {
            &mut self.lints.eager
        };
        list.push(lint);
    }

    fn field(&mut self, field: &Field) {
        if field.presence != Presence::Flattened && !field.notes.facets.is_empty() {
            self.facets(&self.scope.node(&field.ty), &field.notes.facets, 0);
        }
        if let Some(span) = field.server_at {
            let property = node::field_property(field, self.scope);
            self.add(span, quote!(server_field(&__p::properties([#property])[0])));
        } else if let (Presence::TypeDefault, None, [_, ..]) =
            (field.presence, field.skipped_at, &*field.notes.facets)
        {
            let property = node::field_property(field, self.scope);
            self.add(field.span, quote!(empty_default(&__p::properties([#property])[0])));
        }
        if field.stands_in {
            self.stand_in(&field.ty);
        }
    }

    fn static_borrow(&mut self, field: &Field) {
        if let Some(Borrow { is_static: true }) = field.borrow {
            let (subject, error) = (&self.scope.subject, Borrow::ERROR);
            let refusal = quote_spanned!(field.span=> __p::refuse(#error));
            self.push(quote!({
                use __p::lint::Borrowing as _;
                if !__p::lint::Reading::<#subject>::IS_OWNED { #refusal }
            }));
        }
    }

    fn stand_in(&mut self, ty: &syn::Type) {
        let node = self.scope.node(ty);
        self.add(ty.span(), quote!(stand_in(#node)));
    }

    fn facets(&mut self, node: &TokenStream, all: &[Facet], depth: usize) {
        for (index, facet) in all.iter().enumerate() {
            if let FacetKind::Hint(_)
            | FacetKind::Hard
            | FacetKind::Title(_)
            | FacetKind::Examples(_) = facet.kind
            {
                continue;
            }
            // Only limits of one kind can contradict each other.
            let family = |facet: &Facet| match facet.kind {
                FacetKind::Count(keyword, _) => Some(&keyword[3..]),
                FacetKind::Bound(..) => Some(""),
                _ => None,
            };
            let earlier = all[..index]
                .iter()
                .filter(|other| family(facet).is_some() && family(other) == family(facet));
            let earlier: Vec<_> = earlier.map(|other| facets::facet(other, self.scope)).collect();
            let (key, value) = (&facet.key, facets::facet(facet, self.scope));
            if depth == 0 && earlier.is_empty() {
                self.push(quote_spanned!(facet.span=> __p::lint::lone_facet(#node, #key, #value)));
            } else {
                self.add(facet.span, quote!(facet(#node, #depth, #key, #value, [#(#earlier),*])));
            }
            if let FacetKind::Items(inner) = &facet.kind {
                self.facets(node, inner, depth + 1);
            }
        }
    }

    fn fields(&mut self, fields: &Fields) {
        for field in fields
            .list
            .iter()
            .filter(|field| field.presence == Presence::ByType && fields.style == Style::Named)
        {
            for (span, lint) in [
                (field.skipped_at, quote!(may_be_skipped)),
                (field.custom_at, quote!(custom_option)),
            ] {
                if let Some(span) = span {
                    let property = node::field_property(field, self.scope);
                    self.add(span, quote!(#lint(&__p::properties([#property])[0])));
                }
            }
        }
        for (ident, values) in fields.rules.iter().filter_map(|rule| rule.when.as_ref()) {
            for (field, json) in values.iter().filter_map(|json| Some((fields.named(ident)?, json)))
            {
                let (node, text) = (self.scope.node(&field.ty), &json.text);
                self.add(json.span, quote!(condition(#node, #text)));
            }
        }
    }

    /// `skip` is the number of properties before the fields' own.
    fn flattened(&mut self, fields: &Fields, skip: usize, shape: impl Fn() -> TokenStream) {
        let parts = || {
            let all = fields.list.iter().filter(|field| field.server_at.is_none()).enumerate();
            all.filter(|(_, field)| field.presence == Presence::Flattened)
        };
        // Such a constraint has been reported, and would fail every merge here.
        if parts().any(|(_, field)| !field.notes.facets.is_empty()) {
            return;
        }
        for (index, field) in parts() {
            self.merge(field, skip + index, &shape());
        }
    }

    fn merge(&mut self, field: &Field, index: usize, shape: &TokenStream) {
        let object = node::node(shape, &quote!(&[]));
        self.add(field.span, quote!(flattened(&#object, #index)));
    }
}
