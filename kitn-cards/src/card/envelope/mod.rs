//! A card as the front end takes it.

mod data;
mod part;
mod resolution;
mod timestamp;

use serde::de::Error as _;
use serde::ser::SerializeStruct;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

pub(crate) use data::Data;
pub use data::EnvelopeData;
use data::Write;
use part::Part;
pub use resolution::CardResolution;
pub use timestamp::Timestamp;

use crate::card::set::read_member;
use crate::read::Options;
use crate::schema::Node;
use crate::{CardData, CardSet, Issue, Issues, Limits, Repair};

/// A card with its id: `{"type", "id", "data"}`, and perhaps `"title"` and `"resolution"`.
///
/// `T` is a [`Card`](crate::Card), a [`CardSet`], or `Value` for a card of any type.
///
/// Serialising leaves out every field that is `None`, whatever its serde attributes, because the
/// front end breaks on `null`. Deserialising takes whatever `T` can hold, so that what you stored
/// always opens: call [`validate`](Self::validate) on an envelope from anywhere else.
#[derive(Debug, Clone)]
pub struct CardEnvelope<T = Value> {
    /// Empty for typed data, which knows its own.
    card_type: String,
    /// The tool call's id. An envelope with the same id replaces this one.
    pub id: String,
    /// The card.
    pub data: T,
    /// A heading around the card. It belongs to the app: the model is never offered it.
    pub title: Option<String>,
    /// How the card ended, once it has.
    pub resolution: Option<CardResolution>,
    repairs: Vec<Repair>,
}

impl<S: CardSet> CardEnvelope<S> {
    /// Wraps a card that the app made.
    pub fn new(id: impl Into<String>, card: S) -> Self {
        Self {
            card_type: String::new(),
            id: id.into(),
            data: card,
            title: None,
            resolution: None,
            repairs: Vec::new(),
        }
    }

    /// Checks a card that did not come from a tool call against all of its rules.
    pub fn validate(&self) -> Result<(), Issues> {
        // As text, which holds any integer.
        let data = serde_json::to_string(&Data(&self.data))
            .map_err(|error| Issue::hard(error.to_string()))?;
        let limits = Limits { bytes: usize::MAX, ..Limits::DEFAULT };
        read_member::<S>(self.card_type(), (&data).into(), Options::EXACT, &limits)
            .valid()
            .map(drop)
    }

    /// The same envelope with its data as JSON. It fails where serialising would, and on an
    /// integer that a `Value` cannot hold.
    pub fn to_untyped(&self) -> Result<CardEnvelope, serde_json::Error> {
        let data = self.data.visit(Write)?.root().to_exact_value()?;
        let untyped = CardEnvelope::untyped(self.card_type(), &self.id, data);
        Ok(CardEnvelope {
            title: self.title.clone(),
            resolution: self.resolution.clone(),
            ..untyped
        })
    }
}

impl CardEnvelope {
    /// Wraps data of any card type, unchecked.
    pub fn untyped(card_type: impl Into<String>, id: impl Into<String>, data: Value) -> Self {
        Self {
            card_type: card_type.into(),
            id: id.into(),
            data,
            title: None,
            resolution: None,
            repairs: Vec::new(),
        }
    }
}

impl<T: EnvelopeData> CardEnvelope<T> {
    #[inline]
    pub(crate) fn read(card_type: &str, id: String, data: T, repairs: Vec<Repair>) -> Self {
        let card_type =
            if data.own_type().is_some() { String::new() } else { card_type.to_owned() };
        Self { card_type, id, data, title: None, resolution: None, repairs }
    }

    /// The envelope's `type`, such as `"confirm"`.
    pub fn card_type(&self) -> &str {
        self.data.own_type().unwrap_or(&self.card_type)
    }

    /// Sets the title.
    #[must_use]
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: Some(title.into()), ..self }
    }

    /// What was repaired when the tool call was read. It is neither serialised nor compared.
    pub fn repairs(&self) -> &[Repair] {
        &self.repairs
    }
}

impl<T: PartialEq> PartialEq for CardEnvelope<T> {
    fn eq(&self, other: &Self) -> bool {
        let Self { card_type, id, data, title, resolution, repairs: _ } = self;
        (card_type, id, data, title, resolution)
            == (&other.card_type, &other.id, &other.data, &other.title, &other.resolution)
    }
}

impl<T: EnvelopeData> Serialize for CardEnvelope<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let len = 3 + usize::from(self.title.is_some()) + usize::from(self.resolution.is_some());
        let mut envelope = serializer.serialize_struct("CardEnvelope", len)?;
        envelope.serialize_field("type", self.card_type())?;
        envelope.serialize_field("id", &self.id)?;
        envelope.serialize_field("data", &Data(&self.data))?;
        if let Some(title) = &self.title {
            envelope.serialize_field("title", title)?;
        }
        if let Some(resolution) = &self.resolution {
            envelope.serialize_field("resolution", resolution)?;
        }
        envelope.end()
    }
}

/// A card for the front end to draw.
#[derive(CardData, Deserialize)]
#[serde(expecting = "a card envelope")]
struct Envelope<'a> {
    /// Which card it is, and so which schema `data` follows.
    #[serde(rename = "type")]
    #[card(min_length = 1)]
    card_type: String,
    /// An envelope with the same id replaces this one.
    #[card(min_length = 1)]
    id: String,
    /// The card's own fields.
    #[serde(borrow)]
    #[card(as = Value)]
    data: Part<'a>,
    /// A heading around the card.
    title: Option<String>,
    #[serde(borrow)]
    #[card(as = Option<CardResolution>)]
    resolution: Option<Part<'a>>,
}

impl<'de, T: EnvelopeData> Deserialize<'de> for CardEnvelope<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Envelope { card_type, id, data, title, resolution } =
            Envelope::deserialize(deserializer)?;
        let error = |issues: Issues| D::Error::custom(issues.summary(3));
        let data = T::from_data(&card_type, data).map_err(error)?;
        let resolution = resolution.map(|part| part.open()).transpose().map_err(error)?;
        let card_type = if data.own_type().is_some() { String::new() } else { card_type };
        Ok(Self { card_type, id, data, title, resolution, repairs: Vec::new() })
    }
}

impl CardData for CardEnvelope {
    const NODE: &'static Node<'static> = Envelope::NODE;
}
