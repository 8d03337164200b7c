//! The views of the seven built-in cards.

mod form;
mod media;
mod questions;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::{Button, Layout, Phrase, Press};
use crate::base::text::unescape;
use crate::builtin::{Artifact, BuiltinCard, Choice, Confirm, Embed, Form, Link, Tasks};
use crate::read::index::properties;
use crate::schema::{Members, Node, Peeled, Shape};
use crate::{CardData, CardSet};

pub(super) fn node_of(card_type: &str) -> Option<&'static Node<'static>> {
    BuiltinCard::CARDS.iter().find(|card| card.card_type == card_type).map(|card| card.node)
}

/// The layout of a built-in card or of its draft. It goes by the tree, since an app may have a card
/// of its own called `confirm`.
pub(super) fn layout(node: &'static Node<'static>, data: impl Fn() -> Value) -> Option<Layout> {
    fn of<C: CardData + DeserializeOwned>(
        id: u64,
        data: &dyn Fn() -> Value,
        layout: fn(C) -> Layout,
    ) -> Option<Layout> {
        let mut data = (type_id(C::NODE) == Some(id)).then(data)?;
        complete(&mut data, &Peeled::of(C::NODE, None));
        serde_json::from_value(data).ok().map(layout)
    }

    let id = type_id(node)?;
    of::<Confirm>(id, &data, questions::confirm)
        .or_else(|| of::<Choice>(id, &data, questions::choice))
        .or_else(|| of::<Tasks>(id, &data, questions::tasks))
        .or_else(|| of::<Form>(id, &data, form::form))
        .or_else(|| of::<Link>(id, &data, media::link))
        .or_else(|| of::<Embed>(id, &data, media::embed))
        .or_else(|| of::<Artifact>(id, &data, media::artifact))
}

fn type_id(node: &Node<'_>) -> Option<u64> {
    match node.shape {
        Shape::Same(inner) => type_id(inner),
        Shape::Named(link) => Some(link.id),
        _ => None,
    }
}

/// Gives a draft an empty value for each required member that has not come yet.
fn complete(data: &mut Value, peeled: &Peeled<'static>) {
    match (data, peeled.shape) {
        (Value::Array(items), Shape::Array(item)) => {
            items.iter_mut().for_each(|own| complete(own, &peeled.item(item, None)));
        }
        (Value::Object(members), Shape::Object(_)) => {
            for property in properties(&Members::of(peeled.shape, 0)) {
                let (key, peeled) = (unescape(property.name), Peeled::property(property, None));
                let empty = match peeled.shape {
                    _ if let Some(value) = members.get_mut(&key) => {
                        complete(value, &peeled);
                        continue;
                    }
                    _ if peeled.is_optional(property) => continue,
                    Shape::Array(_) => Value::Array(Vec::new()),
                    Shape::Map { .. } => Value::Object(<_>::default()),
                    Shape::Literals(all) => all.values.last().map(|it| it.value).into(),
                    _ => "".into(),
                };
                members.insert(key, empty);
            }
        }
        _ => {}
    }
}

/// A model's text, unless it is blank.
fn text(text: Option<String>) -> Option<Phrase> {
    text.filter(|text| !text.trim().is_empty()).map(Phrase::Text)
}

fn dismiss(is_offered: bool) -> Option<Button> {
    is_offered.then(|| Button::new(Phrase::Dismiss, Press::Dismiss))
}
