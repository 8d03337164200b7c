//! From a card's data to an instance of the wire schema.

use serde_json::{Map, Value, json};

use super::{Wire, is_entries, quoted, target};
use crate::oracle::validator;

impl Wire {
    /// `None` if the wire schema has no place for the data.
    pub fn encode(&self, data: &Value) -> Option<Value> {
        self.encoded(&self.schema, data)
    }

    fn encoded(&self, schema: &Value, data: &Value) -> Option<Value> {
        if *schema == true {
            return Some(data.clone());
        }
        if let Some(target) = target(schema, &self.schema) {
            return self.encoded(target, data);
        }
        if let Some(branches) = schema["anyOf"].as_array() {
            // JSON text takes anything, so a branch with structure goes first.
            let mut branches = Vec::from_iter(branches);
            branches.sort_by_key(|branch| branch["properties"].get("kai_json").is_some());
            return branches.into_iter().find_map(|branch| {
                self.encoded(branch, data).filter(|instance| self.accepts(branch, instance))
            });
        }
        let properties = &schema["properties"];
        if let Some(member) = properties.get("kai_json") {
            let fits = quoted(member).is_none_or(|quoted| validator(&quoted).is_valid(data));
            return fits.then(|| json!({ "kai_json": data.to_string() }));
        }
        if let Some(inner) = properties.get("kai_value") {
            return Some(json!({ "kai_value": self.encoded(inner, data)? }));
        }
        match data {
            Value::Object(map) if is_entries(schema) => {
                let entry = &schema["items"]["properties"];
                let encode = |(key, value): (&String, &Value)| {
                    let is_number = entry["key"]["type"] == "integer";
                    let key = if is_number { key.parse().ok()? } else { json!(key) };
                    Some(json!({ "key": key, "value": self.encoded(&entry["value"], value)? }))
                };
                map.iter().map(encode).collect()
            }
            Value::Object(members) => self.object(schema, members),
            Value::Array(items) if properties.get("_0").is_some() => {
                let named = items.iter().enumerate().map(|(at, it)| (format!("_{at}"), it.clone()));
                self.object(schema, &named.collect())
            }
            Value::Array(items) => {
                items.iter().map(|item| self.encoded(schema.get("items")?, item)).collect()
            }
            scalar => Some(scalar.clone()),
        }
    }

    fn object(&self, schema: &Value, members: &Map<String, Value>) -> Option<Value> {
        let properties = &schema["properties"];
        let rest = schema.get("additionalProperties").unwrap_or(&Value::Bool(true));
        let mut object = Map::new();
        for (key, member) in members {
            let own = properties.get(key).or((*rest != false).then_some(rest))?;
            object.insert(key.clone(), self.encoded(own, member)?);
        }
        for key in schema["required"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            if !members.contains_key(key) {
                object.insert(key.to_owned(), self.absent(&properties[key])?);
            }
        }
        Some(object.into())
    }

    /// What to send for a field that the data leaves out and the wire schema requires.
    fn absent(&self, property: &Value) -> Option<Value> {
        if let Some(default) = property.get("default") {
            return self.encoded(property, default);
        }
        if property["description"].as_str().is_some_and(|text| text.ends_with("Default: []."))
            && property["type"] == "array"
        {
            return Some(json!([]));
        }
        [json!({ "kai_json": null }), Value::Null].into_iter().find(|it| self.accepts(property, it))
    }
}
