//! The parts of a JSON Schema document that the tree has no shape for: other keywords, and unusual
//! spellings.

use super::{Node, Property};

/// The rest of one schema object in a document.
pub struct Extras<'a> {
    pub(crate) raw: &'a [Raw<'a>],
    pub(crate) quirks: &'a [Quirk],
    /// Properties that only raw combinators declare. A root must list them once those are gone.
    pub(crate) hoisted: &'a [Property<'a>],
    /// At the root: every type that a `Back` anywhere may stand for.
    pub(crate) definitions: &'a [&'a Node<'a>],
}

#[cfg(feature = "registry")]
impl Extras<'_> {
    pub(crate) const NOTHING: Self = Self { raw: &[], quirks: &[], hoisted: &[], definitions: &[] };
}

/// A keyword carried as text.
pub(crate) struct Raw<'a> {
    pub(crate) name: &'a str,
    pub(crate) json: &'a str,
    /// It only annotates, so moving it into a description loses nothing.
    pub(crate) annotation: bool,
    /// Providers refuse it at the root, even in non-strict tools.
    pub(crate) combinator: bool,
    /// It admits members or items that the node's shape does not list.
    pub(crate) widens: bool,
    /// The definitions that `json` refers to.
    pub(crate) links: &'a [&'a Node<'a>],
}

/// A spelling that a projection rewrites without loss, and that a provider may refuse as written.
#[derive(Clone, Copy, PartialEq, Eq)]
#[cfg_attr(not(feature = "registry"), expect(dead_code))]
pub(crate) enum Quirk {
    BooleanSchema,
    MissingType,
    MissingProperties,
    UndeclaredRequired,
    RefWithAnnotations,
    RefWithConstraints,
    RefOutsideDefinitions,
    RefUnresolved,
    RootRef,
    UnionBesideType,
    EnumBesideTypeList,
    AllOf,
    AllOfWithCombinators,
    BothDefinitionKeywords,
    NestedId,
    TooLarge,
}

impl Quirk {
    /// The keyword at fault, and why.
    pub(crate) const fn explain(self) -> (&'static str, &'static str) {
        match self {
            Self::BooleanSchema => ("type", "a schema cannot be `true` or `false`"),
            Self::MissingType => ("type", "the schema does not state its `type`"),
            Self::MissingProperties => ("properties", "an object must write `properties`"),
            Self::UndeclaredRequired => ("required", "a required name has no property"),
            Self::RefWithAnnotations => ("$ref", "`$ref` cannot have siblings"),
            Self::RefWithConstraints => ("$ref", "`$ref` cannot have constraints beside it"),
            Self::RefOutsideDefinitions => ("$ref", "only `#` and top-level definitions resolve"),
            Self::RefUnresolved => ("$ref", "the reference is not to a schema in this document"),
            Self::RootRef => ("$ref", "the root must itself say `type: object`"),
            Self::UnionBesideType => ("anyOf", "`anyOf` cannot share a schema with `type`"),
            Self::EnumBesideTypeList => ("enum", "`enum` cannot stand beside a list of types"),
            Self::AllOf => ("allOf", "not in the grammar"),
            Self::AllOfWithCombinators => {
                ("allOf", "one of several members holds `$ref`, `anyOf` or `allOf`")
            }
            Self::BothDefinitionKeywords => ("$defs", "`$defs` and `definitions` are both used"),
            Self::NestedId => ("$id", "`$id` and `$schema` can stand only at the root"),
            Self::TooLarge => ("limit", "the schema is too deep or too large to check"),
        }
    }
}
