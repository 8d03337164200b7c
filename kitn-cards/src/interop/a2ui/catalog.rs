//! A set as a custom catalog, for a front end that has a component for each card.

use std::fmt;
use std::marker::PhantomData;

use serde_json::{Map, Value, json};

use super::Surface;
use super::component::{Binding, Component, Event, Kind, OnClick};
use crate::card::set::{CardBuilder, build};
use crate::view::javascript;
use crate::{Card, CardEnvelope, CardSet};

/// The cards of `S` as an A2UI catalog. Each is a component, named by its type.
///
/// | Property | Holds |
/// |---|---|
/// | `card` | the envelope. A draft's has only `type`, `id` and the `data` so far |
/// | `isDraft` | whether the model is still writing it |
/// | `problems` | why the last answer was refused, as lines of plain text |
/// | `event` | where the component writes its [event](crate::EventKind), such as `{"kind": "dismiss"}` |
/// | `action` | what it calls then, to send that |
///
/// ```
/// use kitn_cards::CardEnvelope;
/// use kitn_cards::a2ui::Catalog;
/// use kitn_cards::builtin::Link;
///
/// let catalog = Catalog::<Link>::new("https://example.com/cards/1");
/// assert!(catalog.to_json()["components"]["link"].is_object());
///
/// let card = CardEnvelope::new("1", Link::new("https://example.com"));
/// assert_eq!(catalog.surface(&card, &[])?.messages().len(), 3);
/// # Ok::<(), serde_json::Error>(())
/// ```
pub struct Catalog<S> {
    id: String,
    set: PhantomData<fn() -> S>,
}

impl<S> fmt::Debug for Catalog<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Catalog").field(&self.id).finish()
    }
}

impl<S> Clone for Catalog<S> {
    fn clone(&self) -> Self {
        Self { id: self.id.clone(), set: PhantomData }
    }
}

impl<S: CardSet> Catalog<S> {
    /// With the id that the renderer knows it by. That is a URL by custom, and is never fetched.
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), set: PhantomData }
    }

    /// Its id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The catalog's document. Retired cards are in it too, since they are still drawn.
    pub fn to_json(&self) -> Value {
        let (mut components, mut definitions) = (Map::new(), Map::new());
        for card_type in S::CARDS.iter().chain(S::RETIRED).map(|card| card.card_type) {
            let schema = build::<S, _>(card_type, SchemaOf).expect("the set has its own cards");
            let schema = serde_json::from_str(schema).expect("a derived schema is JSON");
            let name = format!("card.{card_type}");
            components.insert(card_type.to_owned(), component(card_type, &name));
            hoist(schema, &name, &mut definitions);
        }
        let each = components.keys().map(|name| json!({"$ref": format!("#/components/{name}")}));
        definitions.extend([
            ("theme".to_owned(), json!({"type": "object"})),
            ("anyComponent".to_owned(), json!({"oneOf": Value::from_iter(each)})),
            ("anyFunction".to_owned(), json!({"not": {}})),
        ]);
        json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "catalogId": self.id,
            "components": components,
            "$defs": definitions,
        })
    }

    /// A card's surface, with any [problems](crate::view::View::problem_lines) of its last answer.
    ///
    /// # Errors
    ///
    /// If the card does not serialise.
    pub fn surface(
        &self,
        card: &CardEnvelope<S>,
        problems: &[String],
    ) -> Result<Surface, serde_json::Error> {
        let envelope = javascript::write(card)?.root().to_value();
        Ok(self.bind(card.card_type(), &card.id, Some(card.revision()), envelope, problems))
    }

    /// The surface of a card that is still being written.
    pub fn draft(&self, card_type: &str, id: &str, data: &Value) -> Surface {
        let data = javascript::write(data).map(|json| json.root().to_value()).unwrap_or_default();
        self.bind(card_type, id, None, json!({"type": card_type, "id": id, "data": data}), &[])
    }

    /// The envelope goes in the data model. Inside a component, a model's `{"path": ..}` would be
    /// read as a binding.
    fn bind(
        &self,
        card_type: &str,
        id: &str,
        revision: Option<u32>,
        envelope: Value,
        problems: &[String],
    ) -> Surface {
        let event = Binding::to("/event");
        let root = Kind::Custom {
            component: card_type.to_owned(),
            card: Binding::to("/card"),
            is_draft: revision.is_none(),
            problems: Binding::to("/problems"),
            event: event.clone(),
            // No card has the revision 0, so an answer to a draft is refused.
            action: OnClick::Event(Event::CardEvent { revision: revision.unwrap_or(0), event }),
        };
        Surface {
            revision: revision.unwrap_or(0),
            id: id.to_owned(),
            catalog_id: self.id.clone(),
            components: vec![Component::new("root", root)],
            data: Map::from_iter([("card".into(), envelope), ("problems".into(), problems.into())]),
        }
    }
}

struct SchemaOf;

impl<S> CardBuilder<S> for SchemaOf {
    type Output = &'static str;

    fn card<C: Card>(self, _: impl FnOnce(C) -> S) -> &'static str {
        C::SCHEMA
    }
}

fn component(card_type: &str, definition: &str) -> Value {
    let common = |name: &str| {
        let document = "https://a2ui.org/specification/v0_9/common_types.json";
        json!({"$ref": format!("{document}#/$defs/{name}")})
    };
    let envelope = json!({
        "type": "object",
        "properties": {
            "type": {"const": card_type},
            "id": {"type": "string"},
            "data": {"$ref": format!("#/$defs/{definition}")},
        },
        "required": ["type", "id", "data"],
    });
    json!({
        "type": "object",
        "allOf": [common("ComponentCommon"), {
            "type": "object",
            "properties": {
                "component": {"const": card_type},
                "card": {"anyOf": [common("DataBinding"), envelope]},
                "isDraft": {"type": "boolean"},
                "problems": common("DynamicStringList"),
                "event": common("DynamicValue"),
                "action": common("Action"),
            },
            "required": ["component", "card"],
        }],
        "unevaluatedProperties": false,
    })
}

/// Moves a schema and its definitions into the catalog's, where two cards' names cannot meet.
fn hoist(mut schema: Map<String, Value>, name: &str, definitions: &mut Map<String, Value>) {
    schema.retain(|key, _| key != "$schema" && key != "$id");
    repoint(&mut schema, name);
    if let Some(Value::Object(own)) = schema.shift_remove("$defs") {
        definitions.extend(own.into_iter().map(|(key, it)| (format!("{name}.{key}"), it)));
    }
    definitions.insert(name.to_owned(), schema.into());
}

fn repoint(schema: &mut Map<String, Value>, name: &str) {
    for (keyword, value) in schema {
        let inner = match (&**keyword, value) {
            ("$ref", Value::String(target)) => {
                *target = match target.strip_prefix("#/$defs/") {
                    Some(key) => format!("#/$defs/{name}.{key}"),
                    None => format!("#/$defs/{name}{}", target.trim_start_matches('#')),
                };
                continue;
            }
            // These hold data, where `$ref` is a key like any other.
            ("const" | "default" | "enum" | "examples", _) => continue,
            ("$defs" | "properties" | "patternProperties", Value::Object(named)) => {
                Vec::from_iter(named.values_mut())
            }
            (_, Value::Array(items)) => Vec::from_iter(items),
            (_, value) => vec![value],
        };
        inner.into_iter().filter_map(Value::as_object_mut).for_each(|it| repoint(it, name));
    }
}
