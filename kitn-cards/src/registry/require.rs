use crate::Keyword;
use crate::offer::edits::Edits;
use crate::schema::{Demand, Facet, FoundField, Node, Shape};

/// More that a card must have, in both its tool and its reading. It can only tighten.
///
/// ```
/// use kitn_cards::{Registry, Require};
///
/// let mut registry = Registry::builtin();
/// registry.require("artifact", Require::at("").names(["files"])).unwrap();
/// registry.require("artifact", Require::at("files").names(["code"]).min_items(1)).unwrap();
/// assert!(registry.validate("artifact", r#"{"files":[{"path":"a.rs"}]}"#).is_err());
/// ```
///
/// Needs the default feature `registry`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Require {
    path: String,
    names: Vec<String>,
    min_items: Option<usize>,
}

impl Require {
    /// At wire names joined by dots, which pass through arrays. `""` is the root.
    pub fn at(path: impl Into<String>) -> Self {
        Self { path: path.into(), names: Vec::new(), min_items: None }
    }

    /// These properties of the object there, or of each of the array's items, are required.
    #[must_use]
    pub fn names(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.names.extend(names.into_iter().map(Into::into));
        self
    }

    /// The array there has at least this many items. A higher minimum of the card's own stays.
    #[must_use]
    pub fn min_items(self, min_items: usize) -> Self {
        Self { min_items: Some(min_items), ..self }
    }

    /// Adds this to a card's edits, if it fits the card.
    pub(super) fn apply(&self, node: &Node<'_>, edits: &mut Edits) -> Result<(), String> {
        let Self { path, names, min_items } = self;
        if !path.is_empty() || min_items.is_some() {
            edits.inspect(node, path, |FoundField { peeled, .. }| {
                match (min_items, peeled.shape, peeled.facets.find(Keyword::MaxItems)) {
                    (Some(min), _, Some(Facet::Count(_, max))) if max < min => {
                        Err(format!("{min} items are more than the array may have"))
                    }
                    (None, ..) | (_, Shape::Array(_), _) => Ok(()),
                    _ => Err("`min_items` is for an array".to_owned()),
                }
            })?;
            let own = edits.at(path);
            own.min_items = own.min_items.max(*min_items);
        }
        for name in names {
            let field = if path.is_empty() { name.clone() } else { format!("{path}.{name}") };
            edits.inspect(node, &field, |_| Ok(()))?;
            edits.at(&field).presence = Demand::Required;
        }
        Ok(())
    }
}
