//! What the front end sends back.

use serde::{Deserialize, Deserializer, Serialize};
use serde_json::Value;

use crate::CardData;

/// Something that happened to a card in the browser.
///
/// # Examples
///
/// ```
/// let json = r#"{"kind":"action","cardId":"1","action":"go"}"#;
/// let event: kitn_cards::CardEvent = serde_json::from_str(json)?;
/// assert!(event.kind.is_answer());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct CardEvent {
    /// What happened.
    #[serde(flatten)]
    pub kind: EventKind,
    /// The id of the card's envelope.
    pub card_id: String,
    /// The envelope's `revision`, as it was shown. Without it, the event is for the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub revision: Option<u32>,
}

/// The ten kinds of [`CardEvent`].
#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum EventKind {
    /// The card was drawn. It repeats on every mount.
    Ready,
    /// The user chose an action or an option.
    Action {
        /// Its id.
        action: String,
        /// What the browser says its payload is.
        #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
        #[card(as = Option<Value>)]
        payload: Option<Value>,
    },
    /// The user submitted the card.
    Submit {
        /// What they submitted.
        data: Value,
    },
    /// The user put the card aside.
    Dismiss,
    /// The user asked for a dismissed card back.
    Reopen,
    /// The card asks for a URL to be opened.
    Open {
        /// The URL, unchecked.
        url: String,
        /// Where to open it.
        #[serde(skip_serializing_if = "Option::is_none")]
        target: Option<OpenTarget>,
    },
    /// The card's view changed, as when an artifact shows another file.
    State {
        /// What changed.
        patch: Value,
    },
    /// The card could not be drawn as given.
    Error {
        /// Why.
        message: String,
    },
    /// The card offers text for the user's next message.
    SendPrompt {
        /// The text.
        text: String,
        /// What to do with it.
        #[serde(skip_serializing_if = "Option::is_none")]
        mode: Option<PromptMode>,
        /// Data to go with it.
        #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
        #[card(as = Option<Value>)]
        context: Option<Value>,
    },
    /// A card in a frame changed its height.
    Resize {
        /// In CSS pixels.
        height: serde_json::Number,
    },
}

impl EventKind {
    /// Whether it is an `action` or a `submit`.
    pub fn is_answer(&self) -> bool {
        matches!(self, Self::Action { .. } | Self::Submit { .. })
    }
}

/// Where an opened URL goes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum OpenTarget {
    /// A new browser tab.
    #[default]
    Tab,
    /// The app's artifact pane.
    Artifact,
}

/// What becomes of a card's prompt.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum PromptMode {
    /// It goes in the message box, for the user to send.
    #[default]
    Compose,
    /// It is sent at once.
    Send,
}

/// Reads `null` as `Some(Null)`, where serde's own `Option` would lose it.
pub(crate) fn present<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Value>, D::Error> {
    Value::deserialize(deserializer).map(Some)
}
