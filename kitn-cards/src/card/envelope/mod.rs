//! A card as the front end takes it.

mod data;
mod leftovers;
mod raw_json;
mod resolution;
mod secrets;
mod timestamp;
mod typed;
mod wire;

use std::any::Any;
use std::sync::Arc;

use serde_json::Value;

pub use data::EnvelopeData;
use leftovers::Leftovers;
pub(crate) use raw_json::RawJson;
pub use resolution::CardResolution;
pub(crate) use secrets::redacted;
pub use timestamp::Timestamp;
pub(crate) use wire::Envelope;

use crate::card::call::CallKey;
use crate::schema::Audience;
use crate::schema::data::Context;
use crate::{CardSet, Issue, Issues, Repair};

/// A card with its id: `{"type", "id", "data"}`, and perhaps `"title"`, `"resolution"`,
/// `"revision"` and `"version"`.
///
/// `T` is a [`Card`](crate::Card), a [`CardSet`], or `Value` for a card of any type.
///
/// Serialising leaves out every field that is `None`, whatever its serde attributes, because the
/// front end breaks on `null`. Deserialising takes whatever `T` can hold, so that what you stored
/// always opens: call [`validate`](Self::validate) on an envelope from anywhere else.
///
/// It serialises as a browser is to get it, so without its [`ServerOnly`](crate::ServerOnly)
/// values. A [`CardThread`](crate::CardThread) stores those.
///
/// ```
/// use kitn_cards::CardEnvelope;
/// use kitn_cards::builtin::Link;
///
/// let card = CardEnvelope::new("1", Link::new("https://example.com"));
/// let json = serde_json::to_string(&card)?;
/// assert_eq!(json, r#"{"type":"link","id":"1","data":{"url":"https://example.com"}}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct CardEnvelope<T = Value> {
    /// Empty for typed data, which knows its own.
    card_type: String,
    /// The tool call's id, unless a thread found that taken. In a browser, an envelope with the
    /// same id replaces this one.
    pub id: String,
    /// The card.
    pub data: T,
    /// A heading around the card. It belongs to the app: the model is never offered it.
    pub title: Option<String>,
    /// How the card ended, once it has.
    pub resolution: Option<CardResolution>,
    pub(crate) revision: u32,
    /// For untyped data, if it is known.
    pub(crate) version: Option<u32>,
    /// Its data is as a model sent it, and so may set server fields.
    pub(crate) is_unchecked: bool,
    /// The call that it came from, unless the app chose its id.
    pub(crate) call: Option<CallKey>,
    /// It has soft issues, and the app has chosen to draw it anyway.
    pub(crate) has_soft_issues: bool,
    leftovers: Option<Arc<Leftovers>>,
    repairs: Vec<Repair>,
}

impl<S: CardSet> CardEnvelope<S> {
    /// Wraps a card that the app made.
    pub fn new(id: impl Into<String>, card: S) -> Self {
        Self::of(String::new(), id.into(), card)
    }

    /// Checks a card that did not come from a tool call against all of its rules.
    ///
    /// # Errors
    ///
    /// If the card breaks a rule, or cannot be written as JSON.
    pub fn validate(&self) -> Result<(), Issues> {
        validate_card(&self.data, Context::Missing)
    }

    /// [`validate`](Self::validate), for a card whose checks take the app's context.
    ///
    /// # Errors
    ///
    /// As for [`validate`](Self::validate).
    pub fn validate_with(&self, context: &impl Any) -> Result<(), Issues> {
        validate_card(&self.data, Context::Given(context))
    }

    /// The same envelope as a browser gets it, with its data as JSON.
    ///
    /// # Errors
    ///
    /// If the data cannot be written as JSON, or has an integer that a `Value` cannot hold.
    pub fn to_untyped(&self) -> Result<CardEnvelope, serde_json::Error> {
        self.untyped_copy()
    }
}

/// Checks a card's value against all of its rules, without quoting a server-only value.
pub(crate) fn validate_card<S: CardSet>(data: &S, context: Context<'_>) -> Result<(), Issues> {
    let written = |audience| S::write_data(data, audience).map_err(Issue::unwritable);
    let whole = written(Audience::Server)?;
    match Issues(S::issues_of(data, whole.json, context)) {
        issues if issues.is_empty() => Ok(()),
        issues if whole.has_private => Err(redacted(issues, &written(Audience::Browser)?.json)),
        issues => Err(issues),
    }
}

impl CardEnvelope {
    /// Wraps data of any card type, unchecked.
    pub fn untyped(card_type: impl Into<String>, id: impl Into<String>, data: Value) -> Self {
        Self::of(card_type.into(), id.into(), data)
    }

    pub(crate) fn unchecked(card_type: &str, id: &str, data: Value) -> Self {
        Self { is_unchecked: true, ..Self::untyped(card_type, id, data) }
    }
}

impl<T> CardEnvelope<T> {
    #[inline]
    fn of(card_type: String, id: String, data: T) -> Self {
        Self {
            card_type,
            id,
            data,
            title: None,
            resolution: None,
            revision: 1,
            version: None,
            is_unchecked: false,
            call: None,
            has_soft_issues: false,
            leftovers: None,
            repairs: Vec::new(),
        }
    }

    /// Which revision of the card it is, from 1. A thread counts them, and an event names the one
    /// that it answers.
    pub fn revision(&self) -> u32 {
        self.revision
    }
}

impl<T: EnvelopeData> CardEnvelope<T> {
    #[inline]
    pub(crate) fn read(card_type: &str, id: String, data: T, repairs: Vec<Repair>) -> Self {
        let card_type = if T::IS_TYPED { String::new() } else { card_type.to_owned() };
        Self { repairs, ..Self::of(card_type, id, data) }
    }

    /// The envelope's `type`, such as `"confirm"`.
    pub fn card_type(&self) -> &str {
        T::contract_of(&self.data).map_or(&self.card_type, |contract| contract.card_type)
    }

    /// The version of the card's contract that the data follows.
    pub fn version(&self) -> u32 {
        T::contract_of(&self.data).map_or(self.version.unwrap_or(1), |contract| contract.version)
    }

    /// Counts each upgrade since this version as a revision, since it may change what the user
    /// sees. The sum wraps, so that [`revision_at`](Self::revision_at) always undoes it.
    fn upgraded_from(self, version: u32) -> Self {
        Self {
            revision: self.revision.wrapping_add(self.version().saturating_sub(version)),
            ..self
        }
    }

    /// Its revision when its data was of this version.
    pub(crate) fn revision_at(&self, version: u32) -> u32 {
        self.revision.wrapping_sub(self.version().saturating_sub(version))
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

    pub(crate) fn untyped_copy(&self) -> Result<CardEnvelope, serde_json::Error> {
        let data = self.data_json()?.root().to_exact_value()?;
        Ok(CardEnvelope {
            title: self.title.clone(),
            resolution: self.resolution.clone(),
            revision: self.revision,
            version: Some(self.version()),
            call: self.call,
            has_soft_issues: self.has_soft_issues,
            ..CardEnvelope::untyped(self.card_type(), &self.id, data)
        })
    }
}

impl<T: PartialEq> PartialEq for CardEnvelope<T> {
    fn eq(&self, other: &Self) -> bool {
        let Self { card_type, id, data, title, resolution, revision, version, .. } = self;
        (card_type, id, data, title, resolution)
            == (&other.card_type, &other.id, &other.data, &other.title, &other.resolution)
            && (*revision, version.unwrap_or(1)) == (other.revision, other.version.unwrap_or(1))
    }
}

impl<T: Eq> Eq for CardEnvelope<T> {}
