use serde_json::{Value, json};

use super::{Fault, MODEL, Message, Packets, SIGNATURE, named, pieces};

pub(super) fn stream(message: &Message<'_>) -> Packets {
    let reply = message.reply;
    let mut events = vec![json!({"type": "message_start", "message": {
        "id": format!("msg_{}", message.number), "type": "message", "role": "assistant",
        "model": MODEL, "content": [], "stop_reason": null, "stop_sequence": null,
        "usage": {"input_tokens": reply.usage.input, "output_tokens": 0},
    }})];
    for (index, (block, deltas)) in blocks(message).into_iter().enumerate() {
        let delta = |delta| json!({"type": "content_block_delta", "index": index, "delta": delta});
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.extend(deltas.into_iter().map(delta));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.pop_if(|last| message.breaks_off() && last["type"] == "content_block_stop");
    match &reply.fault {
        Some(Fault::Dropped) => {}
        Some(Fault::Error(text)) => {
            events.push(json!({"type": "error", "error": {"type": "api_error", "message": text}}));
        }
        Some(Fault::CutOff) | None => {
            let reason = message.stop_reason(["end_turn", "tool_use", "max_tokens"]);
            events.push(json!({
                "type": "message_delta", "delta": {"stop_reason": reason, "stop_sequence": null},
                "usage": {"output_tokens": reply.usage.output},
            }));
            events.push(json!({"type": "message_stop"}));
        }
    }
    events.iter().map(named).collect()
}

/// Each block as it starts, and its deltas.
fn blocks(message: &Message<'_>) -> Vec<(Value, Vec<Value>)> {
    let (reply, mut blocks) = (message.reply, Vec::new());
    let deltas = |kind: &str, key: &str, text| {
        Vec::from_iter(pieces(text).map(|piece| json!({"type": kind, key: piece})))
    };
    if !reply.reasoning.is_empty() {
        let mut deltas = deltas("thinking_delta", "thinking", &reply.reasoning);
        deltas.push(json!({"type": "signature_delta", "signature": SIGNATURE}));
        blocks.push((json!({"type": "thinking", "thinking": "", "signature": ""}), deltas));
    }
    if !reply.text.is_empty() {
        blocks
            .push((json!({"type": "text", "text": ""}), deltas("text_delta", "text", &reply.text)));
    }
    for call in &message.calls {
        let block = json!({"type": "tool_use", "id": call.id, "name": call.name, "input": {}});
        blocks.push((block, deltas("input_json_delta", "partial_json", call.written())));
    }
    blocks
}
