//! From an instance of the wire schema to the data that it stands for.

use serde_json::{Map, Value, json};

use super::{Wire, is_entries, target};
use crate::oracle::parse;

impl Wire {
    /// `None` if a map has the same key twice.
    pub fn decode(&self, instance: &Value) -> Option<Value> {
        self.decoded(&self.schema, &[&self.plain], instance)
    }

    /// `plain` holds each part of the card's own schema that may apply here.
    fn decoded(&self, schema: &Value, plain: &[&Value], instance: &Value) -> Option<Value> {
        if let Some(target) = target(schema, &self.schema) {
            return self.decoded(target, plain, instance);
        }
        if let Some(branches) = schema["anyOf"].as_array() {
            let branch = branches.iter().find(|branch| self.accepts(branch, instance));
            return self.decoded(branch.expect("a valid instance"), plain, instance);
        }
        let properties = &schema["properties"];
        match instance {
            Value::Array(entries) if is_entries(schema) => {
                let values = &schema["items"]["properties"]["value"];
                let plain = self.within(plain, "/additionalProperties");
                let mut map = Map::new();
                for Entry { key, value } in entries.iter().map(Entry::of) {
                    if map.insert(key, self.decoded(values, &plain, value)?).is_some() {
                        return None;
                    }
                }
                Some(map.into())
            }
            Value::Array(items) => {
                let plain = self.within(plain, "/items");
                items.iter().map(|item| self.decoded(&schema["items"], &plain, item)).collect()
            }
            Value::Object(members) if members.contains_key("kai_json") => {
                Some(parse(members["kai_json"].as_str().expect("only a field can be absent")))
            }
            Value::Object(members) if members.contains_key("kai_value") => {
                self.decoded(&properties["kai_value"], plain, &members["kai_value"])
            }
            Value::Object(members) if members.contains_key("_0") => (0..members.len())
                .map(|at| {
                    let plain = self.within(plain, &format!("/prefixItems/{at}"));
                    self.decoded(&properties[format!("_{at}")], &plain, &members[&format!("_{at}")])
                })
                .collect(),
            Value::Object(members) => {
                let mut object = Map::new();
                for (key, member) in members {
                    let plain = self.within(plain, &format!("/properties/{key}"));
                    let is_absent = *member == json!({ "kai_json": null })
                        || (member.is_null() && !self.leaves(&plain).into_iter().any(admits_null));
                    if !is_absent {
                        object.insert(key.clone(), self.decoded(&properties[key], &plain, member)?);
                    }
                }
                Some(object.into())
            }
            scalar => Some(scalar.clone()),
        }
    }

    fn within<'a>(&'a self, plain: &[&'a Value], pointer: &str) -> Vec<&'a Value> {
        self.leaves(plain).into_iter().filter_map(|leaf| leaf.pointer(pointer)).collect()
    }

    /// The schemas, and all that their references and choices lead to.
    fn leaves<'a>(&'a self, plain: &[&'a Value]) -> Vec<&'a Value> {
        let mut all = plain.to_vec();
        for schema in plain {
            let choices = ["anyOf", "oneOf"].into_iter().filter_map(|key| schema[key].as_array());
            let next: Vec<_> = choices.flatten().chain(target(schema, &self.plain)).collect();
            all.extend(self.leaves(&next));
        }
        all
    }
}

struct Entry<'a> {
    key: String,
    value: &'a Value,
}

impl<'a> Entry<'a> {
    fn of(entry: &'a Value) -> Self {
        let key = entry["key"].as_str().map_or_else(|| entry["key"].to_string(), str::to_owned);
        Self { key, value: &entry["value"] }
    }
}

fn admits_null(schema: &Value) -> bool {
    let narrowing = ["$ref", "anyOf", "oneOf", "const", "enum", "required"];
    match &schema["type"] {
        Value::Null => *schema != false && narrowing.iter().all(|key| schema.get(key).is_none()),
        Value::Array(kinds) => kinds.contains(&"null".into()),
        kind => kind == "null",
    }
}
