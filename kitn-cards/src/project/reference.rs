//! `$ref` and `$defs`. Derived types are written in place, since some models mishandle
//! definitions, unless they are recursive.

use super::path::{PathStep, PropertyPath};
use super::projector::{Pass, Projector};
use super::value::Site;
use super::writer::JsonWriter;
use crate::base::text::same;
use crate::schema::{Link, Survey};

/// The definitions referred to so far, in order of first use.
pub(super) struct Definitions<'a> {
    links: [Option<&'a Link<'a>>; Survey::MAX_TYPES],
    len: usize,
}

impl<'a> Definitions<'a> {
    pub(super) const NONE: Self = Self { links: [None; Survey::MAX_TYPES], len: 0 };

    /// Adds the link, and says whether it is new.
    const fn add(&mut self, link: &'a Link<'a>) -> bool {
        let mut at = 0;
        while let Some(known) = self.get(at) {
            if known.id == link.id {
                return false;
            }
            at += 1;
        }
        if at < Survey::MAX_TYPES {
            (self.links[at], self.len) = (Some(link), at + 1);
        }
        at < Survey::MAX_TYPES
    }

    const fn get(&self, index: usize) -> Option<&'a Link<'a>> {
        if index < self.len { self.links[index] } else { None }
    }

    /// Types that share a name, such as two instances of a generic one, are numbered.
    const fn write_name(&self, link: &Link<'_>, out: &mut JsonWriter<'_>) {
        let (mut at, mut namesakes) = (0, 0);
        while let (Some(known), false) = (self.get(at), link.defined) {
            if known.id == link.id {
                break;
            }
            namesakes += same(key(known), key(link)) as usize;
            at += 1;
        }
        out.text.push(key(link));
        if namesakes > 0 {
            out.text.push("-");
            out.text.push_count(namesakes + 1);
        }
    }
}

/// A `$ref` is a URI, which cannot hold every letter that a Rust name can.
const fn key<'a>(link: &Link<'a>) -> &'a str {
    if link.name.is_ascii() { link.name } else { "Type" }
}

impl<'a> Projector<'a, '_> {
    pub(super) const fn may_refer(&self, link: &Link<'_>) -> bool {
        match self.pass {
            Pass::Quoted => false,
            Pass::AsWritten => true,
            // Only what is written in place can be counted against a budget.
            _ => self.subset.recursion && self.survey.is_shared(link),
        }
    }

    pub(super) const fn writes_in_place(&self, link: &Link<'_>, path: &PropertyPath<'_>) -> bool {
        !self.may_refer(link) && !path.is_within(link.id)
    }

    pub(super) const fn reference(&mut self, link: &'a Link<'a>, path: &PropertyPath<'_>) {
        self.define(link, path);
        self.out.next("\"$ref\":\"#/$defs/");
        self.definitions.write_name(link, &mut self.out);
        self.out.text.push("\"");
    }

    pub(super) const fn define(&mut self, link: &'a Link<'a>, path: &PropertyPath<'_>) {
        if self.definitions.add(link) && self.is_checked_in_place(link) && !path.is_within(link.id)
        {
            // The definition is checked here, so that its findings get a path from the card's root.
            let out = std::mem::replace(&mut self.out, JsonWriter::discarding());
            let counts = self.counts;
            self.counts.depth = 0;
            self.value(&self.peel(link.node()), Site::PLAIN, &path.then(PathStep::Type(link.id)));
            (self.out, self.counts) = (out, counts);
        }
    }

    const fn is_checked_in_place(&self, link: &Link<'_>) -> bool {
        !matches!(self.pass, Pass::AsWritten | Pass::Schema) && self.survey.is_recursive(link)
    }

    /// Writes `$defs`, which ends the root.
    pub(super) const fn finish_definitions(&mut self) {
        self.end_part(&PropertyPath::ROOT);
        let mut at = 0;
        while let Some(link) = self.definitions.get(at) {
            if at == 0 {
                self.out.next_open("\"$defs\":{");
            }
            self.out.next("\"");
            self.definitions.write_name(link, &mut self.out);
            self.out.text.push("\":");
            self.count_text(link.name);
            let path = PropertyPath::ROOT.then(PathStep::Definition(link.name));
            if !self.subset.recursion && self.survey.is_recursive(link) {
                self.violation(&path, "$ref", "a recursive definition is not in the grammar");
            }
            // Recorded requests show that a budget does not count what lies behind a reference.
            let budget = self.counts.budget;
            self.muted = self.is_checked_in_place(link);
            self.value(&self.peel(link.node()), Site::PLAIN, &path);
            (self.muted, self.counts.budget) = (false, budget);
            self.end_part(&path);
            at += 1;
        }
        if at > 0 {
            self.out.close_object();
        }
        self.end_schema();
    }
}

#[cfg(all(test, feature = "registry"))]
mod tests {
    use serde_json::{Value, json};

    use crate::Registry;
    use crate::provider::{Dialect, JsonSchema, Subset, Target};

    #[test]
    fn a_plain_subset_without_recursion_gets_json_text() {
        const SUBSET: Subset = Subset { recursion: false, ..Subset::EVERYTHING };
        const PLAIN: Target = Target::of::<JsonSchema>();
        const DIALECT: Dialect = Dialect { plain: &SUBSET, ..*PLAIN.dialect };
        let target = Target { dialect: &DIALECT, ..PLAIN };
        let mut registry = Registry::new();
        registry.add_schema("list", json!({"properties": {"next": {"$ref": "#"}}})).unwrap();

        let tools = registry.tools_for(target).unwrap();
        let schema = tools.iter().next().unwrap().schema();
        assert!(schema.contains("kai_json") && !schema.contains("$ref"), "{schema}");
        assert_eq!(registry.relaxations_for(target)[0].keyword, "$ref");
        let sent = json!({"next": {"next": {"kai_json": "{}"}}});
        let read: Value = registry.tool_call("kai_list", &sent, "1").unwrap().unwrap().data;
        assert_eq!(read, json!({"next": {"next": {}}}));
    }
}
