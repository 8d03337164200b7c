//! A card as components and data, and the messages that bring a renderer up to date.

use std::collections::HashMap;

use serde_json::{Map, Value};

use super::{Component, Message};

/// One card, drawn: from a view with [`of`](Self::of), or by a [`Catalog`](super::Catalog).
#[derive(Debug, Clone, PartialEq)]
pub struct Surface {
    pub(super) id: String,
    pub(super) catalog_id: String,
    pub(super) revision: u32,
    pub(super) components: Vec<Component>,
    /// No key needs escaping in a JSON Pointer.
    pub(super) data: Map<String, Value>,
}

impl Surface {
    /// Its id, which is the card's.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The messages that draw it in a renderer that does not have it.
    pub fn messages(&self) -> Vec<Message> {
        let (surface_id, catalog_id) = (self.id.clone(), self.catalog_id.clone());
        let create = Message::CreateSurface { surface_id, catalog_id };
        [create].into_iter().chain(self.changes(None)).collect()
    }

    /// The data goes first, so that no component is drawn without its own.
    fn changes(&self, earlier: Option<&Self>) -> Vec<Message> {
        let set = |key: &str, value| Message::UpdateDataModel {
            surface_id: self.id.clone(),
            path: format!("/{key}"),
            value,
        };
        // What the user has entered goes by position, so a revision starts the form again.
        let keeps_keys = |it: &&Self| {
            it.revision == self.revision && it.data.keys().all(|key| self.data.contains_key(key))
        };
        let mut messages = match earlier.filter(keeps_keys) {
            None => vec![set("", self.data.clone().into())],
            Some(earlier) => (self.data.iter())
                .filter(|(key, value)| earlier.data.get(*key) != Some(value))
                .map(|(key, value)| set(key, value.clone()))
                .collect(),
        };
        let known = earlier.iter().flat_map(|it| &it.components).map(|it| (it.id(), it));
        let known = HashMap::<_, _>::from_iter(known);
        let changed = self.components.iter().filter(|it| known.get(it.id()) != Some(it));
        let components = Vec::from_iter(changed.cloned());
        if !components.is_empty() {
            messages.push(Message::UpdateComponents { surface_id: self.id.clone(), components });
        }
        messages
    }
}

/// What one renderer has been sent, so that it gets only changes. Keep it for a response, or for a
/// connection.
///
/// A renderer throws if a live surface is created again, and an earlier response may have created
/// it. So a surface that this has not seen is deleted first, which renderers allow for any id.
///
/// ```
/// use kitn_cards::CardEnvelope;
/// use kitn_cards::a2ui::{Surface, Surfaces};
/// use kitn_cards::builtin::Link;
/// use kitn_cards::view::View;
///
/// let view = View::of(&CardEnvelope::new("1", Link::new("https://example.com")));
/// let mut surfaces = Surfaces::new();
/// assert_eq!(surfaces.draw(Surface::of(&view)).len(), 4);
/// assert_eq!(surfaces.draw(Surface::of(&view)), []);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Surfaces {
    live: HashMap<String, Live>,
}

#[derive(Debug, Clone)]
enum Live {
    Drawn(Surface),
    /// On the catalog of this id, with contents that are not known.
    Assumed(String),
}

impl Surfaces {
    /// For a renderer of which nothing is known.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says that the renderer has this surface, as it must if a click came from it. The next
    /// [`draw`](Self::draw) then replaces all its contents, and it keeps its place on the screen.
    pub fn assume_live(&mut self, id: &str, catalog_id: &str) {
        self.live.insert(id.to_owned(), Live::Assumed(catalog_id.to_owned()));
    }

    /// The messages that make the renderer show this surface.
    pub fn draw(&mut self, surface: Surface) -> Vec<Message> {
        let messages = match self.live.get(&surface.id) {
            Some(Live::Drawn(it)) if it.catalog_id == surface.catalog_id => {
                surface.changes(Some(it))
            }
            Some(Live::Assumed(id)) if *id == surface.catalog_id => surface.changes(None),
            _ => [self.delete(&surface.id)].into_iter().chain(surface.messages()).collect(),
        };
        self.live.insert(surface.id.clone(), Live::Drawn(surface));
        messages
    }

    /// The message that takes a surface down.
    pub fn delete(&mut self, id: &str) -> Message {
        self.live.remove(id);
        Message::DeleteSurface { surface_id: id.to_owned() }
    }
}
