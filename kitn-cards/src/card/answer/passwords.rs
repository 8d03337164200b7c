//! An answer without its passwords. A resolution is part of the envelope, which goes to browsers.

use serde_json::Value;

use crate::read::UNLIMITED;
use crate::read::index::{SchemaIndex, hint};
use crate::read::json::{Json, JsonRef};
use crate::schema::{Node, Peeled};
use crate::{Issue, Segment};

/// What stands in a password's place.
pub(crate) const MASK: &str = "••••••";

/// The answer with each password masked, if its type has any.
pub(super) fn masked(node: &'static Node<'static>, data: &Value) -> Result<Option<Value>, Issue> {
    let index = SchemaIndex::new(node);
    if !index.0.has_password {
        return Ok(None);
    }
    let (json, mut masked) = (Json::from_value(data, UNLIMITED.depth)?, data.clone());
    mask(&index, index.node(node), json.root(), &mut masked);
    Ok(Some(masked))
}

fn mask(index: &SchemaIndex, peeled: Peeled<'static>, json: JsonRef<'_>, value: &mut Value) {
    let variant = index.variant(peeled, json);
    let is_password = |it| hint::<String>(it, "x-kai-widget").is_some_and(|it| it == "password");
    if is_password(&peeled) || is_password(&variant.0) {
        return *value = MASK.into();
    }
    for (segment, json, own) in index.children(&variant, json) {
        let value = match segment {
            Segment::Key(key) => &mut value[&*key],
            Segment::Index(at) => &mut value[at],
        };
        mask(index, own, json, value);
    }
}
