//! Where a change is.

use std::fmt;

use crate::base::issue::excerpt;

/// The values that a change applies to. Displays and serialises as `(root).actions[].id`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct SchemaPath(pub(super) Vec<SchemaStep>);

/// One step of a [`SchemaPath`].
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum SchemaStep {
    /// An object's field: `.name`.
    Field(String),
    /// A tuple's item: `[0]`.
    Position(usize),
    /// Each item of a list: `[]`.
    Items,
    /// Each value of a map: `.*`.
    Values,
    /// Each key of a map: `.(key)`.
    Keys,
    /// The variant with this tag: `<circle>`.
    Variant(String),
}

impl SchemaPath {
    /// The steps from the root.
    pub fn steps(&self) -> &[SchemaStep] {
        &self.0
    }
}

impl fmt::Display for SchemaPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let is_plain = |name: &str| {
            !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-$".contains(c))
        };
        f.write_str("(root)")?;
        self.0.iter().try_for_each(|step| match step {
            SchemaStep::Field(name) if is_plain(name) => write!(f, ".{name}"),
            SchemaStep::Field(name) => write!(f, "[{}]", excerpt(name)),
            SchemaStep::Position(index) => write!(f, "[{index}]"),
            SchemaStep::Items => f.write_str("[]"),
            SchemaStep::Values => f.write_str(".*"),
            SchemaStep::Keys => f.write_str(".(key)"),
            SchemaStep::Variant(tag) if is_plain(tag) => write!(f, "<{tag}>"),
            SchemaStep::Variant(tag) => write!(f, "<{}>", excerpt(tag)),
        })
    }
}

impl serde::Serialize for SchemaPath {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
