//! `calls`.

use serde_json::json;

use crate::run::{Ran, run_on};
use crate::samples::{EVENTS, RESPONSE, SSE};

const FINISHED: &str = "{\"id\":\"c1\",\"name\":\"f\",\"complete\":true,\"arguments\":{\"n\":1}}\n";
const UNFINISHED: &str = "{\"id\":\"c1\",\"name\":\"f\",\"complete\":false,\"arguments\":null}\n";

fn calls(options: &str, reply: &str) -> Ran {
    run_on(&format!("calls input --provider {options}"), reply)
}

#[test]
fn every_framing_gives_the_same_line() {
    for (provider, reply) in [("openai", SSE), ("bedrock", EVENTS), ("anthropic", RESPONSE)] {
        let ran = calls(provider, reply);
        assert_eq!((ran.code, &*ran.stdout, &*ran.stderr), (0, FINISHED, ""), "{provider}");
    }
}

#[test]
fn an_id_that_was_not_sent_is_null() {
    let call =
        r#"{"candidates":[{"content":{"parts":[{"functionCall":{"name":"f","args":{}}}]}}]}"#;
    let ended = |reason| format!(r#"[{call},{{"candidates":[{{"finishReason":"{reason}"}}]}}]"#);
    let finished = json!({"id": null, "name": "f", "complete": true, "arguments": {}});
    assert_eq!(calls("gemini", &ended("STOP")).json(0), [finished]);
    let unfinished = json!({"id": null, "name": "f", "complete": false, "arguments": null});
    assert_eq!(calls("gemini --json", &ended("MAX_TOKENS")).json(1)[0], unfinished);
}

#[test]
fn arguments_are_kept_as_the_model_wrote_them() {
    let exact =
        calls("openai", &SSE.replace(" 1}", r#" 12345678901234567890123, \"n\": \"\\\" a\"}"#));
    assert!(exact.stdout.contains(r#"{"n":12345678901234567890123,"n":"\" a"}"#), "{exact:?}");
    let malformed = calls("openai", &SSE.replace(" 1}", " one}")).json(0);
    assert_eq!(malformed[0]["arguments"], r#"{"n": one}"#);
}

#[test]
fn a_turn_that_ends_badly_has_unfinished_calls_and_a_reason() {
    let cut_off = SSE.replace(r#""finish_reason":"tool_calls""#, r#""finish_reason":"length""#);
    for (provider, reply, reason) in [
        ("openai", &*cut_off, "input: line 5: the reply was cut off (length)"),
        ("openai", &SSE[..SSE.len() - 9], "ended before the turn did"),
        ("bedrock", &EVENTS[..EVENTS.len() - 9], "ended before the turn did"),
    ] {
        let ran = calls(provider, reply);
        assert_eq!((ran.code, &*ran.stdout), (1, UNFINISHED), "{ran:?}");
        assert!(ran.stderr.contains(reason), "{ran:?}");
    }
    let verdict = &calls("openai --json", &cut_off).json(1)[1];
    assert_eq!((&verdict["kind"], &verdict["code"]), (&json!("cut-off"), &json!("length")));
}

#[test]
fn a_file_that_is_not_a_reply_of_the_provider_is_an_error() {
    calls("anthropic", SSE).fails(2, &["input: ", "wrong format"]);
    calls("openai", "<html>").fails(2, &["input: line 1", "expected server-sent events"]);
    calls("openai", "").fails(2, &["input: ", "empty"]);
    calls("mcp", SSE).fails(2, &["`mcp` has no replies"]);
}

#[test]
fn an_unreadable_event_is_placed() {
    calls("openai", &SSE.replace(r#"" 1}""#, "oops")).fails(2, &["input: line 3: ", "unreadable"]);
    calls("openai", &format!("{SSE} oops")).fails(2, &["input: line 5: ", "unreadable"]);
    calls("bedrock", &EVENTS.replacen('\n', "\noops\n", 1)).fails(2, &["input: ", "line 2"]);
    calls("bedrock", &EVENTS.replacen('\n', "\n7\n", 1)).fails(2, &["input: line 2: "]);
}

#[test]
fn a_stream_of_one_event_is_a_stream() {
    let ran = calls("bedrock", EVENTS.lines().next().unwrap());
    assert_eq!((ran.code, &*ran.stdout), (1, UNFINISHED), "{ran:?}");
    assert!(ran.stderr.contains("ended before the turn did"), "{ran:?}");

    let call = json!({"id": "c1", "function": {"name": "f", "arguments": r#"{"n":1}"#}});
    let chunk = json!({"choices": [{"delta": {"tool_calls": [call]}, "finish_reason": "stop"}]});
    assert_eq!(calls("openai", &chunk.to_string()).stdout, FINISHED);
}

#[test]
fn an_array_of_events_that_stops_short_was_dropped() {
    let array = format!("[{}]", EVENTS.replace('\n', ","));
    let ran = calls("bedrock", &array[..array.len() - 9]);
    assert_eq!((ran.code, &*ran.stdout), (1, UNFINISHED), "{ran:?}");
}

#[test]
fn server_sent_events_may_end_their_lines_with_cr() {
    let stream = format!(": ping\n{SSE}").replace('\n', "\r");
    assert_eq!(calls("openai", &stream).stdout, FINISHED);
    calls("openai", &stream.replace(r#"" 1}""#, "oops")).fails(2, &["input: line 4: "]);
}
