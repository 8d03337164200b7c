//! What OpenAI-compatible servers do differently.

use kitn_cards::builtin::Link;
use kitn_cards::provider::{OpenAi, OpenAiResponses};
use kitn_cards::turn::{Delta, ToolResult, Turn, TurnReader};
use serde_json::{Value, json};

use crate::fixtures::{chunk, finish};
use crate::{calls, read};

/// An index, an id, a name and arguments. What is negative or empty is left out.
type Fragment = (i64, &'static str, &'static str, &'static str);

fn events(fragments: &[Fragment]) -> Vec<Value> {
    let event = |&(index, id, name, arguments): &Fragment| {
        let some = |text: &'static str| Some(text).filter(|text| !text.is_empty());
        let function = json!({"name": some(name), "arguments": some(arguments)});
        chunk(
            json!({"tool_calls": [{"index": (index >= 0).then_some(index), "id": some(id), "function": function}]}),
        )
    };
    // Every case also has no `type`, and ends with `stop` instead of `tool_calls`.
    fragments.iter().map(event).chain([finish("stop")]).collect()
}

fn turn(fragments: &[Fragment]) -> Turn {
    read::<OpenAi>(&events(fragments)).unwrap()
}

macro_rules! cases {
    ($($name:ident: $fragments:expr => $calls:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_eq!(calls(&turn(&$fragments)), $calls);
        }
    )*};
}

