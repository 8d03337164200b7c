//! The lossless encodings of shapes that a provider cannot take. The reader undoes them.

use super::path::{PathStep, PropertyPath};
use super::projector::{Pass, Projector};
use super::value::Site;
use crate::Keyword;
use crate::base::text::each;
use crate::provider::Subset;
use crate::schema::{Facet, Facets, Forms, Members, Node, Peeled, Shape, each_facet, wire};

/// How a value is written.
#[derive(Clone, Copy)]
pub(super) enum Encoding {
    /// As its shape says.
    Own,
    /// As an `anyOf` or `oneOf`.
    Choice,
    Reference,
    /// A recursive type inside itself, where no reference can be written.
    Enclosing,
    /// As JSON text, in an object of one member.
    Json,
    /// A map, as a list of entries.
    Entries,
    /// A tuple, as an object.
    Positions,
    /// A schema that no value fits. It is written as `null`, which is read as absence.
    Nothing,
}

const ANY: &str = "any JSON cannot be expressed, because every value needs a type";
const RECURSIVE: &str = "a recursive type is not in the grammar";
const TUPLE: &str = "a tuple is not in the grammar";

impl<'a> Projector<'a, '_> {
    pub(super) const fn encoding(
        &mut self,
        peeled: &Peeled<'a>,
        site: &Site<'a>,
        path: &PropertyPath<'_>,
    ) -> Encoding {
        if peeled.facets.overflowed {
            self.give_up(path);
        }
        let own = match peeled.shape {
            Shape::Named(link) if self.may_refer(link) => Encoding::Reference,
            Shape::Named(_) => Encoding::Enclosing,
            Shape::Union([], _) => Encoding::Own,
            Shape::Union(..) => Encoding::Choice,
            Shape::Object(object) if object.flattens && Members::forms(peeled.shape) != 1 => {
                Encoding::Choice
            }
            _ => Encoding::Own,
        };
        let obstacle = match self.pass {
            Pass::Schema | Pass::Quoted => return own,
            Pass::Plain => self.plain_obstacle(peeled, own, site),
            _ => self.obstacle(peeled, own, site),
        };
        let encoding = match obstacle {
            Some((encoding, keyword, reason)) => {
                self.concede(path, keyword, reason);
                encoding
            }
            None => own,
        };
        if !self.is_strict() {
            return encoding;
        }
        if site.shadowed_null && !matches!(encoding, Encoding::Json) {
            let reason = "`null` has to stand for absence, so it cannot also be a value";
            self.concede(path, "type", reason);
        }
        if let Shape::Never | Shape::Union([], _) = peeled.shape {
            self.violation(path, "not", "no value fits this schema");
        }
        self.within_depth(peeled, encoding, path)
    }

    /// Outside strict mode objects stay open, so only what the subset lacks is encoded.
    const fn plain_obstacle(
        &self,
        peeled: &Peeled<'a>,
        own: Encoding,
        site: &Site<'a>,
    ) -> Option<(Encoding, &'static str, &'a str)> {
        let Subset { keywords, untyped_values, recursion, .. } = *self.subset;
        Some(match peeled.shape {
            _ if matches!(own, Encoding::Enclosing) && !recursion => {
                (Encoding::Json, "$ref", RECURSIVE)
            }
            Shape::Any if !untyped_values => (Encoding::Json, "type", ANY),
            // A tuple's own `items` has no type.
            Shape::Tuple(_) if !(keywords.has(Keyword::PrefixItems) && untyped_values) => (
                if site.untagged { Encoding::Json } else { Encoding::Positions },
                "prefixItems",
                TUPLE,
            ),
            Shape::Never | Shape::Union([], _) if !keywords.has(Keyword::Not) => {
                (Encoding::Nothing, "not", "not in the grammar")
            }
            _ => return None,
        })
    }

    /// The encoding that the value needs in strict mode, with the keyword and the reason.
    const fn obstacle(
        &self,
        peeled: &Peeled<'a>,
        own: Encoding,
        site: &Site<'a>,
    ) -> Option<(Encoding, &'static str, &'a str)> {
        let map = "a map cannot be expressed, because every object is closed";
        Some(match peeled.shape {
            _ if matches!(own, Encoding::Enclosing) => (Encoding::Json, "$ref", RECURSIVE),
            Shape::Any if !self.lists_values(peeled) => (Encoding::Json, "type", ANY),
            _ if peeled.facets.beyond_description && widens(&peeled.facets) => (
                Encoding::Json,
                "additionalProperties",
                "other keywords admit members that closing the schema would shut out",
            ),
            // Among untagged variants, an encoding could be taken for another variant.
            Shape::Map { value, .. }
                if site.untagged || matches!(self.peel(value).shape, Shape::Any) =>
            {
                (Encoding::Json, "additionalProperties", map)
            }
            Shape::Map { .. } => (Encoding::Entries, "additionalProperties", map),
            Shape::Tuple(_) if site.untagged => (Encoding::Json, "prefixItems", TUPLE),
            Shape::Tuple(_) => (Encoding::Positions, "prefixItems", TUPLE),
            Shape::Object(object) if object.flattens && flattens_a_map(peeled.shape) => {
                (Encoding::Json, "additionalProperties", map)
            }
            _ => return None,
        })
    }

    /// Whether an `enum` or a `const` stays in the schema, and so does the work of a type.
    pub(super) const fn lists_values(&self, peeled: &Peeled<'a>) -> bool {
        each_facet!(for facet in peeled.facets {
            if let Some(keyword @ (Keyword::Enum | Keyword::Const)) = facet.keyword()
                && self.subset.refusal(keyword, facet).is_none()
            {
                return true;
            }
        });
        false
    }

    /// Past the provider's nesting limit, the rest travels as JSON text.
    const fn within_depth(
        &mut self,
        peeled: &Peeled<'a>,
        encoding: Encoding,
        path: &PropertyPath<'_>,
    ) -> Encoding {
        let Some(size) = &self.subset.size else { return encoding };
        let opens_object = match encoding {
            Encoding::Entries | Encoding::Positions => true,
            Encoding::Own | Encoding::Choice => matches!(peeled.shape, Shape::Object(_)),
            _ => false,
        };
        // The encoding is an object too, so it has to start one level early.
        if opens_object
            && self.counts.depth + matches!(self.pass, Pass::Relaxed) as usize >= size.depth
        {
            self.concede(path, "properties", "objects may nest 10 levels deep");
            return Encoding::Json;
        }
        encoding
    }

    pub(super) const fn json_text(
        &mut self,
        peeled: &Peeled<'a>,
        site: &Site<'a>,
        path: &PropertyPath<'_>,
    ) {
        self.open_properties();
        self.property_key(wire::JSON);
        self.out.text.push(if site.shadowed_null {
            r#"{"type":["string","null"],"description":"Null for no value, or else the value, as JSON text"#
        } else {
            r#"{"type":"string","description":"The value, as JSON text"#
        });
        match peeled.shape {
            Shape::Any => {}
            Shape::Named(link) if path.is_within(link.id) => {
                self.out.text.push_all(&[
                    ": another `",
                    link.name,
                    "`, like the one that it is in",
                ]);
            }
            _ => {
                self.out.text.push(" that fits this schema: ");
                self.quoted(peeled, path);
            }
        }
        self.out.text.push("\"}");
        self.close_properties();
        self.require_all(&[wire::JSON]);
    }

    /// Writes the alternative that means "absent", for a field that has `null` among its values.
    pub(super) const fn absence(&mut self) {
        self.out.next("{\"type\":\"object\"");
        self.open_properties();
        self.property_key(wire::JSON);
        self.out.close("{\"type\":\"null\"}");
        self.close_properties();
        self.require_all(&[wire::JSON]);
        self.out.close_object();
    }

    pub(super) const fn quoted(&mut self, peeled: &Peeled<'a>, path: &PropertyPath<'_>) {
        let outer = (self.pass, self.subset, self.counts, self.muted);
        (self.pass, self.subset, self.muted) = (Pass::Quoted, &Subset::EVERYTHING, true);
        let mut bare = *peeled;
        bare.facets = peeled.facets.without_description();
        self.out.text.set_quoted(true);
        self.value(&bare, Site::PLAIN, path);
        self.out.text.set_quoted(false);
        (self.pass, self.subset, self.counts, self.muted) = outer;
    }

    pub(super) const fn entries(
        &mut self,
        map: &Peeled<'a>,
        key: &'a Node<'a>,
        value: &'a Node<'a>,
        path: &PropertyPath<'_>,
    ) {
        self.out.next_open("\"items\":{");
        self.out.next("\"type\":\"object\"");
        self.open_properties();
        let path = path.then(PathStep::Values);
        self.property_key(wire::ENTRY_KEY);
        let key = self.peel_key(key, &path);
        self.value(&key, Site::PLAIN, &path);
        self.property_key(wire::ENTRY_VALUE);
        self.value(&map.item(value, Some(&self.survey)), Site::PLAIN, &path);
        self.close_properties();
        self.require_all(&[wire::ENTRY_KEY, wire::ENTRY_VALUE]);
        self.out.close_object();
    }

    pub(super) const fn positions(&mut self, items: &'a [Node<'a>], path: &PropertyPath<'_>) {
        self.open_properties();
        let mut index = 0;
        each!(for item in items {
            self.counts.properties += 1;
            self.position_name(index);
            self.out.text.push(":");
            self.value(&self.peel(item), Site::PLAIN, &path.then(PathStep::Position(index)));
            index += 1;
        });
        self.close_properties();
        self.out.next_open("\"required\":[");
        index = 0;
        while index < items.len() {
            self.position_name(index);
            index += 1;
        }
        self.out.close("],\"additionalProperties\":false");
    }

    const fn position_name(&mut self, index: usize) {
        self.out.next("\"");
        self.out.text.push(wire::POSITION_PREFIX);
        self.out.text.push_count(index);
        self.out.text.push("\"");
    }

    /// Says that an object has these members and no others.
    pub(super) const fn require_all(&mut self, required: &[&str]) {
        self.out.next("\"required\":");
        self.out.strings(required);
        self.out.next("\"additionalProperties\":false");
    }
}

const fn widens(facets: &Facets<'_>) -> bool {
    each_facet!(for facet in facets {
        if let Facet::Extras(extras) = facet {
            each!(for raw in extras.raw {
                if raw.widens {
                    return true;
                }
            });
        }
    });
    false
}

const fn flattens_a_map<'a>(shape: &'a Shape<'a>) -> bool {
    let Some(mut forms) = Forms::of(shape) else { return false };
    while let Some(members) = forms.next() {
        if members.rest.is_some() {
            return true;
        }
    }
    false
}
