//! What a browser sends about a card, and a stored thread: `[card, event or tool message, ..]`.
//! The first byte picks the card's type.
#![no_main]

use std::time::{Duration, SystemTime};

use kitn_cards::builtin::FormValues;
use kitn_cards::{
    Applied, CardEnvelope, CardEvent, CardResolution, CardSet, CardThread, EventKind, ag_ui,
};
use kitn_cards_fuzz::cards::{AnyCard, tool_name};
use kitn_cards_fuzz::{json, target};
use serde::Deserialize;
use serde_json::Value;

target!(check, "events.txt");

type Thread = CardThread<AnyCard>;

fn check(choice: usize, text: &[u8]) {
    if let Ok(thread) = serde_json::from_slice::<Thread>(text) {
        return assert_stores(&thread);
    }
    let Ok(parts) = serde_json::from_slice::<Vec<Value>>(text) else { return };
    let Some((card, events)) = parts.split_first() else { return };
    let Some(Ok(card)) = AnyCard::from_tool_call(&tool_name(choice), card, "1") else { return };
    let mut thread = Thread::new().stale_after(Duration::from_secs(2));
    thread.upsert(card).unwrap();
    for (event, second) in events.iter().filter_map(event).zip(0..) {
        assert_eq!(event, CardEvent::deserialize(json(&event)).unwrap());
        apply(&mut thread, &event, SystemTime::UNIX_EPOCH + Duration::from_secs(second));
    }
    assert_stores(&thread);
}

fn event(value: &Value) -> Option<CardEvent> {
    match ag_ui::ToolMessage::deserialize(value) {
        Ok(message) => message.to_event().ok(),
        Err(_) => CardEvent::deserialize(value).ok(),
    }
}

fn apply(thread: &mut Thread, event: &CardEvent, now: SystemTime) {
    let before = thread.get("1").unwrap().clone();
    let applied = thread.apply(event, now);
    let after = thread.get("1").unwrap().clone();
    if is_final(&before) || applied.is_err() {
        assert_eq!(before, after);
    }
    let Ok(Applied::Answered(answer)) = applied else { return };
    assert_eq!(json(&answer), json(before.answer(event).unwrap()));
    if is_final(&after) {
        assert!(matches!(thread.apply(event, now), Ok(Applied::Unchanged)), "answered twice");
        let stored: Thread = serde_json::from_value(json(&*thread)).unwrap();
        assert_eq!(json(&answer), json(stored.answer("1").unwrap()));
    }
    // What was recorded is itself an answer, and the same one, unless it masks a password.
    if let Some(CardResolution::Submit { data, .. }) = after.resolution
        && !data.to_string().contains("••••••")
    {
        if let AnyCard::Form(form) = &before.data {
            assert_eq!(form.check(&data).map(|FormValues(values)| values.into()), Ok(data.clone()));
        }
        let again = CardEvent { kind: EventKind::Submit { data }, ..event.clone() };
        assert_eq!(json(answer), json(before.answer(&again).unwrap()));
    }
}

fn is_final(card: &CardEnvelope<AnyCard>) -> bool {
    !matches!(card.resolution, None | Some(CardResolution::Dismissed { .. }))
}

fn assert_stores(thread: &Thread) {
    let stored = serde_json::to_string(thread).unwrap();
    assert_eq!(*thread, serde_json::from_str(&stored).unwrap(), "{stored}");
}
