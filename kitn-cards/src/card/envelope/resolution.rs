use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Timestamp;
use crate::CardData;
use crate::card::event::present;

/// How a card ended. Every kind is final except `dismissed`.
#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum CardResolution {
    /// The user chose an action or an option.
    Action {
        /// Its id.
        action: String,
        /// Its payload. `null` is a payload too.
        #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
        #[card(as = Option<Value>)]
        payload: Option<Value>,
        /// When.
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Timestamp>,
    },
    /// The user submitted the card.
    Submit {
        /// What they submitted.
        data: Value,
        /// When.
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Timestamp>,
    },
    /// The user put the card aside, and may reopen it.
    Dismissed {
        /// When.
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Timestamp>,
    },
    /// The card can no longer be answered.
    Expired {
        /// Why.
        #[serde(skip_serializing_if = "Option::is_none")]
        reason: Option<String>,
        /// When.
        #[serde(skip_serializing_if = "Option::is_none")]
        at: Option<Timestamp>,
    },
}
