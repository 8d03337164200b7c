//! A card's form.

use maud::{Markup, html};

use super::Writer;
use crate::Keyword;
use crate::view::{Control, Field, FieldOption, Phrase, PickStyle, TextKind};

/// The attributes that tie a control to the words around it.
struct Ties {
    id: String,
    described_by: Option<String>,
    is_invalid: Option<&'static str>,
    is_focused: bool,
}

impl Writer<'_> {
    fn ties(&self, field: &Field) -> Ties {
        let id = format!("{}-{}", self.id, field.name);
        let has_notes = field.help.is_some() || !field.problems.is_empty();
        Ties {
            described_by: has_notes.then(|| format!("{id}-notes")),
            is_invalid: (!field.problems.is_empty()).then_some("true"),
            is_focused: self.focus == Some(&field.name),
            id,
        }
    }

    fn label(&self, field: &Field) -> Markup {
        let is_optional = !field.is_required
            && !matches!(field.control, Control::Checkbox { .. } | Control::Fixed { .. });
        html!((self.say(&field.label)) @if is_optional { " " span.kc-note { "(" (self.say(&Phrase::Optional)) ")" } })
    }

    fn notes(&self, field: &Field, ties: &Ties) -> Markup {
        html! {
            @if let Some(id) = &ties.described_by {
                div.kc-notes id=(id) {
                    @if let Some(help) = &field.help { p.kc-note { (help) } }
                    @for problem in &field.problems { p.kc-problem role="alert" { (self.say(problem)) } }
                }
            }
        }
    }

    /// `outer` is the label around the field, which is hidden visually if the field repeats it.
    pub(super) fn field(&self, field: &Field, outer: Option<&Phrase>) -> Markup {
        let (ties, name) = (self.ties(field), &field.name);
        let is_repeat =
            outer == Some(&field.label) || (name == "f" && field.label == Phrase::Answer);
        let boxed = |control: Markup| {
            html! {
                div.kc-field {
                    label.kc-label.kc-unseen[is_repeat] for=(ties.id) { (self.label(field)) }
                    (self.notes(field, &ties))
                    (control)
                }
            }
        };
        let grouped = |is_nested: bool, inside: Markup| {
            html! {
                fieldset.kc-field.kc-group[is_nested && !is_repeat] id=(ties.id) aria-describedby=[&ties.described_by]
                    tabindex=[ties.is_focused.then_some("-1")] autofocus[ties.is_focused] {
                    legend.kc-label.kc-unseen[is_repeat] { (self.label(field)) }
                    (self.notes(field, &ties))
                    (inside)
                }
            }
        };
        match &field.control {
            _ if !field.is_shown() => html!(),
            // Most boxes have no notes, and so need no ids. That halves a large form.
            Control::Text { kind, has_offset: false } if ties.described_by.is_none() => html! {
                label.kc-field { span.kc-label.kc-unseen[is_repeat] { (self.label(field)) } (self.text(field, &ties, None, *kind)) }
            },
            Control::Text { kind, has_offset } => {
                let text = self.text(field, &ties, Some(&ties.id), *kind);
                boxed(html!(div.kc-inline { (text) @if *has_offset { (self.offset(field)) } }))
            }
            Control::Number { is_integer, is_slider, step } => boxed(self.number(
                field,
                &ties,
                step.as_deref().unwrap_or(if *is_integer { "1" } else { "any" }),
                *is_slider,
            )),
            Control::Checkbox { is_switch } => html! {
                div.kc-field {
                    label.kc-tick {
                        input type="checkbox" role=[is_switch.then_some("switch")] name=(name) checked[!field.entered.is_empty()]
                            aria-describedby=[&ties.described_by] aria-invalid=[ties.is_invalid] autofocus[ties.is_focused];
                        span { (self.label(field)) }
                    }
                    (self.notes(field, &ties))
                }
            },
            Control::One(options, PickStyle::Select) => boxed(html! {
                select.kc-input id=(ties.id) name=(name) aria-describedby=[&ties.described_by]
                    aria-invalid=[ties.is_invalid] autofocus[ties.is_focused] {
                    option value="" { (self.say(if field.is_required { &Phrase::PickOne } else { &Phrase::None })) }
                    @for (at, (option, is_picked)) in options.iter().zip(field.picks()).enumerate() {
                        option value=(at) selected[is_picked] disabled[option.is_locked] { (self.say(&option.label)) }
                    }
                }
            }),
            Control::One(options, PickStyle::Rating) => grouped(
                false,
                html! {
                    div.kc-rating {
                        @for (at, (option, is_picked)) in options.iter().zip(field.picks()).enumerate() {
                            input type="radio" name=(name) value=(at) checked[is_picked] aria-label=(self.say(&option.label));
                        }
                        @if !field.is_required { (self.no_option(field, "kc-tick")) }
                    }
                },
            ),
            Control::One(..) => grouped(
                false,
                html! {
                    div.kc-options { (self.options(field, "radio")) @if !field.is_required { (self.no_option(field, "kc-option")) } }
                },
            ),
            Control::Many { has_select_all, .. } => grouped(
                false,
                html! {
                    div.kc-options { (self.options(field, "checkbox")) }
                    @if *has_select_all { (self.edit("all", name, &Phrase::SelectAll)) }
                },
            ),
            Control::Group(fields) | Control::Tuple(fields) => {
                let outer = Some(&field.label).filter(|_| field.wraps_one_field());
                grouped(
                    true,
                    html!(div.kc-fields { @for inner in fields { (self.field(inner, outer)) } }),
                )
            }
            Control::Rows { rows, .. } => grouped(
                true,
                html! {
                    input type="hidden" name=(name) value=(rows.len());
                    @for (row, number) in rows.iter().zip(1..) {
                        div.kc-row { (self.field(row, Some(&row.label))) (self.edit("remove", &row.name, &Phrase::RemoveRow(number))) }
                    }
                    (self.edit("add", name, &Phrase::AddRow))
                },
            ),
            Control::Fixed { value, .. } => grouped(
                false,
                html!(@if let Some(value) = value { (self.blocks(&field.display(value))) }),
            ),
        }
    }

    /// A button that changes the form, and answers nothing.
    fn edit(&self, verb: &str, name: &str, label: &Phrase) -> Markup {
        let (label, is_cross) = (self.say(label), verb == "remove");
        html! {
            button.kc-button.kc-small name="press" value={ (verb) ":" (name) } aria-label=[is_cross.then_some(&label)] {
                @if is_cross { "×" } @else { (label) }
            }
        }
    }

    fn text(&self, field: &Field, ties: &Ties, id: Option<&str>, kind: TextKind) -> Markup {
        let text = field.entered.first();
        let kind_of_input = match kind {
            TextKind::Lines | TextKind::Json => None,
            TextKind::Line | TextKind::Decimal | TextKind::Email | TextKind::Url => Some("text"),
            TextKind::Password => Some("password"),
            TextKind::Date => Some("date"),
            TextKind::Time => Some("time"),
            TextKind::DateTime => Some("datetime-local"),
        };
        let mode = match kind {
            TextKind::Decimal => Some("decimal"),
            TextKind::Email => Some("email"),
            TextKind::Url => Some("url"),
            _ => None,
        };
        let Some(kind_of_input) = kind_of_input else {
            return html! {
                // A parser drops the first line break of a text area.
                textarea.kc-input.kc-json[kind == TextKind::Json] id=[id] name=(field.name) rows="3"
                    placeholder=[field.placeholder.as_deref().or((kind == TextKind::Json).then_some("JSON"))]
                    aria-describedby=[&ties.described_by] aria-invalid=[ties.is_invalid] autofocus[ties.is_focused] { "\n" (text.map_or("", String::as_str)) }
            };
        };
        html! {
            input.kc-input type=[Some(kind_of_input).filter(|it| *it != "text")] id=[id] name=(field.name) value=[text]
                placeholder=[&field.placeholder] inputmode=[mode]
                autocomplete=[autocomplete(field)] aria-describedby=[&ties.described_by]
                aria-invalid=[ties.is_invalid] autofocus[ties.is_focused];
        }
    }

    fn offset(&self, field: &Field) -> Markup {
        html! {
            label.kc-offset {
                "UTC"
                input.kc-input name=(field.name) value=[field.entered.get(1)] placeholder="+01:00" size="6"
                    data-kc-offset[field.entered.first().is_none_or(String::is_empty)] aria-label=(self.say(&Phrase::UtcOffset));
            }
        }
    }

    fn number(&self, field: &Field, ties: &Ties, step: &str, is_slider: bool) -> Markup {
        let (min, max) = (field.limit(Keyword::Minimum), field.limit(Keyword::Maximum));
        let text = field.entered.first().map_or("", String::as_str);
        // A number box posts nothing for text that it cannot read, which would be lost unseen.
        let mode = min
            .filter(|min| !min.starts_with('-'))
            .map(|_| if step == "1" { "numeric" } else { "decimal" });
        html! {
            div.kc-inline {
                @if is_slider {
                    input.kc-slider type="range" min=[min] max=[max] step=(if step == "any" { "1" } else { step })
                        value=[field.entered.first().map(String::as_str).or(min)] tabindex="-1" aria-hidden="true";
                }
                input.kc-input.kc-number type=(if field.is_secret { "password" } else { "text" }) autocomplete=[autocomplete(field)]
                    inputmode=[mode] id=(ties.id) name=(field.name) value=(text)
                    placeholder=[&field.placeholder] aria-describedby=[&ties.described_by]
                    aria-invalid=[ties.is_invalid] autofocus[ties.is_focused];
            }
        }
    }

    fn options(&self, field: &Field, kind: &str) -> Markup {
        html! {
            @for (at, (option, is_picked)) in field.options().iter().zip(field.picks()).enumerate() {
                div {
                    label.kc-option {
                        input type=(kind) name=(field.name) value=(at) checked[is_picked] disabled[option.is_locked];
                        (self.option(option))
                    }
                    @if let Some(inner) = &option.field { div.kc-nested { (self.field(inner, Some(&option.label))) } }
                }
            }
        }
    }

    fn option(&self, option: &FieldOption) -> Markup {
        html! {
            @if let Some((url, alt)) = option.image.as_ref().filter(|(url, _)| self.view.may_load(url)) {
                img.kc-thumbnail src=(url.as_str()) alt=(alt) referrerpolicy="no-referrer";
            } @else if let Some(icon) = &option.icon {
                span.kc-thumbnail data-icon=(icon) aria-hidden="true" { (String::from_iter(icon.chars().take(1))) }
            }
            span.kc-option-text {
                span { (self.say(&option.label)) @if option.is_recommended { " " span.kc-badge { (self.say(&Phrase::Recommended)) } } }
                @if let Some(description) = &option.description { span.kc-note { (description) } }
            }
            @if let Some(meta) = &option.meta { span.kc-note { (meta) } }
        }
    }

    /// A radio button cannot be cleared, so an optional field has one for no value.
    fn no_option(&self, field: &Field, class: &str) -> Markup {
        html! {
            label class=(class) {
                input type="radio" name=(field.name) value="" checked[field.entered.is_empty()];
                span.kc-note { (self.say(&Phrase::None)) }
            }
        }
    }
}

/// A model chooses the labels, so a saved password must not fill itself in.
fn autocomplete(field: &Field) -> Option<&'static str> {
    field.is_secret.then_some("new-password")
}
