//! Recorded streams give the recorded calls, however they are split.

use std::collections::BTreeMap;

use kitn_cards::turn::{AnyProvider, Delta, ToolResult, TurnErrorKind};
use serde::Deserialize;
use serde_json::Value;

#[derive(Deserialize)]
struct Expected {
    calls: Vec<Call>,
}

#[derive(Deserialize)]
struct Call {
    id: Option<String>,
    name: String,
    complete: bool,
    arguments: Option<Value>,
}

/// Each stream's path, calls and bytes. Decoded events are framed as SSE, so that they split too.
fn streams() -> Vec<(String, Vec<Call>, Vec<u8>)> {
    let folder = |folder: &'static str| {
        let expected: BTreeMap<String, Expected> = crate::load(&format!("{folder}/expected.json"));
        expected.into_iter().map(move |(path, Expected { calls })| {
            let mut bytes = std::fs::read(crate::data(&format!("{folder}/{path}"))).unwrap();
            if path.ends_with(".jsonl") {
                let lines = str::from_utf8(&bytes).unwrap().lines();
                bytes = lines.flat_map(|line| format!("data: {line}\n\n").into_bytes()).collect();
            }
            (path, calls, bytes)
        })
    };
    let streams = Vec::from_iter(folder("streams").chain(folder("more-streams")));
    assert_eq!(streams.len(), 95);
    streams
}

fn failure(path: &str, calls: &[Call]) -> Option<TurnErrorKind> {
    match path {
        "anthropic/error-mid-stream.sse"
        | "openai/finish-error-no-message.sse"
        | "openai/in-band-error.sse" => Some(TurnErrorKind::Provider),
        "anthropic/max-tokens.sse" => Some(TurnErrorKind::CutOff),
        _ => calls.iter().any(|call| !call.complete).then_some(TurnErrorKind::CutOff),
    }
}

fn has_usage(bytes: &[u8]) -> bool {
    let text = String::from_utf8_lossy(bytes);
    ["put_tokens\":", "prompt_tokens\":", "putTokens\":", "TokenCount\":"]
        .iter()
        .any(|key| text.contains(key))
}

fn check(path: &str, calls: &[Call], mut bytes: &[u8], mut size: impl FnMut() -> usize) {
    let provider: AnyProvider = path.split('/').next().unwrap().parse().unwrap();
    let (mut reader, mut thought, is_metered) =
        (provider.reader(), String::new(), has_usage(bytes));
    let (mut said, mut streamed) = (String::new(), BTreeMap::<_, String>::new());
    while !bytes.is_empty() {
        let piece = bytes.split_off(..size().min(bytes.len())).unwrap();
        reader.push(piece, |delta| match delta {
            Delta::Text(text) => said.push_str(text),
            Delta::Reasoning(text) => thought.push_str(text),
            Delta::Arguments { call, id, name, text } => {
                streamed.entry((call, id.to_owned(), name.to_owned())).or_default().push_str(text);
            }
            _ => panic!("{path}: {delta:?}"),
        });
    }
    let outcome = reader.finish();
    assert_eq!(
        outcome.as_ref().err().map(|it| it.kind()),
        failure(path, calls),
        "{path}: {outcome:?}"
    );
    match outcome {
        Ok(turn) => {
            assert_eq!((turn.text(), turn.calls().len()), (&*said, calls.len()), "{path}");
            for (position, (call, expected)) in turn.calls().iter().zip(calls).enumerate() {
                let id = Some(call.id()).filter(|_| !call.has_invented_id());
                assert_eq!((id, call.name()), (expected.id.as_deref(), &*expected.name), "{path}");
                assert_eq!(
                    serde_json::from_str(call.arguments()).ok(),
                    expected.arguments,
                    "{path}"
                );
                let text = streamed.remove(&(position, call.id().into(), call.name().into()));
                assert_eq!(text.as_deref().unwrap_or("{}"), call.arguments(), "{path}");
            }
            assert!(streamed.is_empty(), "{path}");
            assert_eq!(
                (turn.reasoning(), turn.usage().is_some()),
                (&*thought, is_metered),
                "{path}"
            );
            assert!(!turn.reply(|_| ToolResult::awaiting_user()).is_empty(), "{path}");
            kitn_cards_tests::requests::check_reply(provider, &turn);
        }
        Err(error) => {
            let found = error.unfinished_calls().iter().map(|call| (Some(&call.id), &call.name));
            assert!(found.eq(calls.iter().map(|call| (call.id.as_ref(), &call.name))), "{path}");
        }
    }
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn every_stream_gives_its_calls_however_it_is_split() {
    for (path, calls, bytes) in streams() {
        check(&path, &calls, &bytes, || usize::MAX);
        check(&path, &calls, &bytes, || 1);
        for seed in 0..8 {
            let mut random = fastrand::Rng::with_seed(seed);
            check(&path, &calls, &bytes, || random.usize(..8 << seed));
        }
    }
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn no_stream_is_a_turn_in_another_format() {
    for (path, calls, bytes) in streams() {
        let is_own = |format: AnyProvider| {
            path.starts_with(&format!("{}/", format.name().trim_end_matches("-compatible")))
        };
        for format in AnyProvider::ALL.iter().filter(|format| !is_own(**format)) {
            let mut reader = format.reader();
            reader.push(&bytes, |_| ());
            let kind = reader.finish().unwrap_err().kind();
            // Errors look alike in all formats.
            let reported = kind == TurnErrorKind::Provider && failure(&path, &calls) == Some(kind);
            assert!(kind == TurnErrorKind::WrongFormat || reported, "{path} as {format}: {kind:?}");
        }
    }
}
