//! A registered document's values, sent as its tool asks and read back.

use kitn_cards::provider::{OpenAiCompatible, Target};
use kitn_cards::{Reader, Registry};
use serde_json::Value;

use super::Wire;
use crate::oracle::{parse, validator};

/// Each provider in each of its modes.
pub fn every_mode() -> impl Iterator<Item = Target> {
    Target::all().flat_map(|it| [Some(it), it.strict(), it.strict_relaxed()]).flatten()
}

/// A registry of this document alone, as the card `document`, that makes no repairs.
pub fn registry_of(schema: &Value) -> Registry {
    let mut registry = Registry::new();
    let added = registry.add_schema("document", schema.clone());
    added.unwrap_or_else(|error| panic!("{error}: {schema}")).reader(Reader::new().repairs(false));
    registry
}

/// Checks that each value has a form that the tool admits, and that reads back the same.
pub fn round_trip(registry: &Registry, target: Target, values: &[Value]) -> Result<(), String> {
    let tools = registry.tools_for(target).map_err(|error| error.to_string())?;
    let tool = tools.iter().next().unwrap();
    let schema = tool.schema();
    if target == Target::of::<OpenAiCompatible>() {
        crate::keywords::assert_compatible(&parse(schema));
    }
    let encodes =
        tool.is_strict() || schema.contains(r#""kai_json""#) || schema.contains(r#""_0""#);
    let wire = Wire::new(schema, &registry.schema("document").unwrap());
    let judge = validator(&parse(schema));
    for value in values {
        let sent = if encodes { wire.encode(value) } else { Some(value.clone()) };
        let sent = sent.ok_or_else(|| format!("no form of {value} in {schema}"))?;
        judge.validate(&sent).map_err(|error| format!("{error}: {sent} against {schema}"))?;
        match registry.tool_call("kai_document", &*sent.to_string(), "id").unwrap() {
            Ok(card) if card.data == *value => {}
            Ok(card) => return Err(format!("{value} reads back as {}", card.data)),
            Err(invalid) => return Err(format!("{}: {sent}", invalid.issues())),
        }
    }
    Ok(())
}
