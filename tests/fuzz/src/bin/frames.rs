//! Bedrock's binary stream. A list of `[headers, payload]` is framed with true checksums, so that the
//! fuzzer gets past them. Anything else is the stream itself. The first byte picks where it is split.
#![no_main]

use kitn_cards::provider::Bedrock;
use kitn_cards::turn::{TurnErrorKind, TurnReader};
use kitn_cards_fuzz::target;
use serde_json::{Map, Value};

target!(check, "frames.txt");

fn check(choice: usize, bytes: &[u8]) {
    let stream = match serde_json::from_slice::<Vec<(Map<String, Value>, Value)>>(bytes) {
        Ok(frames) => {
            frames.iter().flat_map(|(headers, payload)| frame(headers, payload)).collect()
        }
        Err(_) => bytes.to_vec(),
    };
    assert_eq!(read(&stream, usize::MAX), read(&stream, 1 + choice % 23));
    // A stream that loses its end is never a turn that the whole one is not.
    if let Ok(cut) = read(&stream[..stream.len().saturating_sub(1 + choice)], usize::MAX) {
        assert!(read(&stream, usize::MAX).ok().is_none_or(|whole| whole.0.starts_with(&cut.0)));
    }
}

fn read(stream: &[u8], step: usize) -> Result<(String, Vec<String>), TurnErrorKind> {
    let mut reader = TurnReader::new::<Bedrock>();
    stream.chunks(step).for_each(|piece| reader.push(piece, |_| ()));
    let turn = reader.finish().map_err(|error| error.kind())?;
    Ok((
        turn.text().to_owned(),
        turn.calls().iter().map(|call| call.arguments().to_owned()).collect(),
    ))
}

fn frame(headers: &Map<String, Value>, payload: &Value) -> Vec<u8> {
    const STRING: u8 = 7;
    let mut body = Vec::new();
    for (name, value) in headers {
        body.extend([name.len() as u8].iter().chain(name.as_bytes()));
        body.extend(match value {
            Value::String(text) => {
                [&[STRING], &(text.len() as u16).to_be_bytes()[..], text.as_bytes()].concat()
            }
            // A number is the code of some other type, with no value after it.
            other => vec![other.as_u64().unwrap_or(0) as u8],
        });
    }
    let length = body.len();
    body.extend(payload.as_str().map_or_else(|| payload.to_string(), str::to_owned).as_bytes());
    let mut frame = [body.len() + 16, length].map(|length| (length as u32).to_be_bytes()).concat();
    frame.extend(crc32fast::hash(&frame).to_be_bytes());
    frame.extend(body);
    frame.extend(crc32fast::hash(&frame).to_be_bytes());
    frame
}
