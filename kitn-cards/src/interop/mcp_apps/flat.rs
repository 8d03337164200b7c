//! A view's form and buttons as the flat schema that elicitation takes, and its reply as a post.

use std::str::FromStr;

use rmcp::model::ElicitRequestParams;
use serde_json::{Map, Value, json};

use super::object;
use crate::Keyword;
use crate::base::rule::{is_large_integer, may_be_rounded};
use crate::view::{Block, Control, Field, FieldOption, Phrase, Press, State, TextKind, View};

const PRESS: &str = "press";

/// Each property has its field's name in a post, so groups and options need no nesting.
pub(super) struct FlatForm<'v> {
    view: &'v View,
    leaves: Vec<Leaf<'v>>,
    /// The values that the user sees and cannot change.
    facts: Vec<(Phrase, Vec<Block>)>,
    /// The number and the label of each button that answers.
    buttons: Vec<(String, String)>,
    /// Whether every one of those sends the form.
    is_form_needed: bool,
}

#[derive(Clone)]
struct Leaf<'v> {
    field: &'v Field,
    /// The labels of the groups around it, and then its own.
    labels: Vec<String>,
    is_required: bool,
    /// The field and the option that it belongs to, and counts only with.
    option: Option<(&'v Field, usize)>,
}

impl<'v> FlatForm<'v> {
    /// `None` if the card is not open, has rows, or has a password, which MCP forbids asking for.
    pub(super) fn of(view: &'v View) -> Option<Self> {
        let answering = || view.buttons().filter(|(_, button)| button.press != Press::Dismiss);
        let mut flat = Self {
            view,
            leaves: Vec::new(),
            facts: Vec::new(),
            buttons: answering().map(|(press, it)| (press, view.say(&it.label))).collect(),
            is_form_needed: answering().all(|(_, button)| button.press.sends_form()),
        };
        if view.state != State::Open || flat.buttons.is_empty() || view.has_secret {
            return None;
        }
        if let Some(field) = view.form() {
            let is_required = flat.is_form_needed;
            flat.add(Leaf { field, labels: Vec::new(), is_required, option: None })?;
        }
        Some(flat)
    }

    fn add(&mut self, mut leaf: Leaf<'v>) -> Option<()> {
        let (field, label) = (leaf.field, self.view.say(&leaf.field.label));
        let is_root_group = field.name == "f" && matches!(field.control, Control::Group(_));
        if !is_root_group && leaf.labels.last() != Some(&label) {
            leaf.labels.push(label);
        }
        leaf.is_required &= field.is_required;
        match &field.control {
            _ if !field.is_shown() => {}
            Control::Rows { .. } => return None,
            Control::Group(fields) | Control::Tuple(fields) => {
                fields.iter().try_for_each(|field| self.add(Leaf { field, ..leaf.clone() }))?;
            }
            Control::Fixed { value, .. } => {
                let blocks = value.iter().flat_map(|value| field.display(value)).collect();
                self.facts.push((leaf.labels.join(": ").into(), blocks));
            }
            Control::One(..) | Control::Many { .. } => {
                let picked = field.options().iter().zip(field.picks());
                let kept = picked.filter(|(option, is_picked)| option.is_locked && *is_picked);
                let yes = || vec![Block::Text(Phrase::Yes)];
                self.facts.extend(kept.map(|(option, _)| (option.label.clone(), yes())));
                self.leaves.extend(free_options(field).next().map(|_| leaf));
                for (at, option) in free_options(field) {
                    let Some(inner) = &option.field else { continue };
                    let (labels, option) = (vec![self.view.say(&option.label)], Some((field, at)));
                    self.add(Leaf { field: inner, labels, is_required: false, option })?;
                }
            }
            _ => self.leaves.push(leaf),
        }
        Some(())
    }

    /// The button that accepting the form stands for. An approval is always picked by name.
    fn only_button(&self) -> Option<&str> {
        match &self.buttons[..] {
            [(press, _)] if self.is_form_needed && !self.leaves.is_empty() => Some(press),
            _ => None,
        }
    }

