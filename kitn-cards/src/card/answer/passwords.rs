//! An answer without its passwords. A resolution is part of the envelope, which goes to browsers.

use std::collections::HashSet;
use std::ptr;

use serde_json::Value;

use crate::read::UNLIMITED;
use crate::read::index::{SchemaIndex, children, hint};
use crate::read::json::{Json, JsonRef};
use crate::schema::{Node, Peeled, Shape};
use crate::{Issue, Issues, Keyword, Segment};

/// What stands in a password's place.
pub(crate) const MASK: &str = "••••••";

/// The answer with each password masked, if its type has any.
pub(super) fn masked(node: &'static Node<'static>, data: &Value) -> Result<Option<Value>, Issue> {
    let index = SchemaIndex::new(node);
    if !index.0.has_password {
        return Ok(None);
    }
    let (json, mut masked) = (Json::from_value(data, UNLIMITED.depth)?, data.clone());
    mask(&index, vec![index.node(node)], json.root(), &mut masked);
    Ok(Some(masked))
}

/// The JSON does not always say which variant of an untagged enum it is. So a value is masked if it
/// is a password in any of the schemas that it could have.
fn mask(index: &SchemaIndex, schemas: Vec<Peeled<'static>>, json: JsonRef<'_>, value: &mut Value) {
    let (mut seen, mut finders) = (HashSet::new(), Vec::new());
    // Without this, a recursive enum would double the schemas at each level.
    let is_new = |it: &Peeled<'static>| {
        let facets = it.facets.as_slice().iter().map(|facet| ptr::from_ref(*facet).addr());
        seen.insert((ptr::from_ref(it.shape).addr(), Vec::from_iter(facets)))
    };
    for schema in schemas.into_iter().filter(is_new) {
        if is_password(&schema) {
            return *value = MASK.into();
        }
        for (variant, _) in index.candidates(schema, json).into_iter().filter(|it| it.1 > 0) {
            // A union that is left has been nested too deeply to look into.
            if is_password(&variant.0) || matches!(variant.0.shape, Shape::Union(..)) {
                return *value = MASK.into();
            }
            finders.push(index.child_of(variant));
        }
    }
    for (segment, json) in children(json).filter(|_| !finders.is_empty()) {
        let schemas = finders.iter().filter_map(|schema_of| schema_of(&segment)).collect();
        let value = match segment {
            Segment::Key(key) => &mut value[&*key],
            Segment::Index(at) => &mut value[at],
        };
        mask(index, schemas, json, value);
    }
}

/// The issues of an answer, with none that quotes a value which `masked` hides. Apps log errors.
pub(crate) fn unquoted(mut issues: Issues, masked: Option<Value>) -> Issues {
    let Some(masked) = masked else { return issues };
    let is_secret = |issue: &Issue| {
        let mut here = &masked;
        let mut path = issue.path.segments();
        while let Some(segment) = path.next().filter(|_| *here != MASK) {
            here = match segment {
                Segment::Key(key) => &here[&**key],
                Segment::Index(at) => &here[at],
            };
        }
        // A value that came under an alias is not found, and may be one too.
        *here == MASK || (here.is_null() && issue.keyword != Keyword::Required)
    };
    // A check function's message is the app's own.
    for issue in issues.0.iter_mut().filter(|it| it.keyword != Keyword::Check && is_secret(it)) {
        issue.message = format!("breaks its rule `{}`", issue.keyword);
    }
    issues
}

fn is_password(peeled: &Peeled<'static>) -> bool {
    hint::<String>(peeled, "x-kai-widget").is_some_and(|widget| widget == "password")
}

/// Whether any of it is the mask.
pub(crate) fn has_mask(data: &Value) -> bool {
    match data {
        Value::Array(items) => items.iter().any(has_mask),
        Value::Object(members) => members.values().any(has_mask),
        _ => *data == MASK,
    }
}
