use serde_json::{Value, json};

use super::{Fault, MODEL, Message, Packets, data, pieces};

pub(super) fn stream(message: &Message<'_>) -> Packets {
    let reply = message.reply;
    let chunk = |choices: Value| {
        json!({
            "id": format!("chatcmpl-{}", message.number), "object": "chat.completion.chunk",
            "created": 0, "model": MODEL, "choices": choices,
        })
    };
    let choice = |delta: Value, reason: Option<&str>| {
        data(chunk(json!([{"index": 0, "delta": delta, "finish_reason": reason}])))
    };

    let mut deltas = vec![json!({"role": "assistant", "content": ""})];
    // OpenAI shows no reasoning here. This is how other servers of its format do.
    deltas.extend(pieces(&reply.reasoning).map(|text| json!({"reasoning_content": text})));
    deltas.extend(pieces(&reply.text).map(|text| json!({"content": text})));
    for (index, call) in message.calls.iter().enumerate() {
        let function = json!({"name": call.name, "arguments": ""});
        let start =
            json!({"index": index, "id": call.id, "type": "function", "function": function});
        let more = |text| json!({"index": index, "function": {"arguments": text}});
        let parts = [start].into_iter().chain(pieces(call.written()).map(more));
        deltas.extend(parts.map(|part| json!({"tool_calls": [part]})));
    }

    let mut packets = Vec::from_iter(deltas.into_iter().map(|delta| choice(delta, None)));
    match &reply.fault {
        Some(Fault::Dropped) => {}
        Some(Fault::Error(text)) => packets.push(data(
            json!({"error": {"message": text, "type": "server_error", "param": null, "code": null}}),
        )),
        Some(Fault::CutOff) | None => {
            let reason = message.stop_reason(["stop", "tool_calls", "length"]);
            let mut last = chunk(json!([]));
            last["usage"] = json!({
                "prompt_tokens": reply.usage.input, "completion_tokens": reply.usage.output,
                "total_tokens": message.total_tokens(),
            });
            packets.extend([choice(json!({}), Some(reason)), data(last), data("[DONE]")]);
        }
    }
    packets
}
