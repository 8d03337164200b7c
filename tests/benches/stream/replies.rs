//! Some text and three calls in each provider's format, in pieces of about the size that it sends.

use kitn_cards::turn::AnyProvider;
use serde_json::{Value, json};

pub(crate) const CALLS: usize = 3;
const NAME: &str = "kai_choice";

pub(crate) struct Said {
    pub(crate) text: String,
    pub(crate) arguments: Value,
}

impl Said {
    pub(crate) fn plain(options: usize) -> Self {
        Self::of("Billed each month, with support on working days.", options)
    }

    pub(crate) fn foreign(options: usize) -> Self {
        Self::of("毎月のお支払い 🎉 \"Größe\" — C:\\Pläne\tсчёт\n", options)
    }

    fn of(sentence: &str, options: usize) -> Self {
        let option = |n| json!({"id": format!("plan-{n}"), "label": format!("Plan {n}"), "description": sentence});
        let arguments =
            json!({"prompt": "Which plan?", "options": Vec::from_iter((0..options).map(option))});
        Self { text: sentence.repeat(options), arguments }
    }

    pub(crate) fn json(&self) -> String {
        self.arguments.to_string()
    }
}

pub(crate) fn events(provider: AnyProvider, said: &Said) -> Vec<Value> {
    match provider {
        AnyProvider::OpenAiResponses => responses(said),
        AnyProvider::Anthropic => anthropic(said),
        AnyProvider::Gemini => gemini(said),
        AnyProvider::Bedrock => bedrock(said),
        _ => openai(said),
    }
}

pub(crate) fn response(provider: AnyProvider, said: &Said) -> Value {
    let Said { text, arguments } = said;
    let blocks = |text: Value, call: &dyn Fn(usize) -> Value| {
        Vec::from_iter([text].into_iter().chain((1..=CALLS).map(call)))
    };
    match provider {
        AnyProvider::OpenAiResponses => {
            let output = blocks(message_item(Some(text)), &|n| call_item(n, &said.json()));
            json!({"id": id("resp", 0), "object": "response", "status": "completed", "error": null, "output": output, "usage": usage()})
        }
        AnyProvider::Anthropic => {
            let content =
                blocks(json!({"type": "text", "text": text}), &|n| tool_use(n, arguments));
            json!({"id": id("msg", 0), "type": "message", "role": "assistant", "content": content, "stop_reason": "tool_use", "usage": usage()})
        }
        AnyProvider::Gemini => {
            candidate(blocks(json!({"text": text}), &|n| function_call(n, said)), true)
        }
        AnyProvider::Bedrock => {
            let call = |n| json!({"toolUse": {"toolUseId": id("tooluse", n), "name": NAME, "input": arguments}});
            let message =
                json!({"role": "assistant", "content": blocks(json!({"text": text}), &call)});
            json!({"output": {"message": message}, "stopReason": "tool_use", "usage": usage()})
        }
        _ => {
            let calls = Vec::from_iter((0..CALLS).map(|n| openai_call(n, &said.json())));
            let message =
                json!({"role": "assistant", "content": text, "tool_calls": calls, "refusal": null});
            completion(
                "chat.completion",
                json!({"index": 0, "message": message, "finish_reason": "tool_calls"}),
            )
        }
    }
}

fn pieces(text: &str, characters: usize) -> impl Iterator<Item = String> + use<> {
    Vec::from_iter(Vec::from_iter(text.chars()).chunks(characters).map(String::from_iter))
        .into_iter()
}

fn id(prefix: &str, n: usize) -> String {
    format!("{prefix}_{n:024}")
}

fn usage() -> Value {
    json!({"input_tokens": 900, "output_tokens": 1200})
}

fn completion(object: &str, choice: Value) -> Value {
    json!({
        "id": id("chatcmpl", 0), "object": object, "created": 1_790_000_000, "model": "gpt-5-2025-08-07",
        "service_tier": "default", "system_fingerprint": "fp_0a1b2c3d4e", "choices": [choice], "obfuscation": "x7Qp",
    })
}

fn openai_call(n: usize, arguments: &str) -> Value {
    json!({"index": n, "id": id("call", n), "type": "function", "function": {"name": NAME, "arguments": arguments}})
}

/// OpenRouter's reasoning, and then the turn.
pub(crate) fn reasoned(said: &Said) -> Vec<Value> {
    let thought = |text| {
        let detail =
            json!({"type": "reasoning.text", "text": text, "format": "unknown", "index": 0});
        let delta = json!({"content": "", "role": "assistant", "reasoning": text, "reasoning_details": [detail]});
        completion(
            "chat.completion.chunk",
            json!({"index": 0, "delta": delta, "finish_reason": null}),
        )
    };
    pieces(&said.text.repeat(8), 5).map(thought).chain(openai(said)).collect()
}

fn openai(said: &Said) -> Vec<Value> {
    let chunk = |delta: Value, finish: Option<&str>| {
        let choice = json!({"index": 0, "delta": delta, "logprobs": null, "finish_reason": finish});
        completion("chat.completion.chunk", choice)
    };
    let call = |call: Value| chunk(json!({"tool_calls": [call]}), None);
    let mut events =
        Vec::from_iter(pieces(&said.text, 5).map(|text| chunk(json!({"content": text}), None)));
    for index in 0..CALLS {
        events.push(call(openai_call(index, "")));
        let fragment = |text| call(json!({"index": index, "function": {"arguments": text}}));
        events.extend(pieces(&said.json(), 5).map(fragment));
    }
    events.push(chunk(json!({}), Some("tool_calls")));
    events
}

