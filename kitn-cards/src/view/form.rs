//! The default form of a card, from its answer's schema.

use serde_json::Value;

use super::content::{format, literal_label, title};
use super::entry::spelled;
use super::variants::variants;
use super::{Control, Field, FieldOption, Phrase, RowKind, TextKind};
use crate::Keyword;
use crate::base::text::{Text, unescape};
use crate::builtin::Widget;
use crate::read::index::{SchemaIndex, hint, properties, values_at};
use crate::read::json::JsonRef;
use crate::schema::{Facet, Forms, Members, Node, Peeled, Property, Shape};

/// The most options that are radio buttons.
pub(super) const INLINE: usize = 4;

pub(super) fn of(answer: &'static Node<'static>, card: JsonRef<'_>) -> Field {
    let schema = SchemaIndex::new(answer);
    let mut builder = FormBuilder { schema: &schema, card, open: Vec::new() };
    // The answer type's own doc is about the type, and not for the user.
    Field { help: None, ..builder.item(Peeled::of(answer, Some(&schema.0)), Phrase::Answer) }
}

struct FormBuilder<'a> {
    schema: &'a SchemaIndex,
    card: JsonRef<'a>,
    /// The recursive types that the field is inside.
    open: Vec<u64>,
}

impl FormBuilder<'_> {
    /// A value that cannot be absent.
    fn item(&mut self, peeled: Peeled<'static>, label: Phrase) -> Field {
        let resolved = self.schema.at(peeled);
        let label = title(&resolved).unwrap_or(label);
        let control = match peeled.shape {
            // A form cannot be endless, so a type is typed as JSON where it holds itself.
            Shape::Named(link) if self.open.contains(&link.id) => Control::text(TextKind::Json),
            Shape::Named(link) => {
                self.open.push(link.id);
                let control = self.control(&resolved);
                self.open.pop();
                control
            }
            _ => self.control(&peeled),
        };
        let mut field = Field::new(label, control);
        describe(&mut field, &resolved);
        field.when_empty = match &field.control {
            _ if resolved.nullable => Some(Value::Null),
            Control::Rows { kind: RowKind::Map, .. } => Some(Value::Object(<_>::default())),
            Control::Rows { .. } | Control::Many { .. } => Some(Value::Array(Vec::new())),
            _ => None,
        };
        let least = field.limit(Keyword::MinItems).or(field.limit(Keyword::MinProperties));
        field.is_required =
            field.when_empty.is_none() || (least.is_some_and(|it| it != "0") && !resolved.nullable);
        if resolved.nullable {
            allow_nothing(&mut field);
        }
        field
    }

    fn member(&mut self, property: &'static Property<'static>) -> Field {
        let (key, peeled) =
            (unescape(property.name), Peeled::property(property, Some(&self.schema.0)));
        let mut field = self.item(peeled, Phrase::of_name(&key)).at(&key);
        let peeled = self.schema.at(peeled);
        let default = peeled.stated_default().or(peeled.type_default(property));
        field.default = default.and_then(|json| serde_json::from_str(json).ok());
        if peeled.option {
            field.when_empty = None;
            allow_nothing(&mut field);
        } else if peeled.is_optional(property) {
            // A value is always sent, so that a default which the user cannot see never stands in.
            let is_text = matches!(
                field.control,
                Control::Text { kind: TextKind::Line | TextKind::Lines, .. }
            );
            field.has_default = true;
            if is_text {
                (field.when_empty, field.is_required) = (Some("".into()), false);
            }
        }
        field
    }

    fn control(&mut self, peeled: &Peeled<'static>) -> Control {
        let survey = Some(&*self.schema.0);
        let widget = hint::<Widget>(peeled, "x-kai-widget");
        if let Some(Facet::Const(json)) = peeled.facets.find(Keyword::Const) {
            let value: Option<Value> = serde_json::from_str(json).ok();
            // A constant `true` is consent, so it stays a box for the user to tick.
            if value != Some(true.into()) {
                return Control::Fixed { value, is_shown: false };
            }
        }
        if let Some(path) = hint::<String>(peeled, "x-kai-options") {
            let values = values_at(self.card, &path);
            let options =
                values.into_iter().map(|it| FieldOption::new(spelled(&it).into(), it)).collect();
            return match peeled.shape {
                Shape::Array(_) => Control::Many { options, has_select_all: false },
                _ => picker(options, widget, INLINE),
            };
        }
        match peeled.shape {
            Shape::Boolean => Control::Checkbox { is_switch: widget == Some(Widget::Switch) },
            Shape::Integer(_) | Shape::Number(_) => Control::Number {
                is_integer: matches!(peeled.shape, Shape::Integer(_)),
                is_slider: widget == Some(Widget::Slider),
                step: hint::<serde_json::Number>(peeled, "x-kai-step").map(|it| it.to_string()),
            },
            Shape::String => text(peeled, widget),
            Shape::Literals(all) if let [only] = all.values => {
                Control::Fixed { value: Some(unescape(only.value).into()), is_shown: false }
            }
            Shape::Literals(all) => {
                let option = |literal: &crate::schema::Literal<'_>| {
                    let value = unescape(literal.value);
                    let description = described(literal.description);
                    FieldOption {
                        description,
                        ..FieldOption::new(literal_label(all, &value), value.into())
                    }
                };
                picker(all.values.iter().map(option).collect(), widget, INLINE)
            }
            Shape::Array(item) => {
                Control::list_of(self.item(peeled.item(item, survey), Phrase::Value))
            }
            Shape::Tuple(items) => {
                let numbered = items.iter().zip(1..);
                Control::Tuple(
                    numbered
                        .map(|(it, at)| self.item(Peeled::of(it, survey), Phrase::Row(at)))
                        .collect(),
                )
            }
            Shape::Map { key, value } => self.map(key, peeled.item(value, survey)),
            Shape::Object(_) => {
                let (mut forms, mut groups) = (Forms::of(peeled.shape), Vec::new());
                while let Some(members) = forms.as_mut().and_then(Forms::next) {
                    groups.push(self.group(&members));
                }
                if groups.len() == 1 { groups.remove(0).control } else { variants(groups, widget) }
            }
            Shape::Union(all, _) => {
                let each =
                    all.iter().map(|it| self.item(peeled.variant(it, survey), Phrase::Answer));
                variants(each.collect(), widget)
            }
            Shape::Null | Shape::Never => {
                Control::Fixed { value: Some(Value::Null), is_shown: false }
            }
            _ => Control::text(TextKind::Json),
        }
    }

    fn group(&mut self, members: &Members<'static>) -> Field {
        let mut fields = Vec::from_iter(properties(members).into_iter().map(|it| self.member(it)));
        if let Some((key, value)) = members.rest {
            let rest = self.map(key, Peeled::of(value, Some(&self.schema.0)));
            fields.push(Field { is_required: false, ..Field::new(Phrase::Other, rest) });
        }
        Field {
            help: described(members.description),
            ..Field::new(Phrase::Answer, Control::Group(fields))
        }
    }

    fn map(&mut self, key: &'static Node<'static>, value: Peeled<'static>) -> Control {
        let key = self.item(Peeled::of(key, Some(&self.schema.0)), Phrase::Key);
        let pair = Control::Tuple(vec![key, self.item(value, Phrase::Value)]);
        Control::Rows {
            template: Box::new(Field::new(Phrase::Value, pair)),
            rows: Vec::new(),
            kind: RowKind::Map,
        }
    }
}

