//! A card's form. The renderer checks nothing, since the server's messages are the ones to show.

use serde_json::Value;

use super::markdown::{inline, item, strong};
use super::prose::tick;
use super::{FORM, Writer, body, column};
use crate::Keyword;
use crate::interop::a2ui::component::{
    Binding, BoxVariant, ButtonVariant, Choice, ImageVariant, Kind, PickerStyle, PickerVariant,
    TextVariant,
};
use crate::view::{Control, Field, FieldOption, Phrase, PickStyle, TextKind};

impl Writer<'_> {
    /// `outer` is the label around the field, which a group need not repeat.
    pub(super) fn field(&mut self, field: &Field, outer: Option<&Phrase>) -> Vec<String> {
        let is_repeat =
            outer == Some(&field.label) || (field.name == "f" && field.label == Phrase::Answer);
        let label = self.label(field);
        let heading = |writer: &mut Self| {
            Vec::from_iter((!is_repeat).then(|| writer.text(&label, TextVariant::H5)))
        };
        let mut ids = match &field.control {
            _ if !field.is_shown() => Vec::new(),
            Control::Text { kind, has_offset } => self.text_box(field, label, *kind, *has_offset),
            Control::Number { .. } if field.is_secret => {
                self.text_box(field, label, TextKind::Password, false)
            }
            Control::Number { .. } => vec![self.number(field, label)],
            Control::Checkbox { .. } => {
                let is_ticked = field.entered.first().is_some_and(|it| !it.is_empty());
                let value = self.bind(field, is_ticked);
                vec![self.add_as(field.name.clone(), Kind::CheckBox { label, value })]
            }
            Control::One(..) | Control::Many { .. } => {
                self.picker(field, if is_repeat { String::new() } else { label })
            }
            Control::Group(_) | Control::Tuple(_) | Control::Rows { .. } => heading(self),
            Control::Fixed { value, .. } => {
                let shown = value.as_ref().map(|it| field.display(it)).unwrap_or_default();
                [heading(self), self.blocks(&shown)].concat()
            }
        };
        // The catalog's boxes have no placeholder.
        let hints = field.help.iter().chain(&field.placeholder).filter(|_| field.is_shown());
        ids.extend(hints.map(|hint| self.text(hint, TextVariant::Caption)));
        ids.extend(field.problems.iter().map(|problem| self.problem(problem)));
        let inner = self.inside(field);
        let is_group = matches!(field.control, Control::Group(_) | Control::Tuple(_));
        if is_group && !is_repeat && !inner.is_empty() {
            ids.push(self.boxed(inner));
        } else {
            ids.extend(inner);
        }
        ids
    }

    /// The fields and buttons that a field has within it.
    fn inside(&mut self, field: &Field) -> Vec<String> {
        let mut ids = Vec::new();
        match &field.control {
            Control::Group(fields) | Control::Tuple(fields) => {
                let outer = Some(&field.label).filter(|_| field.wraps_one_field());
                fields.iter().for_each(|inner| ids.extend(self.field(inner, outer)));
            }
            Control::Rows { rows, .. } => {
                self.bind(field, rows.len());
                for (row, number) in rows.iter().zip(1..) {
                    let mut inner = self.field(row, Some(&row.label));
                    inner.push(self.edit("remove", row, &Phrase::RemoveRow(number)));
                    ids.push(self.boxed(inner));
                }
                ids.push(self.edit("add", field, &Phrase::AddRow));
            }
            Control::Many { has_select_all: true, .. } => {
                ids.push(self.edit("all", field, &Phrase::SelectAll));
            }
            // Nothing can be hidden until it is picked, so each option's fields are under its name.
            Control::One(options, _) => {
                for option in options.iter().filter(|option| !option.is_locked) {
                    let Some(inner) = option.field.as_ref().filter(|it| it.is_shown()) else {
                        continue;
                    };
                    let heading = self.say(&option.label, TextVariant::H5);
                    let inner = [vec![heading], self.field(inner, Some(&option.label))].concat();
                    ids.push(self.boxed(inner));
                }
            }
            _ => {}
        }
        ids
    }

    /// A draft's form, as text.
    pub(super) fn outline(&mut self, form: &Field) -> String {
        let mut lines = Vec::new();
        for field in form.descendants().into_iter().filter(|field| field.is_shown()) {
            if field.label != form.label {
                lines.push(format!("\n{}", strong(&self.view.say(&field.label))));
            }
            let options = field.options().iter();
            lines.extend(options.map(|option| item(&inline(&self.option_label(option)))));
        }
        self.add(body(lines.join("\n")))
    }

    fn label(&self, field: &Field) -> String {
        let label = self.view.say(&field.label);
        match field.control {
            Control::Checkbox { .. } | Control::Fixed { .. } => label,
            _ if field.is_required => label,
            _ => format!("{label} ({})", self.view.say(&Phrase::Optional)),
        }
    }

    fn boxed(&mut self, children: Vec<String>) -> String {
        let child = self.add(column(children));
        self.add(Kind::Card { child })
    }

    /// A button that changes the form, and answers nothing.
    fn edit(&mut self, verb: &str, field: &Field, label: &Phrase) -> String {
        self.press(label, ButtonVariant::Borderless, format!("{verb}:{}", field.name))
    }

    /// Every control starts with a value, so one that is not touched comes back as it was shown.
    fn bind(&mut self, field: &Field, value: impl Into<Value>) -> Binding {
        self.form.insert(field.name.clone(), value.into());
        Binding::to(format!("/{FORM}/{}", field.name))
    }

    fn text_box(
        &mut self,
        field: &Field,
        label: String,
        kind: TextKind,
        has_offset: bool,
    ) -> Vec<String> {
        let (name, entered) = (&field.name, |at| field.entered.get(at).map(String::as_str));
        let text = entered(0).unwrap_or_default();
        let part = |at: usize| Binding::to(format!("/{FORM}/{name}/{at}"));
        let value = if has_offset {
            self.bind(field, [text, entered(1).unwrap_or_default()]);
            part(0)
        } else {
            self.bind(field, text)
        };
        let control = match kind {
            TextKind::Date | TextKind::Time | TextKind::DateTime => {
                let (enable_date, enable_time) = (kind != TextKind::Time, kind != TextKind::Date);
                Kind::DateTimeInput { label, value, enable_date, enable_time }
            }
            TextKind::Lines | TextKind::Json => {
                Kind::TextField { label, value, variant: BoxVariant::LongText }
            }
            TextKind::Password => Kind::TextField { label, value, variant: BoxVariant::Obscured },
            TextKind::Line | TextKind::Email | TextKind::Url | TextKind::Decimal => {
                Kind::TextField { label, value, variant: BoxVariant::ShortText }
            }
        };
        let mut ids = vec![self.add_as(name.clone(), control)];
        if has_offset {
            let label = self.view.say(&Phrase::UtcOffset);
            let offset = Kind::TextField { label, value: part(1), variant: BoxVariant::ShortText };
            ids.push(self.add_as(format!("{name}-offset"), offset));
        }
        ids
    }

    fn number(&mut self, field: &Field, label: String) -> String {
        let text = field.entered.first().map_or("", String::as_str);
        let control = match slider(field, text) {
            Some((min, at, max)) => Kind::Slider { label, value: self.bind(field, at), min, max },
            // A number box sends nothing for text that it cannot read, which would be lost unseen.
            None => {
                let value = self.bind(field, text);
                Kind::TextField { label, value, variant: BoxVariant::ShortText }
            }
        };
        self.add_as(field.name.clone(), control)
    }

    fn picker(&mut self, field: &Field, label: String) -> Vec<String> {
        let (mut options, mut picked, mut locked) = (Vec::new(), Vec::new(), Vec::new());
        for (at, (option, is_picked)) in field.options().iter().zip(field.picks()).enumerate() {
            let label = self.option_label(option);
            if option.is_locked {
                locked.push(format!("{} {label}", tick(is_picked)));
            } else {
                options.push(Choice { label, value: at.to_string() });
                picked.extend(is_picked.then(|| at.to_string()));
            }
        }
        let is_single = matches!(field.control, Control::One(..));
        // A radio button cannot be cleared, so an optional field has one for no value.
        if is_single && !field.is_required {
            options.push(Choice { label: self.view.say(&Phrase::None), value: String::new() });
            picked.extend(picked.is_empty().then(String::new));
        }
        let variant = match is_single {
            true => PickerVariant::MutuallyExclusive,
            false => PickerVariant::MultipleSelection,
        };
        let display_style = match field.control {
            Control::One(_, PickStyle::Rating | PickStyle::Select) => PickerStyle::Chips,
            _ => PickerStyle::Checkbox,
        };
        let value = self.bind(field, picked);
        let picker = Kind::ChoicePicker { label, options, value, variant, display_style };
        let mut ids = vec![self.add_as(field.name.clone(), picker)];
        ids.extend(
            (!locked.is_empty()).then(|| self.text(&locked.join("\n"), TextVariant::Caption)),
        );
        for option in field.options() {
            if let Some((url, alt)) = option.image.as_ref().filter(|(url, _)| self.may_load(url)) {
                ids.push(self.image(url, alt, ImageVariant::SmallFeature));
                ids.push(self.say(&option.label, TextVariant::Caption));
            }
        }
        ids
    }

    fn option_label(&self, option: &FieldOption) -> String {
        let badge = option.is_recommended.then(|| self.view.say(&Phrase::Recommended));
        let more = option.description.iter().chain(&option.meta).cloned().chain(badge);
        Vec::from_iter([self.view.say(&option.label)].into_iter().chain(more)).join(" · ")
    }
}

/// The least, the current and the greatest value, if the catalog's slider will do. It has no step,
/// and cannot be left empty.
fn slider(field: &Field, text: &str) -> Option<(i32, i32, i32)> {
    let Control::Number { is_integer: true, is_slider: true, step } = &field.control else {
        return None;
    };
    let limit = |keyword| field.limit(keyword)?.parse().ok();
    let (min, max) = (limit(Keyword::Minimum)?, limit(Keyword::Maximum)?);
    let at = if text.is_empty() { min } else { text.parse().ok()? };
    let is_plain = field.is_required && step.as_deref().is_none_or(|step| step == "1");
    (is_plain && (min..=max).contains(&at)).then_some((min, at, max))
}
