use serde_json::{Value, json};

use super::{Fault, Message, Packets, SIGNATURE, pieces};

pub(super) fn stream(message: &Message<'_>) -> Packets {
    let reply = message.reply;
    let mut events = vec![("messageStart", json!({"role": "assistant"}))];
    for (index, (start, deltas)) in blocks(message).into_iter().enumerate() {
        let event = |kind, key: &str, it| (kind, json!({"contentBlockIndex": index, key: it}));
        events.extend(start.map(|start| event("contentBlockStart", "start", start)));
        events.extend(deltas.into_iter().map(|delta| event("contentBlockDelta", "delta", delta)));
        events.push(("contentBlockStop", json!({"contentBlockIndex": index})));
    }
    events.pop_if(|(kind, _)| message.breaks_off() && *kind == "contentBlockStop");
    match &reply.fault {
        Some(Fault::Dropped) => {}
        Some(Fault::Error(text)) => {
            events.push(("internalServerException", json!({"message": text})));
        }
        Some(Fault::CutOff) | None => {
            let reason = message.stop_reason(["end_turn", "tool_use", "max_tokens"]);
            let usage = json!({
                "inputTokens": reply.usage.input, "outputTokens": reply.usage.output,
                "totalTokens": message.total_tokens(),
            });
            events.push(("messageStop", json!({"stopReason": reason})));
            events.push(("metadata", json!({"usage": usage, "metrics": {"latencyMs": 0}})));
        }
    }
    events.iter().map(|(kind, payload)| packet(kind, payload)).collect()
}

/// Each block's start, which only a call has, and its deltas.
fn blocks(message: &Message<'_>) -> Vec<(Option<Value>, Vec<Value>)> {
    let (reply, mut blocks) = (message.reply, Vec::new());
    if !reply.reasoning.is_empty() {
        let parts = pieces(&reply.reasoning).map(|text| json!({"text": text}));
        let parts = parts.chain([json!({"signature": SIGNATURE})]);
        blocks.push((None, parts.map(|part| json!({"reasoningContent": part})).collect()));
    }
    if !reply.text.is_empty() {
        blocks.push((None, pieces(&reply.text).map(|text| json!({"text": text})).collect()));
    }
    for call in &message.calls {
        let start = json!({"toolUse": {"toolUseId": call.id, "name": call.name}});
        let deltas = pieces(call.written()).map(|text| json!({"toolUse": {"input": text}}));
        blocks.push((Some(start), deltas.collect()));
    }
    blocks
}

/// A frame of AWS's event stream: two lengths, a checksum, headers, the payload and a checksum.
#[cfg(feature = "bedrock")]
fn packet(kind: &str, payload: &Value) -> Vec<u8> {
    const STRING: u8 = 7;
    let class = if kind.ends_with("Exception") { "exception" } else { "event" };
    let mut body = Vec::new();
    for (name, value) in [
        (&*format!(":{class}-type"), kind),
        (":content-type", "application/json"),
        (":message-type", class),
    ] {
        let length = (value.len() as u16).to_be_bytes();
        body.extend([&[name.len() as u8], name.as_bytes(), &[STRING], &length].concat());
        body.extend(value.as_bytes());
    }
    let headers = body.len();
    body.extend(payload.to_string().as_bytes());
    let mut frame = [body.len() + 16, headers].map(|length| (length as u32).to_be_bytes()).concat();
    frame.extend(crc32fast::hash(&frame).to_be_bytes());
    frame.extend(body);
    frame.extend(crc32fast::hash(&frame).to_be_bytes());
    frame
}

/// No reader of this build takes binary frames.
#[cfg(not(feature = "bedrock"))]
fn packet(kind: &str, payload: &Value) -> Vec<u8> {
    super::data(json!({kind: payload}))
}
