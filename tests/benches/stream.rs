//! Assembling a turn from SSE bytes, against only parsing each event to a `Value`.
//!
//! Both sides use the same SSE parser. Run with `cargo bench -p kitn-cards-tests --bench stream`.

use std::hint::black_box;
use std::time::{Duration, Instant};

use kitn_cards::provider::{Anthropic, Gemini, OpenAi, OpenAiResponses};
use kitn_cards::turn::TurnReader;
use serde_json::{Value, json};
use sse_core::{SseDecoder, SseEvent};

const ROUNDS: usize = 300;
const PACKET: usize = 1400;
const CALLS: usize = 3;

fn text() -> String {
    "Here are the plans that fit what you asked for, with the cheapest first.\n".repeat(8)
}

fn arguments() -> Value {
    let option = |n| json!({"id": format!("plan-{n}"), "label": format!("Plan {n}"), "description": "Billed each month, with support on working days"});
    json!({"prompt": "Which plan?", "options": (0..12).map(option).collect::<Vec<_>>()})
}

/// The text in pieces of about the size that the provider sends.
fn pieces(text: &str, size: usize) -> impl Iterator<Item = &str> {
    text.as_bytes().chunks(size).map(|piece| str::from_utf8(piece).unwrap())
}

fn openai() -> Vec<Value> {
    let chunk = |delta: Value, finish: Option<&str>| json!({"id": "chatcmpl-C7x1mQ0aVb3kLp9sTn2eRw5yHd8Zu", "object": "chat.completion.chunk", "created": 1_790_000_000, "model": "gpt-5-2025-08-07", "service_tier": "default", "system_fingerprint": "fp_0a1b2c3d4e", "choices": [{"index": 0, "delta": delta, "logprobs": null, "finish_reason": finish}], "obfuscation": "x7Qp"});
    let mut events: Vec<_> =
        pieces(&text(), 5).map(|text| chunk(json!({"content": text}), None)).collect();
    for index in 0..CALLS {
        let call = |call: Value| chunk(json!({"tool_calls": [call]}), None);
        events.push(call(json!({"index": index, "id": format!("call_{index:024}"), "type": "function", "function": {"name": "kai_choice", "arguments": ""}})));
        events.extend(
            pieces(&arguments().to_string(), 5)
                .map(|text| call(json!({"index": index, "function": {"arguments": text}}))),
        );
    }
    events.push(chunk(json!({}), Some("tool_calls")));
    events
}

fn responses() -> Vec<Value> {
    let (text, arguments, id) = (text(), arguments().to_string(), format!("msg_{:048}", 0));
    let message = |status, content| json!({"id": id, "type": "message", "status": status, "role": "assistant", "content": content});
    let item = |kind, index, item: &Value| json!({"type": format!("response.output_item.{kind}"), "output_index": index, "item": item});
    let mut output = vec![message(
        "completed",
        json!([{"type": "output_text", "annotations": [], "text": text}]),
    )];
    let mut events = vec![
        json!({"type": "response.created", "response": {"status": "in_progress", "output": []}}),
    ];
    events.push(item("added", 0, &message("in_progress", json!([]))));
    events.extend(pieces(&text, 5).map(|text| json!({"type": "response.output_text.delta", "item_id": id, "output_index": 0, "content_index": 0, "delta": text, "logprobs": [], "obfuscation": "x7QpLm20aZb"})));
    events.push(item("done", 0, &output[0]));
    for index in 1..=CALLS {
        let id = format!("fc_{index:048}");
        let call = |status, arguments| json!({"id": id, "type": "function_call", "status": status, "arguments": arguments, "call_id": format!("call_{index:024}"), "name": "kai_choice"});
        events.push(item("added", index, &call("in_progress", "")));
        events.extend(pieces(&arguments, 5).map(|text| json!({"type": "response.function_call_arguments.delta", "item_id": id, "output_index": index, "delta": text, "obfuscation": "x7QpLm20aZb"})));
        events.push(json!({"type": "response.function_call_arguments.done", "item_id": id, "output_index": index, "arguments": arguments}));
        output.push(call("completed", &arguments));
        events.push(item("done", index, &output[index]));
    }
    events.push(json!({"type": "response.completed", "response": {"status": "completed", "output": output}}));
    events.iter_mut().zip(0..).for_each(|(event, n)| event["sequence_number"] = n.into());
    events
}