    pub(super) fn request(&self) -> Result<ElicitRequestParams, serde_json::Error> {
        let (mut properties, mut required) = (Map::new(), Vec::new());
        for leaf in &self.leaves {
            properties.insert(leaf.field.name.clone(), self.property(leaf).into());
            // An absent box is an unticked one, so one that starts ticked has to be sent.
            let is_required = match leaf.field.control {
                Control::Checkbox { .. } => !leaf.field.entered.is_empty(),
                _ => leaf.is_required,
            };
            required.extend(is_required.then_some(&*leaf.field.name));
        }
        if self.only_button().is_none() {
            let titled = |(press, label): &(_, _)| json!({"const": press, "title": label});
            let buttons = Vec::from_iter(self.buttons.iter().map(titled));
            let title = self.view.say(&Phrase::Answer);
            let property = json!({"type": "string", "title": title, "oneOf": buttons});
            properties.insert(PRESS.to_owned(), property);
            required.push(PRESS);
        }
        let schema = json!({"type": "object", "properties": properties, "required": required});
        Ok(ElicitRequestParams::FormElicitationParams {
            meta: None,
            message: self.message(),
            requested_schema: serde_json::from_value(schema)?,
        })
    }

    /// Any problems, and then all that the card says.
    fn message(&self) -> String {
        let mut content = self.view.clone();
        (content.layout.form, content.layout.buttons, content.problems) = Default::default();
        content.layout.blocks.push(Block::Facts(self.facts.clone()));
        let mut text = content.to_string();
        if text.is_empty() {
            text = self.view.say(&Phrase::FillIn);
        }
        format!("{}\n\n{text}", self.view.problem_lines().join("\n")).trim().to_owned()
    }

    /// What the schema has no keyword for is put in words. The server checks every rule anyway.
    fn property(&self, leaf: &Leaf<'_>) -> Map<String, Value> {
        let (field, say) = (leaf.field, |phrase: &Phrase| self.view.say(phrase));
        let text = Some(field.entered.concat()).filter(|it| !it.is_empty());
        let mut notes = Vec::from_iter(field.help.clone());
        notes.extend(self.condition(leaf));
        let options = || Vec::from_iter(free_options(field).map(|it| self.option(it)));
        let picks = field.picks();
        let mut picked = free_options(field).filter(|it| picks[it.0]).map(|it| it.0.to_string());
        let mut property = object(match &field.control {
            Control::Text { kind, has_offset } => {
                let (format, hint) = text_format(*kind, *has_offset);
                notes.extend(hint.map(str::to_owned));
                json!({
                    "type": "string", "format": format, "default": text,
                    "minLength": limit::<u32>(field, Keyword::MinLength),
                    "maxLength": limit::<u32>(field, Keyword::MaxLength),
                })
            }
            Control::Number { is_integer: true, .. } if expects_large_integer(field) => {
                notes.push(say(&Phrase::EnterWholeNumber));
                json!({"type": "string", "default": text})
            }
            Control::Number { is_integer, .. } => {
                let number = |text: Option<&str>| match is_integer {
                    true => json!(text.and_then(|it| it.parse::<i64>().ok())),
                    false => json!(text.and_then(|it| it.parse::<f64>().ok())),
                };
                let worded = |keyword, phrase: fn(String) -> Phrase| {
                    field.limit(keyword).map(|limit| say(&phrase(limit.to_owned())))
                };
                notes.extend(worded(Keyword::ExclusiveMinimum, Phrase::MoreThan));
                notes.extend(worded(Keyword::ExclusiveMaximum, Phrase::LessThan));
                notes.extend(worded(Keyword::MultipleOf, Phrase::MultipleOf));
                json!({
                    "type": if *is_integer { "integer" } else { "number" },
                    "default": number(text.as_deref()),
                    "minimum": number(field.limit(Keyword::Minimum)),
                    "maximum": number(field.limit(Keyword::Maximum)),
                })
            }
            Control::One(..) => {
                json!({"type": "string", "oneOf": options(), "default": picked.next()})
            }
            Control::Many { options: all, .. } => {
                // The server adds the locked picks, and they count.
                let kept = all.iter().zip(&picks).filter(|it| it.0.is_locked && *it.1).count();
                let count = |keyword| Some(limit::<usize>(field, keyword)?.saturating_sub(kept));
                json!({
                    "type": "array", "items": {"anyOf": options()}, "default": Vec::from_iter(picked),
                    "minItems": count(Keyword::MinItems), "maxItems": count(Keyword::MaxItems),
                })
            }
            _ => json!({"type": "boolean", "default": text.is_some()}),
        });
        property.retain(|_, value| !value.is_null());
        property.insert("title".to_owned(), leaf.labels.join(": ").into());
        if !notes.is_empty() {
            property.insert("description".to_owned(), notes.join("\n").into());
        }
        property
    }

