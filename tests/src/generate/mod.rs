//! Seeded instances of a JSON Schema document.

mod number;
mod string;

use fastrand::Rng;
use jsonschema::Validator;
use serde_json::{Map, Value, json};

pub use string::text;

/// Below this depth only what is required is drawn, so that recursion ends.
const DEPTH: usize = 5;

type Hook = dyn Fn(&Value, &mut Rng) -> Option<Value>;

/// Draws from the structure of a schema, and leaves the rest to rejection sampling.
pub struct Generator {
    root: Value,
    validator: Validator,
    hook: Box<Hook>,
}

impl Generator {
    pub fn new(schema: &Value) -> Self {
        let validator = crate::oracle::validator(schema);
        Self { root: schema.clone(), validator, hook: Box::new(|_, _| None) }
    }

    /// Offers each sub-schema to `hook` first, which returns `None` to pass.
    pub fn with_hook(self, hook: impl Fn(&Value, &mut Rng) -> Option<Value> + 'static) -> Self {
        Self { hook: Box::new(hook), ..self }
    }

    pub fn validator(&self) -> &Validator {
        &self.validator
    }

    /// An instance that the schema accepts. Panics if none turns up.
    pub fn valid(&self, rng: &mut Rng) -> Value {
        (0..2000)
            .map(|_| self.candidate(rng))
            .find(|instance| self.validator.is_valid(instance))
            .unwrap_or_else(|| panic!("found no instance of {}", self.root))
    }

    /// An instance with the right structure, which may break a rule that spans several values.
    pub fn candidate(&self, rng: &mut Rng) -> Value {
        self.draw(&self.root, rng, 0)
    }

    fn draw(&self, schema: &Value, rng: &mut Rng, depth: usize) -> Value {
        if let Some(value) = (self.hook)(schema, rng) {
            return value;
        }
        if depth > DEPTH * 8 {
            return Value::Null;
        }
        if let Some(merged) = self.unfold(schema, rng, depth) {
            return self.draw(&merged, rng, depth);
        }
        if let Some(value) = schema.get("const") {
            return value.clone();
        }
        if let Some(values) = schema["enum"].as_array() {
            return pick(rng, values).clone();
        }
        let kind = schema["type"].as_array().map_or(&schema["type"], |kinds| pick(rng, kinds));
        match kind.as_str() {
            Some("null") => Value::Null,
            Some("boolean") => rng.bool().into(),
            Some("integer") => number::integer(schema, rng),
            Some("number") => number::float(schema, rng),
            Some("string") => string::string(schema, rng).into(),
            Some("array") => self.array(schema, rng, depth + 1),
            Some("object") => self.object(schema, rng, depth + 1),
            _ => any(rng, 2),
        }
    }

    /// Replaces one reference or combinator with what it stands for.
    fn unfold(&self, schema: &Value, rng: &mut Rng, depth: usize) -> Option<Value> {
        let keywords = ["$ref", "allOf", "oneOf", "anyOf"];
        let keyword = keywords.into_iter().find(|keyword| schema.get(keyword).is_some())?;
        let mut merged = schema.clone();
        match merged.as_object_mut()?.remove(keyword)? {
            Value::String(to) => merge(&mut merged, self.root.pointer(&to[1..]).expect("a target")),
            Value::Array(parts) if keyword == "allOf" => {
                parts.iter().for_each(|part| merge(&mut merged, part));
            }
            Value::Array(parts) => {
                let leaf = parts.iter().find(|p| depth > DEPTH && !p.to_string().contains("$ref"));
                merge(&mut merged, leaf.unwrap_or_else(|| pick(rng, &parts)));
            }
            other => panic!("{keyword} cannot be {other}"),
        }
        Some(merged)
    }

    fn array(&self, schema: &Value, rng: &mut Rng, depth: usize) -> Value {
        let prefix = list(&schema["prefixItems"]);
        let len = size(schema, "Items", if depth > DEPTH { 0 } else { 3 }, rng);
        let mut items = Vec::new();
        for _ in 0..len * 8 {
            if items.len() == len {
                break;
            }
            let item = self.draw(prefix.get(items.len()).unwrap_or(&schema["items"]), rng, depth);
            if schema["uniqueItems"] != true || !items.contains(&item) {
                items.push(item);
            }
        }
        items.into()
    }

    fn object(&self, schema: &Value, rng: &mut Rng, depth: usize) -> Value {
        let mut members = Map::new();
        let required = list(&schema["required"]);
        for (key, property) in schema["properties"].as_object().into_iter().flatten() {
            let wanted = || depth <= DEPTH && *property != false;
            if required.iter().any(|name| name == key) || (wanted() && rng.usize(..=depth) == 0) {
                members.insert(key.clone(), self.draw(property, rng, depth));
            }
        }
        let rest = schema.get("additionalProperties").or(schema.get("unevaluatedProperties"));
        let is_map = schema.get("properties").is_none();
        if rest.map_or(is_map, |rest| *rest != false) {
            let mut names = json!({ "type": "string" });
            merge(&mut names, &schema["propertyNames"]);
            for _ in 0..size(schema, "Properties", if depth > DEPTH { 0 } else { 2 }, rng) {
                if let Value::String(key) = self.draw(&names, rng, depth) {
                    members.insert(key, self.draw(rest.unwrap_or(&Value::Null), rng, depth));
                }
            }
        }
        members.into()
    }
}

/// Approximates the intersection of two schemas.
fn merge(schema: &mut Value, other: &Value) {
    let (Some(ours), Some(theirs)) = (schema.as_object_mut(), other.as_object()) else { return };
    for (key, value) in theirs.iter().filter(|(key, _)| *key != "$defs") {
        match (key.as_str(), ours.get_mut(key)) {
            (_, None) => drop(ours.insert(key.clone(), value.clone())),
            ("required" | "allOf", Some(Value::Array(all))) => all.extend_from_slice(list(value)),
            (_, Some(known)) => merge(known, value),
        }
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A size from `min{noun}` to `max{noun}`: near the first, or now and then at the second.
fn size(schema: &Value, noun: &str, spread: usize, rng: &mut Rng) -> usize {
    let bound = |side| schema[format!("{side}{noun}")].as_u64().map(|bound| bound as usize);
    let min = bound("min").unwrap_or(0);
    match bound("max") {
        Some(max) if spread > 0 && max <= 300 && rng.u8(..6) == 0 => max,
        max => rng.usize(min..=min + spread).min(max.unwrap_or(usize::MAX)),
    }
}

pub fn pick<'a, T>(rng: &mut Rng, choices: &'a [T]) -> &'a T {
    &choices[rng.usize(..choices.len())]
}

/// Any JSON, nested at most `depth` deep.
pub fn any(rng: &mut Rng, depth: usize) -> Value {
    match rng.u8(..if depth == 0 { 5 } else { 7 }) {
        0 => Value::Null,
        1 => rng.bool().into(),
        2 => rng.i32(-3..300).into(),
        3 => (f64::from(rng.i8(..)) + 0.25).into(),
        4 => text(rng, 3).into(),
        5 => (0..rng.u8(..3)).map(|_| any(rng, depth - 1)).collect(),
        _ => (0..rng.u8(..3)).map(|_| (text(rng, 2), any(rng, depth - 1))).collect(),
    }
}
