//! A root of several forms, outside strict mode: one object that admits them all, and the forms in
//! words.

use super::path::{PathStep, PropertyPath};
use super::projector::Projector;
use super::value::Site;
use crate::Keyword;
use crate::base::text::{each, same};
use crate::schema::{
    Exclusion, Facet, Forms, Literals, Members, Peeled, Property, Shape, fingerprint_property,
    mix_text,
};

/// One schema that the forms give to a name.
#[derive(Clone, Copy)]
struct Use<'a> {
    property: &'a Property<'a>,
    fingerprint: u64,
    /// Where the name's next use is.
    next: Option<usize>,
    /// In a name's first use only: how many forms require the name.
    required_by: Option<usize>,
}

/// The distinct uses of each name, in order.
struct Uses<'a> {
    list: [Option<Use<'a>>; Uses::CAPACITY],
    len: usize,
    /// Where each name's first use is, by the name's hash.
    firsts: [Option<u16>; 2 * Uses::CAPACITY],
}

impl<'a> Uses<'a> {
    const CAPACITY: usize = 2048;
    const NONE: Self =
        Self { list: [None; Uses::CAPACITY], len: 0, firsts: [None; 2 * Uses::CAPACITY] };

    /// Needs room for one more.
    const fn add(&mut self, property: &'a Property<'a>, required: bool) {
        let fingerprint = fingerprint_property(property);
        let mut new = Use { property, fingerprint, next: None, required_by: None };
        let mut slot = mix_text(0, property.name) as usize % self.firsts.len();
        while let Some(first) = self.firsts[slot]
            && let Some(known) = &self.list[first as usize]
            && !same(known.property.name, property.name)
        {
            slot = (slot + 1) % self.firsts.len();
        }
        match self.firsts[slot] {
            None => {
                (self.firsts[slot], new.required_by) =
                    (Some(self.len as u16), Some(required as usize))
            }
            Some(first) => {
                let mut at = Some(first as usize);
                while let Some(index) = at
                    && let Some(known) = &mut self.list[index]
                {
                    if let Some(count) = &mut known.required_by {
                        *count += required as usize;
                    }
                    if known.fingerprint == fingerprint {
                        return;
                    }
                    at = known.next;
                    if let Use { next: last @ None, .. } = known {
                        *last = Some(self.len);
                    }
                }
            }
        }
        (self.list[self.len], self.len) = (Some(new), self.len + 1);
    }

    const fn after(&self, known: &Use<'a>) -> Option<Use<'a>> {
        if let Some(next) = known.next { self.list[next] } else { None }
    }
}

impl<'a> Projector<'a, '_> {
    pub(super) const fn merged(
        &mut self,
        peeled: &Peeled<'a>,
        hoisted: &'a [Property<'a>],
        path: &PropertyPath<'_>,
    ) {
        let Some(mut all) = Forms::with_edits(peeled) else { return self.give_up(path) };
        let (mut uses, mut forms, mut closed) = (Uses::NONE, 0, true);
        while let Some(members) = all.next() {
            let mut index = 0;
            closed &= members.closed;
            while index < members.len() {
                if uses.len == Uses::CAPACITY {
                    return self.give_up(path);
                }
                if !members.is_forbidden(index) {
                    let property = members.property(index);
                    uses.add(property, self.slot(&members, property).required);
                }
                index += 1;
            }
            forms += 1;
        }

        let (mut members, list) = (Members::of(peeled.shape, 0), uses.list.split_at(uses.len).0);
        members.edit(peeled.facets.edits);
        self.open_properties();
        each!(for known in list {
            if let Some(first @ Use { required_by: Some(_), .. }) = known {
                let path = path.then(PathStep::Property(first.property));
                self.begin_property(first.property, true, &path);
                self.shared_property(&members, &uses, *first, &path);
            }
        });
        each!(for property in hoisted {
            let path = path.then(PathStep::Property(property));
            self.begin_property(property, true, &path);
            self.value(&Peeled::property(property, Some(&self.survey)), Site::PLAIN, &path);
        });
        self.close_properties();
        self.out.next_open("\"required\":[");
        each!(for known in list {
            if let Some(Use { property, required_by: Some(count), .. }) = known
                && *count == forms
            {
                self.out.next_string(property.name);
            }
        });
        self.out.close("]");
        if closed {
            self.out.next("\"additionalProperties\":false");
        }
    }

    /// The schema of a name: each distinct one that the forms give it, as a choice.
    const fn shared_property(
        &mut self,
        members: &Members<'a>,
        uses: &Uses<'a>,
        first: Use<'a>,
        path: &PropertyPath<'_>,
    ) {
        if first.next.is_none() {
            let slot = self.slot(members, first.property);
            return self.value(&slot.peeled, &slot.site, path);
        }
        let (mut next, mut all_tags) = (Some(first), true);
        while let Some(known) = next {
            all_tags &= tag_value(&Peeled::property(known.property, None)).is_some();
            next = uses.after(&known);
        }
        self.out.open(if all_tags { "{\"type\":\"string\",\"enum\":[" } else { "{\"anyOf\":[" });
        next = Some(first);
        while let Some(known) = next {
            let slot = self.slot(members, known.property);
            match tag_value(&slot.peeled) {
                Some(tag) if all_tags => self.out.next_string(tag),
                _ => {
                    self.out.next("");
                    self.value(&slot.peeled, &slot.site, path);
                }
            }
            next = uses.after(&known);
        }
        self.out.close("]}");
    }

    pub(super) const fn describe_forms(&mut self, peeled: &Peeled<'a>) {
        let Some(mut forms) = Forms::with_edits(peeled) else {
            return self.give_up(&PropertyPath::ROOT);
        };
        self.out.say(match peeled.shape {
            Shape::Union(_, Exclusion::AnyOf) => "Send the fields of at least one of these forms.",
            _ => "Send the fields of exactly one of these forms.",
        });
        let mut form = 0;
        while let Some(members) = forms.next() {
            form += 1;
            self.out.say("(");
            self.out.text.push_count(form);
            self.out.text.push(")");
            if !members.description.is_empty() {
                self.out.say(members.description);
            }
            self.list_fields(&members, true, "Requires `");
            self.list_fields(&members, false, "May have `");
            self.describe_rules(&members, true);
        }
    }

    const fn list_fields(&mut self, members: &Members<'a>, required: bool, lead: &str) {
        let (mut index, mut begun) = (0, false);
        while index < members.len() {
            let property = members.property(index);
            let slot = self.slot(members, property);
            if !members.is_forbidden(index) && slot.required == required {
                if begun {
                    self.out.text.push(", `")
                } else {
                    self.out.say(lead)
                }
                begun = true;
                self.out.text.push_all(&[property.name, "`"]);
                if let Some(json) = only_value(&slot.peeled) {
                    self.out.text.push(" = ");
                    self.say_json(json, "");
                } else if let Some(text) = tag_value(&slot.peeled) {
                    self.out.text.push_all(&[" = \\\"", text, "\\\""]);
                }
            }
            index += 1;
        }
        if begun {
            self.out.text.push(".");
        }
    }
}

const fn only_value<'a>(peeled: &Peeled<'a>) -> Option<&'a str> {
    match peeled.facets.find(Keyword::Const) {
        Some(Facet::Const(json)) => Some(json),
        _ => None,
    }
}

const fn tag_value<'a>(peeled: &Peeled<'a>) -> Option<&'a str> {
    match peeled.shape {
        Shape::Literals(Literals { values: [only], .. }) => Some(only.value),
        _ => None,
    }
}
