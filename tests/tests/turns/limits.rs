//! Buffers are bounded.

use kitn_cards::provider::{Anthropic, Gemini, OpenAi};
use kitn_cards::turn::{Turn, TurnErrorKind, TurnLimits, TurnReader};
use serde_json::json;

use crate::fixtures::{anthropic, chunk, finish, openai};
use crate::{read, sse};

#[test]
fn each_limit_fails_the_turn_at_once() {
    let default = TurnLimits::DEFAULT;
    for limits in [
        TurnLimits { event_bytes: 50, ..default },
        TurnLimits { bytes: 300, ..default },
        TurnLimits { calls: 0, ..default },
        TurnLimits { values: 5, ..default },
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

#[test]
fn a_stream_that_says_nothing_for_ever_is_refused() {
    for idle in [": ping\n\n", "\n", "x", "event: a\n", "data:\n\n"] {
        let limits = TurnLimits { bytes: 99, ..TurnLimits::DEFAULT };
        let mut reader = TurnReader::new::<OpenAi>().limits(limits);
        (0..100).for_each(|_| reader.push(idle.as_bytes(), |_| ()));
        assert_eq!(reader.finish().unwrap_err().kind(), TurnErrorKind::Limit, "{idle:?}");
    }
}

#[test]
fn values_add_up_over_events_and_arguments_but_text_does_not() {
    let failure = |delta: &dyn Fn(usize) -> serde_json::Value| {
        let limits = TurnLimits { values: 50, ..TurnLimits::DEFAULT };
        let mut reader = TurnReader::new::<OpenAi>().limits(limits);
        (0..100).for_each(|n| reader.push_event(&chunk(delta(n)), |_| ()));
        reader.push_event(&finish("stop"), |_| ());
        reader.finish().err().map(|error| error.to_string())
    };
    let refusal = Some("the reply is too large: over 50 values".to_owned());
    assert_eq!(failure(&|_| json!({"extra": [0]})), refusal);
    let item = |n| if n == 0 { "[0" } else { ",0" }.to_owned() + if n == 99 { "]" } else { "" };
    let call = |n| json!({"index": 0, "function": {"name": "f", "arguments": item(n)}});
    assert_eq!(failure(&|n| json!({"tool_calls": [call(n)]})), refusal);
    let detail = json!({"type": "reasoning.text", "index": 0, "text": "[,"});
    assert_eq!(failure(&|_| json!({"reasoning": "a", "reasoning_details": [detail]})), None);
}

#[test]
fn a_turn_that_is_taken_can_be_stored() {
    for (depth, is_taken) in [(111, true), (117, false)] {
        let nested = format!("{}{}", "[".repeat(depth), "]".repeat(depth));
        let mut events = anthropic("{}", "tool_use");
        events[5]["delta"]["partial_json"] = format!(r#"{{"q":{nested}}}"#).into();
        let turn = read::<Anthropic>(&events);
        assert_eq!(turn.is_ok(), is_taken);
        if let Ok(turn) = turn {
            let stored = serde_json::to_string(&turn).unwrap();
            assert_eq!(serde_json::from_str::<Turn>(&stored).unwrap(), turn);
        }
    }
}

#[test]
fn a_response_of_too_many_values_is_refused_before_it_is_parsed() {
    let limits = TurnLimits { values: 3, ..TurnLimits::DEFAULT };
    let error = TurnReader::new::<Gemini>().limits(limits).response("[0,0,0,").unwrap_err();
    assert_eq!(error.kind(), TurnErrorKind::Limit);
}
