//! Replies that call `kai_note` with the given arguments.

use serde_json::{Value, json};

fn chat_call(arguments: &str) -> Value {
    let function = json!({"name": "kai_note", "arguments": arguments});
    json!({"index": 0, "id": "call_1", "type": "function", "function": function})
}

pub(crate) fn chat(arguments: &str, finish_reason: &str) -> Value {
    let message = json!({"role": "assistant", "tool_calls": [chat_call(arguments)]});
    json!({
        "id": "chat_1", "object": "chat.completion", "created": 1, "model": "scripted",
        "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
    })
}

pub(crate) fn chat_stream(arguments: &str, finish_reason: &str) -> [Value; 2] {
    [
        json!({"choices": [{"index": 0, "delta": {"tool_calls": [chat_call(arguments)]}}]}),
        json!({"choices": [{"index": 0, "delta": {}, "finish_reason": finish_reason}]}),
    ]
}

pub(crate) fn responses(arguments: &str, status: &str) -> Value {
    json!({
        "id": "resp_1", "object": "response", "created_at": 1, "model": "scripted", "status": status,
        "output": [{
            "type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "kai_note",
            "arguments": arguments, "status": status,
        }],
    })
}

pub(crate) fn anthropic(arguments: &str) -> Value {
    let input: Value = serde_json::from_str(arguments).unwrap();
    json!({
        "id": "msg_1", "type": "message", "role": "assistant", "model": "scripted",
        "content": [{"type": "tool_use", "id": "call_1", "name": "kai_note", "input": input}],
        "stop_reason": "tool_use", "usage": {"input_tokens": 1, "output_tokens": 1},
    })
}
