//! Usage, ids, models and reasoning, from streams and whole responses, good and failed.

use kitn_cards::provider::{Anthropic, Bedrock, Gemini, OpenAi, OpenAiResponses};
use kitn_cards::turn::{Turn, TurnErrorKind, TurnProvider, TurnReader, Usage};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::{read, streamed};

fn counts(usage: Option<Usage>) -> [u64; 4] {
    usage.map(|it| [it.input, it.output, it.cached, it.reasoning]).unwrap()
}

/// `stream` and `body` take a stop reason. Each tells of the same tokens.
fn check<P: TurnProvider>(
    stream: impl Fn(&str) -> Vec<Value>,
    body: impl Fn(&str) -> Value,
    [good, bad]: [&str; 2],
    (expected, names): ([u64; 4], (Option<&str>, Option<&str>)),
) {
    assert_eq!(streamed::<P>(&stream(good))[..2], ["Hi", "Hm"]);
    for turn in [read::<P>(&stream(good)), Turn::from_response::<P>(&body(good))] {
        let turn: Turn = serde_json::from_value(json!(turn.unwrap())).unwrap();
        assert_eq!((counts(turn.usage()), turn.reasoning()), (expected, "Hm"));
        assert_eq!((turn.response_id(), turn.model()), names);
    }
    for turn in [read::<P>(&stream(bad)), Turn::from_response::<P>(&body(bad))] {
        let error = turn.unwrap_err();
        assert_eq!((error.kind(), counts(error.usage())), (TurnErrorKind::CutOff, expected));
        assert_eq!((error.response_id(), error.model()), names);
    }
}

const ALL: ([u64; 4], (Option<&str>, Option<&str>)) = ([100, 20, 60, 5], (Some("r"), Some("m")));

#[test]
fn chat_completions() {
    let usage = json!({"prompt_tokens": 100, "completion_tokens": 20, "prompt_tokens_details": {"cached_tokens": 60}, "completion_tokens_details": {"reasoning_tokens": 5}});
    let last = json!({"id": "r", "model": "m", "choices": [], "usage": usage});
    let body = |reason: &str| json!({"id": "r", "model": "m", "usage": usage, "choices": [{"message": {"reasoning": "Hm"}, "finish_reason": reason}]});
    check::<OpenAi>(
        |it| [openai("{}", it), vec![last.clone()]].concat(),
        body,
        ["stop", "length"],
        ALL,
    );
}

#[test]
fn other_servers_put_usage_elsewhere_and_odd_usage_fails_no_turn() {
    let usage = |last: Value| read::<OpenAi>(&[finish("stop"), last]).unwrap().usage();
    let plain =
        json!({"prompt_tokens": 9, "completion_tokens": 2, "total_tokens": 14, "cached_tokens": 4});
    assert_eq!(counts(usage(json!({"choices": [{"usage": plain}]}))), [9, 5, 4, 0]);
    assert_eq!(counts(usage(json!({"x_groq": {"usage": plain}}))), [9, 5, 4, 0]);
    assert_eq!(usage(json!({"usage": "lots"})), None);
}

#[test]
fn openai_responses() {
    let thought = json!({"type": "reasoning", "id": "r", "summary": [{"type": "summary_text", "text": "Hm"}]});
    let body = |status: &str| json!({"id": "r", "model": "m", "status": status, "output": [thought], "usage": {"input_tokens": 100, "output_tokens": 20, "input_tokens_details": {"cached_tokens": 60}, "output_tokens_details": {"reasoning_tokens": 5}}});
    let stream = |status: &str| {
        let mut events = responses("{}", status);
        events.insert(1, json!({"type": "response.reasoning_summary_text.delta", "delta": "Hm"}));
        events.last_mut().unwrap()["response"] = body(status);
        events
    };
    check::<OpenAiResponses>(stream, body, ["completed", "incomplete"], ALL);
}