fn anthropic() -> Vec<Value> {
    let start = |index, block: Value| json!({"type": "content_block_start", "index": index, "content_block": block});
    let delta = |index, delta: Value| json!({"type": "content_block_delta", "index": index, "delta": delta});
    let stop = |index| json!({"type": "content_block_stop", "index": index});
    let mut events = vec![
        json!({"type": "message_start", "message": {"id": "msg_01", "role": "assistant", "content": [], "stop_reason": null, "usage": {"input_tokens": 900}}}),
    ];
    events.push(start(0, json!({"type": "text", "text": ""})));
    events.extend(
        pieces(&text(), 16).map(|text| delta(0, json!({"type": "text_delta", "text": text}))),
    );
    events.push(stop(0));
    for index in 1..=CALLS {
        events.push(start(index, json!({"type": "tool_use", "id": format!("toolu_{index:024}"), "name": "kai_choice", "input": {}})));
        events.extend(
            pieces(&arguments().to_string(), 10).map(|text| {
                delta(index, json!({"type": "input_json_delta", "partial_json": text}))
            }),
        );
        events.push(stop(index));
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 1200}}));
    events.push(json!({"type": "message_stop"}));
    events
}

fn gemini() -> Vec<Value> {
    let chunk = |part: Value| json!({"candidates": [{"content": {"parts": [part], "role": "model"}, "index": 0}], "usageMetadata": {"promptTokenCount": 900, "candidatesTokenCount": 40, "totalTokenCount": 940, "promptTokensDetails": [{"modality": "TEXT", "tokenCount": 900}]}, "modelVersion": "gemini-3-flash", "responseId": "kT3mZq9xBv2LsN8p"});
    let mut events: Vec<_> = pieces(&text(), 60).map(|text| chunk(json!({"text": text}))).collect();
    for index in 0..CALLS {
        let mut part = json!({"functionCall": {"name": "kai_choice", "args": arguments()}});
        if index == 0 {
            part["thoughtSignature"] = "Eu0C".repeat(150).into();
        }
        events.push(chunk(part));
    }
    let mut last = chunk(json!({"text": ""}));
    last["candidates"][0]["finishReason"] = "STOP".into();
    events.push(last);
    events
}

fn frame(event: &Value) -> String {
    let name = event["type"].as_str().map(|name| format!("event: {name}\n")).unwrap_or_default();
    format!("{name}data: {event}\n\n")
}

fn assemble(mut reader: TurnReader, stream: &[u8]) {
    for packet in stream.chunks(PACKET) {
        reader.push(packet, |delta| _ = black_box(delta));
    }
    assert_eq!(black_box(reader.finish().unwrap()).calls().len(), CALLS);
}

fn parse_values(stream: &[u8]) {
    let mut sse = SseDecoder::new();
    for mut packet in stream.chunks(PACKET) {
        while let Some(event) = sse.next(&mut packet) {
            if let SseEvent::Message(event) = event.unwrap() {
                black_box(serde_json::from_str::<Value>(&event.data).unwrap());
            }
        }
    }
}

fn time(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn row(name: &str, reader: fn() -> TurnReader, events: &[Value]) {
    let stream = events.iter().map(frame).collect::<String>().into_bytes();
    let (mut ours, mut values) = (Duration::MAX, Duration::MAX);
    for _ in 0..ROUNDS {
        ours = ours.min(time(|| assemble(reader(), black_box(&stream))));
        values = values.min(time(|| parse_values(black_box(&stream))));
    }
    let (count, size, ratio) = (events.len(), stream.len() / 1000, values.div_duration_f64(ours));
    let (ours, values) = (ours.as_micros(), values.as_micros());
    println!("| {name} | {count} | {size} KB | {ours} µs | {values} µs | {ratio:.1}x |");
}

fn main() {
    println!("| Stream | Events | Size | `TurnReader` | Each event to a `Value` | Faster by |");
    println!("|---|--:|--:|--:|--:|--:|");
    row("OpenAi", TurnReader::new::<OpenAi>, &openai());
    row("OpenAiResponses", TurnReader::new::<OpenAiResponses>, &responses());
    row("Anthropic", TurnReader::new::<Anthropic>, &anthropic());
    row("Gemini", TurnReader::new::<Gemini>, &gemini());
}
