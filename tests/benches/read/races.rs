//! One row of each table. Ours is always first, and every contestant's answer is checked once.

use std::hint::black_box;
use std::time::Duration;

use jsonschema::json::JsonText;
use kitn_cards::{Arguments, CardEnvelope, CardSet, InvalidCard};
use serde_json::Value;

use crate::peers::{Generated, Peers};
use crate::support::{Contestant, race};

const BUDGET: Duration = Duration::from_millis(450);

fn ours<'a, C: Generated>(
    arguments: impl Into<Arguments<'a>>,
) -> Result<CardEnvelope<C>, InvalidCard<C>> {
    C::from_tool_call(black_box(C::TOOL_NAME), black_box(arguments), black_box("call_1")).unwrap()
}

fn parse(text: &str) -> Value {
    serde_json::from_str(black_box(text)).unwrap()
}

/// Checks that all read the same card, and that ours needed no repair.
fn assert_agreed<C: Generated + PartialEq>(
    ours: Result<CardEnvelope<C>, InvalidCard<C>>,
    peers: &[Option<C>],
) {
    let ours = ours.unwrap_or_else(|invalid| panic!("{}: {}", C::TYPE, invalid.issues()));
    assert!(ours.repairs().is_empty(), "{} was repaired", C::TYPE);
    for (index, peer) in peers.iter().enumerate() {
        assert!(peer.as_ref() == Some(&ours.data), "peer {index} disagrees on {}", C::TYPE);
    }
}

/// The last time is the floor: cloning and dropping the card, which allocates as any reader must.
pub(crate) fn valid_text<C: Generated + Clone + PartialEq>(peers: &Peers, text: &str) -> [f64; 6] {
    let typed = |value| serde_json::from_value::<C>(value).ok();
    let by_value = || Some(parse(text)).filter(|value| peers.value.is_valid(value)).and_then(typed);
    let by_macro = || Some(parse(text)).filter(C::is_valid).and_then(typed);
    let bare = || serde_json::from_str::<C>(black_box(text)).ok();
    let by_text = || {
        let document = JsonText::parse(black_box(text.as_bytes())).ok()?;
        peers.text.is_valid(document.root()).then(bare)?
    };
    assert_agreed(ours(text), &[by_value(), by_macro(), by_text(), bare()]);
    let card = bare();
    let contestants = [
        Contestant::new(|| ours::<C>(text)),
        Contestant::new(by_value),
        Contestant::new(by_macro),
        Contestant::new(by_text),
        Contestant::new(bare),
        Contestant::new(|| black_box(&card).clone()),
    ];
    race(contestants, BUDGET)
}

pub(crate) fn invalid_text<C: Generated>(peers: &Peers, text: &str, faults: usize) -> [f64; 4] {
    let by_value = || peers.value_errors(&parse(text));
    let by_macro = || C::errors(&parse(text));
    let by_text = || peers.text_errors(black_box(text));
    let found = ours::<C>(text).err().map_or(0, |invalid| invalid.issues().len());
    let found = [found, by_value().len(), by_macro().len(), by_text().len()];
    assert!(found.iter().all(|found| *found >= faults), "{}: {found:?} issues", C::TYPE);
    let contestants = [
        Contestant::new(|| ours::<C>(text)),
        Contestant::new(by_value),
        Contestant::new(by_macro),
        Contestant::new(by_text),
    ];
    race(contestants, BUDGET)
}

/// The peers deserialise from the reference, so nobody clones the value.
pub(crate) fn valid_value<C: Generated + PartialEq>(peers: &Peers, value: &Value) -> [f64; 3] {
    let typed = || C::deserialize(black_box(value)).ok();
    let by_value = || peers.value.is_valid(black_box(value)).then(typed)?;
    let by_macro = || C::is_valid(black_box(value)).then(typed)?;
    assert_agreed(ours(value), &[by_value(), by_macro()]);
    let contestants = [
        Contestant::new(|| ours::<C>(value)),
        Contestant::new(by_value),
        Contestant::new(by_macro),
    ];
    race(contestants, BUDGET)
}
