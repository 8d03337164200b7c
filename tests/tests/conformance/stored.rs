//! What each release stored.

use std::fs;

use kitn_cards::CardThread;
use kitn_cards::builtin::BuiltinCard;
use kitn_cards::turn::{ToolResult, Turn};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{data, load};

fn releases() -> Vec<String> {
    let folders = fs::read_dir(data("stored")).unwrap();
    let releases = Vec::from_iter(folders.map(|it| it.unwrap().file_name().into_string().unwrap()));
    assert!(!releases.is_empty());
    releases
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn every_thread_opens_whole() {
    for release in releases() {
        let path = format!("stored/{release}/thread.json");
        let (thread, stored): (CardThread<BuiltinCard>, Value) = (load(&path), load(&path));
        assert_eq!(json!(thread).to_string(), stored.to_string());
        assert_eq!(json!(Vec::from_iter(thread.iter())), stored["cards"]);
        assert_eq!(json!(load::<CardThread>(&path)), stored);
        for card in thread.iter() {
            let is_answered = json!(card)["resolution"]["kind"]
                .as_str()
                .is_some_and(|kind| ["action", "submit"].contains(&kind));
            assert_eq!(thread.answer(&card.id).unwrap().is_some(), is_answered, "{}", card.id);
        }
    }
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn every_turn_gives_the_reply_that_it_gave() {
    #[derive(Deserialize)]
    struct Sample {
        turn: Turn,
        reply: Vec<Value>,
    }
    for release in releases() {
        for Sample { turn, reply } in load::<Vec<Sample>>(&format!("stored/{release}/turns.json")) {
            assert_eq!(turn.reply(|_| ToolResult::awaiting_user()), reply);
            assert_eq!(serde_json::from_value::<Turn>(json!(turn)).unwrap(), turn);
        }
    }
}
