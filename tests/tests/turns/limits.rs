//! Buffers are bounded.

use kitn_cards::provider::OpenAi;
use kitn_cards::turn::{TurnErrorKind, TurnLimits, TurnReader};
use serde_json::json;

use crate::fixtures::{chunk, finish, openai};
use crate::sse;

#[test]
fn each_limit_fails_the_turn_at_once() {
    let default = TurnLimits::DEFAULT;
    for limits in [
        TurnLimits { event_bytes: 50, ..default },
        TurnLimits { bytes: 300, ..default },
        TurnLimits { calls: 0, ..default },
    ] {
        let events = openai("{}", "stop");
        let [mut framed, mut parsed] = [(); 2].map(|()| TurnReader::new::<OpenAi>().limits(limits));
        framed.push(sse(&events).as_bytes(), |_| ());
        events.iter().for_each(|event| parsed.push_event(event, |_| ()));
        for reader in [framed, parsed] {
            assert!(reader.has_failed());
            assert_eq!(reader.finish().unwrap_err().kind(), TurnErrorKind::Limit);
        }
    }
}

#[test]
fn a_line_that_never_ends_is_not_kept() {
    for start in ["data: ", "{"] {
        let mut reader = TurnReader::new::<OpenAi>()
            .limits(TurnLimits { event_bytes: 99, ..TurnLimits::DEFAULT });
        reader.push(start.as_bytes(), |_| ());
        reader.push(&[b'x'; 200], |_| ());
        assert!(reader.has_failed());
    }
}

#[test]
fn as_many_interleaved_calls_as_the_limit_allows() {
    let (count, mut reader) = (TurnLimits::DEFAULT.calls, TurnReader::new::<OpenAi>());
    for arguments in ["{", "}"] {
        for id in 0..count {
            let call =
                json!({"id": format!("c{id}"), "function": {"name": "f", "arguments": arguments}});
            reader.push_event(&chunk(json!({"tool_calls": [call]})), |_| ());
        }
    }
    reader.push_event(&finish("stop"), |_| ());
    let turn = reader.finish().unwrap();
    assert_eq!(turn.calls().iter().filter(|call| call.arguments() == "{}").count(), count);
}
