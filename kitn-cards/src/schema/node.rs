use super::{Facet, Link};

/// A shape, with its constraints and annotations.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub shape: Shape<'a>,
    pub facets: &'a [Facet<'a>],
}

impl<'a> Node<'a> {
    pub const ANY: &'static Node<'static> = &Node::of(Shape::Any);
    pub const NEVER: &'static Node<'static> = &Node::of(Shape::Never);
    pub const STRING: &'static Node<'static> = &Node::of(Shape::String);

    pub const fn of(shape: Shape<'a>) -> Self {
        Self { shape, facets: &[] }
    }
}

#[derive(Clone, Copy)]
pub enum Shape<'a> {
    Any,
    Never,
    Null,
    Boolean,
    Integer(&'a Range),
    /// A float, with the largest magnitude that the Rust type holds.
    Number(f64),
    String,
    Literals(Literals<'a>),
    Array(&'a Node<'a>),
    Tuple(&'a [Node<'a>]),
    Map {
        key: &'a Node<'a>,
        value: &'a Node<'a>,
    },
    Object(Object<'a>),
    Union(&'a [Node<'a>], Exclusion),
    /// `Option`: absent as a property, `null` anywhere else.
    Optional(&'a Node<'a>),
    /// A document's `null` alternative, which says nothing about absence.
    Nullable(&'a Node<'a>),
    /// Another node, with more facets.
    Same(&'a Node<'a>),
    Named(Link<'a>),
    /// The enclosing type of this id. A generic type has no `static` to point back at.
    Back(u64),
}

/// The integers that a Rust type holds.
pub struct Range {
    pub min: i128,
    pub max: u128,
    pub nonzero: bool,
}

impl Range {
    /// The bounds worth stating, where those that take `far_bits` bits or more are noise.
    pub(crate) const fn stated(&self, far_bits: u32) -> (Option<i128>, Option<i128>) {
        let far = 1 << (far_bits - 1);
        let min = if self.min > -far { Some(self.min) } else { None };
        let max = if self.max < (far - 1) as u128 { Some(self.max as i128) } else { None };
        (min, max)
    }

    /// Whether zero is a hole in the range rather than beyond its end.
    pub(crate) const fn skips_zero(&self) -> bool {
        self.nonzero && self.min < 0
    }
}

/// A choice of strings: a unit enum, or a variant's tag.
#[derive(Clone, Copy)]
pub struct Literals<'a> {
    pub values: &'a [Literal<'a>],
    /// The `#[default]` variant, as JSON.
    pub default: Option<&'a str>,
    /// Whether two values of the enum differ only by letter case.
    pub case_clash: bool,
}

pub struct Literal<'a> {
    pub value: &'a str,
    pub description: &'a str,
    pub aliases: &'a [&'a str],
}

/// How the variants of a union relate.
#[derive(Clone, Copy)]
pub enum Exclusion {
    /// An untagged enum: the first that fits wins.
    Untagged,
    /// A document's `anyOf`.
    AnyOf,
    /// No value fits two, so `oneOf` and `anyOf` mean the same.
    Disjoint,
    /// A document's `oneOf` whose variants may overlap.
    OneOf,
}

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub properties: &'a [Property<'a>],
    pub closed: bool,
    /// Whether any property is flattened, which spares the rest a search.
    pub flattens: bool,
    pub rules: &'a [Rule<'a>],
    /// The fields that the app fills in. They are kept apart, so that a walk sees them only if it
    /// asks.
    pub server: &'a [Property<'a>],
}

/// Who a value is for. Each sees all that the ones before it do.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    Model,
    Browser,
    Server,
}

#[derive(Clone, Copy)]
pub struct Property<'a> {
    pub name: &'a str,
    /// The derive saw that every provider takes the name, which spares a step for each byte.
    pub plain_name: bool,
    pub node: &'a Node<'a>,
    /// It is kept apart from the other facets, because most fields have only this, and a slice of
    /// one costs the user's build more.
    pub description: Option<Facet<'a>>,
    pub facets: &'a [Facet<'a>],
    pub presence: Presence,
    pub aliases: &'a [&'a str],
    /// `file:line` of the Rust field, or `""`.
    pub location: &'a str,
}

#[derive(Clone, Copy)]
pub enum Presence {
    /// Required, unless the type is an `Option`.
    ByType,
    /// Required, and an `Option` is `null`.
    Always,
    /// May be absent.
    Defaulted,
    /// May be absent, and then is the type's own `Default`.
    TypeDefault,
    /// Its members are this object's members.
    Flattened,
    /// Flattened, and closes this object if it is closed: a tagged newtype variant's content.
    Content,
    /// A document's property that may be absent. Nothing takes its place, not even its `default`.
    Omissible,
}

impl Property<'_> {
    /// The first audience that sees this server field.
    pub(crate) const fn server_audience(&self) -> Audience {
        if let [Facet::Private] = self.node.facets { Audience::Server } else { Audience::Browser }
    }

    /// Whether serde has a default for it.
    pub(crate) const fn is_defaulted(&self) -> bool {
        matches!(self.presence, Presence::Defaulted | Presence::TypeDefault)
    }

    pub(crate) const fn is_flattened(&self) -> bool {
        matches!(self.presence, Presence::Flattened | Presence::Content)
    }
}

/// Properties that are required together, or in place of each other.
pub struct Rule<'a> {
    pub when: Option<Condition<'a>>,
    pub names: &'a [&'a str],
    /// All of the names, or else at least one.
    pub all: bool,
}

pub struct Condition<'a> {
    pub name: &'a str,
    /// As JSON. With none, being present is the condition.
    pub values: &'a [&'a str],
    /// Whether leaving the property out meets the condition, as when its default does.
    pub when_absent: bool,
}
