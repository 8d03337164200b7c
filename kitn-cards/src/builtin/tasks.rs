use indexmap::IndexSet;
use serde::{Deserialize, Serialize};

use super::is_default;
use crate::base::issue::excerpt;
use crate::card::answer::read_data;
use crate::schema::data::Context;
use crate::{Accepted, AnswerError, Card, CardData, EventKind, Issue, Issues, Keyword};

/// Show a checklist for the user to tick and confirm.
#[derive(Debug, Clone, PartialEq, Eq, Card, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[card(check = Tasks::can_be_met, answer = TasksAnswer, answer_with = Tasks::answer, dismissible = Tasks::is_dismissible)]
#[card(answerable = Tasks::is_a_question)]
pub struct Tasks {
    /// progress takes no answer.
    #[serde(default, skip_serializing_if = "is_default")]
    #[card("x-kai-mode" = true)]
    pub mode: TasksMode,
    /// Text above the list.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "")]
    pub heading: Option<String>,
    /// The rows.
    #[card(min_items = 1, unique_by = "id")]
    pub tasks: Vec<Task>,
    /// Offer a tick-all box.
    #[serde(default, skip_serializing_if = "is_default")]
    #[card("x-kai-control" = "select-all")]
    pub select_all: bool,
    /// The button's text.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(description = "", default = "Confirm")]
    pub confirm_label: Option<String>,
    /// Allow ticking none.
    #[serde(default, skip_serializing_if = "is_default")]
    pub allow_empty: bool,
    /// The fewest to tick. Overrides allowEmpty.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card("x-kai-select-min" = true)]
    pub min: Option<usize>,
    /// The most to tick.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[card(minimum = 1, "x-kai-select-max" = true)]
    pub max: Option<usize>,
    /// May be closed unanswered.
    #[serde(default, skip_serializing_if = "is_default")]
    pub dismissible: bool,
}

/// A row of [`Tasks`].
#[derive(Debug, Clone, PartialEq, Eq, CardData, Serialize, Deserialize)]
#[card(description = "")]
pub struct Task {
    /// Returned if ticked.
    #[card(min_length = 1, "x-kai-unique" = true)]
    pub id: String,
    /// The row's text.
    #[card(min_length = 1)]
    pub label: String,
    /// A second line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Starts ticked.
    #[serde(default, skip_serializing_if = "is_default")]
    pub checked: bool,
    /// Locked; if ticked, counts toward min and max.
    #[serde(default, skip_serializing_if = "is_default")]
    pub disabled: bool,
}

/// Whether [`Tasks`] asks for an answer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "a variant's doc would be sent to the model")]
pub enum TasksMode {
    #[default]
    Select,
    Progress,
}

/// What the user ticked on a tasks card.
#[derive(Debug, Clone, PartialEq, Eq, CardData, Serialize, Deserialize)]
pub struct TasksAnswer {
    /// The ids, in the card's order.
    #[card(unique_items, items(min_length = 1))]
    pub selected: Vec<String>,
}

impl Tasks {
    /// A card with these rows, for the user to select from.
    pub fn new(tasks: impl IntoIterator<Item = Task>) -> Self {
        Self {
            mode: TasksMode::Select,
            heading: None,
            tasks: Vec::from_iter(tasks),
            select_all: false,
            confirm_label: None,
            allow_empty: false,
            min: None,
            max: None,
            dismissible: false,
        }
    }

    setters! {
        some heading: impl Into<String>,
        some confirm_label: impl Into<String>,
        some min: usize,
        some max: usize,
        plain mode: TasksMode,
        plain select_all: bool,
        plain allow_empty: bool,
        plain dismissible: bool,
    }

    /// The fewest and the most rows that an answer may have.
    pub(crate) fn bounds(&self) -> (usize, usize) {
        (self.min.unwrap_or(usize::from(!self.allow_empty)), self.max.unwrap_or(usize::MAX))
    }

    fn is_dismissible(&self) -> bool {
        self.dismissible && self.is_a_question()
    }

    fn is_a_question(&self) -> bool {
        self.mode != TasksMode::Progress
    }

    fn answer(&self, event: &EventKind) -> Result<Accepted<TasksAnswer>, AnswerError> {
        let (EventKind::Submit { data }, TasksMode::Select) = (event, self.mode) else {
            return Err(AnswerError::NotAnAnswer);
        };
        let mut unmatched: IndexSet<_, foldhash::fast::RandomState> =
            read_data::<TasksAnswer>(data, Context::Missing)?.selected.into_iter().collect();
        let (mut selected, mut messages) = (Vec::new(), Vec::new());
        for task in &self.tasks {
            let ticked = unmatched.swap_take(&task.id);
            if task.disabled && ticked.is_some() != task.checked {
                messages.push(format!(
                    "{} is locked as {}ticked",
                    excerpt(&task.id),
                    if task.checked { "" } else { "un" }
                ));
            }
            selected.extend(ticked);
        }
        messages.extend(
            unmatched
                .iter()
                .take(10)
                .map(|id| format!("{} is not a task of this card", excerpt(id))),
        );
        let mut issues = Vec::from_iter(messages.into_iter().map(Issue::hard));
        let counted = |keyword, message| Issue { keyword, ..Issue::hard(message) };
        match (selected.len(), self.bounds()) {
            (count, (min, _)) if count < min => issues.push(counted(
                Keyword::MinItems,
                format!("must have at least {min}, but has {count}"),
            )),
            (count, (_, max)) if count > max => issues.push(counted(
                Keyword::MaxItems,
                format!("must have at most {max}, but has {count}"),
            )),
            _ => {}
        }
        if issues.is_empty() {
            return Accepted::submit(TasksAnswer { selected }).map(Accepted::replayable);
        }
        Err(Issues::capped(issues.into_iter().map(|issue| issue.at("selected")).collect()).into())
    }

    fn can_be_met(&self) -> Result<(), Issue> {
        let (min, max) = self.bounds();
        if min > max && max > 0 {
            return Err(Issue::hard(format!(
                "must not be above max, which is {max}, but is {min}"
            ))
            .at("min"));
        }
        if self.mode == TasksMode::Progress || self.tasks.is_empty() {
            return Ok(());
        }
        let tickable =
            self.tasks.iter().filter(|task| task.checked || !task.disabled).take(min).count();
        if tickable < min {
            let issue = Issue::hard(format!(
                "the user must tick {min}, but only {tickable} of the rows can be ticked"
            ));
            return Err(issue.at(if self.min.is_some() { "min" } else { "tasks" }));
        }
        let locked = || self.tasks.iter().filter(|task| task.checked && task.disabled).count();
        if self.tasks.len() > max && locked() > max {
            return Err(Issue::hard(format!(
                "is {max}, but {} rows are locked as ticked",
                locked()
            ))
            .at("max"));
        }
        Ok(())
    }
}

impl Task {
    /// An unticked row.
    pub fn new(id: impl Into<String>, label: impl Into<String>) -> Self {
        Self {
            id: id.into(),
            label: label.into(),
            description: None,
            checked: false,
            disabled: false,
        }
    }

    setters! {
        some description: impl Into<String>,
        plain checked: bool,
        plain disabled: bool,
    }
}
