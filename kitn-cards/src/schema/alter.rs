//! Whether serde can build a type's value differently from the JSON that was checked.

use super::{Exclusion, each_facet};
use super::{Facet, Kinds, Members, Node, Object, Peeled, Presence, Property, Shape};
use crate::Keyword;
use crate::base::text::{contains, each, same};

/// In doubt it says yes, which costs only a needless second check.
pub(crate) const fn may_alter(node: &Node<'_>) -> bool {
    Search { seen: [0; _], count: 0 }.node(node)
}

struct Search {
    /// The ids of the named types that have been entered.
    seen: [u64; 64],
    count: usize,
}

impl Search {
    const fn node(&mut self, node: &Node<'_>) -> bool {
        if let [_, ..] = node.facets
            && peeled_may_alter(&Peeled::of(node, None))
        {
            return true;
        }
        match &node.shape {
            Shape::Optional(inner)
            | Shape::Nullable(inner)
            | Shape::Same(inner)
            | Shape::Array(inner) => self.node(inner),
            // A key of the user's type may equal another that is spelled differently.
            Shape::Map { key, value } => {
                is_own_scalar(&Peeled::of(key, None)) || self.node(key) || self.node(value)
            }
            Shape::Union(variants, Exclusion::Untagged) if is_ambiguous(variants) => true,
            Shape::Tuple(nodes) | Shape::Union(nodes, _) => {
                each!(for node in nodes {
                    if self.node(node) {
                        return true;
                    }
                });
                false
            }
            Shape::Object(object) => self.object(object),
            Shape::Named(link) => {
                let seen = self.seen.split_at(self.count).0;
                each!(for id in seen {
                    if *id == link.id {
                        return false;
                    }
                });
                if self.count == self.seen.len() {
                    return true;
                }
                (self.seen[self.count], self.count) = (link.id, self.count + 1);
                // A type's own conversion counts even from any JSON.
                let peeled = Peeled::of(node, None);
                peeled.is_converted() || peeled_may_alter(&peeled) || self.node(link.node())
            }
            _ => false,
        }
    }

    const fn object(&mut self, object: &Object<'_>) -> bool {
        each!(for property in object.server {
            if property_may_alter(property, object) || self.node(property.node) {
                return true;
            }
        });
        each!(for property in object.properties {
            let is_bare = matches!((property.presence, property.facets), (Presence::ByType, []));
            if (!is_bare && property_may_alter(property, object)) || self.node(property.node) {
                return true;
            }
        });
        false
    }
}

const fn property_may_alter(property: &Property<'_>, object: &Object<'_>) -> bool {
    let peeled = Peeled::property(property, None);
    if let Shape::Any = peeled.shape {
        return peeled.facets.constrain();
    }
    // serde makes `None` of a flattened value that it cannot build.
    if peeled.option && matches!(property.presence, Presence::Flattened) {
        return true;
    }
    let is_skippable = peeled.is_skippable();
    each!(for rule in object.rules {
        let is_condition = matches!(&rule.when, Some(when) if same(when.name, property.name));
        if (is_condition || contains(rule.names, property.name))
            && (is_skippable || property.is_defaulted())
        {
            return true;
        }
    });
    let default_may_break_rules = match property.presence {
        Presence::Defaulted => true,
        Presence::TypeDefault if !peeled.option => {
            let is_own_type = peeled.links > 0 && !matches!(peeled.shape, Shape::Literals(_));
            is_own_type || (peeled.facets.constrain() && !is_skippable)
        }
        _ => false,
    };
    default_may_break_rules
        || (is_skippable && peeled.stated_default().is_some())
        || peeled_may_alter(&peeled)
}

const fn peeled_may_alter(peeled: &Peeled<'_>) -> bool {
    if peeled.is_converted() && !matches!(peeled.shape, Shape::Any) {
        return true;
    }
    let Shape::Array(item) = peeled.shape else {
        // Its own `Deserialize` may trim or fold the text.
        return is_own_scalar(peeled) && peeled.facets.constrain();
    };
    let item = peeled.item(item, None);
    each_facet!(for facet in peeled.facets {
        if let Facet::UniqueBy(name) = facet {
            let field = match item.shape {
                Shape::Object(Object { flattens: false, .. }) => {
                    Members::of(item.shape, 0).named(name)
                }
                _ => None,
            };
            if !matches!(field, Some(field) if !field.is_defaulted() && is_verbatim(&Peeled::property(field, None)))
            {
                return true;
            }
        }
    });
    (peeled.facets.has(Keyword::UniqueItems) && !is_verbatim(&item))
        || (is_own_scalar(&item) && item.facets.constrain())
}

const fn is_own_scalar(peeled: &Peeled<'_>) -> bool {
    peeled.links > 0 && matches!(peeled.shape, Shape::String)
}

/// Whether two values that differ as JSON differ in Rust too.
const fn is_verbatim(peeled: &Peeled<'_>) -> bool {
    match peeled.shape {
        Shape::Literals(_) => true,
        Shape::String | Shape::Integer(_) | Shape::Boolean => peeled.links == 0,
        _ => false,
    }
}

/// Whether serde could take one variant's value for another's.
const fn is_ambiguous(variants: &[Node<'_>]) -> bool {
    let (mut kinds, mut has_words) = (Kinds::NONE, false);
    each!(for variant in variants {
        let peeled = Peeled::of(variant, None);
        kinds = kinds.with(Kinds::of(&peeled, None));
        has_words |= matches!(peeled.shape, Shape::Literals(_) | Shape::Union(..));
    });
    // It reads a struct from a list, and a unit variant from an object.
    let crosses_kinds = kinds.meets(Kinds::OBJECT) && (has_words || kinds.meets(Kinds::ARRAY));
    crosses_kinds || !Kinds::tell_apart(variants)
}

impl Peeled<'_> {
    pub(crate) const fn is_converted(&self) -> bool {
        each_facet!(for facet in self.facets {
            if let Facet::Converted = facet {
                return true;
            }
        });
        false
    }

    pub(crate) const fn is_skippable(&self) -> bool {
        each_facet!(for facet in self.facets {
            if let Facet::Skippable = facet {
                return true;
            }
        });
        false
    }
}
