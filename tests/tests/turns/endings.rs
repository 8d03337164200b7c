//! A turn that ends badly is an error of the right kind.

use kitn_cards::builtin::Link;
use kitn_cards::provider::{Anthropic, Bedrock, Gemini, OpenAi, OpenAiResponses, Strict};
use kitn_cards::turn::TurnErrorKind::{self, *};
use kitn_cards::turn::{Turn, TurnProvider, TurnReader};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::{read, sse};

fn kind<P: TurnProvider>(events: &[Value]) -> TurnErrorKind {
    read::<P>(events).unwrap_err().kind()
}

#[test]
fn stop_reasons() {
    for (reason, expected) in
        [("length", CutOff), ("content_filter", Refused), ("error", Provider), ("novel", Stopped)]
    {
        assert_eq!(kind::<OpenAi>(&openai("{}", reason)), expected);
    }
    for (status, expected) in [("incomplete", CutOff), ("failed", Provider)] {
        assert_eq!(kind::<OpenAiResponses>(&responses("{}", status)), expected);
    }
    for (reason, expected) in [
        ("max_tokens", CutOff),
        ("refusal", Refused),
        ("schema_enforcement_failed", SchemaEnforcementFailed),
    ] {
        assert_eq!(kind::<Strict<Anthropic>>(&anthropic("{}", reason)), expected);
    }
    for (reason, expected) in
        [("MAX_TOKENS", CutOff), ("SAFETY", Refused), ("MALFORMED_FUNCTION_CALL", BadCall)]
    {
        assert_eq!(kind::<Gemini>(&gemini(reason)), expected);
    }
    for (reason, expected) in
        [("max_tokens", CutOff), ("guardrail_intervened", Refused), ("malformed_tool_use", BadCall)]
    {
        assert_eq!(kind::<Bedrock>(&bedrock("{}", reason)), expected);
    }
    assert!(read::<Anthropic>(&anthropic("{}", "pause_turn")).unwrap().is_paused());
}

#[test]
fn cut_off_arguments_fail_whatever_the_reason_says() {
    let whole = r#"{"a":[-1.5e+3,true,null,"\u00e9\n"],"b":{}}"#;
    for cut in (1..whole.len()).map(|end| &whole[..end]).chain([r#"{}{"a"#, "```json\n{"]) {
        let error = read::<OpenAi>(&openai(cut, "tool_calls")).unwrap_err();
        assert_eq!((error.kind(), error.text()), (CutOff, "Hi"), "{cut}");
        assert_eq!(error.unfinished_calls()[0].partial_arguments, cut);
        assert_eq!(kind::<OpenAiResponses>(&responses(cut, "completed")), CutOff);
        assert_eq!(kind::<Anthropic>(&anthropic(cut, "tool_use")), CutOff);
        assert_eq!(kind::<Bedrock>(&bedrock(cut, "tool_use")), CutOff);
    }
}

#[test]
fn a_connection_dropped_at_any_byte() {
    fn check<P: TurnProvider>(events: &[Value]) {
        let stream = sse(events);
        let last = stream.trim_end().len();
        for end in 0..=last {
            let mut reader = TurnReader::new::<P>();
            reader.push(&stream.as_bytes()[..end], |_| ());
            assert_eq!(
                reader.finish().err().map(|it| it.kind()),
                (end < last).then_some(Dropped),
                "{end}"
            );
        }
    }
    check::<OpenAi>(&openai(ARGUMENTS, "tool_calls"));
    check::<OpenAiResponses>(&responses(ARGUMENTS, "completed"));
    check::<Anthropic>(&anthropic(ARGUMENTS, "tool_use"));
    check::<Gemini>(&gemini("STOP"));
    check::<Bedrock>(&bedrock(ARGUMENTS, "tool_use"));
}

#[test]
fn errors_in_band_and_in_a_body_are_reported_and_escaped() {
    fn check<P: TurnProvider>(mut events: Vec<Value>, error: Value, code: &str) {
        events.insert(events.len() - 1, error);
        let error = read::<P>(&events).unwrap_err();
        assert_eq!(
            error.to_string(),
            format!(r"the provider reported an error ({code}): a\n\u{{1b}}")
        );
    }
    let (message, body) = ("a\n\u{1b}", json!({"error": {"type": "busy", "message": "a\n\u{1b}"}}));
    check::<OpenAi>(openai("{}", "stop"), body.clone(), "busy");
    check::<OpenAiResponses>(
        responses("{}", "completed"),
        json!({"type": "error", "code": "busy", "message": message}),
        "busy",
    );
    check::<Anthropic>(
        anthropic("{}", "tool_use"),
        json!({"type": "error", "error": body["error"]}),
        "busy",
    );
    check::<Gemini>(
        gemini("STOP"),
        json!({"error": {"code": 503, "status": "BUSY", "message": message}}),
        "BUSY",
    );
    check::<Bedrock>(
        bedrock("{}", "tool_use"),
        json!({"throttlingException": {"message": message}}),
        "throttlingException",
    );

    let mut reader = TurnReader::new::<Anthropic>();
    reader.push(body.to_string().as_bytes(), |_| ());
    assert_eq!(reader.finish().unwrap_err().message(), Some(message));
    assert_eq!(Turn::from_response::<Anthropic>(&body).unwrap_err().code(), Some("busy"));
}

#[test]
fn unusable_events_and_calls() {
    let mut events = anthropic("{}", "tool_use");
    events.retain(|event| event["content_block"]["type"] != "tool_use");
    assert_eq!(kind::<Anthropic>(&events), Malformed);
    assert_eq!(
        kind::<OpenAi>(&[chunk(json!({})), json!({"choices": 1}), finish("stop")]),
        Malformed
    );
    assert_eq!(
        kind::<OpenAi>(&[chunk(json!({"tool_calls": [{"id": "a"}]})), finish("stop")]),
        BadCall
    );
}

#[test]
fn a_structured_output_is_a_card_or_an_error_of_its_own() {
    let said = chunk(json!({"content": r#"{"url":"https://example.com"}"#}));
    let turn = read::<OpenAi>(&[said.clone(), finish("stop")]).unwrap();
    assert_eq!(turn.output::<Link>("c").unwrap().id, "c");
    assert_eq!(kind::<OpenAi>(&[said, finish("length")]), CutOff);

    let error = read::<OpenAi>(&[chunk(json!({"refusal": "No."})), finish("stop")]).unwrap_err();
    assert_eq!((error.kind(), error.message()), (Refused, Some("No.")));
    let body = json!({"status": "completed", "output": [{"type": "message", "content": [{"type": "refusal", "refusal": "No."}]}]});
    assert_eq!(Turn::from_response::<OpenAiResponses>(&body).unwrap_err().kind(), Refused);
    assert_eq!(kind::<Gemini>(&[json!({"promptFeedback": {"blockReason": "OTHER"}})]), Refused);
}

#[test]
fn a_call_that_begins_after_the_end_needs_an_end_of_its_own() {
    let mut events = openai("{}", "tool_calls");
    events.push(chunk(json!({"tool_calls": [{"index": 1, "id": "b", "function": {"name": "g"}}]})));
    assert_eq!(kind::<OpenAi>(&events), Dropped);
}