cases! {
    no_index: [(-1, "a", "f", "["), (-1, "b", "g", "["), (-1, "", "", "2]"), (-1, "a", "", "1]")] => ["a f [1]", "b g [2]"];
    no_index_and_no_id: [(-1, "", "f", "{}"), (-1, "", "f", "{}")] => ["? f {}", "? f {}"];
    every_index_is_zero: [(0, "a", "f", "[1]"), (0, "b", "f", "["), (0, "", "", "2]")] => ["a f [1]", "b f [2]"];
    first_index_is_one: [(1, "a", "f", "["), (1, "", "", "1]")] => ["a f [1]"];
    no_id: [(0, "", "f", "[1]"), (1, "", "f", "[2]")] => ["? f [1]", "? f [2]"];
    late_id: [(0, "", "f", "["), (0, "a", "", "1]")] => ["a f [1]"];
    repeated_id: [(0, "a", "f", "["), (0, "a", "", "1]")] => ["a f [1]"];
    blank_id: [(0, "a", "f", "["), (0, " ", "", "1]")] => ["a f [1]"];
    changing_id: [(0, "a", "f", "["), (0, "b", "", "1]")] => ["a f [1]"];
    shared_id: [(0, "a", "f", "["), (1, "a", "f", "["), (0, "a", "", "1]"), (1, "a", "", "2]")] => ["a f [1]", "? f [2]"];
    shared_id_and_index: [(0, "a", "f", "{}"), (0, "a", "g", "{}")] => ["a f {}", "? g {}"];
    repeated_name: [(0, "a", "f", "["), (0, "", "f", "1]")] => ["a f [1]"];
    late_name: [(0, "a", "", "["), (0, "", " ", "1"), (0, "", "f", "]")] => ["a f [1]"];
    split_name: [(0, "a", "get_", ""), (0, "", "time", ""), (0, "", "", "[1]")] => ["a get_time [1]"];
    empty_and_then_real: [(0, "a", "f", "{}"), (0, "", "", r#"{"n":"#), (0, "", "", "1}")] => [r#"a f {"n":1}"#];
    real_and_then_empty: [(0, "a", "f", r#"{"n":1}"#), (0, "", "", "{}")] => [r#"a f {"n":1}"#];
    whole_twice: [(0, "a", "f", r#"{"n":1}"#), (0, "", "", r#"{"n":1}"#)] => [r#"a f {"n":1}"#];
    no_arguments: [(0, "a", "f", "")] => ["a f {}"];
    cumulative_arguments: [(0, "a", "f", "{"), (0, "", "", r#"{"n""#), (0, "", "", r#"{"n":1}"#)] => [r#"a f {"n":1}"#];
    arguments_that_only_look_cumulative: [(0, "a", "f", r#"{"n":"#), (0, "", "", r#"{"n":1}}"#)] => [r#"a f {"n":{"n":1}}"#];
}

#[test]
fn two_different_arguments_are_no_card_and_are_replayed_as_an_object() {
    let (a, b) = (r#"{"url":"https://a.example"}"#, r#"{"url":"https://b.example"}"#);
    let turn = turn(&[(0, "a", "kai_link", a), (0, "", "kai_link", b)]);
    let messages =
        turn.reply(|call| ToolResult::correction(&call.card::<Link>().unwrap().unwrap_err()));
    let replayed = json!({"invalid_arguments": format!("{a}{b}")}).to_string();
    assert_eq!(messages[0]["tool_calls"][0]["function"]["arguments"], replayed);
}

#[test]
fn a_draft_skips_an_empty_object_ahead_of_the_arguments() {
    let events = events(&[(0, "a", "f", "{}"), (0, "", "", r#"{"n""#), (0, "", "", ":1}")]);
    assert_eq!(crate::streamed::<OpenAi>(&events)[2], r#"{"n":1}"#);
}

#[test]
fn halves_of_a_pair_are_joined_and_a_lone_one_is_replaced() {
    let text = |text| format!(r#"{{"choices":[{{"delta":{{"content":"{text}"}}}}]}}"#);
    let call = |text| {
        let call =
            format!(r#"{{"index":0,"id":"a","function":{{"name":"f","arguments":"{text}"}}}}"#);
        format!(r#"{{"choices":[{{"delta":{{"tool_calls":[{call}]}}}}]}}"#)
    };
    let events = [
        text(r"a\ud83d"),
        text(r"\ude00\uD83D"),
        text(r"\uDE00 \ud83d\ude00 \\ud83d \ude00 \ud83d"),
        call(r#"{\"e\":\"\ud83d"#),
        r#"{"type": "ping"}"#.to_owned(),
        call(r#"\ude00\"}"#),
        text(r"\ud83d"),
        finish("stop").to_string(),
    ];
    let mut reader = TurnReader::new::<OpenAi>();
    events.iter().for_each(|event| reader.push_event(event, |_| ()));
    let turn = reader.finish().unwrap();
    assert_eq!(turn.text(), "a😀😀 😀 \\ud83d \u{fffd} \u{fffd}\u{fffd}");
    assert_eq!(turn.calls()[0].arguments(), r#"{"e":"😀"}"#);

    let body = r#"{"choices":[{"message":{"content":"a\ud83d"},"finish_reason":"stop"}]}"#;
    assert_eq!(Turn::from_response::<OpenAi>(body).unwrap().text(), "a\u{fffd}");
}

#[test]
fn done_ends_a_turn_only_by_the_option_and_after_whole_calls() {
    let read = |arguments, option| {
        let mut events = events(&[(0, "", "f", arguments)]);
        events.pop();
        let mut reader = TurnReader::new::<OpenAi>().ends_at_done(option);
        reader.push((crate::sse(&events) + "data: [DONE]\n\n").as_bytes(), |_| ());
        reader.finish().map(|turn| calls(&turn)).map_err(|error| error.kind())
    };
    assert_eq!(read(r#"{"n":1}"#, true).unwrap(), [r#"? f {"n":1}"#]);
    for (arguments, option) in [(r#"{"n":1}"#, false), (r#"{"n":1"#, true), ("", true)] {
        assert_eq!(read(arguments, option), Err(kitn_cards::turn::TurnErrorKind::Dropped));
    }
}

#[test]
fn arguments_as_an_object() {
    let call = json!({"id": "a", "function": {"name": "f", "arguments": {"n": 1}}});
    let turn = read::<OpenAi>(&[chunk(json!({"tool_calls": [call]})), finish("stop")]).unwrap();
    assert_eq!(calls(&turn), [r#"a f {"n":1}"#]);
}

#[test]
fn held_fragments_are_passed_on_and_invented_ids_do_not_repeat() {
    let fragments = [(0, "", "f", "["), (0, "", "", "1]")];
    let (mut reader, mut seen) = (TurnReader::new::<OpenAi>(), Vec::new());
    for event in events(&fragments) {
        reader.push_event(&event, |delta| seen.push(format!("{delta:?}")));
    }
    let first = reader.finish().unwrap();
    let id = first.calls()[0].id();
    assert_eq!(seen, [format!("{:?}", Delta::Arguments { call: 0, id, name: "f", text: "[1]" })]);
    assert_ne!(id, turn(&fragments).calls()[0].id());
}

#[test]
fn reasoning_details_are_joined_under_their_signature() {
    let detail = |key: &str, text| {
        chunk(json!({"reasoning_details": [{"type": "reasoning.text", "index": 0, key: text}]}))
    };
    let events = [
        detail("text", "H"),
        detail("text", "m"),
        detail("signature", "s"),
        chunk(json!({"content": "Hi"})),
        finish("stop"),
    ];
    let messages = read::<OpenAi>(&events).unwrap().reply(|_| unreachable!());
    let whole = json!([{"type": "reasoning.text", "index": 0, "text": "Hm", "signature": "s"}]);
    assert_eq!(messages[0]["reasoning_details"], whole);
}

#[test]
fn reasoning_that_is_sent_in_two_places_is_joined_in_both() {
    let detail = |text| json!([{"type": "reasoning.text", "text": text, "index": 0}]);
    let thought =
        |text| chunk(json!({"content": "", "reasoning": text, "reasoning_details": detail(text)}));
    let said = chunk(json!({"content": "Hi"}));
    let turn = read::<OpenAi>(&[thought("a"), thought("b"), thought("c"), said, finish("stop")]);
    let message = json!({"role": "assistant", "content": "Hi", "reasoning": "abc", "reasoning_details": detail("abc")});
    assert_eq!(turn.unwrap().reply(|_| unreachable!()), [message]);
}

#[test]
fn responses_items_without_ids_and_with_late_arguments() {
    let item = |arguments| json!({"type": "function_call", "call_id": "a", "name": "f", "arguments": arguments});
    let added = json!({"type": "response.output_item.added", "output_index": 0, "item": item("")});
    let wrong =
        json!({"type": "response.function_call_arguments.delta", "output_index": 0, "delta": "{"});
    let completed = json!({"type": "response.completed", "response": {"output": []}});
    for done in [
        json!({"type": "response.function_call_arguments.done", "output_index": 0, "arguments": "[1]"}),
        json!({"type": "response.output_item.done", "output_index": 0, "item": item("[1]")}),
        json!({"type": "response.completed", "response": {"output": [item("[1]")]}}),
    ] {
        let turn =
            read::<OpenAiResponses>(&[added.clone(), wrong.clone(), done, completed.clone()]);
        assert_eq!(calls(&turn.unwrap()), ["a f [1]"]);
    }
}
