//! The strict modes: their schemas, and reading what a model held to one would send.

mod checkers;
mod documents;
mod dump;
mod reading;
mod requests;
mod writing;

use kitn_cards::provider::{Budget, Provider};
use kitn_cards::{Card, Issues, Reader, Registry};
use serde_json::Value;

/// Some shapes are over a request's budget by themselves, which is no fault of their schemas.
fn unlimited() -> Registry {
    let mut registry = Registry::new();
    registry.limits(Budget { tools: 1000, optional: 1000, unions: 1000 });
    registry
}

fn only_schema<P: Provider>(registry: &Registry) -> String {
    let tools = registry.tools::<P>().unwrap_or_else(|error| panic!("{error}"));
    let tool = tools.iter().next().unwrap();
    assert!(tool.is_strict());
    tool.schema().to_owned()
}

fn wire_schema<C: Card, P: Provider>() -> String {
    only_schema::<P>(unlimited().add::<C>())
}

/// Reads a call as text and as a `Value`.
fn read<C: Card>(instance: &Value, repairs: bool) -> [Result<C, Issues>; 2] {
    let text = instance.to_string();
    [text.as_str().into(), instance.into()].map(|arguments: kitn_cards::Arguments<'_>| {
        match Reader::new().repairs(repairs).tool_call::<C>(C::TOOL_NAME, arguments, "id").unwrap()
        {
            Ok(envelope) => {
                assert!(repairs || envelope.repairs().is_empty(), "repaired {instance}");
                Ok(envelope.data)
            }
            Err(invalid) => Err(invalid.issues().clone()),
        }
    })
}

fn assert_reads_as<C: Card + std::fmt::Debug + PartialEq>(instance: &Value, card: &C) {
    for outcome in [true, false].into_iter().flat_map(|repairs| read::<C>(instance, repairs)) {
        assert_eq!(outcome.as_ref().map_err(Issues::to_string), Ok(card), "{instance}");
    }
}
