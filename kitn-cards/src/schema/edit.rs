//! Narrowing a card without copying its tree. Edits lie over the tree, and a [`Peeled`] carries
//! those that concern its value, through arrays, maps and variants. So the same code serves a set's
//! attributes at compile time and an offer at run time.

use super::{Facet, Forms, Members, Node, Peeled, Rule, Shape, Survey};
use crate::base::text::{Message, Text, contains, each, same};

/// What is changed about one property.
#[derive(Clone, Copy)]
pub struct Edit<'a> {
    pub name: &'a str,
    pub presence: Demand,
    /// They go ahead of the property's own, so a description replaces its own.
    pub facets: &'a [Facet<'a>],
    /// For the properties of its value.
    pub inner: &'a [Edit<'a>],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Demand {
    #[default]
    AsDeclared,
    Hidden,
    Required,
}

impl<'a> Edit<'a> {
    pub(crate) const fn find(edits: &'a [Self], name: &str) -> Option<&'a Self> {
        each!(for edit in edits {
            if same(edit.name, name) {
                return Some(edit);
            }
        });
        None
    }

    pub(crate) const fn demand(edits: &'a [Self], name: &str) -> Demand {
        if let Some(edit) = Self::find(edits, name) { edit.presence } else { Demand::AsDeclared }
    }

    /// Whether requiring fields has met the rule for good, so that it need not be said.
    pub(crate) const fn meets(edits: &'a [Self], rule: &Rule<'_>) -> bool {
        let mut required = 0;
        each!(for name in rule.names {
            required += matches!(Self::demand(edits, name), Demand::Required) as usize;
        });
        required > 0 && (!rule.all || required == rule.names.len())
    }
}

impl<'a> Node<'a> {
    /// The node without the edits that lie over it, and those edits.
    #[cfg(feature = "offer")]
    pub(crate) const fn split_edits(&'a self) -> (&'a Self, &'a [Edit<'a>]) {
        match (self.shape, self.facets) {
            (Shape::Same(inner), [Facet::Edits(edits)]) => (inner, edits),
            _ => (self, &[]),
        }
    }
}

/// A field that a path leads to, in any variant that has it.
#[derive(Clone, Copy)]
pub(crate) struct FoundField<'a> {
    /// As it is declared.
    pub(crate) peeled: Peeled<'a>,
    #[cfg_attr(not(feature = "offer"), expect(dead_code))]
    pub(crate) is_optional: bool,
    /// Whether it is a list in some variants only.
    pub(crate) is_mixed: bool,
    /// Why it cannot be hidden, if it cannot.
    pub(crate) needed: Option<&'static str>,
}

/// Finds a field by its wire names. If there is none, `known` gets the names that there are.
pub(crate) const fn find_field<'a>(
    node: &'a Node<'a>,
    path: &[&str],
    known: &mut Text<'_>,
) -> Option<FoundField<'a>> {
    let mut survey = Survey::NEW;
    survey.add(node);
    search(Peeled::of(node, Some(&survey)), path, &survey, known, 0)
}

const fn search<'a>(
    peeled: Peeled<'a>,
    path: &[&str],
    survey: &Survey<'a>,
    known: &mut Text<'_>,
    depth: usize,
) -> Option<FoundField<'a>> {
    let (mut found, [name, rest @ ..]) = (None::<FoundField<'a>>, path) else { return None };
    let peeled = peeled.resolved(survey);
    match peeled.shape {
        _ if depth > 32 => {}
        Shape::Array(item) | Shape::Map { value: item, .. } => {
            return search(peeled.item(item, Some(survey)), path, survey, known, depth + 1);
        }
        Shape::Union(variants, _) => each!(for variant in variants {
            let variant = peeled.variant(variant, Some(survey));
            found = either(found, search(variant, path, survey, known, depth + 1));
        }),
        Shape::Object(_) => {
            let Some(mut forms) = Forms::of(peeled.shape) else { return None };
            while let Some(members) = forms.next() {
                let edits = peeled.facets.edits;
                let Some(property) = members.named(name) else {
                    list_names(&members, known);
                    continue;
                };
                let mut own = Peeled::property(property, Some(survey)).resolved(survey);
                let next = if rest.is_empty() {
                    let needed = if !own.is_optional(property) {
                        Some("it is required")
                    } else if is_in_a_rule(&members, name, edits) {
                        Some(
                            "a rule of the card names it; require another field that meets the rule",
                        )
                    } else {
                        None
                    };
                    let is_optional = own.is_optional(property);
                    Some(FoundField { peeled: own, is_optional, is_mixed: false, needed })
                } else {
                    own.facets.edits =
                        if let Some(edit) = Edit::find(edits, name) { edit.inner } else { &[] };
                    search(own, rest, survey, known, depth + 1)
                };
                found = either(found, next);
            }
        }
        _ => {}
    }
    found
}

const fn either<'a>(
    first: Option<FoundField<'a>>,
    second: Option<FoundField<'a>>,
) -> Option<FoundField<'a>> {
    let (Some(first), Some(second)) = (first, second) else {
        return if first.is_some() { first } else { second };
    };
    let differ = matches!(first.peeled.shape, Shape::Array(_))
        != matches!(second.peeled.shape, Shape::Array(_));
    let is_mixed = first.is_mixed || second.is_mixed || differ;
    let stricter = if first.needed.is_none() && second.needed.is_some() { second } else { first };
    Some(FoundField { is_mixed, ..stricter })
}

const fn is_in_a_rule(members: &Members<'_>, name: &str, edits: &[Edit<'_>]) -> bool {
    let mut index = 0;
    while let Some(rule) = members.rule(index) {
        let is_condition = matches!(&rule.when, Some(when) if same(when.name, name));
        if (is_condition || contains(rule.names, name)) && !Edit::meets(edits, rule) {
            return true;
        }
        index += 1;
    }
    false
}

const fn list_names(members: &Members<'_>, known: &mut Text<'_>) {
    let mut index = 0;
    while index < members.len() {
        let lead = if known.len() == 0 { "the fields there are `" } else { ", `" };
        known.push_all(&[lead, members.property(index).name, "`"]);
        index += 1;
    }
}

/// The compile error for a path in `hide(..)` or `require(..)`. The node has its edits over it.
pub const fn check_edit(node: &Node<'_>, path: &[&str], demand: Demand) -> Message<4096> {
    let (mut known, mut message) = (Message::<3072>::NONE, Message::NONE);
    match (find_field(node, path, &mut known.writer()), demand) {
        (None, _) if known.as_str().is_empty() => {
            message.writer().push("this path leads into a value that has no fields");
        }
        (None, _) => message.writer().push_all(&[
            "there is no such field; write its name as it is in the JSON: ",
            known.as_str(),
        ]),
        (Some(FoundField { needed: Some(reason), .. }), Demand::Hidden) => {
            message.writer().push_all(&["this field cannot be hidden, because ", reason]);
        }
        _ => {}
    }
    message
}
