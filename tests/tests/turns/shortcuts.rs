//! The events that carry one fragment are read by short cuts, which must change nothing.

use kitn_cards::provider::Anthropic;
use kitn_cards::turn::{AnyProvider, Delta, ToolResult, TurnErrorKind, TurnReader};
use serde_json::{Value, json};

use crate::fixtures::*;

/// The deltas, and then the reply or the failure.
fn outcome(provider: AnyProvider, events: impl Iterator<Item = String>) -> Vec<String> {
    let (mut reader, mut seen) = (provider.reader(), Vec::new());
    for event in events {
        reader.push_event(&event, |delta| match delta {
            Delta::Arguments { call, text, .. } => seen.push(format!("{call} {text}")),
            other => seen.push(format!("{other:?}")),
        });
    }
    seen.push(match reader.finish() {
        Ok(turn) => json!(turn.reply(|_| ToolResult::awaiting_user())).to_string(),
        Err(error) => format!("{:?}", error.kind()),
    });
    seen
}

/// No short cut takes a key with an escape.
fn the_long_way(event: &Value) -> String {
    event.to_string().replacen('{', r#"{"\u0078":null,"#, 1)
}

/// Changes one value somewhere, or sets a member beside it.
fn vary(value: &mut Value, random: &mut fastrand::Rng) {
    let keys = [
        "index",
        "error",
        "finish_reason",
        "content",
        "text",
        "obfuscation",
        "p",
        "name",
        "signature",
    ];
    let values = [json!(null), json!(0), json!(1), json!(""), json!("\"}\n😀"), json!({})];
    let other = random.choice(values).unwrap();
    let child = match value {
        Value::Object(members) if random.u8(..5) == 0 => {
            return drop(members.insert(random.choice(keys).unwrap().to_owned(), other));
        }
        Value::Object(members) => random.choice(members.values_mut()),
        Value::Array(items) => random.choice(items.iter_mut()),
        _ => None,
    };
    match child {
        Some(child) => vary(child, random),
        None => *value = other,
    }
}

#[test]
fn an_event_and_a_near_copy_read_as_they_do_the_long_way() {
    let mut random = fastrand::Rng::with_seed(7);
    let thought = |text| {
        let detail = json!({"type": "reasoning.text", "text": text, "index": 0});
        chunk(json!({"content": "", "reasoning": text, "reasoning_details": [detail]}))
    };
    let said = chunk(json!({"content": "Hi"}));
    for (provider, events) in [
        (AnyProvider::OpenAi, vec![thought("a"), thought("b"), thought("c"), said, finish("stop")]),
        (AnyProvider::OpenAi, openai(ARGUMENTS, "stop")),
        (AnyProvider::OpenAiResponses, responses(ARGUMENTS, "completed")),
        (AnyProvider::Anthropic, anthropic(ARGUMENTS, "tool_use")),
        (AnyProvider::Bedrock, bedrock(ARGUMENTS, "tool_use")),
    ] {
        for _ in 0..300 {
            let (mut events, at) = (events.clone(), random.usize(..events.len()));
            for copy in at + 1..at + 3 {
                events.insert(copy, events[copy - 1].clone());
                vary(&mut events[copy], &mut random);
            }
            let [mut short, mut long] = [Value::to_string, the_long_way]
                .map(|write| outcome(provider, events.iter().map(write)));
            // Invented ids differ.
            for seen in [&mut short, &mut long] {
                seen.retain(|line| !line.contains(r#"":"call_"#));
            }
            assert_eq!(short, long, "{}", json!(events));
        }
    }
}

#[test]
fn an_event_that_starts_like_the_last_is_read_to_its_end() {
    let start = |index| json!({"type": "content_block_start", "index": index, "content_block": {"type": "tool_use", "name": "f"}});
    let mut reader = TurnReader::new::<Anthropic>();
    (0..2).for_each(|index| reader.push_event(&start(index), |_| ()));
    let mut seen = Vec::new();
    for rest in
        [r#""a"},"index":0}"#, r#""b"},"index":1}"#, r#" "\n"},"index":1}"#, r#""d"},"index":1"#]
    {
        let event = format!(r#"{{"type":"content_block_delta","delta":{{"partial_json":{rest}"#);
        reader.push_event(&event, |delta| {
            if let Delta::Arguments { call, text, .. } = delta {
                seen.push(format!("{call}{text}"));
            }
        });
    }
    assert_eq!(seen, ["0a", "1b", "1\n"]);
    assert_eq!(reader.finish().unwrap_err().kind(), TurnErrorKind::Malformed);
}
