//! Keeping passwords out of the JSON that a page gets.

use serde::ser::Error as _;
use serde::{Serialize, Serializer};
use serde_json::Value;

use super::{Control, Field, FieldOption, RowKind, View};
use crate::{CardEnvelope, CardResolution, EnvelopeData};

/// An envelope, and its view. It serialises without the passwords of its answer.
pub(crate) struct WithoutSecrets<'a, T, F>(pub(crate) &'a CardEnvelope<T>, pub(crate) F);

impl<T: EnvelopeData, F: Fn() -> View> Serialize for WithoutSecrets<'_, T, F> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(card, view) = self;
        let is_submitted = matches!(card.resolution, Some(CardResolution::Submit { .. }));
        let Some(view) = is_submitted.then(view).filter(|view| view.has_secret) else {
            return card.serialize(serializer);
        };
        let mut copy = card.untyped_copy().map_err(S::Error::custom)?;
        if let Some(CardResolution::Submit { data, .. }) = &mut copy.resolution {
            view.remove_secrets(data);
        }
        copy.serialize(serializer)
    }
}

impl View {
    /// Puts `null` in place of each password in an answer, or of all of it if the form does not say
    /// where they are.
    pub(crate) fn remove_secrets(&self, answer: &mut Value) {
        match self.layout.form.as_ref().filter(|form| form.has_secret()) {
            Some(form) => form.remove_secrets(answer),
            None if self.has_secret => *answer = Value::Null,
            None => {}
        }
    }
}

impl Field {
    fn remove_secrets(&self, value: &mut Value) {
        if !self.has_secret() {
            return;
        }
        match (&self.control, value) {
            (_, value) if self.is_secret => *value = Value::Null,
            (Control::Group(fields), value @ Value::Object(_)) => {
                for field in fields {
                    match &field.key {
                        Some(key) => value.get_mut(key).map_or((), |own| field.remove_secrets(own)),
                        None => field.remove_secrets(value),
                    }
                }
            }
            (Control::One(options, _), value) => {
                let picked = FieldOption::find(options, value).map(|at| &options[at]);
                match picked.map(|option| &option.field) {
                    Some(field) => field.iter().for_each(|field| field.remove_secrets(value)),
                    None => *value = Value::Null,
                }
            }
            (Control::Tuple(fields), Value::Array(items)) if fields.len() == items.len() => {
                fields.iter().zip(items).for_each(|(field, item)| field.remove_secrets(item));
            }
            (Control::Rows { template, kind: RowKind::List, .. }, Value::Array(items)) => {
                items.iter_mut().for_each(|item| template.remove_secrets(item));
            }
            (Control::Rows { template, kind: RowKind::Map, .. }, Value::Object(members))
                if let Control::Tuple(pair) = &template.control
                    && !pair[0].is_secret =>
            {
                members.values_mut().for_each(|member| pair[1].remove_secrets(member));
            }
            (_, value) => *value = Value::Null,
        }
    }
}
