//! A recorded answer, in the words of the form that asked for it.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::content::untyped;
use super::entry::{rest_of, spelled};
use super::{Block, Control, Field, FieldOption, Layout, Phrase, Press, RowKind, TextKind};
use crate::EventKind;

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
        EventKind::Submit { data } => untyped(data),
        EventKind::Action { action, .. } => vec![Block::text(&**action)],
        _ => Vec::new(),
    })
}

impl Field {
    /// A value of this field, as text to read. What the field does not know is shown as it is.
    pub(crate) fn display(&self, value: &Value) -> Vec<Block> {
        let block = match (&self.control, value) {
            (Control::Text { kind: TextKind::Password, .. }, _) => Block::text("••••••"),
            (Control::One(options, style), _) => match FieldOption::find(options, value)
                .map(|at| &options[at])
            {
                None => return untyped(value),
                Some(_) if *style == super::PickStyle::Rating => {
                    let top = options.last().map(|it| spelled(&it.value)).unwrap_or_default();
                    Block::text(format!("{value} / {top}"))
                }
                Some(option) => {
                    let inner = option.field.iter().flat_map(|field| field.display(value));
                    return [Block::Text(option.label.clone())].into_iter().chain(inner).collect();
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
                let facts = shown.clone().filter_map(|field| {
                    let own = field.key.as_ref().map_or(rest.as_ref(), |key| members.get(key))?;
                    Some((field.label.clone(), field.display(own)))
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
                Block::List(fields.iter().zip(items).map(|(it, item)| it.display(item)).collect())
            }
            (Control::Rows { template, .. }, Value::Array(items)) if !items.is_empty() => {
                Block::List(items.iter().map(|item| template.display(item)).collect())
            }
            (Control::Rows { template, kind: RowKind::Map, .. }, Value::Object(members))
                if let Control::Tuple(pair) = &template.control
                    && !members.is_empty() =>
            {
                let facts =
                    members.iter().map(|(key, it)| (key.as_str().into(), pair[1].display(it)));
                Block::Facts(facts.collect())
            }
            _ => return untyped(value),
        };
        vec![block]
    }

    /// Whether it is a group whose one visible field has the group's own label.
    pub(crate) fn wraps_one_field(&self) -> bool {
        let Control::Group(fields) = &self.control else { return false };
        let mut shown = fields.iter().filter(|field| field.is_shown());
        shown.next().is_none_or(|field| field.label == self.label) && shown.next().is_none()
    }
}
