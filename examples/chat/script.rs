//! A stand-in for a model: it plays `script.json` as OpenAI Chat Completions server-sent events.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};

/// Slow enough to watch a card being drawn.
const PACE: Duration = Duration::from_millis(25);
const PIECE_CHARS: usize = 12;

#[derive(Deserialize)]
struct Scene {
    /// The first scene whose cue is in the last message plays.
    cue: String,
    /// `{message}` stands for that message.
    text: String,
    #[serde(default)]
    calls: Vec<Call>,
}

#[derive(Deserialize)]
struct Call {
    name: String,
    /// Untyped, because the script has to be able to get a card wrong.
    arguments: Value,
}

pub(crate) fn respond(messages: &[Value]) -> crate::Result<Events> {
    let last = messages.last().and_then(|message| message["content"].as_str()).unwrap_or_default();
    let heard = last.to_lowercase();
    let scenes: Vec<Scene> = serde_json::from_str(include_str!("script.json"))?;
    let scene = scenes.iter().find(|scene| heard.contains(&scene.cue)).ok_or("no scene fits")?;

    let mut events = Events::default();
    for piece in pieces(&scene.text.replace("{message}", last)) {
        events.chunk(json!({"content": piece}), None);
    }
    for (index, call) in scene.calls.iter().enumerate() {
        let id = format!("call_{}_{index}", messages.len());
        let function = json!({"name": call.name, "arguments": ""});
        events.call(json!({"index": index, "id": id, "type": "function", "function": function}));
        for piece in pieces(&call.arguments.to_string()) {
            events.call(json!({"index": index, "function": {"arguments": piece}}));
        }
    }
    events.chunk(json!({}), Some(if scene.calls.is_empty() { "stop" } else { "tool_calls" }));
    events.data("[DONE]");
    Ok(events)
}

fn pieces(text: &str) -> Vec<String> {
    Vec::from_iter(text.chars()).chunks(PIECE_CHARS).map(String::from_iter).collect()
}

/// A response body that gives one event at a time.
#[derive(Default)]
pub(crate) struct Events(VecDeque<VecDeque<u8>>);

impl Events {
    fn call(&mut self, call: Value) {
        self.chunk(json!({"tool_calls": [call]}), None);
    }

    fn chunk(&mut self, delta: Value, finish_reason: Option<&str>) {
        let choice = json!({"index": 0, "delta": delta, "finish_reason": finish_reason});
        self.data(&json!({"object": "chat.completion.chunk", "choices": [choice]}).to_string());
    }

    fn data(&mut self, data: &str) {
        self.0.push_back(format!("data: {data}\n\n").into_bytes().into());
    }
}

impl Read for Events {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(event) = self.0.front_mut() else { return Ok(0) };
        std::thread::sleep(PACE);
        let length = event.read(buffer)?;
        if event.is_empty() {
            self.0.pop_front();
        }
        Ok(length)
    }
}
