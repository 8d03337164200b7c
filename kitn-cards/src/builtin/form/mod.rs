mod derived;
mod field;
mod submission;
mod usable;
mod values;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use field::{EnumValue, FieldFormat, FieldType, FormField, Widget};
pub use values::FormValues;

use super::{is_default, not_offered};
use crate::card::answer::passwords::unquoted;
use crate::{Accepted, AnswerError, Card, CardData, EventKind, Issues};

/// Ask the user to fill in a form, given as a JSON Schema.
#[derive(Debug, Clone, PartialEq, Default, Card, Serialize, Deserialize)]
#[card(check = usable::check_form, answer = FormAnswer, answer_with = Form::answer, dismissible = Form::is_dismissible)]
pub struct Form {
    /// Always `object`.
    #[serde(rename = "type")]
    #[card(description = "")]
    pub root: FormRoot,
    /// The form's heading.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub title: Option<String>,
    /// Text above the fields.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub description: Option<String>,
    /// The fields, by key.
    pub properties: IndexMap<String, FormField>,
    /// Keys that must be filled in.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    /// Keys, in drawing order.
    // An empty list draws the fields as declared, and no list draws the required ones first.
    #[serde(rename = "x-kai-order", skip_serializing_if = "Option::is_none")]
    pub order: Option<Vec<String>>,
    /// Longer enums are drop-downs.
    #[serde(rename = "x-kai-inlineMax", skip_serializing_if = "Option::is_none")]
    #[card(minimum = 1)]
    pub inline_max: Option<usize>,
    /// The submit button's text.
    #[serde(rename = "x-kai-submitLabel", skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub submit_label: Option<String>,
    /// May be closed unanswered.
    #[serde(rename = "x-kai-dismissible", default, skip_serializing_if = "is_default")]
    pub dismissible: bool,
    /// Extra buttons; they submit no values.
    #[serde(rename = "x-kai-actions", default, skip_serializing_if = "Vec::is_empty")]
    #[card(unique_by = "id")]
    pub actions: Vec<FormAction>,
}

/// The `type` of a [`Form`], which is itself a JSON Schema.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[card(description = "")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum FormRoot {
    #[default]
    Object,
}

/// An extra button of a [`Form`].
#[derive(Debug, Clone, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[card(description = "")]
pub struct FormAction {
    /// Returned when pressed.
    #[card(description = "")]
    pub id: String,
    /// The button's text.
    #[card(description = "")]
    pub label: String,
    /// Its look.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub variant: Option<ButtonVariant>,
}

/// How a [`FormAction`] looks.
#[derive(Debug, Clone, Copy, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum ButtonVariant {
    Default,
    Ghost,
    Outline,
}

/// What the user did with a form.
#[derive(Debug, Clone, PartialEq, Eq, CardData, Serialize)]
#[serde(untagged)]
pub enum FormAnswer {
    /// They submitted it.
    Submitted(FormValues),
    /// They pressed an extra button, which leaves the form open.
    Pressed {
        /// Its id.
        action: String,
    },
}

impl Form {
    /// Checks submitted data against the fields, at every depth, and gives it in the fields' own
    /// types: the front end sends some numbers as strings, and times without seconds.
    ///
    /// # Errors
    ///
    /// If a value breaks its field's rules, a required one is missing, or a key is not a field's.
    pub fn check(&self, data: &Value) -> Result<FormValues, Issues> {
        let mut submission = submission::Submission::default();
        match submission.members(&self.properties, &self.required, data) {
            Some(values) if submission.issues.is_empty() => Ok(FormValues(values)),
            _ => Err(unquoted(
                Issues::capped(submission.issues),
                data.as_object().map(|it| self.masked(it)),
            )),
        }
    }

    fn masked(&self, values: &Map<String, Value>) -> Value {
        let mut masked = values.clone();
        field::mask_passwords(&self.properties, &mut masked);
        masked.into()
    }

    fn is_dismissible(&self) -> bool {
        self.dismissible
    }

    fn answer(&self, event: &EventKind) -> Result<Accepted<FormAnswer>, AnswerError> {
        match event {
            EventKind::Submit { data } => {
                let values = self.check(data)?;
                let masked = self.masked(&values.0);
                let accepted = Accepted::submit(FormAnswer::Submitted(values))?;
                Ok(accepted.replayable().masked_as(Some(masked)))
            }
            EventKind::Action { action, .. }
                if self.actions.iter().any(|own| own.id == *action) =>
            {
                Ok(Accepted::open(FormAnswer::Pressed { action: action.clone() }))
            }
            EventKind::Action { action, .. } => Err(not_offered(action)),
            _ => Err(AnswerError::NotAnAnswer),
        }
    }

    /// A form with no fields yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field that may be left empty.
    #[must_use]
    pub fn field(mut self, key: impl Into<String>, field: FormField) -> Self {
        let key = key.into();
        // Without an order, the front end draws the required fields first.
        if self.properties.insert(key.clone(), field).is_none() {
            self.order.get_or_insert_default().push(key);
        }
        self
    }

    /// Adds a field that must be filled in.
    #[must_use]
    pub fn required_field(mut self, key: impl Into<String>, field: FormField) -> Self {
        let key = key.into();
        self.required.push(key.clone());
        self.field(key, field)
    }

    /// Adds an extra button.
    #[must_use]
    pub fn action(mut self, id: impl Into<String>, label: impl Into<String>) -> Self {
        self.actions.push(FormAction { id: id.into(), label: label.into(), variant: None });
        self
    }

    setters! {
        some title: impl Into<String>,
        some description: impl Into<String>,
        some inline_max: usize,
        some submit_label: impl Into<String>,
        plain dismissible: bool,
    }
}
