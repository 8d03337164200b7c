//! Feeds a saved reply to a reader, in whichever framing it was saved.

use kitn_cards::turn::{Turn, TurnError, TurnReader};
use serde_json::value::RawValue;

use crate::error::{Error, Result};
use crate::input::{Input, line_at};

/// How the turn ended.
pub(crate) struct Ending {
    pub(crate) turn: std::result::Result<Turn, TurnError>,
    /// Where the last event that was read starts. Reading stops at a failure.
    pub(crate) line: usize,
}

pub(crate) fn read(reader: TurnReader, file: &Input, text: &str) -> Result<Ending> {
    if text.trim_ascii_start().starts_with(['{', '[']) {
        read_json(reader, file, text)
    } else if text.lines().any(|line| line.starts_with("data:") || line.starts_with("event:")) {
        Ok(read_sse(reader, text))
    } else {
        let found = if text.is_empty() { "the file is empty" } else { "found other text" };
        let cause = "expected server-sent events, one JSON event a line or a JSON response";
        Err(Error::at_line(file, 1, format_args!("{cause}, but {found}")))
    }
}

/// A line at a time, so that a failure has a place.
fn read_sse(mut reader: TurnReader, text: &str) -> Ending {
    let mut line = 1;
    for (number, piece) in (1..).zip(text.split_inclusive('\n')) {
        if piece.starts_with("data:") {
            line = number;
        }
        reader.push(piece.as_bytes(), |_| ());
        if reader.has_failed() {
            break;
        }
    }
    Ending { turn: reader.finish(), line }
}

fn read_json(reader: TurnReader, file: &Input, text: &str) -> Result<Ending> {
    let malformed = |error| Error::in_file(file, format_args!("malformed JSON: {error}"));
    let (mut values, mut cut) = (Vec::<&RawValue>::new(), false);
    for value in serde_json::Deserializer::from_str(text).into_iter() {
        match value {
            Ok(value) => values.push(value),
            // A recording that stops within an event is a dropped stream, which the reader reports.
            Err(error) if error.is_eof() && !values.is_empty() => cut = true,
            Err(error) => return Err(malformed(error)),
        }
    }
    match values[..] {
        // Gemini streams an array unless it is asked for `alt=sse`.
        [array] if array.get().starts_with('[') => {
            let events: Vec<_> = serde_json::from_str(text).map_err(malformed)?;
            read_events(reader, file, text, &events)
        }
        [body] if !cut => {
            Ok(Ending { turn: reader.response(body.get()), line: line_of(body, text) })
        }
        _ => read_events(reader, file, text, &values),
    }
}

fn read_events(
    mut reader: TurnReader,
    file: &Input,
    text: &str,
    events: &[&RawValue],
) -> Result<Ending> {
    let mut last = None;
    for event in events {
        // The reader would skip it as a keep-alive.
        if !event.get().starts_with('{') {
            return Err(Error::at_line(
                file,
                line_of(event, text),
                "an event must be a JSON object",
            ));
        }
        last = Some(event);
        reader.push_event(event.get(), |_| ());
        if reader.has_failed() {
            break;
        }
    }
    Ok(Ending { turn: reader.finish(), line: last.map_or(1, |event| line_of(event, text)) })
}

/// The line on which a value that borrows from the text starts.
fn line_of(value: &RawValue, text: &str) -> usize {
    line_at(text.as_bytes(), value.get().as_ptr().addr() - text.as_ptr().addr())
}
