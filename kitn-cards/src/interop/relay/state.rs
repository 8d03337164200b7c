//! What a page is told of a card, which is the same in both protocols.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::{RawValue, to_raw_value};

use crate::conversation::Shown;
use crate::interop::call_id::tool_call_id;
use crate::read::json::Json;
use crate::view::javascript;
use crate::{CardSet, EventKind, tool_name_for_card_type};

/// Each one replaces the last of its id.
#[derive(Debug, Clone, Serialize)]
#[serde(tag = "status", rename_all = "lowercase")]
pub(crate) enum CardState<'a> {
    Draft {
        id: &'a str,
        #[serde(rename = "type")]
        card_type: &'a str,
        #[serde(serialize_with = "javascript::serialize")]
        draft: &'a Value,
    },
    Withdrawn {
        id: &'a str,
    },
    /// An answer named a card that the conversation does not have.
    Unknown {
        id: &'a str,
        problems: Vec<String>,
    },
    Ready(Box<Ready>),
}

impl CardState<'_> {
    pub(crate) fn id(&self) -> &str {
        match self {
            Self::Draft { id, .. } | Self::Withdrawn { id } | Self::Unknown { id, .. } => id,
            Self::Ready(card) => &card.id,
        }
    }
}

/// A checked card, and the tool call that carries it.
#[derive(Debug, Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Ready {
    pub(crate) id: String,
    card: Box<RawValue>,
    /// Whether it waits for an answer.
    pub(crate) open: bool,
    pub(crate) tool_call_id: String,
    pub(crate) tool_name: String,
    pub(crate) problems: Vec<String>,
    /// The answer that has those problems, so that a form can keep what was typed. It is left out
    /// if it may have a password.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "javascript::serialize")]
    pub(crate) refused: Option<EventKind>,
    #[serde(skip)]
    pub(crate) data: Box<RawValue>,
    /// The call's result, once the card is not open.
    #[serde(skip)]
    pub(crate) output: Output,
}

impl Ready {
    pub(crate) fn of<C: CardSet>(shown: Shown<'_, C>) -> Box<Self> {
        // A thread takes only cards that it can write.
        let envelope = javascript::write(&shown).ok();
        let root = envelope.as_ref().map(Json::root);
        let raw = |json| to_raw_value(&json).unwrap_or_default();
        let (card, data) = (raw(root), raw(root.and_then(|it| it.get("data"))));
        let resolved = root.and_then(|it| Some(Ending::Resolved(it.get("resolution")?.to_value())));
        Box::new(Self {
            id: shown.id().to_owned(),
            card,
            open: shown.awaits_answer(),
            tool_call_id: tool_call_id(shown.id(), shown.revision()),
            tool_name: tool_name_for_card_type(shown.card_type()),
            problems: Vec::new(),
            refused: None,
            data,
            output: Output { ending: resolved.unwrap_or(Ending::Shown), recorded: true },
        })
    }
}

/// A result that the server wrote. `recorded` tells it from an answer when the client posts it
/// back.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Output {
    #[serde(flatten)]
    ending: Ending,
    recorded: bool,
}

#[derive(Debug, Clone, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Ending {
    Shown,
    Revised,
    #[serde(untagged)]
    Resolved(Value),
}

impl Output {
    /// For a call whose card has a later revision.
    pub(crate) const REVISED: Self = Self { ending: Ending::Revised, recorded: true };

    pub(crate) fn is_recorded(json: &str) -> bool {
        #[derive(Deserialize)]
        struct Mark {
            recorded: bool,
        }

        serde_json::from_str(json).is_ok_and(|mark: Mark| mark.recorded)
    }
}
