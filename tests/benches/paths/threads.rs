//! A thread of 100 cards and one of 10,000, beside the same JSON as a `Value`.

use std::hint::black_box;
use std::time::SystemTime;

use kitn_cards::builtin::{Action, Confirm, Tasks};
use kitn_cards::{Card, CardEnvelope, CardEvent, CardThread};
use serde_json::{Value, from_str, from_value, json, to_string};

use crate::answers::tasks;
use crate::cards::{AppCard, Survey, survey};
use crate::table::Table;

/// A card, and an event that resolves it.
fn exchange(index: usize) -> (CardEnvelope<AppCard>, CardEvent) {
    let (card, mut event) = match index % 3 {
        0 => (
            AppCard::Confirm(Confirm::new([
                Action::new("send", "Send").payload(index),
                Action::new("wait", "Wait"),
            ])),
            json!({"kind": "action", "action": "send"}),
        ),
        1 => (
            AppCard::Tasks(Tasks::validate(&tasks(4)).unwrap()),
            json!({"kind": "submit", "data": {"selected": ["step-1", "step-3"]}}),
        ),
        _ => (AppCard::Survey(Survey::validate(&survey(1)).unwrap()), json!({"kind": "dismiss"})),
    };
    let id = format!("call_{index}");
    event["cardId"] = id.clone().into();
    (CardEnvelope::new(id, card), from_value(event).unwrap())
}

pub(crate) fn table() -> Table {
    let mut table = Table::new("Threads (µs)");
    for cards in [100, 10_000] {
        let (exchanges, now) = (Vec::from_iter((0..cards).map(exchange)), SystemTime::now());
        let fill = || {
            let mut thread = CardThread::new();
            for (card, event) in black_box(&exchanges) {
                thread.upsert(card.clone()).unwrap();
                thread.apply(event, now).unwrap();
            }
            thread
        };
        let thread = fill();
        let text = to_string(&thread).unwrap();
        let (value, name) =
            (from_str::<Value>(&text).unwrap(), |verb| format!("{verb} {cards} cards"));

        table.add(
            &name("add and resolve"),
            text.len(),
            fill,
            ("cloning a `Value`", || value.clone()),
        );
        let other = ("writing a `Value`", || to_string(black_box(&value)).unwrap());
        table.add(&name("store"), text.len(), || to_string(black_box(&thread)).unwrap(), other);
        let other = ("parsing a `Value`", || from_str::<Value>(black_box(&text)).unwrap());
        let open = || from_str::<CardThread<AppCard>>(black_box(&text)).unwrap();
        table.add(&name("open"), text.len(), open, other);
    }
    table
}
