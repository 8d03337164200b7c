//! Holding an answer's field to the options that its `x-kai-options` takes from the card.

use std::collections::HashMap;

use indexmap::IndexSet;
use serde_json::Value;

use crate::read::index::{SchemaIndex, hint, values_at};
use crate::read::json::{Json, JsonRef};
use crate::schema::{Kinds, Node, Peeled, Shape};
use crate::{Issue, Keyword, Segment};

pub(super) fn check_options(
    node: &'static Node<'static>,
    answer: JsonRef<'_>,
    card: &dyn Fn() -> Result<Json, Issue>,
) -> Result<(), Issue> {
    let index = SchemaIndex::new(node);
    Walk { index: &index, card, offered: HashMap::new() }
        .value(answer, Peeled::of(node, Some(&index.0)))
}

struct Walk<'a> {
    index: &'a SchemaIndex,
    card: &'a dyn Fn() -> Result<Json, Issue>,
    /// By path.
    offered: HashMap<String, IndexSet<Value>>,
}

impl Walk<'_> {
    fn value(&mut self, json: JsonRef<'_>, peeled: Peeled<'static>) -> Result<(), Issue> {
        let (index, survey) = (self.index, Some(&*self.index.0));
        let outer = index.at(peeled);
        let peeled = index.variant(outer, json, 0).0;
        if let Some(path) =
            hint::<String>(&outer, "x-kai-options").or_else(|| hint(&peeled, "x-kai-options"))
        {
            return self.pick(json, path);
        }
        let mut inside = |segment: Segment, json, peeled| {
            self.value(json, peeled).map_err(|mut issue| {
                issue.path.prepend(segment);
                issue
            })
        };
        match peeled.shape {
            Shape::Array(item) => json
                .items()
                .zip(0_usize..)
                .try_for_each(|(json, at)| inside(at.into(), json, peeled.item(item, survey))),
            Shape::Tuple(items) => {
                json.items().zip(items.iter().enumerate()).try_for_each(|(json, (at, item))| {
                    inside(at.into(), json, Peeled::of(item, survey))
                })
            }
            Shape::Map { value, .. } => json
                .members()
                .try_for_each(|(key, json)| inside(key.into(), json, peeled.item(value, survey))),
            Shape::Object(_) => {
                let properties = index.form(&peeled, json).0;
                let mut known = json
                    .members()
                    .filter_map(|(key, json)| Some((key, json, *properties.get(key)?)));
                known.try_for_each(|(key, json, property)| {
                    inside(key.into(), json, index.property(property))
                })
            }
            _ => Ok(()),
        }
    }

    fn pick(&mut self, json: JsonRef<'_>, path: String) -> Result<(), Issue> {
        if !self.offered.contains_key(&path) {
            self.offered.insert(path.clone(), values_at((self.card)()?.root(), &path));
        }
        let is_offered = |json: JsonRef<'_>| self.offered[&path].contains(&json.to_value());
        let is_valid = match json.node().kind() {
            Kinds::NULL => true,
            Kinds::ARRAY => json.items().all(is_offered),
            _ => is_offered(json),
        };
        let message = || format!("must be one of the card's `{path}`");
        if is_valid {
            Ok(())
        } else {
            Err(Issue { keyword: Keyword::Enum, ..Issue::hard(message()) })
        }
    }
}
