//! An enum in an answer, as options to pick from.

use serde_json::Value;

use super::form::{INLINE, picker};
use super::{Control, Field, FieldOption, Phrase, RowKind, TextKind};
use crate::builtin::Widget;

/// One option for each variant. A variant without a title has the label [`Phrase::Answer`].
pub(super) fn variants(fields: Vec<Field>, widget: Option<Widget>) -> Control {
    // Which of several kinds of string it is, as for an IP address, shows from what is typed.
    if !fields.is_empty() && fields.iter().all(|it| it.control == Control::text(TextKind::Line)) {
        return Control::text(TextKind::Line);
    }
    let names = Vec::from_iter(fields.iter().map(|field| name(field, &fields)));
    let mut options = Vec::new();
    for (mut field, label) in fields.into_iter().zip(names) {
        if let Control::One(own, _) = field.control {
            options.extend(own);
            continue;
        }
        field.label = label.clone();
        let option =
            FieldOption { description: field.help.take(), ..FieldOption::new(label, Value::Null) };
        options.push(match field.is_shown() {
            true => FieldOption { field: Some(field), ..option },
            false => FieldOption { value: field.value().unwrap_or_default(), ..option },
        });
    }
    picker(options, widget, INLINE)
}

/// Its title, or else what tells it from the other variants.
fn name(field: &Field, all: &[Field]) -> Phrase {
    match &field.control {
        _ if field.label != Phrase::Answer => field.label.clone(),
        Control::Fixed { .. } => tag(field).unwrap_or(Phrase::None),
        Control::Group(members) => {
            let mut names = Vec::from_iter(members.iter().filter_map(tag));
            let has_its_tags =
                |other: &&Field| members_of(other).iter().filter_map(tag).eq(names.iter().cloned());
            let rivals = Vec::from_iter(all.iter().filter(has_its_tags));
            let is_shared = |own: &&Field| {
                rivals.iter().all(|it| members_of(it).iter().any(|its| its.key == own.key))
            };
            let shown = members.iter().filter(|own| own.is_shown());
            let own =
                shown.filter(|own| !is_shared(own) || (names.is_empty() && rivals.len() == 1));
            names.extend(Vec::from_iter(own.take(3).map(|own| own.label.clone())));
            match &names[..] {
                [] => Phrase::Other,
                [only] => only.clone(),
                _ => Phrase::Label(Vec::from_iter(names.iter().map(Phrase::to_string)).join(", ")),
            }
        }
        Control::Text { .. } => Phrase::SomeText,
        Control::Number { is_integer: true, .. } => Phrase::WholeNumber,
        Control::Number { .. } => Phrase::Number,
        Control::Checkbox { .. } => Phrase::YesOrNo,
        Control::Rows { kind: RowKind::Map, .. } => Phrase::NamedValues,
        Control::Tuple(items) => Phrase::Values(items.len()),
        _ => Phrase::List,
    }
}

fn members_of(field: &Field) -> &[Field] {
    if let Control::Group(members) = &field.control { members } else { &[] }
}

fn tag(field: &Field) -> Option<Phrase> {
    match &field.control {
        Control::Fixed { value: Some(Value::String(text)), .. } => Some(Phrase::of_literal(text)),
        _ => None,
    }
}
