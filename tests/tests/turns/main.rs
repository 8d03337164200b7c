//! Calls out of each provider's reply, and results back in. The fixtures follow the providers'
//! published shapes; none is a recording.

mod any_provider;
mod details;
mod deviations;
mod drafts;
mod endings;
mod events;
mod fixtures;
mod formats;
#[cfg(feature = "bedrock")]
mod frames;
mod limits;
mod partial_args;
mod replays;
mod results;
mod scripted;
mod transcripts;

use kitn_cards::turn::{AnyProvider, Delta, Turn, TurnError, TurnProvider, TurnReader};
use serde_json::Value;

fn sse(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\r\n\r\n")).collect()
}

/// Reads the events as SSE, byte by byte, and checks that they read the same when already parsed.
fn read<P: TurnProvider>(events: &[Value]) -> Result<Turn, TurnError> {
    let (mut framed, mut parsed) = (TurnReader::new::<P>(), TurnReader::new::<P>());
    let mut named = Vec::new();
    for byte in sse(events).bytes() {
        framed.push(&[byte], |delta| match delta {
            Delta::Arguments { call, id, name, .. } => {
                named.push((call, id.to_owned(), name.to_owned()))
            }
            Delta::Withdrawn { call, .. } => named.retain(|it| it.0 != call),
            _ => {}
        });
    }
    events.iter().for_each(|event| parsed.push_event(event, |_| ()));
    let (framed, parsed) = (framed.finish(), parsed.finish());
    assert_eq!(
        framed.as_ref().map(calls).map_err(TurnError::kind),
        parsed.as_ref().map(calls).map_err(TurnError::kind)
    );
    if let Ok(turn) = &framed {
        kitn_cards_tests::requests::check_reply(AnyProvider::of::<P>(), turn);
        for (call, id, name) in named {
            assert_eq!((turn.calls()[call].id(), turn.calls()[call].name()), (&*id, &*name));
        }
    }
    framed
}

/// Each call as `id name arguments`, with `?` for an invented id.
fn calls(turn: &Turn) -> Vec<String> {
    let calls = turn.calls().iter().map(|call| {
        let id = if call.has_invented_id() { "?" } else { call.id() };
        format!("{id} {} {}", call.name(), call.arguments())
    });
    calls.collect()
}

/// What a stream gives as it goes: its text, its reasoning, and all its arguments.
fn streamed<P: TurnProvider>(events: &[Value]) -> [String; 3] {
    let (mut reader, mut all) = (TurnReader::new::<P>(), <[String; 3]>::default());
    reader.push(sse(events).as_bytes(), |delta| match delta {
        Delta::Text(text) => all[0] += text,
        Delta::Reasoning(text) => all[1] += text,
        Delta::Arguments { text, .. } => all[2] += text,
        _ => {}
    });
    all
}
