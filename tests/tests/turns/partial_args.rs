//! Vertex's arguments, streamed as scalars with paths.

use kitn_cards::builtin::Confirm;
use kitn_cards::provider::Gemini;
use kitn_cards::turn::{Drafts, TurnErrorKind, TurnReader};
use serde_json::{Value, json};

use crate::{read, streamed};

fn events(args: &[Value]) -> Vec<Value> {
    let call =
        |call: Value| json!({"candidates": [{"content": {"parts": [{"functionCall": call}]}}]});
    let more = args.iter().map(|arg| call(json!({"partialArgs": [arg], "willContinue": true})));
    let mut events = vec![call(json!({"name": "kai_confirm", "willContinue": true}))];
    events.extend(more.chain([call(json!({})), json!({"candidates": [{"finishReason": "STOP"}]})]));
    events
}

/// Each scalar with its path, and each string a character at a time.
fn scalars(value: &Value, path: &str, args: &mut Vec<Value>) {
    match value {
        Value::Object(members) => members.iter().for_each(|(key, value)| {
            let step = match key.chars().all(char::is_alphabetic) {
                true => format!(".{key}"),
                false => format!("['{}']", key.replace('\\', r"\\").replace('\'', r"\'")),
            };
            scalars(value, &format!("{path}{step}"), args);
        }),
        Value::Array(items) => {
            (0..).zip(items).for_each(|(at, item)| scalars(item, &format!("{path}[{at}]"), args));
        }
        Value::String(text) => {
            let piece = |it| json!({"jsonPath": path, "stringValue": it, "willContinue": true});
            args.extend(
                text.chars().map(piece).chain([json!({"jsonPath": path, "stringValue": ""})]),
            );
        }
        Value::Number(_) => args.push(json!({"jsonPath": path, "numberValue": value})),
        Value::Bool(_) => args.push(json!({"jsonPath": path, "boolValue": value})),
        Value::Null => args.push(json!({"jsonPath": path, "nullValue": "NULL_VALUE"})),
    }
}

fn events_of(value: &Value) -> Vec<Value> {
    let mut args = Vec::new();
    scalars(value, "$", &mut args);
    events(&args)
}

#[test]
fn any_value_is_put_together_as_it_streams() {
    for value in [
        json!({}),
        json!({"a": "x\"\n", "b": [[1, -2.5], [true]], "c": {"d": {"e": null}, "f": ""}, "g": false}),
        json!({"a.b": [{"it's \"x\\": "1", "b": "2"}, {"b": ["3", "4"]}]}),
    ] {
        let turn = read::<Gemini>(&events_of(&value)).unwrap();
        assert_eq!(turn.calls()[0].arguments(), value.to_string());
        assert_eq!(streamed::<Gemini>(&events_of(&value))[2], value.to_string());
    }
}

#[test]
fn a_draft_grows_and_a_call_that_never_ends_is_cut_off() {
    let events = events_of(&json!({"body": "Ship?"}));
    let (mut reader, mut drafts) = (TurnReader::new::<Gemini>(), Drafts::new::<Confirm>());
    events[..3].iter().for_each(|event| reader.push_event(event, |it| drop(drafts.push(it))));
    assert_eq!(*drafts.snapshots().next().unwrap().draft, json!({"body": "Sh"}));
    reader.push_event(events.last().unwrap(), |_| ());
    assert_eq!(reader.finish().unwrap_err().kind(), TurnErrorKind::CutOff);
}

#[test]
fn a_path_that_would_lose_a_value_is_an_error() {
    let cases: [&[&str]; 7] = [
        &["$.a", "$.a"],
        &["$.a.x", "$.b", "$.a.y"],
        &["$.a[1]"],
        &["$.a", "$.a.b"],
        &["$.a[0]", "$.a.b"],
        &["$[0]"],
        &["a"],
    ];
    for paths in cases {
        let args = Vec::from_iter(paths.iter().map(|it| json!({"jsonPath": it, "numberValue": 1})));
        assert_eq!(read::<Gemini>(&events(&args)).unwrap_err().kind(), TurnErrorKind::Malformed);
    }
}
