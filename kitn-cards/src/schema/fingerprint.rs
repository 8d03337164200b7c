//! Const evaluation can compare neither pointers nor types, so nodes are told apart by a hash.

use super::{Facet, Node, Property, Shape};
use crate::base::text::each;

/// It uses operators, because `wrapping_mul` and `rotate_left` are a dozen calls to const
/// evaluation.
macro_rules! mix {
    ($hash:expr, $word:expr) => {{
        let product = ($hash ^ $word) as u128 * 0x9E37_79B9_7F4A_7C15 + 1;
        (product ^ (product >> 64)) as u64
    }};
}

const fn mix(hash: u64, word: u64) -> u64 {
    mix!(hash, word)
}

pub(crate) const fn mix_text(mut hash: u64, text: &str) -> u64 {
    let bytes = text.as_bytes();
    each!(for byte in bytes {
        hash = mix!(hash, *byte as u64);
    });
    mix(hash, 256)
}

const fn mix_texts(mut hash: u64, texts: &[&str]) -> u64 {
    each!(for text in texts {
        hash = mix_text(hash, text);
    });
    hash
}

/// The id of a type's definition, from the derive's hash of it and from where it was expanded.
pub const fn origin(hash: u64, module: &str, line: u32, column: u32) -> u64 {
    mix(mix_text(hash, module), (line as u64) << 32 | column as u64)
}

/// The id of a generic type's instance, from all that its parameters decide.
pub const fn instance(mut hash: u64, nodes: &[&Node<'_>], constants: &[i128]) -> u64 {
    each!(for node in nodes {
        hash = fingerprint(hash, node);
    });
    each!(for constant in constants {
        hash = mix(mix(hash, *constant as u64), (*constant >> 64) as u64);
    });
    hash
}

/// Folds a node into `hash`. Named types count by id, so this never reads a `static`.
const fn fingerprint(hash: u64, node: &Node<'_>) -> u64 {
    let mut hash = mix_facets(hash, node.facets);
    match &node.shape {
        Shape::Any => mix(hash, 1),
        Shape::Never => mix(hash, 2),
        Shape::Null => mix(hash, 3),
        Shape::Boolean => mix(hash, 4),
        Shape::Integer(range) => {
            mix(mix(mix(hash, range.min as u64), range.max.ilog2() as u64), range.nonzero as u64)
        }
        Shape::Number(largest) => mix(hash, largest.to_bits()),
        Shape::String => mix(hash, 5),
        Shape::Literals(literals) => {
            each!(for literal in literals.values {
                hash = mix_text(hash, literal.value);
            });
            hash
        }
        Shape::Array(item) => fingerprint(mix(hash, 6), item),
        Shape::Tuple(nodes) | Shape::Union(nodes, _) => {
            each!(for node in nodes {
                hash = fingerprint(hash, node);
            });
            mix(hash, 7 + matches!(node.shape, Shape::Tuple(_)) as u64)
        }
        Shape::Map { key, value } => fingerprint(fingerprint(mix(hash, 9), key), value),
        Shape::Object(object) => {
            each!(for property in object.properties {
                let named = mix(mix_text(hash, property.name), property.presence as u64);
                hash = mix(named, fingerprint_property(property));
            });
            each!(for property in object.server {
                hash = mix(mix_text(hash, property.name), fingerprint_property(property));
            });
            mix(hash, 10 + object.closed as u64)
        }
        Shape::Optional(inner) | Shape::Nullable(inner) => fingerprint(mix(hash, 12), inner),
        Shape::Same(inner) => fingerprint(hash, inner),
        Shape::Named(link) => mix(hash, link.id),
        Shape::Back(id) => mix(hash, *id),
    }
}

/// A hash that is equal for two properties whose values have the same schema.
pub(crate) const fn fingerprint_property(property: &Property<'_>) -> u64 {
    let node = match property.node.shape {
        Shape::Optional(inner) => inner,
        _ => property.node,
    };
    fingerprint(mix_facets(mix_facets(0, property.description.as_slice()), property.facets), node)
}

const fn mix_facets(mut hash: u64, facets: &[Facet<'_>]) -> u64 {
    each!(for facet in facets {
        if let Some(keyword) = facet.keyword() {
            hash = mix(hash, 300 + keyword as u64);
        }
        hash = match facet {
            Facet::Description(text)
            | Facet::Note(_, text)
            | Facet::Const(text)
            | Facet::Pattern(text)
            | Facet::Format(text)
            | Facet::UniqueBy(text) => mix_text(hash, text),
            Facet::Enum(texts) | Facet::Schemes(texts) => mix_texts(hash, texts),
            Facet::Count(_, count) => mix(hash, *count as u64),
            Facet::Bound(_, number) => mix(hash, number.as_f64().to_bits()),
            Facet::Items(facets) => mix_facets(mix(hash, 13), facets),
            Facet::Extras(extras) => {
                each!(for raw in extras.raw {
                    hash = mix_texts(hash, &[raw.name, raw.json]);
                });
                hash
            }
            _ => hash,
        };
    });
    hash
}
