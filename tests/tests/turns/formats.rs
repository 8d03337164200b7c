//! Each format's stream and whole response give the same turn and the same messages.

use kitn_cards::provider::{Anthropic, Bedrock, Gemini, OpenAi, OpenAiResponses};
use kitn_cards::turn::{ToolResult, Turn, TurnError, TurnErrorKind, TurnProvider};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::read;

const WAITING: &str = r#"{"status":"awaiting_user"}"#;

fn check<P: TurnProvider>(events: &[Value], body: &Value, messages: &[Value]) {
    let text = body.to_string();
    let whole = [
        Turn::from_response::<P>(body),
        Turn::from_response::<P>(&text),
        Turn::from_response::<P>(text.as_bytes()),
    ];
    for turn in whole.into_iter().chain([read::<P>(events)]).map(Result::unwrap) {
        assert_eq!((turn.text(), turn.calls()[0].arguments()), ("Hi", ARGUMENTS));
        let stored: Turn = serde_json::from_str(&serde_json::to_string(&turn).unwrap()).unwrap();
        assert_eq!(stored, turn);
        assert_eq!(stored.reply(|_| ToolResult::awaiting_user()), messages);
    }

    fn refuses<Q: TurnProvider>(events: &[Value], body: &Value) -> bool {
        let wrong = |turn: Result<Turn, TurnError>| {
            turn.is_err_and(|it| it.kind() == TurnErrorKind::WrongFormat)
        };
        wrong(read::<Q>(events)) && wrong(Turn::from_response::<Q>(body))
    }
    let readers = [
        refuses::<OpenAi>,
        refuses::<OpenAiResponses>,
        refuses::<Anthropic>,
        refuses::<Gemini>,
        refuses::<Bedrock>,
    ];
    let refused = readers.map(|refuses| refuses(events, body));
    assert_eq!(refused.iter().filter(|it| **it).count(), 4, "{refused:?}");
}

#[test]
fn chat_completions() {
    let message = json!({"role": "assistant", "content": "Hi", "reasoning_content": "Hm", "tool_calls": [
        {"id": "a", "type": "function", "function": {"name": "f", "arguments": ARGUMENTS}, "extra_content": {"google": {"thought_signature": "s"}}},
    ]});
    let body = json!({"choices": [{"message": message, "finish_reason": "tool_calls"}]});
    let result = json!({"role": "tool", "tool_call_id": "a", "content": WAITING});
    check::<OpenAi>(&openai(ARGUMENTS, "tool_calls"), &body, &[message, result]);
}

#[test]
fn openai_responses() {
    let items = [
        json!({"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "s"}),
        json!({"type": "message", "id": "m", "status": "completed", "role": "assistant", "content": [{"type": "output_text", "text": "Hi", "annotations": []}]}),
        json!({"type": "function_call", "id": "fc", "call_id": "a", "name": "f", "arguments": ARGUMENTS}),
        json!({"type": "function_call_output", "call_id": "a", "output": WAITING}),
    ];
    let body = json!({"status": "completed", "error": null, "output": items[..3]});
    check::<OpenAiResponses>(&responses(ARGUMENTS, "completed"), &body, &items);
}

#[test]
fn anthropic_messages() {
    let content = json!([
        {"type": "thinking", "thinking": "Hm", "signature": "s"},
        {"type": "server_tool_use", "id": "srv", "name": "web_search", "input": {"q": 1}},
        {"type": "text", "text": "Hi"},
        {"type": "tool_use", "id": "a", "name": "f", "input": {"é": 1}},
    ]);
    let messages = [
        json!({"role": "assistant", "content": content}),
        json!({"role": "user", "content": [{"type": "tool_result", "tool_use_id": "a", "content": WAITING}]}),
    ];
    let body = json!({"type": "message", "content": content, "stop_reason": "tool_use"});
    check::<Anthropic>(&anthropic(ARGUMENTS, "tool_use"), &body, &messages);
}

#[test]
fn gemini_never_sees_an_invented_id() {
    let content = json!({"role": "model", "parts": [
        {"text": "Hm", "thought": true},
        {"text": "Hi"},
        {"functionCall": {"name": "f", "args": {"é": 1}}, "thoughtSignature": "c2ln"},
    ]});
    let body = json!({"candidates": [{"content": content, "finishReason": "STOP"}]});
    let result = json!({"functionResponse": {"name": "f", "response": {"output": {"status": "awaiting_user"}}}});
    check::<Gemini>(&gemini("STOP"), &body, &[content, json!({"role": "user", "parts": [result]})]);
}

#[test]
fn bedrock_converse() {
    let message = json!({"role": "assistant", "content": [
        {"reasoningContent": {"reasoningText": {"text": "Hm", "signature": "s"}}},
        {"text": "Hi"},
        {"toolUse": {"toolUseId": "a", "name": "f", "input": {"é": 1}}},
    ]});
    let body = json!({"output": {"message": message}, "stopReason": "tool_use"});
    let result = json!({"toolResult": {"toolUseId": "a", "content": [{"text": WAITING}]}});
    check::<Bedrock>(
        &bedrock(ARGUMENTS, "tool_use"),
        &body,
        &[message, json!({"role": "user", "content": [result]})],
    );
}
