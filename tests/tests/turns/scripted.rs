//! The `testing` module: what it streams is what each provider's reader gives back.

use std::collections::HashSet;
use std::panic::{UnwindSafe, catch_unwind};
use std::time::SystemTime;

use kitn_cards::builtin::{Action, Confirm};
use kitn_cards::testing::{self, Reply, ScriptedModel, assert_round_trip, assert_round_trip_with};
use kitn_cards::turn::{AnyProvider, Drafts, Turn, TurnError, TurnErrorKind};
use kitn_cards::{AnswerError, Applied, Card, CardData, CardEnvelope, CardThread, ServerOnly};
use kitn_cards_tests::requests::check_reply;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::calls;

const TEXT: &str = "Two \"lines\",\r\n\ndata: and 🦀 é.";

#[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
struct Order {
    #[card(min_length = 1)]
    note: String,
    gift: Option<bool>,
    lines: Vec<Line>,
    #[card(server)]
    cap: ServerOnly<u32>,
}

#[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Line {
    Item {
        sku: u32,
        #[card(server)]
        cents: Option<u32>,
    },
    Tags(HashSet<u8>),
}

fn order(note: &str) -> Order {
    let lines = vec![Line::Item { sku: 7, cents: Some(900) }];
    Order { note: note.into(), gift: None, lines, cap: 5.into() }
}

/// Reads the packets as they are, and checks that they read the same when split anywhere.
fn read(provider: AnyProvider, packets: &[Vec<u8>]) -> Result<Turn, TurnError> {
    let push = |packets: &mut dyn Iterator<Item = &[u8]>| {
        let mut reader = provider.reader();
        packets.for_each(|packet| reader.push(packet, |_| ()));
        reader.finish()
    };
    let whole = push(&mut packets.iter().map(Vec::as_slice));
    for size in [1, 7, usize::MAX] {
        let split = push(&mut packets.concat().chunks(size));
        assert_eq!(split.map_err(|it| it.to_string()), whole.clone().map_err(|it| it.to_string()));
    }
    whole
}

fn panic_of(run: impl FnOnce() + UnwindSafe) -> String {
    *catch_unwind(run).unwrap_err().downcast().unwrap()
}

#[test]
fn every_provider_reads_a_reply_back_exactly() {
    let arguments = [
        r#"{"a":[1,-2.5,{"b":null}],"":"","x.y['\"]":true,"é":"long enough 🦀\n to be split"}"#,
        r#"{"empty":[],"none":{}}"#,
        r#"{"n":340282366920938463463374607431768211455,"n":1.10}"#,
        "{}",
    ];
    for &provider in AnyProvider::ALL {
        for (reasoning, text, count) in [("", "", 0), (TEXT, TEXT, 0), ("", "", 1), ("Hm", TEXT, 4)]
        {
            let reply = Reply::new().reasoning(reasoning).text(text).usage(12, 34);
            let reply = arguments[..count].iter().fold(reply, |it, text| it.raw_call("f", *text));
            let turn = read(provider, &reply.stream(provider)).unwrap();
            let expected = (1..).zip(&arguments[..count]).map(|(n, it)| format!("call_{n} f {it}"));
            assert_eq!(calls(&turn), Vec::from_iter(expected), "{provider}");
            assert_eq!((turn.reasoning(), turn.text()), (reasoning, text), "{provider}");
            assert_eq!(turn.usage().map(|it| (it.input, it.output)), Some((12, 34)), "{provider}");
            check_reply(provider, &turn);
        }
    }
}

#[test]
fn a_card_is_called_without_its_server_fields_and_its_draft_grows() {
    for &provider in AnyProvider::ALL {
        let packets = Reply::new().call(&order(TEXT)).with_id("a").stream(provider);
        let arguments = json!({"note": TEXT, "lines": [{"sku": 7}]});
        assert_eq!(calls(&read(provider, &packets).unwrap()), [format!("a kai_order {arguments}")]);

        let (mut reader, mut drafts, mut changes) = (provider.reader(), Drafts::new::<Order>(), 0);
        reader
            .push(&packets.concat(), |delta| changes += usize::from(drafts.push(delta).is_some()));
        assert!(changes > 3, "{provider}");

        let invalid = read(provider, &Reply::new().call(&order("")).stream(provider)).unwrap();
        assert!(invalid.calls()[0].card::<Order>().unwrap().is_err());
    }
}

