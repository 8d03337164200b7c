//! Calls out of each provider's reply, and results back in. The fixtures follow the providers'
//! published shapes; none is a recording.

mod any_provider;
mod deviations;
mod drafts;
mod endings;
mod events;
mod fixtures;
mod formats;
mod limits;
mod results;

use kitn_cards::turn::{Delta, Turn, TurnError, TurnProvider, TurnReader};
use serde_json::Value;

fn sse(events: &[Value]) -> String {
    events.iter().map(|event| format!("data: {event}\r\n\r\n")).collect()
}

/// Reads the events as SSE, byte by byte, and checks that they read the same when already parsed.
fn read<P: TurnProvider>(events: &[Value]) -> Result<Turn, TurnError> {
    let (mut framed, mut parsed) = (TurnReader::new::<P>(), TurnReader::new::<P>());
    let mut named = Vec::new();
    for byte in sse(events).bytes() {
        framed.push(&[byte], |delta| {
            if let Delta::Arguments { call, id, name, .. } = delta {
                named.push((call, id.to_owned(), name.to_owned()));
            }
        });
    }
    events.iter().for_each(|event| parsed.push_event(event, |_| ()));
    let (framed, parsed) = (framed.finish(), parsed.finish());
    assert_eq!(
        framed.as_ref().map(calls).map_err(TurnError::kind),
        parsed.as_ref().map(calls).map_err(TurnError::kind)
    );
    if let Ok(turn) = &framed {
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