fn described(escaped: &str) -> Option<String> {
    Some(unescape(escaped)).filter(|text| !text.is_empty())
}

fn describe(field: &mut Field, peeled: &Peeled<'static>) {
    field.placeholder = hint(peeled, "x-kai-placeholder");
    field.is_secret = hint(peeled, "x-kai-widget") == Some(Widget::Password);
    if let Some(unit) = hint::<String>(peeled, "x-kai-unit") {
        field.label = Phrase::Label(format!("{} ({unit})", field.label));
    }
    for facet in peeled.facets.as_slice() {
        match (facet, facet.keyword().zip(facet.limit())) {
            (Facet::Description(text), _) => field.help = described(text),
            (_, Some((keyword, limit))) => {
                field.limits.push((keyword, Text::collect(|out| limit.write(out)).0))
            }
            _ => {}
        }
    }
    if let Shape::Integer(range) = peeled.shape {
        field.limits.extend([
            (Keyword::Minimum, range.min.to_string()),
            (Keyword::Maximum, range.max.to_string()),
        ]);
    }
    if hint(peeled, "x-kai-widget") == Some(Widget::Rating) {
        rate(field);
    }
}

/// Makes a number a rating, if its range suits stars.
pub(super) fn rate(field: &mut Field) {
    let limit = |keyword| field.limit(keyword).and_then(|it| it.parse::<i64>().ok());
    if let (Control::Number { .. }, Some(min @ 1), Some(max @ 1..=10)) =
        (&field.control, limit(Keyword::Minimum), limit(Keyword::Maximum))
    {
        let stars = (min..=max).map(|it| FieldOption::new(it.to_string().into(), it.into()));
        field.control = Control::One(stars.collect(), super::PickStyle::Rating);
    }
}