    fn option(&self, (at, option): (usize, &FieldOption)) -> Value {
        let badge = option.is_recommended.then(|| self.view.say(&Phrase::Recommended));
        let label = Some(self.view.say(&option.label));
        let parts = [label, option.description.clone(), option.meta.clone(), badge];
        let title = Vec::from_iter(parts.into_iter().flatten()).join(", ");
        json!({"const": at.to_string(), "title": title})
    }

    fn condition(&self, leaf: &Leaf<'_>) -> Option<String> {
        let (field, at) = leaf.option?;
        Some(format!("Fill this in only if you pick {}", self.view.say(&field.options()[at].label)))
    }

    /// The names and values of a reply. Clients check nothing, so a reply that
    /// does not fit the schema presses no button, and the view refuses it.
    pub(super) fn read(&self, content: Option<&Value>) -> Vec<(&'v str, String)> {
        let given = |name: &str| content?.get(name).filter(|it| !it.is_null());
        // The form shows the fields of every option, picked or not.
        let (mut fields, mut taken) = (vec![("unfolded", "on".to_owned())], 0);
        for leaf in &self.leaves {
            let Some(values) = given(&leaf.field.name).and_then(|it| posted(leaf.field, it)) else {
                continue;
            };
            taken += 1;

            fields.extend(values.into_iter().map(|value| (&*leaf.field.name, value)));
        }
        let pressed = self.buttons.iter().find(|it| given(PRESS).is_some_and(|own| *own == *it.0));
        taken += usize::from(pressed.is_some());
        let members = content.and_then(Value::as_object);
        let sent = members.map(|all| all.values().filter(|it| !it.is_null()).count());
        if sent == Some(taken) {
            let press = pressed.map(|it| &*it.0).or(self.only_button());
            fields.extend(press.map(|press| (PRESS, press.to_owned())));
        }
        fields
    }
}

fn free_options(field: &Field) -> impl Iterator<Item = (usize, &FieldOption)> {
    field.options().iter().enumerate().filter(|(_, option)| !option.is_locked)
}

/// A host in JavaScript would round such an integer, unless it is asked for text.
fn expects_large_integer(field: &Field) -> bool {
    let bounds = [Keyword::Minimum, Keyword::Maximum].into_iter().filter_map(|it| field.limit(it));
    bounds.chain(field.entered.iter().map(String::as_str)).any(is_large_integer)
}

fn limit<T: FromStr>(field: &Field, keyword: Keyword) -> Option<T> {
    field.limit(keyword)?.parse().ok()
}

/// The schema's `format`, or a hint where it has none.
fn text_format(kind: TextKind, has_offset: bool) -> (Option<&'static str>, Option<&'static str>) {
    match (kind, has_offset) {
        (TextKind::Email, _) => (Some("email"), None),
        (TextKind::Url, _) => (Some("uri"), None),
        (TextKind::Date, _) => (Some("date"), None),
        (TextKind::DateTime, true) => (Some("date-time"), None),
        (TextKind::DateTime, false) => (None, Some("Like 2030-01-31T09:30")),
        (TextKind::Time, true) => (None, Some("Like 09:30:00+01:00")),
        (TextKind::Time, false) => (None, Some("Like 09:30")),
        (TextKind::Decimal, _) => (None, Some("Like 12.50")),
        (TextKind::Json, _) => (None, Some("As JSON")),
        _ => (None, None),
    }
}

/// What a browser would post for this value, unless it is of the wrong type.
fn posted(field: &Field, value: &Value) -> Option<Vec<String>> {
    match (&field.control, value) {
        (Control::Checkbox { .. }, Value::Bool(is_on)) => {
            Some(Vec::from_iter(is_on.then(|| "on".to_owned())))
        }
        (Control::Number { is_integer, .. }, Value::Number(number)) => {
            (!(*is_integer && may_be_rounded(number))).then(|| vec![number.to_string()])
        }
        (Control::Text { .. } | Control::Number { .. } | Control::One(..), Value::String(text)) => {
            Some(vec![text.clone()])
        }
        (Control::Many { .. }, Value::Array(items)) => {
            items.iter().map(|item| item.as_str().map(str::to_owned)).collect()
        }
        _ => None,
    }
}
