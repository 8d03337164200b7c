//! A recorded answer, in the words of the form that asked for it.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::content::untyped;
use super::entry::{Room, rest_of, spelled};
use super::{Block, Control, Field, FieldOption, Layout, Phrase, Press, RowKind};
use crate::EventKind;
use crate::card::answer::passwords::MASK;

/// The value of the form that an answer stands for.
pub(super) fn data_of(event: &EventKind, form: &Field) -> Option<Value> {
    match event {
        EventKind::Submit { data } => Some(data.clone()),
        EventKind::Action { action, payload } => {
            let values = [json!({"action": action, "payload": payload}), json!({"action": action})];
            values.into_iter().find(|value| FieldOption::find(form.options(), value).is_some())
        }
        _ => None,
    }
}

pub(super) fn answer(layout: &Layout, event: &EventKind) -> Vec<Block> {
    let pressed = layout.buttons.iter().find(|button| match (&button.press, event) {
        (Press::Action(own), EventKind::Action { action, .. }) => own == action,
        (Press::SubmitData(own), EventKind::Submit { data }) => own == data,
        _ => false,
    });
    let filled =
        || layout.form.as_ref().and_then(|form| Some(form.display(&data_of(event, form)?)));
    let pressed = pressed.map(|button| vec![Block::Text(button.label.clone())]);
    pressed.or_else(filled).unwrap_or_else(|| match event {
        EventKind::Action { action, .. } => vec![Block::text(&**action)],
        // With no form, nothing says which of the values are passwords.
        _ => Vec::new(),
    })
}

impl Field {
    /// A value of this field, as text to read. What the field does not know is shown as it is.
    pub(crate) fn display(&self, value: &Value) -> Vec<Block> {
        self.display_in(value, &mut { Room::FULL })
    }

    fn display_in(&self, value: &Value, room: &mut Room) -> Vec<Block> {
        let count = value.as_array().map(Vec::len).or(value.as_object().map(|it| it.len()));
        let block = match (&self.control, value) {
            _ if self.is_secret => Block::text(MASK),
            // Each row repeats its labels, so past the limit the rows go without them.
            (Control::Rows { template, .. }, _)
                if count.is_some_and(|count| room.take(template, count) < count) =>
            {
                return if template.has_secret() {
                    vec![Block::text("…")]
                } else {
                    untyped(value)
                };
            }
            (Control::One(options, style), _) => match FieldOption::find(options, value)
                .map(|at| &options[at])
            {
                None => return untyped(value),
                Some(_) if *style == super::PickStyle::Rating => {
                    let top = options.last().map(|it| spelled(&it.value)).unwrap_or_default();
                    Block::text(format!("{value} / {top}"))
                }
                Some(option) => {
                    let label =
                        (option.label != Phrase::FillIn).then(|| Block::Text(option.label.clone()));
                    let notes = option
                        .meta
                        .iter()
                        .chain(&option.description)
                        .map(|it| Block::Note(it.as_str().into()));
                    let inner = option.field.iter().flat_map(|field| field.display_in(value, room));
                    return label.into_iter().chain(notes).chain(inner).collect();
                }
            },
            (Control::Many { options, .. }, Value::Array(items)) if !items.is_empty() => {
                let labels =
                    HashMap::<_, _>::from_iter(options.iter().map(|it| (&it.value, &it.label)));
                let item = |item| {
                    labels
                        .get(item)
                        .map_or_else(|| untyped(item), |it| vec![Block::Text((*it).clone())])
                };
                Block::List(items.iter().map(item).collect())
            }
            (Control::Group(fields), Value::Object(members)) => {
                let rest = rest_of(fields, Some(value));
                let shown = fields.iter().filter(|field| field.is_shown());
                let known = HashSet::<_>::from_iter(fields.iter().flat_map(|field| &field.key));
                let unknown =
                    members.iter().filter(|(key, _)| rest.is_none() && !known.contains(key));
                let facts = shown.filter_map(|field| {
                    let own = field.key.as_ref().map_or(rest.as_ref(), |key| members.get(key))?;
                    Some((field.label.clone(), field.display_in(own, room)))
                });
                let unknown = unknown.map(|(key, value)| (Phrase::of_name(key), untyped(value)));
                let mut facts = Vec::from_iter(facts.chain(unknown));
                // Its label would only repeat that of the option or the card around it.
                if facts.len() <= 1 && self.wraps_one_field() {
                    return facts.pop().map_or_else(Vec::new, |fact| fact.1);
                }
                if facts.is_empty() { Block::Note(Phrase::None) } else { Block::Facts(facts) }
            }
            (Control::Tuple(fields), Value::Array(items)) if fields.len() == items.len() => {
                Block::List(
                    fields.iter().zip(items).map(|(it, item)| it.display_in(item, room)).collect(),
                )
            }
            (Control::Rows { template, .. }, Value::Array(items)) if !items.is_empty() => {
                Block::List(items.iter().map(|item| template.display_in(item, room)).collect())
            }
            (Control::Rows { template, kind: RowKind::Map, .. }, Value::Object(members))
                if let Control::Tuple(pair) = &template.control
                    && !members.is_empty() =>
            {
                let facts = members
                    .iter()
                    .map(|(key, it)| (key.as_str().into(), pair[1].display_in(it, room)));
                Block::Facts(facts.collect())
            }
            _ => return untyped(value),
        };
        vec![block]
    }

    pub(super) fn has_secret(&self) -> bool {
        self.descendants().iter().any(|field| match &field.control {
            Control::Rows { template, .. } => field.is_secret || template.has_secret(),
            _ => field.is_secret,
        })
    }

    /// Whether it is a group whose one visible field has the group's own label.
    pub(crate) fn wraps_one_field(&self) -> bool {
        let Control::Group(fields) = &self.control else { return false };
        let mut shown = fields.iter().filter(|field| field.is_shown());
        shown.next().is_none_or(|field| field.label == self.label) && shown.next().is_none()
    }
}

#[cfg(feature = "conversation")]
impl super::View {
    /// The recorded answer as the user reads it, so with dots for a password.
    pub(crate) fn answer_in_words(&self) -> String {
        Self { caption: None, layout: Layout::default(), problems: Vec::new(), ..self.clone() }
            .to_string()
    }

    /// What a model gets in place of an answer that may have a password.
    pub(crate) fn masked_answer(
        &self,
        resolution: Option<&crate::CardResolution>,
    ) -> Option<Value> {
        self.has_secret.then(|| match resolution {
            // An author's own layout may have no form to give the words.
            Some(crate::CardResolution::Submit { data, .. }) if self.layout.form.is_none() => {
                data.clone()
            }
            _ => self.answer_in_words().into(),
        })
    }
}