fn message_item(text: Option<&str>) -> Value {
    let content = Vec::from_iter(
        text.map(|text| json!({"type": "output_text", "annotations": [], "text": text})),
    );
    json!({"id": format!("msg_{:048}", 0), "type": "message", "role": "assistant", "content": content})
}

fn call_item(n: usize, arguments: &str) -> Value {
    json!({"id": format!("fc_{n:048}"), "type": "function_call", "arguments": arguments, "call_id": id("call", n), "name": NAME})
}

fn responses(said: &Said) -> Vec<Value> {
    let item = |kind, index, item: Value| json!({"type": format!("response.output_item.{kind}"), "output_index": index, "item": item});
    let mut events = vec![
        json!({"type": "response.created", "response": {"status": "in_progress", "output": []}}),
        item("added", 0, message_item(None)),
    ];
    events.extend(pieces(&said.text, 5).map(|text| json!({
        "type": "response.output_text.delta", "item_id": format!("msg_{:048}", 0), "output_index": 0,
        "content_index": 0, "delta": text, "logprobs": [], "obfuscation": "x7QpLm20aZb",
    })));
    events.push(item("done", 0, message_item(Some(&said.text))));
    for index in 1..=CALLS {
        let (id, arguments) = (format!("fc_{index:048}"), said.json());
        events.push(item("added", index, call_item(index, "")));
        events.extend(pieces(&arguments, 5).map(|text| json!({
            "type": "response.function_call_arguments.delta", "item_id": id, "output_index": index,
            "delta": text, "obfuscation": "x7QpLm20aZb",
        })));
        events.push(json!({"type": "response.function_call_arguments.done", "item_id": id, "output_index": index, "arguments": arguments}));
        events.push(item("done", index, call_item(index, &arguments)));
    }
    events.push(json!({"type": "response.completed", "response": response(AnyProvider::OpenAiResponses, said)}));
    events.iter_mut().zip(0..).for_each(|(event, n)| event["sequence_number"] = n.into());
    events
}

fn tool_use(n: usize, input: &Value) -> Value {
    json!({"type": "tool_use", "id": id("toolu", n), "name": NAME, "input": input})
}

fn anthropic(said: &Said) -> Vec<Value> {
    let message = json!({"id": id("msg", 0), "role": "assistant", "content": [], "stop_reason": null, "usage": usage()});
    let mut events = vec![json!({"type": "message_start", "message": message})];
    let mut block = |index: usize, block: Value, deltas: &mut dyn Iterator<Item = Value>| {
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.extend(
            deltas.map(
                |delta| json!({"type": "content_block_delta", "index": index, "delta": delta}),
            ),
        );
        events.push(json!({"type": "content_block_stop", "index": index}));
    };
    let text = |text| json!({"type": "text_delta", "text": text});
    block(0, json!({"type": "text", "text": ""}), &mut pieces(&said.text, 16).map(text));
    for index in 1..=CALLS {
        let fragment = |text| json!({"type": "input_json_delta", "partial_json": text});
        block(index, tool_use(index, &json!({})), &mut pieces(&said.json(), 10).map(fragment));
    }
    events.push(
        json!({"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": usage()}),
    );
    events.push(json!({"type": "message_stop"}));
    events
}

fn candidate(parts: Vec<Value>, is_last: bool) -> Value {
    let mut candidate = json!({"content": {"parts": parts, "role": "model"}, "index": 0});
    if is_last {
        candidate["finishReason"] = "STOP".into();
    }
    let usage = json!({
        "promptTokenCount": 900, "candidatesTokenCount": 40, "totalTokenCount": 940,
        "promptTokensDetails": [{"modality": "TEXT", "tokenCount": 900}],
    });
    json!({"candidates": [candidate], "usageMetadata": usage, "modelVersion": "gemini-3-flash", "responseId": "kT3mZq9xBv2LsN8p"})
}

fn function_call(n: usize, said: &Said) -> Value {
    let mut part = json!({"functionCall": {"name": NAME, "args": said.arguments}});
    if n == 1 {
        part["thoughtSignature"] = "Eu0C".repeat(150).into();
    }
    part
}

fn gemini(said: &Said) -> Vec<Value> {
    let text = pieces(&said.text, 60).map(|text| json!({"text": text}));
    let parts = text.chain((1..=CALLS).map(|n| function_call(n, said)));
    let chunks = parts.map(|part| candidate(vec![part], false));
    chunks.chain([candidate(vec![json!({"text": ""})], true)]).collect()
}

fn bedrock(said: &Said) -> Vec<Value> {
    let delta = |index, delta: Value| json!({"contentBlockDelta": {"contentBlockIndex": index, "delta": delta}});
    let stop = |index| json!({"contentBlockStop": {"contentBlockIndex": index}});
    let mut events = vec![json!({"messageStart": {"role": "assistant"}})];
    events.extend(pieces(&said.text, 16).map(|text| delta(0, json!({"text": text}))));
    events.push(stop(0));
    for index in 1..=CALLS {
        let start = json!({"toolUse": {"toolUseId": id("tooluse", index), "name": NAME}});
        events.push(json!({"contentBlockStart": {"contentBlockIndex": index, "start": start}}));
        events.extend(
            pieces(&said.json(), 10).map(|text| delta(index, json!({"toolUse": {"input": text}}))),
        );
        events.push(stop(index));
    }
    events.push(json!({"messageStop": {"stopReason": "tool_use"}}));
    events.push(json!({"metadata": {"usage": usage()}}));
    events
}
