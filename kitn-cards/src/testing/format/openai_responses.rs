use serde_json::{Value, json};

use super::{Call, Fault, MODEL, Message, Packets, SIGNATURE, named, pieces};

/// An item of the output, and the events between its first and its last.
struct Item {
    added: Value,
    /// Each has a `type` without the leading `response.`.
    growing: Vec<Value>,
    closing: Vec<Value>,
    done: Value,
}

pub(super) fn stream(message: &Message<'_>) -> Packets {
    let (reply, number) = (message.reply, message.number);
    let response = |status: &str, output: &[Value]| {
        json!({
            "id": format!("resp_{number}"), "object": "response", "created_at": 0, "model": MODEL,
            "status": status, "output": output, "error": null, "incomplete_details": null,
            "parallel_tool_calls": true, "tool_choice": "auto", "tools": [],
        })
    };
    let mut items = Vec::new();
    items.extend((!reply.reasoning.is_empty()).then(|| reasoning(number, &reply.reasoning)));
    items.extend((!reply.text.is_empty()).then(|| text(number, &reply.text)));
    items.extend(message.calls.iter().enumerate().map(|(index, it)| call(number, index, it)));

    let mut events = vec![json!({"type": "created", "response": response("in_progress", &[])})];
    let (count, mut output) = (items.len(), Vec::new());
    for (index, Item { added, growing, closing, mut done }) in items.into_iter().enumerate() {
        let is_cut = reply.fault.is_some() && index + 1 == count;
        let of_item = |mut event: Value| {
            (event["item_id"], event["output_index"]) = (added["id"].clone(), index.into());
            event
        };
        events.push(json!({"type": "output_item.added", "output_index": index, "item": added}));
        events.extend(growing.into_iter().map(of_item));
        if is_cut && message.breaks_off() {
            break;
        } else if is_cut {
            done["status"] = "incomplete".into();
        }
        events.extend(closing.into_iter().map(of_item));
        events.push(json!({"type": "output_item.done", "output_index": index, "item": done}));
        output.push(done);
    }

    let end = |status: &str, key: &str, value: Value| {
        let mut response = response(status, &output);
        response[key] = value;
        response["usage"] = json!({
            "input_tokens": reply.usage.input, "input_tokens_details": {"cached_tokens": 0},
            "output_tokens": reply.usage.output, "output_tokens_details": {"reasoning_tokens": 0},
            "total_tokens": message.total_tokens(),
        });
        json!({"type": status, "response": response})
    };
    events.extend(match &reply.fault {
        None => Some(end("completed", "error", Value::Null)),
        Some(Fault::CutOff) => {
            Some(end("incomplete", "incomplete_details", json!({"reason": "max_output_tokens"})))
        }
        Some(Fault::Error(text)) => {
            Some(end("failed", "error", json!({"code": "server_error", "message": text})))
        }
        Some(Fault::Dropped) => None,
    });
    let packets = events.into_iter().enumerate().map(|(position, mut event)| {
        event["type"] = format!("response.{}", event["type"].as_str().unwrap_or_default()).into();
        event["sequence_number"] = position.into();
        named(&event)
    });
    packets.collect()
}

fn reasoning(number: usize, text: &str) -> Item {
    let id = format!("rs_{number}");
    let part = |text| json!({"type": "summary_text", "text": text});
    let event = |kind: &str, key: &str, value: Value| json!({"type": format!("reasoning_summary_{kind}"), "summary_index": 0, key: value});
    let deltas = pieces(text).map(|piece| event("text.delta", "delta", piece.into()));
    Item {
        added: json!({"type": "reasoning", "id": id, "summary": []}),
        growing: [event("part.added", "part", part(""))].into_iter().chain(deltas).collect(),
        closing: vec![
            event("text.done", "text", text.into()),
            event("part.done", "part", part(text)),
        ],
        done: json!({
            "type": "reasoning", "id": id, "summary": [part(text)], "encrypted_content": SIGNATURE,
        }),
    }
}

fn text(number: usize, text: &str) -> Item {
    let item = |status: &str, content: &[Value]| {
        json!({
            "type": "message", "id": format!("msg_{number}"), "role": "assistant",
            "status": status, "content": content,
        })
    };
    let part = |text| json!({"type": "output_text", "text": text, "annotations": []});
    let of_part = |kind: &str, text| json!({"type": kind, "content_index": 0, "part": part(text)});
    let of_text = |kind: &str, key: &str, text: &str| json!({"type": kind, "content_index": 0, key: text, "logprobs": []});
    let deltas = pieces(text).map(|piece| of_text("output_text.delta", "delta", piece));
    Item {
        added: item("in_progress", &[]),
        growing: [of_part("content_part.added", "")].into_iter().chain(deltas).collect(),
        closing: vec![
            of_text("output_text.done", "text", text),
            of_part("content_part.done", text),
        ],
        done: item("completed", &[part(text)]),
    }
}

fn call(number: usize, index: usize, call: &Call<'_>) -> Item {
    let item = |status: &str, arguments: &str| {
        json!({
            "type": "function_call", "id": format!("fc_{number}_{index}"), "call_id": call.id,
            "name": call.name, "status": status, "arguments": arguments,
        })
    };
    let (name, arguments) = (call.name, call.written());
    let delta = |piece| json!({"type": "function_call_arguments.delta", "delta": piece});
    Item {
        added: item("in_progress", ""),
        growing: pieces(arguments).map(delta).collect(),
        closing: vec![
            json!({"type": "function_call_arguments.done", "name": name, "arguments": arguments}),
        ],
        done: item("completed", arguments),
    }
}
