//! Confirm, choice and tasks.

use serde_json::json;

use super::{dismiss, text};
use crate::Keyword;
use crate::builtin::{
    Action, ActionStyle, AllowOther, Choice, ChoiceOption, Confirm, OTHER, Task, Tasks, TasksMode,
};
use crate::view::{
    Block, Button, Control, Field, FieldOption, Layout, Phrase, PickStyle, Press, TextKind, Url,
};

pub(super) fn confirm(card: Confirm) -> Layout {
    let button = |action: Action| {
        // The default action is only emphasised. Enter does not press it, since a stray key could
        // approve a payment.
        let is_default = action.default && action.style == ActionStyle::Default;
        let style = if is_default { ActionStyle::Primary } else { action.style };
        Button::new(action.label, Press::Action(action.id)).style(style)
    };
    Layout { title: text(card.heading), tone: card.tone, ..Layout::default() }
        .blocks(text(card.body).map(Block::Text))
        .buttons(card.actions.into_iter().map(button).chain(dismiss(card.dismissible)))
}

pub(super) fn choice(card: Choice) -> Layout {
    let option = |own: ChoiceOption| {
        let media = own.media.unwrap_or_default();
        let image = media.image.as_deref().and_then(Url::image);
        FieldOption {
            description: own.description,
            meta: own.meta,
            image: image.map(|url| (url, media.image_alt.unwrap_or_default())),
            icon: media.icon,
            is_recommended: own.recommended,
            is_locked: own.disabled,
            ..FieldOption::new(own.label.into(), json!({"action": own.id}))
        }
    };
    let other = match card.allow_other {
        None | Some(AllowOther::Enabled(false)) => None,
        Some(AllowOther::Enabled(true)) => Some(other(Phrase::Other, None)),
        Some(AllowOther::Worded { label, placeholder }) => {
            Some(other(text(label).unwrap_or(Phrase::Other), placeholder))
        }
    };
    let options = card.options.into_iter().map(option).chain(other).collect();
    let title = text(card.prompt);
    let form = Field::new(
        title.clone().unwrap_or(Phrase::Answer),
        Control::One(options, PickStyle::Radio),
    );
    let submit =
        Button::new(text(card.submit_label).unwrap_or(Phrase::Submit), Press::PickedAction);
    Layout { title, form: Some(form), ..Layout::default() }
        .buttons([submit].into_iter().chain(dismiss(card.dismissible)))
}

fn other(label: Phrase, placeholder: Option<String>) -> FieldOption {
    let group = |fields| Field::new(label.clone(), Control::Group(fields));
    let text = Field { placeholder, ..Field::new(label.clone(), Control::text(TextKind::Line)) };
    let field = group(vec![
        Field::hidden(OTHER.into()).at("action"),
        group(vec![text.at("text")]).at("payload"),
    ]);
    FieldOption { field: Some(field), ..FieldOption::new(label, <_>::default()) }
}

pub(super) fn tasks(card: Tasks) -> Layout {
    let ((min, max), title) = (card.bounds(), text(card.heading));
    if card.mode == TasksMode::Progress {
        let item = |task: Task| {
            let note = text(task.description).map(Block::Note);
            (task.checked, [Block::text(task.label)].into_iter().chain(note).collect())
        };
        return Layout { title, ..Layout::default() }
            .blocks([Block::Checklist(card.tasks.into_iter().map(item).collect())]);
    }
    let ticked = card.tasks.iter().filter(|task| task.checked).map(|task| &*task.id).collect();
    let tickable = card.tasks.iter().filter(|task| task.checked || !task.disabled).count();
    let option = |task: Task| FieldOption {
        description: task.description,
        is_locked: task.disabled,
        ..FieldOption::new(task.label.into(), task.id.into())
    };
    let options = card.tasks.into_iter().map(option).collect();
    let label = title.clone().unwrap_or(Phrase::Answer);
    let selected = Field {
        default: Some(ticked),
        when_empty: Some(json!([])),
        limits: vec![(Keyword::MinItems, min.to_string()), (Keyword::MaxItems, max.to_string())],
        ..Field::new(
            label.clone(),
            Control::Many { options, has_select_all: card.select_all && tickable <= max },
        )
    };
    let form = Field::new(label, Control::Group(vec![selected.at("selected")]));
    let submit = Button::new(text(card.confirm_label).unwrap_or(Phrase::Confirm), Press::Submit);
    Layout { title, form: Some(form), ..Layout::default() }
        .buttons([submit].into_iter().chain(dismiss(card.dismissible)))
}
