use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{is_default, not_offered};
use crate::card::event::present;
use crate::{Accepted, AnswerError, Approval, Card, CardData, EventKind};

/// Ask the user to approve or decide something with a button.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[card(answer = ConfirmAnswer, answer_with = Confirm::answer, dismissible = Confirm::is_dismissible)]
pub struct Confirm {
    /// The question.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub heading: Option<String>,
    /// What will happen, in plain text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub body: Option<String>,
    /// Use danger for what cannot be undone.
    #[serde(default, skip_serializing_if = "is_default")]
    #[card("x-kai-control" = "tone")]
    pub tone: Tone,
    /// The buttons.
    #[card(min_items = 1, max_items = 4, unique_by = "id")]
    pub actions: Vec<Action>,
    /// May be closed unanswered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dismissible: bool,
}

/// A button of a [`Confirm`].
#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[card(description = "")]
pub struct Action {
    /// Returned when pressed.
    #[card(min_length = 1, "x-kai-unique" = true)]
    pub id: String,
    /// The button's text.
    #[card(min_length = 1)]
    pub label: String,
    /// Its emphasis.
    #[serde(default, skip_serializing_if = "is_default")]
    #[card(description = "", "x-kai-control" = "button-style")]
    pub style: ActionStyle,
    /// Any JSON, echoed back.
    #[serde(default, deserialize_with = "present", skip_serializing_if = "Option::is_none")]
    #[card(as = Option<Value>)]
    pub payload: Option<Value>,
    /// Enter presses this one.
    #[serde(default, skip_serializing_if = "is_default")]
    #[card("x-kai-default-action" = true)]
    pub default: bool,
}

/// How grave a [`Confirm`] looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum Tone {
    #[default]
    Default,
    Warning,
    Danger,
}

/// How an [`Action`] looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum ActionStyle {
    Primary,
    #[default]
    Default,
    Destructive,
}

/// The button that the user pressed on a [`Confirm`].
#[derive(Debug, Clone, PartialEq, CardData, Serialize)]
#[card(description = "The button that the user pressed.")]
pub struct ConfirmAnswer {
    /// Its id.
    pub action: String,
    /// Its payload, from the card that was shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payload: Option<Value>,
}

impl Confirm {
    fn is_dismissible(&self) -> bool {
        self.dismissible
    }

    fn answer(&self, event: &EventKind) -> Result<Accepted<ConfirmAnswer>, AnswerError> {
        let EventKind::Action { action, .. } = event else { return Err(AnswerError::NotAnAnswer) };
        let Action { id, payload, .. } =
            self.actions.iter().find(|own| own.id == *action).ok_or_else(|| not_offered(action))?;
        Ok(Accepted::action(
            ConfirmAnswer { action: id.clone(), payload: payload.clone() },
            id,
            payload.clone(),
        )
        .replayable())
    }

    /// A card with these buttons.
    pub fn new(actions: impl IntoIterator<Item = Action>) -> Self {
        Self {
            heading: None,
            body: None,
            tone: Tone::Default,
            actions: Vec::from_iter(actions),
            dismissible: false,
        }
    }

    setters! {
        some heading: impl Into<String>,
        some body: impl Into<String>,
        plain tone: Tone,
        plain dismissible: bool,
    }
}

impl From<Approval> for Confirm {
    fn from(Approval { heading, body, labels, is_dangerous }: Approval) -> Self {
        let (tone, style) = match is_dangerous {
            true => (Tone::Danger, ActionStyle::Destructive),
            false => (Tone::Default, ActionStyle::Primary),
        };
        let approve = Action::new(Approval::APPROVE, labels.0).style(style);
        let card = Self::new([approve, Action::new(Approval::DECLINE, labels.1)]);
        Self { body, ..card.heading(heading).tone(tone) }
    }
}

impl Action {
    /// A plain button.
    pub fn new(id: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            label: label.into(),
            style: ActionStyle::Default,
            payload: None,
            default: false,
        }
    }

    setters! {
        some payload: impl Into<Value>,
        plain style: ActionStyle,
        plain default: bool,
    }
}
