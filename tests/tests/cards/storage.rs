//! What a release stored opens in every later one: never edit a file in `stored/`.

use std::time::UNIX_EPOCH;

use kitn_cards::builtin::{BuiltinCard, Confirm};
use kitn_cards::turn::{ToolResult, Turn};
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::parsed;

const THREAD_1: &str = include_str!("stored/thread-v1.json");
const THREAD_2: &str = include_str!("stored/thread-v2.json");

#[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
#[card(version = 2, answer = String, answer_with = Quote::take)]
struct Quote {
    item: String,
    #[card(server)]
    floor: ServerOnly<u32>,
}

impl Quote {
    fn take(&self, event: &EventKind) -> Result<Accepted<String>, AnswerError> {
        let EventKind::Action { action, .. } = event else { return Err(AnswerError::NotAnAnswer) };
        Accepted::submit(format!("{action} {}", self.item))
    }
}

/// A fixture has a line for each card, to be easy to read.
fn joined(fixture: &str) -> String {
    fixture.lines().collect()
}

#[test]
fn thread_version_1_opens_whole() {
    let open = |text: &str| serde_json::from_str::<CardThread<BuiltinCard>>(text);
    let thread = open(THREAD_1).unwrap();
    assert_eq!(thread.outdated().count(), 0);
    assert_eq!(serde_json::to_string(&thread).unwrap(), joined(THREAD_1));
    let later = open(&THREAD_1.replace(r#""version":1"#, r#""version":3"#)).unwrap_err();
    assert!(later.to_string().contains("format version 3"), "{later}");
    assert!(open(&THREAD_1.replace("c2", "c1")).unwrap_err().to_string().contains("two cards"));
}

#[test]
fn thread_version_2_opens_whole() {
    let mut thread: CardThread<Quote> = serde_json::from_str(THREAD_2).unwrap();
    assert_eq!(serde_json::to_string(&thread).unwrap(), joined(THREAD_2));
    let revised = thread.get("0_2").unwrap();
    assert_eq!((revised.revision(), revised.data.floor.get()), (2, Some(&900)));
    assert_eq!(thread.call_id("0_2"), Some("0"));
    assert_eq!(thread.answer("0"), Ok(Some("buy Lamp".to_owned())));

    let turn: Turn = serde_json::from_str(include_str!("stored/turn-v1.json")).unwrap();
    assert_eq!(thread.upsert(turn.calls()[0].card().unwrap().unwrap()).unwrap().id, "0");
}

#[test]
fn each_format_of_turn_opens_whole() {
    let (first, second) =
        (include_str!("stored/turn-v0.json"), include_str!("stored/turn-v1.json"));
    let turns = [first, second].map(|text| serde_json::from_str::<Turn>(text).unwrap());
    assert_eq!(turns[0], turns[1]);
    assert_eq!(json!(turns[1]), parsed(second));
    let reply = turns[0].reply(|_| ToolResult::awaiting_user());
    assert_eq!(reply[0]["tool_calls"][0]["function"]["arguments"], r#"{"item":"Lamp"}"#);
    let later = serde_json::from_str::<Turn>(&second.replace(r#""version":1"#, r#""version":2"#));
    assert!(later.unwrap_err().to_string().contains("format version 2"));
}

#[test]
fn message_pack_reads_back_what_it_wrote() {
    let mut thread: CardThread<BuiltinCard> = serde_json::from_str(THREAD_1).unwrap();
    let untitled = Confirm::new([builtin::Action::new("go", "Go").payload(1.5)]);
    thread.upsert(CardEnvelope::new("1", BuiltinCard::Confirm(untitled))).unwrap();
    thread.apply(&crate::action("go"), UNIX_EPOCH).unwrap();
    let quotes: CardThread<Quote> = serde_json::from_str(THREAD_2).unwrap();
    let turn: Turn = serde_json::from_str(include_str!("stored/turn-v1.json")).unwrap();

    let all = (thread.get("1").unwrap().clone(), thread, quotes, turn);
    for bytes in [rmp_serde::to_vec(&all), rmp_serde::to_vec_named(&all)] {
        assert_eq!(all, rmp_serde::from_slice(&bytes.unwrap()).unwrap());
    }
}

#[test]
fn a_version_that_no_card_has_is_stored_again_as_it_was() {
    let stored = r#"{"type":"link","id":"1","data":{},"version":0}"#;
    let card: kitn_cards::CardEnvelope = serde_json::from_str(stored).unwrap();
    assert_eq!(serde_json::to_string(&card).unwrap(), stored);
}
