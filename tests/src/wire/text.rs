//! Instances of a wire schema, with JSON text that does what its description asks.

use fastrand::Rng;
use serde_json::Value;

use super::{Wire, quoted, standalone};
use crate::generate::{Generator, any, pick};

impl Wire {
    /// Offers each sub-schema to `hook` first.
    pub fn generator(&self, hook: fn(&Value) -> Option<Value>) -> Generator {
        let plain = self.plain.clone();
        Generator::new(&self.schema).with_hook(move |schema, rng| {
            if let Some(value) = hook(schema) {
                return Some(value);
            }
            let is_unbounded = schema["type"] == "integer"
                && ["minimum", "maximum", "const", "enum"].iter().all(|k| schema.get(k).is_none());
            // Otherwise hardly an instance would keep to all of its relaxed bounds.
            if is_unbounded && rng.u8(..12) > 0 {
                return Some(rng.u8(1..=5).into());
            }
            let description = schema["description"].as_str()?;
            if description.contains("Format: uri.") && rng.u8(..6) > 0 {
                return Some("https://example.com/".into());
            }
            if let Some((_, listed)) = description.split_once("Exactly one of `")
                && rng.u8(..6) > 0
            {
                let values = Vec::from_iter(listed.split_once("`.")?.0.split("`, `"));
                return Some((*pick(rng, &values)).into());
            }
            if !description.contains("he value, as JSON text") {
                return None;
            }
            if schema["type"].is_array() && rng.bool() {
                return Some(Value::Null);
            }
            let value = match quoted(schema) {
                Some(quoted) => {
                    let plain = plain.clone();
                    let hook = move |schema: &Value, rng: &mut Rng| another(schema, &plain, rng);
                    Generator::new(&quoted).with_hook(hook).valid(rng)
                }
                None => another(schema, &plain, rng).unwrap_or_else(|| any(rng, 2)),
            };
            Some(if rng.bool() { format!("{value}") } else { format!("{value:#}") }.into())
        })
    }
}

/// A value of the recursive type that a description names.
fn another(schema: &Value, plain: &Value, rng: &mut Rng) -> Option<Value> {
    let name = schema["description"].as_str()?.split_once("nother `")?.1.split('`').next()?;
    let definitions = plain["$defs"].as_object().into_iter().flatten();
    let namesakes: Vec<_> =
        definitions.filter(|(key, _)| key.split('-').next() == Some(name)).collect();
    let definition = if namesakes.is_empty() { plain } else { pick(rng, &namesakes).1 };
    Some(Generator::new(&standalone(definition, plain)).valid(rng))
}
