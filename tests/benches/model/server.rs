//! One request to the server that `local-model/serve` started.

use std::time::Duration;

use kitn_cards::turn::{AnyProvider, Delta, ToolChoice, Turn, TurnError};
use serde::Deserialize;
use serde_json::{Value, json};

const PROVIDER: AnyProvider = AnyProvider::OpenAiCompatible;
const MAX_TOKENS: u32 = 256;

/// Without examples, a model this small talks instead of calling. Their tools are not cards, so
/// that they favour no set.
const EXAMPLES: [(&str, &str); 2] = [
    ("What time is it in Oslo?", r#"{"name": "clock", "arguments": {"city": "Oslo"}}"#),
    ("Write a note that says hi.", r#"{"name": "note", "arguments": {"text": "Hi"}}"#),
];

pub(crate) struct Reply {
    pub(crate) turn: Result<Turn, TurnError>,
    /// The text and the calls, even of a turn that failed.
    pub(crate) written: String,
    /// The whole prompt's tokens, cached or not.
    pub(crate) input: u64,
    pub(crate) output: u64,
    pub(crate) dropped_grammar: bool,
}

/// llama.cpp's own counts. Unlike `usage`, they also come with a reply that ends in an error.
#[derive(Deserialize)]
struct Chunk {
    timings: Timings,
}

#[derive(Deserialize)]
struct Timings {
    cache_n: u64,
    prompt_n: u64,
    predicted_n: u64,
}

pub(crate) fn ask(tools: &Value, prompt: &str) -> Reply {
    let mut messages = Vec::new();
    for (question, call) in EXAMPLES {
        messages.push(PROVIDER.user_message(question));
        messages.push(
            json!({"role": "assistant", "content": format!("<tool_call>{call}</tool_call>")}),
        );
    }
    messages.push(PROVIDER.user_message(prompt));
    let request = json!({
        "messages": messages,
        "tools": tools,
        "tool_choice": PROVIDER.tool_choice(ToolChoice::Any).unwrap(),
        "parallel_tool_calls": false,
        "temperature": 0,
        "max_tokens": MAX_TOKENS,
        "stream": true,
        "timings_per_token": true,
    });
    let logged = log().len();
    let body = ureq::post(variable("KITN_MODEL_URL") + "/v1/chat/completions")
        .config()
        .proxy(None)
        .timeout_global(Some(Duration::from_secs(600)))
        .build()
        .content_type("application/json")
        .send(request.to_string())
        .and_then(|mut response| response.body_mut().read_to_string())
        .unwrap_or_else(|error| panic!("{prompt}: {error}"));

    let (mut reader, mut written, mut current) = (PROVIDER.reader(), String::new(), None);
    reader.push(body.as_bytes(), |delta| match delta {
        Delta::Text(text) => written += text,
        Delta::Arguments { call, name, text, .. } => {
            if current.replace(call) != Some(call) {
                written += &format!(" {name} ");
            }
            written += text;
        }
        _ => {}
    });
    let Chunk { timings } = (body.lines().rev())
        .find_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
        .unwrap_or_else(|| panic!("no token counts in\n{body}"));
    // The grammar is compiled before the prompt is read, so its failure is in the log by now.
    let dropped_grammar =
        String::from_utf8_lossy(&log()[logged..]).contains("failed to parse grammar");
    let (input, output) = (timings.cache_n + timings.prompt_n, timings.predicted_n);
    Reply { turn: reader.finish(), written, input, output, dropped_grammar }
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: use tests/local-model/serve"))
}

fn log() -> Vec<u8> {
    std::fs::read(variable("KITN_MODEL_LOG")).unwrap()
}
