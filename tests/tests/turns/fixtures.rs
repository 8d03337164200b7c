//! In each format: reasoning, "Hi", and a call `a` to `f` with the given arguments and stop reason.

use serde_json::{Value, json};

pub(crate) const ARGUMENTS: &str = r#"{"é":1}"#;

pub(crate) fn chunk(delta: Value) -> Value {
    json!({"choices": [{"index": 0, "delta": delta, "finish_reason": null}]})
}

pub(crate) fn finish(reason: &str) -> Value {
    json!({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
}

pub(crate) fn openai(arguments: &str, reason: &str) -> Vec<Value> {
    vec![
        chunk(json!({"role": "assistant", "reasoning_content": "H"})),
        chunk(json!({"reasoning_content": "m", "content": "Hi"})),
        chunk(
            json!({"tool_calls": [{"index": 0, "id": "a", "type": "function", "function": {"name": "f"}, "extra_content": {"google": {"thought_signature": "s"}}}]}),
        ),
        chunk(json!({"tool_calls": [{"index": 0, "function": {"arguments": arguments}}]})),
        finish(reason),
    ]
}

pub(crate) fn responses(arguments: &str, status: &str) -> Vec<Value> {
    let item = |kind, index, item: Value| json!({"type": format!("response.output_item.{kind}"), "output_index": index, "item": item});
    let call = |arguments| json!({"type": "function_call", "id": "fc", "call_id": "a", "name": "f", "arguments": arguments});
    vec![
        item("added", 0, json!({"type": "reasoning", "id": "r"})),
        item(
            "done",
            0,
            json!({"type": "reasoning", "id": "r", "summary": [], "encrypted_content": "s"}),
        ),
        json!({"type": "response.output_text.delta", "output_index": 1, "delta": "Hi"}),
        item(
            "done",
            1,
            json!({"type": "message", "id": "m", "status": "completed", "role": "assistant", "content": [{"type": "output_text", "text": "Hi", "annotations": []}]}),
        ),
        json!({"type": "response.novel", "output_index": "any", "response": 1}),
        item("added", 2, call("")),
        json!({"type": "response.function_call_arguments.delta", "output_index": 2, "delta": arguments}),
        item("done", 2, call(arguments)),
        json!({"type": format!("response.{status}"), "response": {"status": status}}),
    ]
}

pub(crate) fn anthropic(arguments: &str, reason: &str) -> Vec<Value> {
    let start = |index, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let delta = |index, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
    vec![
        json!({"type": "message_start", "message": {"content": []}}),
        start(0, json!({"type": "thinking", "thinking": "", "signature": ""})),
        delta(0, json!({"type": "thinking_delta", "thinking": "Hm"})),
        delta(0, json!({"type": "signature_delta", "signature": "s"})),
        start(
            1,
            json!({"type": "server_tool_use", "id": "srv", "name": "web_search", "input": {}}),
        ),
        delta(1, json!({"type": "input_json_delta", "partial_json": r#"{"q":1}"#})),
        start(2, json!({"type": "text", "text": ""})),
        json!({"type": "novel", "delta": 1}),
        start(3, json!({"type": "text", "text": ""})),
        delta(3, json!({"type": "text_delta", "text": "Hi"})),
        start(4, json!({"type": "tool_use", "id": "a", "name": "f", "input": {}})),
        delta(4, json!({"type": "input_json_delta", "partial_json": arguments})),
        json!({"type": "content_block_stop", "index": 4}),
        json!({"type": "message_delta", "delta": {"stop_reason": reason}}),
        json!({"type": "message_stop"}),
    ]
}

/// Its calls arrive whole, and this one has no id.
pub(crate) fn gemini(reason: &str) -> Vec<Value> {
    let part =
        |part: Value| json!({"candidates": [{"content": {"role": "model", "parts": [part]}}]});
    vec![
        part(json!({"text": "Hm", "thought": true})),
        part(json!({"text": "H"})),
        part(json!({"text": "i"})),
        part(json!({"functionCall": {"name": "f", "args": {"é": 1}}, "thoughtSignature": "c2ln"})),
        json!({"candidates": [{"content": {"parts": [{"text": ""}]}, "finishReason": reason}]}),
    ]
}

pub(crate) fn bedrock(arguments: &str, reason: &str) -> Vec<Value> {
    let delta = |index, delta: Value| json!({"contentBlockDelta": {"contentBlockIndex": index, "delta": delta}});
    vec![
        json!({"messageStart": {"role": "assistant"}}),
        delta(0, json!({"reasoningContent": {"text": "Hm"}})),
        delta(0, json!({"reasoningContent": {"signature": "s"}})),
        delta(1, json!({"text": "Hi"})),
        json!({"contentBlockStart": {"contentBlockIndex": 2, "start": {"toolUse": {"toolUseId": "a", "name": "f"}}}}),
        delta(2, json!({"toolUse": {"input": arguments}})),
        json!({"messageStop": {"stopReason": reason}}),
    ]
}
