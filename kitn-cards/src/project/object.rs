//! Objects, and which of their properties are required.

use super::path::{PathStep, PropertyPath};
use super::projector::{Pass, Projector};
use super::value::Site;
use crate::Keyword;
use crate::base::text::each;
use crate::schema::{Forms, Members, Peeled, Presence, Property, Shape};

/// A property as the provider is to see it.
pub(super) struct Slot<'a> {
    pub(super) peeled: Peeled<'a>,
    pub(super) site: Site<'a>,
    pub(super) required: bool,
    /// No value fits it, so it is omitted: the closed object refuses it anyway.
    left_out: bool,
}

impl Slot<'_> {
    const BLANK: Self =
        Self { peeled: Peeled::BLANK, site: *Site::PLAIN, required: false, left_out: false };
}

impl<'a> Projector<'a, '_> {
    pub(super) const fn slot(&self, members: &Members<'a>, property: &'a Property<'a>) -> Slot<'a> {
        let mut slot = Slot::BLANK;
        let peeled = &mut slot.peeled;
        peeled.fill(property, members.edits, Some(&self.survey));
        if !peeled.is_optional(property) {
            slot.site.loosened = !self.subset.required_cycles && self.leads_to_cycle(peeled, 0);
            slot.required = !slot.site.loosened;
            return slot;
        }
        let site = &mut slot.site;
        site.type_default = peeled.type_default(property);
        if let Pass::Strict | Pass::Relaxed = self.pass {
            // Only a Rust type puts a default in an absent field's place.
            let fills_in = !(peeled.option || matches!(property.presence, Presence::Omissible));
            let has_known_default =
                fills_in && (site.type_default.is_some() || peeled.stated_default().is_some());
            if let Shape::Never = peeled.shape {
                slot.left_out = true;
            } else if !self.subset.optional_properties {
                site.shadowed_null = match peeled.shape {
                    Shape::Any if !self.lists_values(peeled) => true,
                    Shape::Null if fills_in => false,
                    _ => !has_known_default && (peeled.nullable || self.admits_null(peeled)),
                };
                peeled.nullable |= !site.shadowed_null;
                slot.required = true;
            } else if members.rule(0).is_none() {
                // The model can send the default itself, which costs none of the budget.
                site.forced = has_known_default;
                slot.required = site.forced;
            }
        }
        slot
    }

    /// Whether the value, or its items or variants, are of a recursive type.
    const fn leads_to_cycle(&self, peeled: &Peeled<'a>, depth: usize) -> bool {
        match peeled.shape {
            _ if depth > 4 => false,
            Shape::Named(link) => self.survey.is_recursive(link),
            Shape::Array(item) | Shape::Map { value: item, .. } => {
                self.leads_to_cycle(&self.peel(item), depth + 1)
            }
            Shape::Tuple(nodes) | Shape::Union(nodes, _) => {
                each!(for node in nodes {
                    if self.leads_to_cycle(&self.peel(node), depth + 1) {
                        return true;
                    }
                });
                false
            }
            _ => false,
        }
    }

    pub(super) const fn object(
        &mut self,
        members: &Members<'a>,
        at_root: bool,
        path: &PropertyPath<'_>,
    ) {
        if let Some(error) = members.error {
            self.violation(path, "properties", error);
        }
        self.open_properties();
        if at_root && let Some(name) = self.findings.only_field() {
            if let Some(property) = members.named(name) {
                self.property(members, property, true, path);
            }
            return self.close_properties();
        }
        // A bit set holds which of the first 128 properties are required, because working that out
        // again would double their cost.
        let (mut index, mut required, len) = (0, 0_u128, members.len());
        while index < len {
            if !members.is_forbidden(index)
                && self.property(members, members.property(index), at_root, path)
                && index < 128
            {
                required |= 1 << index;
            }
            index += 1;
        }
        self.close_properties();
        self.required(members, required);
        match members.rest {
            Some((key, value)) => self.map(key, &self.peel(value), Some(members), path),
            None if members.closed => self.out.next("\"additionalProperties\":false"),
            None if self.is_strict() => {
                self.rewrite(path, "additionalProperties", "every object must set it to `false`");
                self.out.next("\"additionalProperties\":false");
            }
            None => self.forbidden(members, at_root, path),
        }
        self.rules(members, at_root, path);
    }

    /// Writes a property, and says whether it is required.
    const fn property(
        &mut self,
        members: &Members<'a>,
        property: &'a Property<'a>,
        at_root: bool,
        path: &PropertyPath<'_>,
    ) -> bool {
        let slot = self.slot(members, property);
        if slot.left_out {
            return false;
        }
        let path = PropertyPath { parent: Some(path), step: PathStep::Property(property) };
        self.begin_property(property, at_root, &path);
        if slot.site.loosened {
            self.relaxation(&path, "required", "a cycle may pass only through optional properties");
        } else if !slot.required {
            self.count_optional(&path);
        }
        self.value(&slot.peeled, &slot.site, &path);
        slot.required
    }

    pub(super) const fn begin_property(
        &mut self,
        property: &Property<'_>,
        at_root: bool,
        path: &PropertyPath<'_>,
    ) {
        if !property.plain_name && !self.subset.takes_key(property.name, at_root) {
            self.violation(
                path,
                "properties",
                "a key must be 1 to 64 letters, digits, `_`, `.` or `-`",
            );
        }
        self.property_key(property.name);
    }

    const fn count_optional(&mut self, path: &PropertyPath<'_>) {
        self.counts.budget.optional += 1;
        if !self.subset.optional_properties {
            self.violation(path, "required", "every property must be required");
        }
    }

    const fn required(&mut self, members: &Members<'a>, known: u128) {
        let all = self.is_strict() && !self.subset.optional_properties;
        let (mut index, mut begun) = (0, all);
        if all {
            self.out.next_open("\"required\":[");
        }
        let len = members.len();
        while index < len {
            let required = match index {
                ..128 => known & (1 << index) != 0,
                _ => {
                    !members.is_forbidden(index)
                        && self.slot(members, members.property(index)).required
                }
            };
            if required {
                if !begun {
                    self.out.next_open("\"required\":[");
                }
                begun = true;
                self.out.next_string(members.property(index).name);
            }
            index += 1;
        }
        if begun {
            self.out.close("]");
        }
    }

    /// In an open object, shuts out the fields of a flattened `Option` that is `None`.
    const fn forbidden(&mut self, members: &Members<'a>, at_root: bool, path: &PropertyPath<'_>) {
        let (mut index, mut begun) = (0, false);
        while index < members.len() && !at_root {
            let name = members.property(index).name;
            if members.is_forbidden(index)
                && !members.is_hidden(index)
                && members.named(name).is_none()
            {
                if !self.subset.keywords.has(Keyword::Not) {
                    return self.relaxation(path, "not", "not in the grammar");
                }
                if !begun {
                    self.out.next_open("\"not\":{\"anyOf\":[");
                }
                begun = true;
                self.requiring(&[name]);
            }
            index += 1;
        }
        if begun {
            self.out.close("]}");
        }
    }

    /// Each form of an object, as the items of a choice.
    pub(super) const fn forms(&mut self, peeled: &Peeled<'a>, path: &PropertyPath<'_>) {
        let Some(mut forms) = Forms::with_edits(peeled) else { return self.give_up(path) };
        forms.audience = self.pass.audience();
        while let Some(members) = forms.next() {
            self.out.next_open("{");
            self.out.next("\"type\":\"object\"");
            if !members.description.is_empty() {
                self.out.say(members.description);
            }
            self.describe_rules(&members, false);
            self.out.end_description();
            self.object(&members, false, path);
            self.out.close_object();
        }
    }
}
