//! The cards on offer, and what is expected of their calls.

use kitn_cards::builtin::Link;
use kitn_cards::{Card, CardEnvelope, CardSet, CardThread, InvalidCard, Keyword};
use serde::{Deserialize, Serialize};

/// Show a note.
// Every field is optional, so whatever is salvaged from a call would pass for a note.
#[derive(Debug, PartialEq, Card, Serialize, Deserialize)]
#[card(resource_uri = "ui://app/note")]
pub(crate) struct Note {
    #[card(max_length = 20)]
    text: Option<String>,
    stars: Option<u8>,
}

/// Under a strict provider, one of these is strict and the other is not.
#[derive(Debug, CardSet)]
pub(crate) enum AppCard {
    Note(Note),
    #[card(non_strict)]
    Link(Link),
}

pub(crate) const WHOLE: &str = r#"{"text":"Buy milk","stars":3}"#;
pub(crate) const CUT_OFF: &str = r#"{"text":"Buy mi"#;

type Read = Option<Result<CardEnvelope<AppCard>, InvalidCard<AppCard>>>;

#[track_caller]
pub(crate) fn assert_whole(read: Read) {
    let envelope = read.expect("a card's tool").expect("a valid card");
    assert_eq!(envelope.id, "call_1");
    // An earlier card of the same id is neither revised nor taken for this one.
    let mut thread = CardThread::new();
    let earlier = AppCard::Note(Note { text: None, stars: None });
    thread.upsert(CardEnvelope::new("call_1", earlier)).unwrap();
    let added = thread.upsert(envelope).unwrap();
    assert_eq!(added.id, "call_1_2");
    let AppCard::Note(note) = &added.data else { panic!("not a note") };
    assert_eq!(*note, Note { text: Some("Buy milk".into()), stars: Some(3) });
}

#[track_caller]
pub(crate) fn assert_refused(read: Read) {
    let invalid = read.expect("a card's tool").expect_err("a cut-off call");
    assert_eq!((invalid.card_type(), invalid.id()), ("note", "call_1"));
    assert_eq!(invalid.issues()[0].keyword, Keyword::Syntax);
    assert!(invalid.into_card().is_err());
}
