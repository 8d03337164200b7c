//! Wire compatibility with kitn-ai/ui.

use kitn_cards::builtin::*;
use kitn_cards::{
    AnswerError, Applied, Card, CardEnvelope, CardEvent, CardSet, CardThread, schema,
};
use kitn_cards_tests::generate::Generator;
use kitn_cards_tests::mutate::mutate;
use kitn_cards_tests::oracle;
use serde::Deserialize;
use serde_json::{Value, from_value, json, to_value};

use crate::load;

/// A schema without what only annotates, or is spelled either way.
fn constraints(schema: &Value) -> Value {
    let mut kept = serde_json::Map::new();
    for (keyword, value) in schema.as_object().unwrap() {
        let value = match (keyword.as_str(), value) {
            ("$schema" | "$id" | "$defs" | "title" | "description", _) => continue,
            (hint, _) if hint.starts_with("x-") => continue,
            ("type", _) if schema.get("enum").or(schema.get("const")).is_some() => continue,
            ("properties", Value::Object(properties)) => {
                properties.iter().map(|(name, it)| (name.clone(), constraints(it))).collect()
            }
            ("items" | "if" | "then", _) => constraints(value),
            ("oneOf" | "anyOf" | "allOf", Value::Array(items)) => {
                items.iter().map(constraints).collect()
            }
            _ => value.clone(),
        };
        kept.insert(keyword.clone(), value);
    }
    kept.into()
}

fn both(name: &str, ours: &str) -> (Value, Value) {
    (
        constraints(&serde_json::from_str(ours).unwrap()),
        constraints(&load(&format!("kit/schemas/{name}.schema.json"))),
    )
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn the_schemas_have_the_kits_fields_and_constraints() {
    for (name, ours) in [
        ("confirm", Confirm::SCHEMA),
        ("tasks", Tasks::SCHEMA),
        ("link", Link::SCHEMA),
        ("embed", Embed::SCHEMA),
        ("artifact", Artifact::SCHEMA),
        ("tasks.result", schema::<TasksAnswer>()),
    ] {
        let (ours, theirs) = both(name, ours);
        assert_eq!(ours, theirs, "{name}");
    }
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn the_others_only_type_what_the_kit_leaves_open() {
    let (mut ours, theirs) = both("choice", Choice::SCHEMA);
    ours["properties"]["allowOther"] = json!({});
    assert_eq!(ours, theirs);

    let (mut ours, theirs) = both("form", Form::SCHEMA);
    ours["properties"]["properties"] = json!({"type": "object"});
    ours["properties"]["x-kai-dismissible"].as_object_mut().unwrap().remove("default").unwrap();
    assert_eq!(ours, theirs);

    let (mut ours, theirs) = both("card-envelope", schema::<CardEnvelope>());
    for added in ["resolution", "revision", "version"] {
        ours["properties"].as_object_mut().unwrap().remove(added).unwrap();
    }
    assert_eq!(ours, theirs);
}

#[derive(Deserialize)]
pub(crate) struct Pair {
    pub(crate) name: String,
    pub(crate) envelope: Value,
    pub(crate) event: Value,
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn what_the_browser_drew_and_emitted_goes_both_ways() {
    let pairs: Vec<Pair> = load("kit/browser-events.json");
    assert_eq!(pairs.len(), 40);
    let mut refused = Vec::new();
    for Pair { name, envelope, event } in pairs {
        assert_eq!(
            to_value(from_value::<CardEvent>(event.clone()).unwrap()).unwrap(),
            event,
            "{name}"
        );
        assert_eq!(
            to_value(from_value::<CardEnvelope>(envelope.clone()).unwrap()).unwrap(),
            envelope,
            "{name}"
        );
        match from_value::<CardEnvelope<BuiltinCard>>(envelope.clone()) {
            Ok(typed) if typed.validate().is_ok() && name != "null-optional" => {
                assert_eq!(to_value(typed).unwrap(), envelope, "{name}")
            }
            _ => refused.push(name),
        }
    }
    assert_eq!(
        refused,
        [
            "alias-in-thread",
            "embed-no-id",
            "link-bad",
            "unknown-type",
            "hard-invalid",
            "null-optional",
            "soft-invalid"
        ]
    );
}

fn never_looser<C: Card>() {
    let theirs = oracle::validator(&load(&format!("kit/schemas/{}.schema.json", C::TYPE)));
    let (generator, mut rng) =
        (Generator::new(&crate::parse(C::SCHEMA)), fastrand::Rng::with_seed(7));
    let mut accepted = 0;
    for round in 0..1500 {
        let instance = generator.valid(&mut rng);
        let instance = if round % 3 == 0 { instance } else { mutate(&instance, &mut rng) };
        if C::validate(&instance).is_ok() {
            assert!(theirs.is_valid(&instance), "{}: {instance}", C::TYPE);
            accepted += 1;
        }
        if let Some(Ok(envelope)) = C::from_tool_call(C::TOOL_NAME, &instance, "1") {
            assert!(
                theirs.is_valid(&to_value(envelope).unwrap()["data"]),
                "{}, repaired: {instance}",
                C::TYPE
            );
        }
    }
    assert!(accepted > 20, "{}: only {accepted}", C::TYPE);
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn no_builtin_accepts_what_the_kits_schema_refuses() {
    never_looser::<Confirm>();
    never_looser::<Choice>();
    never_looser::<Tasks>();
    never_looser::<Form>();
    never_looser::<Link>();
    never_looser::<Embed>();
    never_looser::<Artifact>();
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn real_answers_are_read_or_refused_for_what_the_front_end_let_through() {
    let (mut answered, mut refused) = (0, Vec::new());
    for Pair { name, mut envelope, event } in load::<Vec<Pair>>("kit/browser-events.json") {
        if !matches!(event["kind"].as_str(), Some("action" | "submit")) {
            continue;
        }
        if envelope["type"] == "approval" {
            envelope["type"] = "confirm".into();
        }
        let mut thread = CardThread::new();
        thread.upsert(from_value::<CardEnvelope<BuiltinCard>>(envelope).unwrap()).unwrap();
        match thread.apply(&from_value(event.clone()).unwrap(), std::time::UNIX_EPOCH) {
            Ok(Applied::Answered(BuiltinAnswer::Form(FormAnswer::Pressed { action }))) => {
                assert_eq!(event["action"], action)
            }
            Ok(Applied::Answered(_)) => {
                let recorded = to_value(&thread.iter().next().unwrap().resolution).unwrap();
                assert!(
                    ["kind", "action", "payload", "data"]
                        .iter()
                        .all(|key| recorded.get(key) == event.get(key)),
                    "{name}: {recorded}"
                );
                answered += 1;
            }
            Err(AnswerError::Invalid(issues)) => refused.extend(
                issues.iter().map(|issue| format!("{name} {} {}", issue.path, issue.keyword)),
            ),
            other => panic!("{name}: {other:?}"),
        }
    }
    assert_eq!(answered, 18);
    assert_eq!(
        refused,
        [
            "form-widgets (root).u format",
            "form-nested (root).o.must required",
            "form-nested (root).o.n maximum",
            "form-nested (root).rows[0].q required"
        ]
    );
}
