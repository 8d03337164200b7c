//! The form card.

use std::collections::HashSet;

use indexmap::IndexMap;

use super::{dismiss, text};
use crate::Keyword;
use crate::builtin::{
    ActionStyle, ButtonVariant, FieldFormat, FieldType, Form, FormAction, FormField, Widget,
};
use crate::view::entry::{spelled, split_offset};
use crate::view::form::{INLINE, picker, rate};
use crate::view::{Block, Button, Control, Field, FieldOption, Layout, Phrase, Press, TextKind};

pub(super) fn form(card: Form) -> Layout {
    let mut properties = card.properties;
    let first = card.order.as_ref().unwrap_or(&card.required);
    let ranks =
        IndexMap::<_, _>::from_iter(first.iter().enumerate().rev().map(|(at, key)| (key, at)));
    properties.sort_by_cached_key(|key, _| ranks.get(key).copied().unwrap_or(usize::MAX));
    let group = group(&properties, &card.required, card.inline_max.unwrap_or(INLINE));
    let extra = |action: FormAction| {
        let is_filled = action.variant == Some(ButtonVariant::Default);
        let style = if is_filled { ActionStyle::Primary } else { ActionStyle::Default };
        Button::new(action.label, Press::Action(action.id)).style(style)
    };
    let submit = Button::new(text(card.submit_label).unwrap_or(Phrase::Submit), Press::Submit);
    Layout {
        title: text(card.title),
        form: Some(Field::new(Phrase::Answer, group)),
        ..Layout::default()
    }
    .blocks(text(card.description).map(Block::Text))
    .buttons(
        [submit]
            .into_iter()
            .chain(card.actions.into_iter().map(extra))
            .chain(dismiss(card.dismissible)),
    )
}

fn group(properties: &IndexMap<String, FormField>, required: &[String], inline: usize) -> Control {
    let required = HashSet::<_>::from_iter(required);
    let member = |(key, own): (&String, _)| Field {
        is_required: required.contains(key),
        ..field(own, Phrase::of_name(key), inline).at(key)
    };
    Control::Group(properties.iter().map(member).collect())
}

fn field(own: &FormField, name: Phrase, inline: usize) -> Field {
    let range = own.usual_range();
    let number = |own: &Option<serde_json::Number>, usual: Option<i128>| {
        own.as_ref().map(ToString::to_string).or(usual.map(|it| it.to_string()))
    };
    let count = |own: Option<usize>| own.map(|it| it.to_string());
    let limits = [
        (Keyword::Minimum, number(&own.minimum, range.map(|it| it.0))),
        (Keyword::Maximum, number(&own.maximum, range.map(|it| it.1))),
        (Keyword::MinLength, count(own.min_length)),
        (Keyword::MaxLength, count(own.max_length)),
        (Keyword::MinItems, count(own.min_items)),
        (Keyword::MaxItems, count(own.max_items)),
    ];
    let mut field = Field {
        help: own.description.clone(),
        is_secret: own.widget == Some(Widget::Password),
        placeholder: own.placeholder.clone(),
        default: own.starting_value().cloned(),
        limits: limits.into_iter().filter_map(|(keyword, limit)| Some((keyword, limit?))).collect(),
        ..Field::new(text(own.title.clone()).unwrap_or(name), control(own, inline))
    };
    if let Control::Text { kind: TextKind::Time | TextKind::DateTime, has_offset } =
        &mut field.control
    {
        *has_offset =
            field.default.as_ref().is_some_and(|default| !split_offset(default)[1].is_empty());
    }
    if own.widget == Some(Widget::Rating) {
        rate(&mut field);
    }
    field
}

fn control(own: &FormField, inline: usize) -> Control {
    match own.value_type() {
        _ if own.read_only => {
            let value = own.starting_value().cloned();
            Control::Fixed { is_shown: value.is_some(), value }
        }
        Some(FieldType::Boolean) => {
            Control::Checkbox { is_switch: own.widget != Some(Widget::Checkbox) }
        }
        Some(FieldType::Array) => Control::list_of(field(
            own.items.as_deref().unwrap_or(&FormField::default()),
            Phrase::Value,
            inline,
        )),
        Some(FieldType::Object) => group(&own.properties, &own.required, inline),
        _ if !own.options.is_empty() => {
            let values = own.options.iter().map(|option| option.to_value());
            picker(
                values.map(|it| FieldOption::new(spelled(&it).into(), it)).collect(),
                own.widget,
                inline,
            )
        }
        Some(kind @ (FieldType::Number | FieldType::Integer)) => Control::Number {
            is_integer: kind == FieldType::Integer,
            is_slider: own.widget == Some(Widget::Slider),
            step: own.step.as_ref().map(ToString::to_string),
        },
        Some(FieldType::String) | None => Control::text(match (own.widget, own.format) {
            (Some(Widget::Password), _) => TextKind::Password,
            (Some(Widget::Textarea), _) => TextKind::Lines,
            (_, Some(FieldFormat::Email)) => TextKind::Email,
            (_, Some(FieldFormat::Uri | FieldFormat::Url)) => TextKind::Url,
            (_, Some(FieldFormat::Date)) => TextKind::Date,
            (_, Some(FieldFormat::Time)) => TextKind::Time,
            (_, Some(FieldFormat::DateTime)) => TextKind::DateTime,
            _ if own.max_length > Some(120) => TextKind::Lines,
            _ => TextKind::Line,
        }),
    }
}
