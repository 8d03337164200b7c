//! Properties as the derive writes them. A struct with no lifetime parameter and few fields takes
//! the compiler half as long to check, which is most of what the derive costs.

use super::{Facet, Link, Node, Presence, Property, Shape};

pub struct Declared {
    pub name: &'static str,
    pub node: &'static Node<'static>,
    pub location: &'static str,
    pub description: &'static str,
    pub more: &'static More,
}

/// What most fields leave as [`USUAL`].
pub struct More {
    pub facets: &'static [Facet<'static>],
    pub presence: Presence,
    /// Whether the field has a description. An empty one hides its type's; a missing one does not.
    pub described: bool,
    pub aliases: &'static [&'static str],
    pub plain_name: bool,
}

pub const USUAL: &More = &More {
    facets: &[],
    presence: Presence::ByType,
    described: true,
    aliases: &[],
    plain_name: true,
};

pub const NO_ALIASES: &[&str] = &[];

pub const UNDESCRIBED: &More = &More { described: false, ..*USUAL };

pub const fn named(
    name: &'static str,
    id: u64,
    transparent: bool,
    target: &'static Node<'static>,
) -> Node<'static> {
    Node::of(Shape::Named(Link::new(name, id, transparent, target)))
}

pub const fn properties<const N: usize>(declared: [Declared; N]) -> [Property<'static>; N] {
    const BLANK: Property<'static> = Property {
        name: "",
        plain_name: false,
        node: Node::ANY,
        description: None,
        facets: &[],
        presence: Presence::ByType,
        aliases: &[],
        location: "",
    };
    let (mut properties, mut index) = ([BLANK; N], 0);
    while index < N {
        let Declared {
            name,
            node,
            location,
            description,
            more: &More { facets, presence, described, aliases, plain_name },
        } = declared[index];
        let description = if described { Some(Facet::Description(description)) } else { None };
        properties[index] =
            Property { name, plain_name, node, description, facets, presence, aliases, location };
        index += 1;
    }
    properties
}
