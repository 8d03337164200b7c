use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{is_default, not_offered};
use crate::card::event::present;
use crate::{Accepted, AnswerError, Card, CardData, EventKind, Issue};

/// The id under which the front end reports free text.
pub(crate) const OTHER: &str = "__other__";

/// Ask the user to pick exactly one option from a list.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[card(answer = ChoiceAnswer, answer_with = Choice::answer, dismissible = Choice::is_dismissible)]
pub struct Choice {
    /// The question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prompt: Option<String>,
    /// The submit button's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub submit_label: Option<String>,
    /// The rows.
    #[card(min_items = 1, unique_by = "id")]
    pub options: Vec<ChoiceOption>,
    /// Add a free-text row.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card("x-kai-control" = "allow-other")]
    pub allow_other: Option<AllowOther>,
    /// May be closed unanswered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dismissible: bool,
}

/// A row of a [`Choice`].
#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[card(description = "")]
pub struct ChoiceOption {
    /// Returned when picked. Never `__other__`.
    #[card(min_length = 1, check = not_reserved, "x-kai-unique" = true)]
    pub id: String,
    /// The row's text.
    #[card(min_length = 1)]
    pub label: String,
    /// A second line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// A picture or an icon before the label.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub media: Option<ChoiceMedia>,
    /// Trailing text, like a price.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meta: Option<String>,
    /// Badge it as recommended.
    #[serde(default, skip_serializing_if = "is_default")]
    #[card(description = "")]
    pub recommended: bool,
    /// Shown, but cannot be picked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
    /// Any JSON, echoed back.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[card(as = Option<Value>)]
    pub payload: Option<Value>,
}

/// What stands before a [`ChoiceOption`]'s label.
#[derive(Debug, Clone, PartialEq, Eq, Default, CardData, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ChoiceMedia {
    /// A thumbnail's URL.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(schemes("https", "http", "data"))]
    pub image: Option<String>,
    /// Its alt text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub image_alt: Option<String>,
    /// An icon's name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub icon: Option<String>,
}

/// Whether a [`Choice`] takes free text.
#[derive(Debug, Clone, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(untagged)]
pub enum AllowOther {
    /// On with the usual wording, or off.
    #[card(description = "")]
    Enabled(bool),
    /// On, with this wording.
    #[card(description = "")]
    Worded {
        /// The row's text.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[card(description = "")]
        label: Option<String>,
        /// The hint in its empty text box.
        #[serde(skip_serializing_if = "Option::is_none")]
        #[card(description = "")]
        placeholder: Option<String>,
    },
}

impl From<bool> for AllowOther {
    fn from(enabled: bool) -> Self {
        Self::Enabled(enabled)
    }
}

fn not_reserved(id: &str) -> Result<(), &'static str> {
    if id == OTHER {
        Err("is reserved for the free-text row: use another id, and `allowOther` for free text")
    } else {
        Ok(())
    }
}

/// What the user chose.
#[derive(Debug, Clone, PartialEq, CardData, Serialize)]
#[serde(untagged)]
pub enum ChoiceAnswer {
    /// One of the options.
    Picked {
        /// Its id.
        option: String,
        /// Its payload, from the card that was shown.
        #[serde(skip_serializing_if = "Option::is_none")]
        payload: Option<Value>,
    },
    /// The free-text row.
    Other {
        /// What they wrote, trimmed.
        text: String,
    },
}

impl Choice {
    fn is_dismissible(&self) -> bool {
        self.dismissible
    }

    fn answer(&self, event: &EventKind) -> Result<Accepted<ChoiceAnswer>, AnswerError> {
        let EventKind::Action { action, payload } = event else {
            return Err(AnswerError::NotAnAnswer);
        };
        if action == OTHER && !matches!(self.allow_other, None | Some(AllowOther::Enabled(false))) {
            let text = payload
                .as_ref()
                .and_then(|payload| payload["text"].as_str())
                .map(str::trim)
                .filter(|text| !text.is_empty());
            let text = text.ok_or_else(|| {
                Issue::hard("must be text that is not blank").at("payload").at("text")
            })?;
            return Ok(Accepted::action(
                ChoiceAnswer::Other { text: text.to_owned() },
                OTHER,
                Some(json!({"text": text})),
            )
            .replayable());
        }
        let offered = self
            .options
            .iter()
            .find(|own| own.id == *action)
            .filter(|own| !own.disabled && own.id != OTHER);
        let ChoiceOption { id, payload, .. } = offered.ok_or_else(|| not_offered(action))?;
        Ok(Accepted::action(
            ChoiceAnswer::Picked { option: id.clone(), payload: payload.clone() },
            id,
            payload.clone(),
        )
        .replayable())
    }

    /// A card with these options.
    pub fn new(options: impl IntoIterator<Item = ChoiceOption>) -> Self {
        Self {
            prompt: None,
            submit_label: None,
            options: Vec::from_iter(options),
            allow_other: None,
            dismissible: false,
        }
    }

    setters! {
        some prompt: impl Into<String>,
        some submit_label: impl Into<String>,
        some allow_other: impl Into<AllowOther>,
        plain dismissible: bool,
    }
}

impl ChoiceOption {
    /// A plain option.
    pub fn new(id: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            label: label.into(),
            description: None,
            media: None,
            meta: None,
            recommended: false,
            disabled: false,
            payload: None,
        }
    }

    setters! {
        some description: impl Into<String>,
        some media: ChoiceMedia,
        some meta: impl Into<String>,
        some payload: impl Into<Value>,
        plain recommended: bool,
        plain disabled: bool,
    }
}
