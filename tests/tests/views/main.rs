//! What a person sees of a card, and what their form sends back.

mod builtins;
mod derived;
mod html;
mod shapes;

use std::time::SystemTime;

use kitn_cards::view::View;
use kitn_cards::{CardEnvelope, CardSet, CardThread};
use kitn_cards_tests::forms::post;
use serde_json::{Value, json};

/// Posts to a card. Gives what is then drawn, and the recorded resolution.
fn press<S: CardSet>(card: S, button: &str, entries: &[(&str, &str)]) -> (View, Value) {
    let mut thread = CardThread::new();
    let mut view = View::of(thread.upsert(CardEnvelope::new("id", card)).unwrap());
    let Some(event) = view.read(&post(&view, button, entries)) else { return (view, Value::Null) };
    match thread.apply(&event, SystemTime::now()) {
        Ok(_) => view = View::of(thread.get("id").unwrap()),
        Err(error) => view.refuse(&event, &error),
    }
    (view, json!(thread.get("id").unwrap().resolution))
}

fn card<C: kitn_cards::Card>(data: Value) -> C {
    C::validate(&data).unwrap()
}
