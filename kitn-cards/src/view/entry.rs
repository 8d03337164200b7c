//! From a value to what a form's controls hold, and back.

use std::cell::LazyCell;
use std::collections::HashSet;

use serde_json::{Map, Value};

use super::{Control, Field, FieldOption, Phrase, RowKind, TextKind};
use crate::card::answer::passwords::MASK;

/// A limit on the total size of new rows. It is needed because a post chooses their number, and a
/// model their size.
pub(super) struct Room(usize);

impl Room {
    /// About a megabyte of labels and options.
    pub(super) const FULL: Self = Self(20_000);

    /// Takes the room for as many of `count` rows as fit, and says how many that is.
    pub(super) fn take(&mut self, template: &Field, count: usize) -> usize {
        let weight = LazyCell::new(|| weight(template));
        (0..count).take_while(|_| self.fits(*weight)).count()
    }

    pub(super) fn row(&mut self, template: &Field) -> Option<Field> {
        self.fits(weight(template)).then(|| template.clone())
    }

    /// Takes the room for one row of this weight, if there is that much.
    fn fits(&mut self, weight: usize) -> bool {
        let left = self.0.checked_sub(1 + weight);
        self.0 = left.unwrap_or(0);
        left.is_some()
    }
}

fn weight(field: &Field) -> usize {
    let size = |value: &Option<Value>| value.as_ref().map_or(0, |it| it.to_string().len());
    let own = |field: &Field| {
        let labels = field.options().iter().map(|it| &it.label).chain([&field.label]);
        let texts = [&field.key, &field.help, &field.placeholder].into_iter().flatten();
        let inner = match &field.control {
            Control::Rows { template, .. } => weight(template),
            Control::Fixed { value, .. } => size(value) / 64,
            _ => 0,
        };
        let bytes = texts.map(String::len).sum::<usize>() + size(&field.default);
        labels.map(|label| 1 + label.to_string().len() / 64).sum::<usize>() + bytes / 64 + inner
    };
    field.descendants().into_iter().map(own).sum()
}

