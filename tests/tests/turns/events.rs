//! An event is read by what its JSON means, however it is written.

use kitn_cards::provider::{Anthropic, OpenAiResponses};
use kitn_cards::turn::{AnyProvider, Delta, TurnErrorKind, TurnReader};
use serde_json::{Value, json};

use crate::fixtures::*;
use crate::read;

#[test]
fn unknown_members_and_escaped_keys_change_nothing() {
    let respelled = |event: &Value| {
        event
            .to_string()
            .replacen('{', r#"{"x":null,"#, 1)
            .replace(r#""delta":"#, r#""\u0064elta":"#)
    };
    for (provider, events) in [
        (AnyProvider::OpenAi, openai(ARGUMENTS, "stop")),
        (AnyProvider::OpenAiResponses, responses(ARGUMENTS, "completed")),
        (AnyProvider::Anthropic, anthropic(ARGUMENTS, "tool_use")),
        (AnyProvider::Bedrock, bedrock(ARGUMENTS, "tool_use")),
    ] {
        let [plain, respelled] = [Value::to_string, respelled].map(|write| {
            let (mut reader, mut deltas) = (provider.reader(), Vec::new());
            for event in &events {
                reader.push_event(&write(event), |delta| deltas.push(format!("{delta:?}")));
            }
            (deltas, reader.finish().unwrap())
        });
        assert_eq!(plain, respelled);
    }
}

#[test]
fn an_index_may_follow_its_fragment_and_an_unclosed_event_is_malformed() {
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

#[test]
fn responses_reasoning_shows_the_format_and_is_otherwise_skipped() {
    for kind in ["response.reasoning_text.delta", "response.reasoning_summary_text.delta"] {
        let thought = json!({"type": kind, "output_index": 0, "delta": "Hm"});
        assert_eq!(read::<OpenAiResponses>(&[thought]).unwrap_err().kind(), TurnErrorKind::Dropped);

        let mut events = responses(ARGUMENTS, "completed");
        events.insert(1, json!({"type": kind, "output_index": null, "delta": "Hm"}));
        assert_eq!(read::<OpenAiResponses>(&events).unwrap().text(), "Hi");
    }
}
