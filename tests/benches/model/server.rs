//! One request to the server that `local-model/serve` started.

use std::time::{Duration, Instant};

use kitn_cards::turn::{AnyProvider, Delta, ToolChoice, Turn, TurnError};
use serde_json::{Value, json};

const PROVIDER: AnyProvider = AnyProvider::OpenAiCompatible;
const MAX_TOKENS: u32 = 256;

/// Without examples, a model this small talks instead of calling. Their tools are not cards, so
/// that they suggest no card.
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
    // A reply that ends in an error has no `usage`, so the counts come from the log.
    let log = log_of_request(logged);
    let output = count(&log, "  eval time =", "ms /");
    // The total leaves out the last token.
    let input = count(&log, "stop processing", "n_tokens =") + 1 - output;
    let dropped_grammar = log.contains("failed to parse grammar");
    Reply { turn: reader.finish(), written, input, output, dropped_grammar }
}

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_else(|_| panic!("{name} is not set: use tests/local-model/serve"))
}

fn log() -> Vec<u8> {
    std::fs::read(variable("KITN_MODEL_LOG")).unwrap()
}

/// A thread of its own writes the log, so this waits for the line that ends a request.
fn log_of_request(start: usize) -> String {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        let log = String::from_utf8_lossy(&log()[start..]).into_owned();
        if log.split_once("stop processing").is_some_and(|(_, rest)| rest.contains('\n')) {
            return log;
        }
        assert!(Instant::now() < deadline, "the log never ended the request:\n{log}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// The number after `label`, on the line that has `marker`.
fn count(log: &str, marker: &str, label: &str) -> u64 {
    let number = || {
        let (_, rest) = log.lines().find(|line| line.contains(marker))?.split_once(label)?;
        rest.trim_start().split([' ', ',']).next()?.parse().ok()
    };
    number().unwrap_or_else(|| panic!("no count for `{marker}` in\n{log}"))
}
