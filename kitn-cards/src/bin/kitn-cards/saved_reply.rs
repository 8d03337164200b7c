//! Feeds a saved reply to a reader, in whichever framing it was saved.

use std::fmt;

use kitn_cards::turn::{AnyProvider, Turn, TurnError, TurnErrorKind, TurnLimits, TurnReader};
use serde::de::{Deserializer as _, SeqAccess, Visitor};
use serde_json::Deserializer;
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::input::Input;
use crate::place::line_of;

/// How the turn ended.
pub(crate) struct Ending {
    pub(crate) turn: std::result::Result<Turn, TurnError>,
    /// Where the last event that was read starts. Reading stops at a failure.
    pub(crate) line: usize,
}

pub(crate) fn read(provider: AnyProvider, file: &Input) -> Result<Ending> {
    let bytes = file.bytes(TurnLimits::DEFAULT.bytes)?;
    // A binary frame starts with its length, and the first is short.
    if bytes.starts_with(&[0, 0]) && provider == AnyProvider::Bedrock {
        let mut reader = provider.reader();
        reader.push(&bytes, |_| ());
        return Ok(Ending { turn: reader.finish(), line: 1 });
    }
    let text = &*file.decode(&bytes)?;
    if text.trim_ascii_start().starts_with(['{', '[']) {
        read_json(provider, file, text)
    } else if lines(text).any(|line| line.starts_with("data:") || line.starts_with("event:")) {
        Ok(read_sse(provider.reader(), text))
    } else {
        let found = if text.is_empty() { "the file is empty" } else { "found other text" };
        let cause = "expected server-sent events, one JSON event a line or a JSON response";
        Err(Error::at_line(file, 1, format_args!("{cause}, but {found}")))
    }
}

/// A line of server-sent events ends with LF, CRLF or CR.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(['\n', '\r'])
}

/// A line at a time, so that a failure has a place.
fn read_sse(mut reader: TurnReader, text: &str) -> Ending {
    let mut last = text;
    for line in lines(text) {
        if line.starts_with("data:") {
            last = line;
        }
        reader.push(line.as_bytes(), |_| ());
        if reader.has_failed() {
            break;
        }
    }
    Ending { turn: reader.finish(), line: line_of(last, text) }
}

fn read_json(provider: AnyProvider, file: &Input, text: &str) -> Result<Ending> {
    let mut events = Events { reader: provider.reader(), last: None };
    let mut json = Deserializer::from_str(text);
    // Gemini streams an array unless it is asked for `alt=sse`.
    let read = if text.trim_ascii_start().starts_with('[') {
        json.deserialize_seq(&mut events).and_then(|()| json.end())
    } else if let Some(ending) = read_response(provider, text) {
        return Ok(ending);
    } else {
        json.into_iter().try_for_each(|event| event.map(|event| events.push(event)))
    };
    let line = line_of(events.last.unwrap_or(text), text);
    match read {
        _ if events.found_stray() => {
            Err(Error::at_line(file, line, "an event must be a JSON object"))
        }
        // A recording that stops within an event is a dropped stream, which the reader reports.
        Err(error) if !(error.is_eof() && events.last.is_some()) => {
            Err(Error::in_file(file, format_args!("malformed JSON: {error}")))
        }
        _ => Ok(Ending { turn: events.reader.finish(), line }),
    }
}

/// `None` unless the text is one value. One that is no response may be a stream's only event.
fn read_response(provider: AnyProvider, text: &str) -> Option<Ending> {
    let body = serde_json::from_str::<&RawValue>(text).ok()?.get();
    match provider.reader().response(body) {
        Err(error) if error.kind() == TurnErrorKind::WrongFormat => None,
        turn => Some(Ending { turn, line: line_of(body, text) }),
    }
}

/// Passes events to the reader, up to the first that fails.
struct Events<'t> {
    reader: TurnReader,
    last: Option<&'t str>,
}

impl<'t> Events<'t> {
    fn push(&mut self, event: &'t RawValue) {
        if !self.reader.has_failed() && !self.found_stray() {
            self.last = Some(event.get());
            self.reader.push_event(event.get(), |_| ());
        }
    }

    /// The reader skips what is not an object, as a keep-alive.
    fn found_stray(&self) -> bool {
        self.last.is_some_and(|event| !event.starts_with('{'))
    }
}

impl<'t> Visitor<'t> for &mut Events<'t> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an array of events")
    }

    fn visit_seq<A: SeqAccess<'t>>(self, mut events: A) -> std::result::Result<(), A::Error> {
        while let Some(event) = events.next_element()? {
            self.push(event);
        }
        Ok(())
    }
}
