//! Older drafts' spellings, as draft 2020-12 has them. A tool names no draft, and providers read it
//! as that one.

use serde_json::Value;

use super::Keywords;
use super::subschema::subschemas_mut;

pub(crate) fn upgraded(root: &Value) -> Value {
    let mut copy = root.clone();
    upgrade(&mut copy, root);
    copy
}

fn upgrade(schema: &mut Value, root: &Value) {
    let Value::Object(keywords) = schema else { return };
    keywords.shift_remove("$schema");
    let rest = keywords.shift_remove("additionalItems");
    if keywords.get("items").is_some_and(Value::is_array) {
        rename(keywords, "items", "prefixItems");
        keywords.extend(rest.map(|rest| ("items".to_owned(), rest)));
    }
    for (bound, exclusive) in [("minimum", "exclusiveMinimum"), ("maximum", "exclusiveMaximum")] {
        if let Some(&Value::Bool(excludes)) = keywords.get(exclusive) {
            keywords.shift_remove(exclusive);
            if excludes {
                rename(keywords, bound, exclusive);
            }
        }
    }
    if let Some(Value::String(reference)) = keywords.get_mut("$ref") {
        *reference = redirected(reference, root);
    }
    for (keyword, value) in keywords {
        subschemas_mut(keyword, value).into_iter().for_each(|schema| upgrade(schema, root));
    }
}

fn rename(keywords: &mut Keywords, old: &str, new: &str) {
    if let Some(value) = keywords.shift_remove(old) {
        keywords.insert(new.to_owned(), value);
    }
}

/// A reference that still leads to its schema once the tuples on the way are renamed.
fn redirected(reference: &str, root: &Value) -> String {
    let mut tokens: Vec<_> = reference.split('/').collect();
    let mut here = Some(root);
    for token in tokens.iter_mut().skip_while(|token| !token.ends_with('#')).skip(1) {
        let Some(parent) = here else { break };
        let name = percent_encoding::percent_decode_str(token).decode_utf8_lossy();
        here = parent.pointer(&format!("/{name}"));
        match *token {
            "items" if parent["items"].is_array() => *token = "prefixItems",
            "additionalItems" if parent["items"].is_array() => *token = "items",
            _ => {}
        }
    }
    tokens.join("/")
}