#[test]
fn each_fault_is_its_kind_of_error() {
    let said = Reply::new().reasoning("Hm").text(TEXT);
    let whole = said.clone().raw_call("f", r#"{"a":[]}"#);
    for &provider in AnyProvider::ALL {
        for (reply, text, begun) in [
            (Reply::new(), "", 0),
            (said.clone(), TEXT, 0),
            (whole.clone(), TEXT, 1),
            (whole.clone().call(&order(TEXT)), TEXT, 2),
        ] {
            for (reply, kind) in [
                (reply.clone().cut_off(), TurnErrorKind::CutOff),
                (reply.clone().dropped(), TurnErrorKind::Dropped),
                (reply.error("Overloaded"), TurnErrorKind::Provider),
            ] {
                let error = read(provider, &reply.stream(provider)).unwrap_err();
                let calls = error.unfinished_calls();
                assert_eq!(
                    (error.kind(), error.text(), calls.len()),
                    (kind, text, begun),
                    "{provider}"
                );
                assert_eq!(error.message() == Some("Overloaded"), kind == TurnErrorKind::Provider);
                let last = calls.last().map_or("", |call| &call.partial_arguments);
                assert!(serde_json::from_str::<Value>(last).is_err(), "{provider}: {last}");
            }
        }
    }
}

#[test]
fn malformed_arguments_arrive_as_they_are_except_from_gemini() {
    for &provider in AnyProvider::ALL {
        let turn = read(provider, &Reply::new().raw_call("f", "{'a': 1}").stream(provider));
        match provider {
            AnyProvider::Gemini => assert_eq!(turn.unwrap_err().kind(), TurnErrorKind::BadCall),
            _ => assert_eq!(calls(&turn.unwrap()), ["call_1 f {'a': 1}"]),
        }
    }
}

#[test]
fn a_script_is_read_from_json_and_played_in_order() {
    let script: Vec<Reply> = serde_json::from_value(json!([
        {"text": "Hi", "calls": [{"name": "f", "arguments": {"a": 1}}], "usage": {"input": 1}},
        {"calls": [{"name": "g", "arguments": "{}"}]},
    ]))
    .unwrap();
    assert_eq!(script[0], Reply::new().text("Hi").raw_call("f", r#"{"a":1}"#).usage(1, 0));
    assert!(serde_json::from_value::<Reply>(json!({"txet": "Hi"})).is_err());

    let (model, provider) = (ScriptedModel::new(script), AnyProvider::OpenAi);
    let ask = |request| calls(&read(provider, &model.respond(provider, &request)).unwrap());
    assert_eq!((ask("one"), model.is_finished()), (vec![r#"call_1 f {"a":1}"#.to_owned()], false));
    assert_eq!((ask("two"), model.is_finished()), (vec!["call_2 g {}".to_owned()], true));
    assert_eq!(
        panic_of(|| drop(ask("three"))),
        "the script has run out: it has no reply to request 3:\n\"three\""
    );
    assert_eq!(model.requests(), ["one", "two"]);
}

#[test]
fn events_are_what_a_browser_sends() {
    let (mut thread, now) = (CardThread::new(), SystemTime::UNIX_EPOCH);
    for label in ["Go", "Go on"] {
        thread.upsert(CardEnvelope::new("1", Confirm::new([Action::new("go", label)]))).unwrap();
    }
    let go = testing::action("1", "go");
    assert!(matches!(thread.apply(&go, now), Err(AnswerError::Stale { .. })));
    assert!(matches!(thread.apply(&go.with_revision(2), now), Ok(Applied::Answered(_))));
    assert_eq!(
        json!([testing::submit("1", &[2]), testing::dismiss("1"), testing::reopen("1")]),
        json!([
            {"kind": "submit", "data": [2], "cardId": "1"},
            {"kind": "dismiss", "cardId": "1"},
            {"kind": "reopen", "cardId": "1"},
        ])
    );
}

#[test]
fn a_round_trip_names_the_step_that_fails() {
    #[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
    #[card(check_in_context = Cached::is_allowed)]
    struct Cached {
        #[serde(skip)]
        hits: u8,
    }

    impl Cached {
        fn is_allowed(&self, is_allowed: &bool) -> Result<(), &'static str> {
            is_allowed.then_some(()).ok_or("is not allowed")
        }
    }

    assert_round_trip(&order("Soon"));
    assert_round_trip(&Order { lines: vec![Line::Tags((0..50).collect())], ..order("Soon") });
    assert_round_trip_with(&Cached { hits: 0 }, &true);
    let invalid = panic_of(|| assert_round_trip(&order("")));
    assert!(invalid.starts_with("the order card is not valid:\n") && invalid.contains("note"));
    let lossy = panic_of(|| assert_round_trip_with(&Cached { hits: 1 }, &true));
    assert!(lossy.contains("being written and read:\nbefore: Cached {\n    hits: 1"), "{lossy}");
}