/// A string as it is, and anything else as JSON.
pub(super) fn spelled(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Field {
    /// Enters its default, and gives a list one row to start with.
    pub(super) fn start(&mut self, room: &mut Room) {
        if let Some(default) = self.default.clone() {
            return self.enter(Some(&default), room);
        }
        if let Control::Rows { template, rows, .. } = &mut self.control
            && self.is_required
        {
            rows.extend(room.row(template));
        }
        self.children().into_iter().for_each(|(_, child)| child.start(room));
    }

    /// Makes its controls hold this value.
    pub(super) fn enter(&mut self, value: Option<&Value>, room: &mut Room) {
        let given = value.filter(|value| !value.is_null());
        self.entered = match &mut self.control {
            Control::Text { kind: TextKind::Json, .. } => {
                Vec::from_iter(value.map(Value::to_string))
            }
            Control::Text { has_offset: true, .. } => given.map(split_offset).unwrap_or_default(),
            Control::Text { kind, .. } => {
                let text = given.map(spelled);
                // A one-line box would drop the breaks.
                if *kind == TextKind::Line && text.as_ref().is_some_and(|it| it.contains('\n')) {
                    *kind = TextKind::Lines;
                }
                Vec::from_iter(text)
            }
            Control::Number { .. } => Vec::from_iter(given.map(spelled)),
            Control::Checkbox { .. } => {
                Vec::from_iter(given.filter(|it| **it == true).map(|_| "on".into()))
            }
            Control::One(options, _) => {
                let at = value.and_then(|value| FieldOption::find(options, value));
                if let Some(field) = at.and_then(|at| options[at].field.as_mut()) {
                    field.enter(value, room);
                }
                Vec::from_iter(at.map(|at| at.to_string()))
            }
            Control::Many { options, .. } => {
                let picked =
                    HashSet::<_>::from_iter(given.and_then(Value::as_array).into_iter().flatten());
                let picked = (0..options.len()).filter(|at| picked.contains(&options[*at].value));
                picked.map(|at| at.to_string()).collect()
            }
            Control::Group(fields) => {
                let rest = rest_of(fields, given);
                for field in fields {
                    let own = field.key.as_ref().map_or(rest.as_ref(), |key| given?.get(key));
                    field.enter(own, room);
                }
                Vec::new()
            }
            Control::Tuple(fields) => {
                for (at, field) in fields.iter_mut().enumerate() {
                    field.enter(given.and_then(|it| it.get(at)), room);
                }
                Vec::new()
            }
            Control::Rows { template, rows, .. } => {
                rows.clear();
                let weight = LazyCell::new(|| weight(template));
                for item in given.map(items_of).unwrap_or_default() {
                    if !room.fits(*weight) {
                        self.problems.push(Phrase::TooLarge);
                        break;
                    }
                    let mut row = Self::clone(template);
                    row.enter(Some(&item), room);
                    rows.push(row);
                }
                Vec::new()
            }
            Control::Fixed { .. } => Vec::new(),
        };
    }

    /// Whether the user has left all of it empty.
    pub(super) fn is_blank(&self) -> bool {
        match &self.control {
            Control::Group(fields) | Control::Tuple(fields) => fields.iter().all(Self::is_blank),
            Control::Rows { rows, .. } => !rows.iter().any(Self::is_sent_row),
            _ => self.entered.first().is_none_or(String::is_empty),
        }
    }

    /// Whether a row is part of the answer. One with only boxes to tick cannot be left blank.
    pub(super) fn is_sent_row(&self) -> bool {
        !self.has_blank() || !self.is_blank()
    }

    /// Whether a group has a value even when its text boxes are empty.
    pub(super) fn starts_with_a_value(&self) -> bool {
        let is_preset = |field: &&Self| match field.control {
            Control::Fixed { is_shown, .. } => is_shown,
            _ => field.default == Some(true.into()),
        };
        !self.has_blank() || self.descendants().iter().any(is_preset)
    }

    fn has_blank(&self) -> bool {
        match &self.control {
            Control::Group(fields) | Control::Tuple(fields) => fields.iter().any(Self::has_blank),
            control => {
                matches!(control, Control::Text { .. } | Control::Number { .. } | Control::One(..))
            }
        }
    }

    /// What its controls hold, or `None` for an absent value. Text that is no number stays text,
    /// for the card to refuse. What no value can stand for becomes a problem here.
    pub(super) fn value(&mut self) -> Option<Value> {
        let always_has_value = match self.control {
            Control::Fixed { .. } | Control::Checkbox { .. } => true,
            Control::Group(_) | Control::Tuple(_) => self.is_required || self.starts_with_a_value(),
            _ => false,
        };
        if !always_has_value && self.is_blank() {
            // It may not be left blank, because an absent value would be read as its default.
            if self.has_default && self.is_required && self.when_empty.is_none() {
                self.problems.push(self.when_missing());
            }
            return self.when_empty.clone();
        }
        let (picks, problems) = (self.picks(), &mut self.problems);
        let text = self.entered.first().map_or("", String::as_str);
        match &mut self.control {
            Control::Text { kind: TextKind::Json, .. } => {
                let parsed = serde_json::from_str(text);
                parsed.inspect_err(|_| problems.push(Phrase::Enter(TextKind::Json))).ok()
            }
            Control::Text { kind, has_offset } => {
                let offset = self.entered.get(1).filter(|_| *has_offset).map_or("", |it| it.trim());
                // Guessing UTC would record another time than the user meant.
                problems.extend((*has_offset && offset.is_empty()).then_some(Phrase::EnterOffset));
                Some(format!("{}{offset}", completed(text, *kind)).into())
            }
            Control::Number { is_integer, .. } => {
                let number = number(text.trim(), *is_integer);
                // A form card would read such text as a number after all.
                let is_fraction =
                    *is_integer && number.is_none() && text.trim().parse::<f64>().is_ok();
                problems.extend(is_fraction.then_some(Phrase::EnterWholeNumber));
                Some(number.unwrap_or_else(|| text.into()))
            }
            Control::Checkbox { .. } => Some((!text.is_empty()).into()),
            Control::One(options, _) => {
                let option = options.iter_mut().zip(picks).find(|(_, is_picked)| *is_picked)?.0;
                option.field.as_mut().map_or(Some(option.value.clone()), Self::value)
            }
            Control::Many { options, .. } => {
                let picked = options.iter().zip(picks).filter(|(_, is_picked)| *is_picked);
                Some(picked.map(|(option, _)| option.value.clone()).collect())
            }
            Control::Group(fields) => {
                let mut members = Map::new();
                for field in fields {
                    match (field.value(), &field.key) {
                        (Some(value), Some(key)) => {
                            insert(&mut members, key.clone(), value, problems)
                        }
                        (Some(Value::Object(rest)), None) => {
                            rest.into_iter().for_each(|(key, value)| {
                                insert(&mut members, key, value, &mut field.problems);
                            })
                        }
                        _ => {}
                    }
                }
                Some(members.into())
            }
            Control::Tuple(fields) => Some(fields.iter_mut().map(Self::item_value).collect()),
            Control::Rows { rows, kind, .. } => {
                let items = rows.iter_mut().filter(|row| row.is_sent_row()).map(Self::item_value);
                if *kind == RowKind::List {
                    return Some(items.collect());
                }
                let mut members = Map::new();
                for mut entry in items {
                    insert(&mut members, spelled(&entry[0]), entry[1].take(), problems);
                }
                Some(members.into())
            }
            Control::Fixed { value, .. } => value.clone(),
        }
    }

    /// The value where it cannot be absent.
    fn item_value(&mut self) -> Value {
        self.value().unwrap_or_else(|| {
            if self.problems.is_empty() {
                self.problems.push(self.when_missing());
            }
            Value::Null
        })
    }

    /// Whether the value could have come from this field, going by its tags and keys or, if
    /// `is_exact`, by its members too.
    fn fits(&self, value: &Value, is_exact: bool) -> bool {
        match (&self.control, value) {
            _ if self.is_secret && *value == MASK => true,
            (Control::Group(fields), Value::Object(members)) => {
                let has =
                    |key| fields.iter().any(|it| it.key.as_ref().is_none_or(|own| own == key));
                let fits = |field: &Self| match (
                    field.key.as_ref().map(|key| members.get(key)),
                    &field.control,
                ) {
                    (Some(member), Control::Fixed { value: Some(tag @ Value::String(_)), .. }) => {
                        member == Some(tag)
                    }
                    (Some(Some(member)), _) if is_exact && !member.is_null() => {
                        field.fits(member, true)
                    }
                    (Some(None), _) if is_exact => !field.is_required || field.default.is_some(),
                    _ => true,
                };
                members.keys().all(has) && fields.iter().all(fits)
            }
            (Control::Tuple(fields), Value::Array(items)) => fields.len() == items.len(),
            (Control::One(options, _), _) => options.iter().any(|it| it.fits(value, is_exact)),
            (Control::Fixed { value: own, .. }, _) => own.as_ref() == Some(value),
            (Control::Number { is_integer, .. }, Value::Number(it)) => {
                !(*is_integer && it.is_f64())
            }
            (Control::Text { kind: TextKind::Json, .. }, _)
            | (Control::Text { .. }, Value::String(_))
            | (Control::Checkbox { .. }, Value::Bool(_))
            | (Control::Many { .. } | Control::Rows { kind: RowKind::List, .. }, Value::Array(_))
            | (Control::Rows { kind: RowKind::Map, .. }, Value::Object(_)) => true,
            _ => false,
        }
    }
}

impl FieldOption {
    /// The position of the option that gives this value. A refused value may fit only loosely.
    pub(super) fn find(options: &[Self], value: &Value) -> Option<usize> {
        [true, false]
            .into_iter()
            .find_map(|is_exact| options.iter().position(|it| it.fits(value, is_exact)))
    }

    fn fits(&self, value: &Value, is_exact: bool) -> bool {
        match (&self.field, self.value.as_f64().filter(|_| self.value.is_f64() || value.is_f64())) {
            (Some(field), _) => field.fits(value, is_exact),
            (None, Some(number)) => value.as_f64() == Some(number),
            (None, None) => self.value == *value,
        }
    }
}

fn insert(members: &mut Map<String, Value>, key: String, value: Value, problems: &mut Vec<Phrase>) {
    if members.insert(key, value).is_some() && problems.is_empty() {
        problems.push(Phrase::RemoveRepeats);
    }
}

/// The members that belong to a group's flattened map, if it has one.
pub(super) fn rest_of(fields: &[Field], value: Option<&Value>) -> Option<Value> {
    let members = value?.as_object().filter(|_| fields.iter().any(|it| it.key.is_none()))?;
    let is_rest = |key: &String| fields.iter().all(|field| field.key.as_ref() != Some(key));
    let rest = members.iter().filter(|(key, _)| is_rest(key));
    Some(Value::Object(rest.map(|(key, value)| (key.clone(), value.clone())).collect()))
}

/// A list's items, or a map's entries as pairs.
fn items_of(value: &Value) -> Vec<Value> {
    match value {
        Value::Array(items) => items.clone(),
        Value::Object(members) => members
            .iter()
            .map(|(key, value)| Value::from([(&**key).into(), value.clone()]))
            .collect(),
        _ => Vec::new(),
    }
}

/// A whole number that is too large stays text, so that it is not rounded.
fn number(text: &str, is_integer: bool) -> Option<Value> {
    let is_whole = text.trim_start_matches(['-', '+']).bytes().all(|byte| byte.is_ascii_digit());
    match is_whole {
        true => serde_json::Number::from_i128(text.parse().ok()?).map(Value::Number),
        // To much of the world, `1.000` is a thousand.
        false if is_integer => None,
        false => serde_json::Number::from_f64(text.parse().ok()?).map(Value::Number),
    }
}

/// Browsers leave out seconds that are zero, and phones add a space after a word.
fn completed(text: &str, kind: TextKind) -> String {
    match kind {
        TextKind::Time | TextKind::DateTime if text.matches(':').count() == 1 => {
            format!("{text}:00")
        }
        TextKind::Email | TextKind::Url | TextKind::Decimal => text.trim().to_owned(),
        _ => text.to_owned(),
    }
}

pub(super) fn split_offset(value: &Value) -> Vec<String> {
    let text = spelled(value);
    let time = text.find(':').unwrap_or(text.len());
    let end = text[time..].find(['Z', 'z', '+', '-']).map_or(text.len(), |at| time + at);
    let offset = if text[end..].eq_ignore_ascii_case("z") { "+00:00" } else { &text[end..] };
    vec![text[..end].to_owned(), offset.to_owned()]
}
