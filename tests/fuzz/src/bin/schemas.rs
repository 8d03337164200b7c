//! A schema that is known only at run time, and values for it: `[schema, value, ..]`.
#![no_main]

use kitn_cards::provider::{
    Anthropic, Gemini, JsonSchema, OpenAi, Provider, Strict, StrictProvider, StrictRelaxed,
};
use kitn_cards::{Issue, Keyword, Registry, Repair, RepairKind, Validator, check_subset};
use kitn_cards_fuzz::{any_part, are_harmless, has_encoding, has_huge_number, parse, target};
use serde_json::Value;

target!(check, "schemas.txt");

fn check(_: usize, text: &[u8]) {
    let Ok(parts) = serde_json::from_slice::<Vec<Value>>(text) else { return };
    let Some((schema, values)) = parts.split_first() else { return };
    for checked in
        [check_subset::<OpenAi>([("a", schema)]), check_subset::<Anthropic>([("a", schema)])]
    {
        if let Err(error) = checked {
            assert!(!error.violations.is_empty() || !error.excess.is_empty());
        }
    }
    let mut registry = Registry::new();
    let validator = Validator::new(schema);
    for (validator, value) in validator.iter().flat_map(|it| values.iter().map(move |v| (it, v))) {
        assert_eq!(validator.validate(value), validator.validate(&value.to_string()));
    }
    if registry.add_schema("a", schema.clone()).is_err() {
        return;
    }
    // A registry reads every draft as 2020-12.
    let validator = match validator {
        Ok(validator) if !any_part(schema, &is_of_an_older_draft) => validator,
        _ => {
            let Ok(written) = registry.schema("a") else { return };
            compiled(&parse(&written))
        }
    };

    check_strict::<OpenAi>(&registry);
    check_strict::<Anthropic>(&registry);
    tool_schema::<Gemini>(&registry);
    // A tool lists the properties of a root's alternatives as its own, which can only narrow it.
    let alternatives =
        ["allOf", "anyOf", "oneOf", "then", "else", "dependentSchemas", "dependencies"];
    let keeps_root = alternatives.iter().chain(&["$ref"]).all(|key| schema.get(key).is_none());
    let tool =
        tool_schema::<JsonSchema>(&registry).map(|tool| compiled(&tool)).filter(|_| keeps_root);
    for value in values.iter().filter(|value| value.is_object()) {
        let exact = registry.validate("a", value);
        assert_eq!(exact, registry.validate("a", &value.to_string()), "text and `Value`");
        let call = registry.tool_call("kai_a", value, "1").unwrap();
        if let Ok(envelope) = &call {
            validator.validate(&envelope.data).unwrap();
            registry.validate("a", &envelope.data).unwrap();
            let stored = serde_json::to_string(envelope).unwrap();
            assert_eq!(*envelope, serde_json::from_str(&stored).unwrap());
        }
        if has_huge_number(schema) || has_huge_number(value) {
            continue;
        }
        let is_valid = validator.validate(value).is_ok();
        match exact {
            Ok(()) => {
                assert!(is_valid, "accepted {value} against the schema");
                if let Some(tool) = &tool {
                    tool.validate(value).expect("the tool refuses a valid value");
                }
                // A schema may allow a key that a call refuses, and so repairs.
                let repairs = call.as_ref().map_or_else(|it| it.repairs(), |it| it.repairs());
                let is_of_key =
                    |it: &Repair| matches!(it.kind, RepairKind::KeySpelling | RepairKind::Wrapper);
                if !has_encoding(value) && !repairs.iter().any(is_of_key) {
                    // A document's card keeps even the unknown keys that are issues.
                    let envelope = call.unwrap_or_else(|invalid| {
                        let is_unknown = |it: &Issue| it.keyword == Keyword::AdditionalProperties;
                        assert!(invalid.issues().iter().all(is_unknown), "{invalid}");
                        invalid.into_card().unwrap()
                    });
                    assert!(are_harmless(envelope.repairs()), "repaired {value}, which is valid");
                    assert!(is_same(&envelope.data, value), "{value} became {}", envelope.data);
                }
            }
            Err(issues) => assert!(
                !is_valid || issues.iter().any(|issue| is_deliberate(issue, schema)),
                "refused {value}: {issues}"
            ),
        }
    }
}

fn is_of_an_older_draft(schema: &Value) -> bool {
    schema.get("$schema").or(schema.get("additionalItems")).is_some()
}

fn tool_schema<P: Provider>(registry: &Registry) -> Option<Value> {
    let tools = registry.tools::<P>().ok()?;
    parse(tools.json());
    Some(parse(tools.iter().next().unwrap().schema()))
}

fn compiled(schema: &Value) -> Validator {
    Validator::new(schema).unwrap_or_else(|error| panic!("{error}: {schema}"))
}

/// A strict tool is a schema, and passes the provider's own check.
fn check_strict<P: StrictProvider>(registry: &Registry) {
    let relaxed = tool_schema::<StrictRelaxed<P>>(registry);
    if let Some(strict) = tool_schema::<Strict<P>>(registry) {
        assert_eq!(Some(strict), relaxed, "relaxed what needs no relaxing");
    }
    if let Some(schema) = relaxed {
        compiled(&schema);
        check_subset::<P>([("a", &schema)]).unwrap_or_else(|error| panic!("{error}\n{schema}"));
    }
}

/// Equal as JSON Schema has it, where 1.0 is 1.
fn is_same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(left), Value::Number(right)) => left.as_f64() == right.as_f64(),
        (Value::Array(left), Value::Array(right)) => {
            left.len() == right.len() && left.iter().zip(right).all(|(a, b)| is_same(a, b))
        }
        (Value::Object(left), Value::Object(right)) => {
            left.len() == right.len()
                && left.iter().all(|(key, a)| right.get(key).is_some_and(|b| is_same(a, b)))
        }
        _ => left == right,
    }
}

/// The refusals that `docs/registry.md` lists.
fn is_deliberate(issue: &Issue, schema: &Value) -> bool {
    let implies_type = |part: &Value| {
        part.get("type").is_none()
            && ["properties", "additionalProperties", "items"]
                .iter()
                .any(|key| part.get(key).is_some())
    };
    match issue.keyword {
        Keyword::UniqueBy | Keyword::Schemes | Keyword::Limit => true,
        Keyword::PropertyNames if issue.message == "is a reserved key" => true,
        Keyword::Format => issue.message.starts_with("must have a host"),
        _ => any_part(schema, &implies_type),
    }
}
