//! What a renderer sends back.

use std::borrow::Cow;
use std::fmt;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::VERSION;
use crate::base::issue::excerpt;
use crate::base::limits::is_within;
use crate::view::{Post, PostError, javascript};
use crate::{CardEvent, EventKind, Limits};

/// One message from a renderer. It is untrusted.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "Versioned")]
#[non_exhaustive]
pub enum ClientMessage {
    /// The user clicked.
    Action(Action),
    /// The renderer could not do as it was told.
    Error(ClientError),
}

#[derive(Deserialize)]
#[serde(expecting = "an A2UI message")]
struct Versioned {
    version: String,
    action: Option<Action>,
    error: Option<ClientError>,
}

impl TryFrom<Versioned> for ClientMessage {
    type Error = String;

    fn try_from(message: Versioned) -> Result<Self, String> {
        if ![VERSION, "v0.9.1"].contains(&&*message.version) {
            return Err(format!("the version is {}, not {VERSION}", excerpt(&message.version)));
        }
        match (message.action, message.error) {
            (Some(action), None) => Ok(Self::Action(action)),
            (None, Some(error)) => Ok(Self::Error(error)),
            _ => Err("a message has either `action` or `error`".to_owned()),
        }
    }
}

/// A renderer's report of a fault.
#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ClientError {
    /// Its kind, such as `VALIDATION_FAILED`.
    pub code: String,
    /// The card's id.
    pub surface_id: String,
    /// What went wrong.
    pub message: String,
}

/// A click on a surface, as a renderer gives it to its action handler. It is untrusted.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Action {
    /// `press` or `card-event`, if it is from a card.
    pub name: String,
    /// The card's id.
    pub surface_id: String,
    /// When the user clicked, by the renderer's clock. It tells a second click from a resent one.
    pub timestamp: Option<String>,
    /// What the component sent with it.
    #[serde(default)]
    pub context: Map<String, Value>,
}

/// What an [`Action`] on a card stands for.
#[derive(Debug, Clone, PartialEq)]
pub enum Click {
    /// A button on the basic catalog. Give it to the card's
    /// [`View::read`](crate::view::View::read).
    Form(Post),
    /// The event of a [custom](super::Catalog) component. Give it to the conversation or the
    /// thread, which checks it.
    Event(CardEvent),
}

/// Why an [`Action`] cannot be taken.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum ActionError {
    /// No card sends an action of this name. It may be from a surface of the app's own.
    UnknownName(String),
    /// There is no card of this id.
    UnknownCard(String),
    /// This part of it is missing, or is not what a card sends.
    Malformed(&'static str),
    /// Its form is too large.
    Post(PostError),
}

impl fmt::Display for ActionError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownName(name) => write!(f, "no card sends the action {}", excerpt(name)),
            Self::UnknownCard(id) => write!(f, "there is no card {}", excerpt(id)),
            Self::Malformed(key) => write!(f, "the action's `{key}` is missing or malformed"),
            Self::Post(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for ActionError {}

impl Action {
    /// Reads it as a card's form or event, with the revision that the user saw.
    ///
    /// # Errors
    ///
    /// If it is not what a card's surface sends, or its form is over [`Post::MAX_BYTES`].
    pub fn read(&self) -> Result<Click, ActionError> {
        match &*self.name {
            "press" => self.post().map(Click::Form),
            "card-event" => self.event().map(Click::Event),
            name => Err(ActionError::UnknownName(name.to_owned())),
        }
    }

    fn member<'a, T: Deserialize<'a>>(&'a self, key: &'static str) -> Result<T, ActionError> {
        let value = self.context.get(key).unwrap_or(&Value::Null);
        let member = is_within(value, Limits::DEFAULT.depth).then(|| T::deserialize(value).ok());
        member.flatten().ok_or(ActionError::Malformed(key))
    }

    fn event(&self) -> Result<CardEvent, ActionError> {
        let (kind, revision) = (self.member::<EventKind>("event")?, self.member("revision")?);
        let kind = javascript::read_event(kind);
        Ok(CardEvent { kind, card_id: self.surface_id.clone(), revision: Some(revision) })
    }

    fn post(&self) -> Result<Post, ActionError> {
        let mut pairs = vec![
            ("card", Cow::from(&self.surface_id)),
            ("revision", self.member::<u32>("revision")?.to_string().into()),
            ("press", self.member::<&str>("press")?.into()),
            ("unfolded", "on".into()),
        ];
        if self.member::<Option<bool>>("remote")? == Some(true) {
            pairs.push(("remote", "on".into()));
        }
        let fields = match self.context.get("form") {
            None | Some(Value::Null) => None,
            Some(form) => Some(form.as_object().ok_or(ActionError::Malformed("form"))?),
        };
        for (name, value) in fields.into_iter().flatten() {
            for value in value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice) {
                pairs.push((name, posted(value).ok_or(ActionError::Malformed("form"))?));
            }
        }
        Post::from_pairs(pairs).map_err(ActionError::Post)
    }
}

/// A control's value, as an HTML form would post it.
fn posted(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(text.into()),
        Value::Number(number) => Some(number.to_string().into()),
        Value::Bool(true) => Some("on".into()),
        Value::Bool(false) | Value::Null => Some("".into()),
        Value::Array(_) | Value::Object(_) => None,
    }
}
