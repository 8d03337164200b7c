//! Filling in a view's form as a user would.

use std::marker::PhantomData;

use fastrand::Rng;
use kitn_cards::view::{Control, Post, View};
use kitn_cards::{Card, CardEnvelope, CardEvent, EventKind, Issue};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::generate::{Generator, pick};

/// A card whose answer is of the shape `A`.
#[derive(Card, Serialize, Deserialize)]
#[serde(bound = "")]
#[card(answer = A)]
pub struct Ask<A: Card> {
    title: String,
    #[serde(skip)]
    answer: PhantomData<A>,
}

pub fn ask<A: Card>() -> CardEnvelope<Ask<A>> {
    CardEnvelope::new("id", Ask { title: format!("Enter: {}", A::TYPE), answer: PhantomData })
}

/// Instances that a browser's event can carry, whose free text is one of these.
pub fn instances<C: Card>(texts: &'static [&'static str]) -> impl Iterator<Item = Value> {
    let schema = crate::oracle::parse(C::SCHEMA);
    let generator = Generator::new(&schema).with_hook(move |schema, rng| {
        let is_free = ["pattern", "format", "enum", "const", "x-kai-schemes"]
            .iter()
            .all(|it| schema.get(it).is_none());
        let most = schema["maxLength"].as_u64().map_or(usize::MAX, |most| most as usize);
        (schema["type"] == "string" && is_free)
            .then(|| String::from_iter(pick(rng, texts).chars().take(most)).into())
    });
    let mut rng = Rng::with_seed(7);
    (0..400)
        .map(move |_| generator.valid(&mut rng))
        .filter(|instance| C::validate(instance).is_ok())
}

pub fn submission(view: &View, data: Value) -> CardEvent {
    CardEvent {
        kind: EventKind::Submit { data },
        card_id: view.id.clone(),
        revision: Some(view.revision),
    }
}

/// The names and values of the form once it holds this event's. A refusal keeps them there.
pub fn entries(mut view: View, event: &CardEvent) -> Vec<(String, String)> {
    view.refuse(event, &Issue::hard("is kept").into());
    let fields = view.form().into_iter().flat_map(|form| form.descendants());
    let entries = fields.flat_map(|field| {
        let values = match &field.control {
            Control::Rows { rows, .. } => vec![rows.len().to_string()],
            _ => field.entered.clone(),
        };
        values.into_iter().map(|value| (field.name.clone(), value))
    });
    entries.collect()
}

pub fn post(view: &View, press: &str, entries: &[(impl AsRef<str>, impl AsRef<str>)]) -> Post {
    let revision = view.revision.to_string();
    let own = [("card", &*view.id), ("revision", &revision), ("press", press)];
    let entries = entries.iter().map(|(name, value)| (name.as_ref(), value.as_ref()));
    Post::from_pairs(own.into_iter().chain(entries)).unwrap()
}