#[test]
fn anthropic_messages() {
    let start = json!({"input_tokens": 30, "cache_read_input_tokens": 60, "cache_creation_input_tokens": 10, "output_tokens": 1});
    let end = json!({"output_tokens": 20, "input_tokens": null, "output_tokens_details": {"thinking_tokens": 5}});
    let stream = |reason: &str| {
        let mut events = anthropic("{}", reason);
        events[0]["message"] = json!({"id": "r", "model": "m", "content": [], "usage": start});
        let delta = events.len() - 2;
        events[delta]["usage"] = end.clone();
        events[delta]["delta"]["container"] = json!({"id": "box"});
        events
    };
    let body = |reason: &str| {
        let mut body = json!({"id": "r", "model": "m", "stop_reason": reason, "usage": start, "content": [{"type": "thinking", "thinking": "Hm"}]});
        body["usage"]["output_tokens"] = 20.into();
        body["usage"]["output_tokens_details"] = end["output_tokens_details"].clone();
        body
    };
    check::<Anthropic>(stream, body, ["tool_use", "max_tokens"], ALL);
    assert_eq!(read::<Anthropic>(&stream("tool_use")).unwrap().container(), Some("box"));
    let dropped = read::<Anthropic>(&stream("tool_use")[..3]).unwrap_err();
    assert_eq!(counts(dropped.usage()), [100, 1, 60, 0]);
}

#[test]
fn gemini_contents() {
    let last = |reason: &str, parts: Value| json!({"responseId": "r", "modelVersion": "m", "candidates": [{"content": {"parts": parts}, "finishReason": reason}], "usageMetadata": {"promptTokenCount": 100, "cachedContentTokenCount": 60, "candidatesTokenCount": 15, "thoughtsTokenCount": 5}});
    let stream = |reason: &str| [&gemini(reason)[..4], &[last(reason, json!([]))]].concat();
    let body = |reason: &str| last(reason, json!([{"text": "Hm", "thought": true}]));
    check::<Gemini>(stream, body, ["STOP", "CONTINUATION"], ALL);
}

#[test]
fn bedrock_converse() {
    let usage = json!({"inputTokens": 40, "outputTokens": 20, "cacheReadInputTokens": 60});
    let stream =
        |it: &str| [bedrock("{}", it), vec![json!({"metadata": {"usage": usage}})]].concat();
    let body = |reason: &str| json!({"stopReason": reason, "usage": usage, "output": {"message": {"content": [{"reasoningContent": {"reasoningText": {"text": "Hm"}}}]}}});
    check::<Bedrock>(stream, body, ["tool_use", "max_tokens"], ([100, 20, 60, 0], (None, None)));
}

#[test]
fn documented_stop_reasons_have_their_kinds() {
    for reason in
        ["MODEL_ARMOR", "IMAGE_PROHIBITED_CONTENT", "IMAGE_RECITATION", "ESCALATION", "LANGUAGE"]
    {
        assert_eq!(read::<Gemini>(&gemini(reason)).unwrap_err().kind(), TurnErrorKind::Refused);
    }
    let timeout = read::<Anthropic>(&anthropic("{}", "server_timeout"));
    assert_eq!(timeout.unwrap_err().kind(), TurnErrorKind::CutOff);
}

#[test]
fn an_error_body_gives_its_message_in_any_wrapping() {
    for body in [
        r#"{"detail":"bad id"}"#,
        r#"{"detail":[{"msg":"bad id"}]}"#,
        r#"{"object":"error","message":{"detail":[{"msg":"bad id"}]}}"#,
        r#"[{"error":{"code":400,"message":"bad id"}}]"#,
    ] {
        let mut reader = TurnReader::new::<Gemini>();
        reader.push(body.as_bytes(), |_| ());
        for error in [reader.finish(), Turn::from_response::<OpenAi>(body)].map(Result::unwrap_err)
        {
            assert_eq!(error.kind(), TurnErrorKind::Provider, "{body}");
            assert!(error.message().unwrap().contains("bad id"), "{body}");
        }
    }
}