pub(super) fn picker(options: Vec<FieldOption>, widget: Option<Widget>, inline: usize) -> Control {
    match widget {
        Some(Widget::Radio) => Control::one(options, usize::MAX),
        Some(Widget::Select) => Control::one(options, 0),
        _ => Control::one(options, inline),
    }
}

fn text(peeled: &Peeled<'static>, widget: Option<Widget>) -> Control {
    let local = hint::<String>(peeled, "x-kai-local");
    let is_long = matches!(peeled.facets.find(Keyword::MaxLength), Some(Facet::Count(_, 121..)));
    let kind = match (widget, local.as_deref().unwrap_or(format(peeled))) {
        (Some(Widget::Password), _) => TextKind::Password,
        (Some(Widget::Textarea), _) => TextKind::Lines,
        (_, "email") => TextKind::Email,
        (_, "uri" | "url" | "iri") => TextKind::Url,
        (_, "date") => TextKind::Date,
        (_, "time") => TextKind::Time,
        (_, "date-time") => TextKind::DateTime,
        _ if peeled.facets.as_slice().iter().any(|it| matches!(it, Facet::Exact)) => {
            TextKind::Decimal
        }
        _ if is_long => TextKind::Lines,
        _ => TextKind::Line,
    };
    Control::Text {
        kind,
        has_offset: local.is_none() && matches!(kind, TextKind::Time | TextKind::DateTime),
    }
}

/// Lets the user leave a field without a value.
fn allow_nothing(field: &mut Field) {
    field.is_required = false;
    let has_values = field.starts_with_a_value()
        || field.descendants()[1..].iter().any(|it| it.default.is_some());
    match &mut field.control {
        // An unticked box could not tell no from nothing.
        Control::Checkbox { .. } => {
            let options = [(Phrase::Yes, true), (Phrase::No, false)];
            field.control = Control::one(
                options.map(|(label, it)| FieldOption::new(label, it.into())).into(),
                INLINE,
            );
        }
        Control::Fixed { value: Some(value), is_shown: false } if !value.is_null() => {
            let option = FieldOption::new(Phrase::of_literal(&spelled(value)), value.take());
            field.control = Control::one(vec![option], INLINE);
        }
        Control::Fixed { value, .. } if field.when_empty.is_none() => *value = None,
        // Empty boxes could not tell no value from the values that it starts with.
        Control::Group(_) | Control::Tuple(_) if has_values => {
            let inner = Field::new(
                Phrase::FillIn,
                std::mem::replace(&mut field.control, Control::Group(Vec::new())),
            );
            let option =
                FieldOption { field: Some(inner), ..FieldOption::new(Phrase::FillIn, Value::Null) };
            field.control = Control::one(vec![option], INLINE);
        }
        _ => {}
    }
}
