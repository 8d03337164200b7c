//! A provider's reply. The first byte picks the provider and where the bytes are split. An array is
//! also read as a stream's events, and an object as a whole response.
#![no_main]

use std::collections::HashSet;

use kitn_cards::provider::{Anthropic, Bedrock, Gemini, OpenAi, OpenAiResponses};
use kitn_cards::turn::{
    Delta, ToolResult, Turn, TurnError, TurnErrorKind, TurnProvider, TurnReader,
};
use kitn_cards_fuzz::{json, target};
use serde_json::Value;

target!(check, "streams.txt");

fn check(choice: usize, bytes: &[u8]) {
    let checks = [
        check_for::<Anthropic>,
        check_for::<Bedrock>,
        check_for::<Gemini>,
        check_for::<OpenAi>,
        check_for::<OpenAiResponses>,
    ];
    checks[(choice + 3) % checks.len()](1 + choice % 7, bytes);
}

fn check_for<P: TurnProvider>(step: usize, bytes: &[u8]) {
    match serde_json::from_slice(bytes) {
        Ok(Value::Array(events)) if !events.is_empty() && events.iter().all(Value::is_object) => {
            let framed: String =
                events.iter().map(|event| format!("data: {event}\r\n\r\n")).collect();
            let (mut reader, mut seen) = (TurnReader::new::<P>(), Seen::default());
            events.iter().for_each(|event| reader.push_event(event, |delta| seen.add(delta)));
            assert_eq!(seen.conclude(reader), streamed::<P>(framed.as_bytes(), step), "framing");
        }
        Ok(body @ Value::Object(_)) => {
            let read = |text: String| outcome(Turn::from_response::<P>(&text));
            let (compact, spaced) = (read(body.to_string()), read(format!("{body:#}")));
            assert_eq!(
                compact.map(|it| it.calls.len()),
                spaced.map(|it| it.calls.len()),
                "whitespace"
            );
            outcome(Turn::from_response::<P>(bytes)).ok();
        }
        _ => assert_eq!(streamed::<P>(bytes, usize::MAX), streamed::<P>(bytes, step), "splitting"),
    }
}

fn streamed<P: TurnProvider>(bytes: &[u8], step: usize) -> Result<Seen, TurnErrorKind> {
    let (mut reader, mut seen) = (TurnReader::new::<P>(), Seen::default());
    bytes.chunks(step).for_each(|piece| reader.push(piece, |delta| seen.add(delta)));
    // Otherwise `finish` reads a last event that has no blank line, with nobody to see its deltas.
    reader.push(b"\n\n", |delta| seen.add(delta));
    seen.conclude(reader)
}

/// A turn's text, and each call's name and arguments. Invented ids differ from run to run.
#[derive(Debug, Default, PartialEq)]
struct Seen {
    text: String,
    calls: Vec<(String, String)>,
}

impl Seen {
    fn add(&mut self, delta: Delta<'_>) {
        match delta {
            Delta::Text(text) => self.text += text,
            Delta::Arguments { call, id, name, text } => {
                assert!(!id.is_empty() && !name.is_empty() && !text.is_empty());
                self.calls.resize(self.calls.len().max(call + 1), Default::default());
                self.calls[call].1 += text;
            }
            _ => {}
        }
    }

    fn conclude(self, reader: TurnReader) -> Result<Self, TurnErrorKind> {
        let turn = outcome(reader.finish())?;
        assert!(turn.text.starts_with(&self.text), "{self:?} became {turn:?}");
        assert!(self.calls.len() <= turn.calls.len(), "{self:?} became {turn:?}");
        Ok(turn)
    }
}

fn outcome(read: Result<Turn, TurnError>) -> Result<Seen, TurnErrorKind> {
    let turn = read.map_err(|error| {
        assert!(!error.to_string().contains(|c: char| c.is_control() && c != '\n'), "{error:?}");
        error.kind()
    })?;
    let mut ids = HashSet::new();
    for call in turn.calls() {
        assert!(
            !call.id().is_empty() && !call.name().is_empty() && ids.insert(call.id()),
            "{turn:?}"
        );
    }
    let opened: Turn = serde_json::from_value(json(&turn)).unwrap();
    let reply = |turn: &Turn| turn.reply(|_| ToolResult::awaiting_user());
    assert_eq!((&opened, reply(&opened)), (&turn, reply(&turn)));
    let calls = turn.calls().iter().map(|call| (call.name().into(), call.arguments().into()));
    Ok(Seen { text: turn.text().into(), calls: calls.collect() })
}
