//! Whatever a model or a gateway sent, each provider takes the history.

use kitn_cards::turn::{AnyProvider, ToolChoice, ToolResult, Transcript, Turn};
use kitn_cards_tests::requests::{check_messages, check_reply};
use serde_json::{Value, json};

const IDS: [&str; 7] = ["0", "call_0", "", "functions.f:0", "é ü", "aB3dE6gH9", LONG];
const NAMES: [&str; 6] = ["f", "kai_a-b", "tools.f<|channel|>", "1 é", "$READFILE", LONG];
const LONG: &str = "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx";

/// A whole response with private reasoning, any text, and calls by id and name.
fn turn(provider: AnyProvider, text: &str, calls: &[(&str, &str)]) -> Turn {
    let parts = |first: [Value; 2], call: fn(&str, &str) -> Value| {
        let first = first.into_iter().take(if text.is_empty() { 1 } else { 2 });
        Vec::from_iter(first.chain(calls.iter().map(|(id, name)| call(id, name))))
    };
    let body = match provider {
        AnyProvider::OpenAiResponses => json!({"status": "completed", "output": parts(
            [json!({"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "PRIVATE"}), json!({"type": "message", "id": "m", "status": "completed", "role": "assistant", "content": [{"type": "output_text", "text": text, "annotations": []}]})],
            |id, name| json!({"type": "function_call", "call_id": id, "name": name, "arguments": "{}"}),
        )}),
        AnyProvider::Anthropic => json!({"stop_reason": "end_turn", "content": parts(
            [json!({"type": "thinking", "thinking": "PRIVATE", "signature": "s"}), json!({"type": "text", "text": text})],
            |id, name| json!({"type": "tool_use", "id": id, "name": name, "input": {}}),
        )}),
        AnyProvider::Gemini => {
            json!({"candidates": [{"finishReason": "STOP", "content": {"parts": parts(
                [json!({"text": "PRIVATE", "thought": true}), json!({"text": text})],
                |id, name| json!({"functionCall": {"id": id, "name": name}}),
            )}}]})
        }
        AnyProvider::Bedrock => {
            json!({"stopReason": "end_turn", "output": {"message": {"content": parts(
                [json!({"reasoningContent": {"reasoningText": {"text": "PRIVATE", "signature": "s"}}}), json!({"text": text})],
                |id, name| json!({"toolUse": {"toolUseId": id, "name": name, "input": {}}}),
            )}}})
        }
        _ => {
            let calls =
                calls.iter().map(|(id, name)| json!({"id": id, "function": {"name": name}}));
            let message = json!({"reasoning_content": "PRIVATE", "content": text, "tool_calls": Vec::from_iter(calls)});
            json!({"choices": [{"finish_reason": "stop", "message": message}]})
        }
    };
    provider.reader().response(&body).unwrap()
}

#[test]
fn any_id_and_name_goes_back_in_a_form_that_is_taken() {
    for &provider in AnyProvider::ALL {
        let calls = Vec::from_iter(IDS.into_iter().chain(IDS).zip(NAMES.into_iter().cycle()));
        check_reply(provider, &turn(provider, "", &calls));
    }
}

#[test]
fn random_histories_suit_every_provider_and_only_grow() {
    for seed in 0..40 {
        let (mut random, mut transcript) = (fastrand::Rng::with_seed(seed), Transcript::new());
        for _ in 0..8 {
            let (author, text) =
                (*random.choice(AnyProvider::ALL).unwrap(), ["", "Hi"][random.usize(..2)]);
            if random.bool() {
                transcript.push_user(text);
                continue;
            }
            let count = random.usize(..3);
            let call = |_| (random.choice(IDS).unwrap(), random.choice(NAMES).unwrap());
            let turn = turn(author, text, &Vec::from_iter((0..count).map(call)));
            transcript.push_turn(turn, |_| ToolResult::awaiting_user());
        }
        let mut longer: Transcript = serde_json::from_value(json!(transcript)).unwrap();
        longer.push_answer("confirm", "0", "yes").unwrap();
        for &provider in AnyProvider::ALL {
            let (mut before, after) = (transcript.messages(provider), longer.messages(provider));
            check_messages(provider, &after, ToolChoice::Auto);
            before.pop();
            assert!(after.starts_with(&before), "{seed}: a prompt cache would miss");
        }
    }
}

#[test]
fn reasoning_goes_only_to_the_provider_that_wrote_it() {
    for &author in AnyProvider::ALL {
        let mut transcript = Transcript::new();
        transcript.push_user("Go");
        transcript.push_turn(turn(author, "Said", &[("a", "f")]), |_| ToolResult::output("Got"));
        for &reader in AnyProvider::ALL {
            let sent = json!(transcript.messages(reader)).to_string();
            assert_eq!(sent.contains("PRIVATE"), author == reader, "{author} to {reader}");
            assert!(sent.contains("Said") && sent.contains("Got"));
            let is_signed = sent.contains("skip_thought_signature_validator");
            assert_eq!(is_signed, reader == AnyProvider::Gemini && author != reader);
        }
    }
}
