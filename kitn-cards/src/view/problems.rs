//! From a refusal to what a person should do, at the field.

use super::entry::{Room, spelled};
use super::recorded::data_of;
use super::{Control, Field, Phrase, RowKind, State, View};
use crate::{AnswerError, CardEvent, Issue, Issues, Keyword, Segment};

impl View {
    /// Shows why an event was refused. The form keeps the event's values, or what
    /// [`read`](Self::read) took in.
    pub fn refuse(&mut self, event: &CardEvent, error: &AnswerError) {
        let form = self.layout.form.as_mut().filter(|_| self.state == State::Open);
        let (AnswerError::Invalid(issues), Some(form)) = (error, form) else {
            return self.problems.extend(match error {
                AnswerError::Invalid(issues) => issues.iter().map(general).collect(),
                AnswerError::Stale(_) => vec![Phrase::Changed],
                AnswerError::AlreadyAnswered => vec![Phrase::AlreadyAnswered],
                AnswerError::Expired | AnswerError::Outdated(_) if self.state == State::Closed => {
                    vec![]
                }
                AnswerError::Expired => vec![Phrase::Expired],
                _ => vec![Phrase::NotAccepted],
            });
        };
        if let Some(data) = data_of(&event.kind, form)
            && form.clone().value().unwrap_or_default() != data
        {
            form.enter(Some(&data), &mut { Room::FULL });
            form.rename("f".to_owned());
        }
        for issue in issues {
            let field = form.locate(&Vec::from_iter(issue.path.segments()));
            let problem = field.problem(issue);
            let is_general = field.name == "f" && matches!(field.control, Control::Group(_));
            let problems = if is_general { &mut self.problems } else { &mut field.problems };
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
    }

    /// Each of the first 100 problems, and the field that it is at.
    pub fn all_problems(&self) -> impl Iterator<Item = (Option<&Field>, &Phrase)> {
        let fields = self.form().into_iter().flat_map(Field::descendants);
        let at_fields = fields.flat_map(|it| it.problems.iter().map(move |own| (Some(it), own)));
        self.problems.iter().map(|problem| (None, problem)).chain(at_fields).take(Issues::KEPT)
    }

    /// Each problem after the labels that lead to its field, as in "Steps: Pick at most 2".
    pub fn problem_lines(&self) -> Vec<String> {
        self.all_problems().map(|(field, problem)| self.problem_line(field, problem)).collect()
    }

    pub(crate) fn problem_line(&self, field: Option<&Field>, problem: &Phrase) -> String {
        let Some(field) = field else { return self.say(problem) };
        let mut labels =
            Vec::from_iter(self.form().into_iter().flat_map(|form| form.labels_to(field)));
        labels.dedup();
        let label = Vec::from_iter(
            labels.into_iter().map(|label| String::from_iter(self.say(label).chars().take(120))),
        )
        .join(", ");
        let colon = if label.ends_with(['?', ':', '.', '!']) { "" } else { ":" };
        format!("{label}{colon} {}", self.say(problem))
    }
}

fn general(issue: &Issue) -> Phrase {
    match issue.keyword {
        Keyword::Check => Phrase::Check(issue.message.clone()),
        Keyword::Limit => Phrase::TooLarge,
        _ => Phrase::NotAccepted,
    }
}

impl Field {
    /// The labels of the groups and rows around a field of this form, and then its own.
    fn labels_to<'f>(&'f self, field: &'f Self) -> Vec<&'f Phrase> {
        let (mut labels, mut here) = (Vec::new(), self);
        for at in field.name.split('-').skip(1).filter_map(|at| at.parse::<usize>().ok()) {
            let Some(child) = here.child(at) else { break };
            // An option's own fields stand right under it.
            labels.extend(here.options().is_empty().then_some(&child.label));
            here = child;
        }
        if labels.last() != Some(&&field.label) {
            labels.push(&field.label);
        }
        labels
    }

    /// The innermost field on the way to a place in the answer that the user can see.
    fn locate(&mut self, path: &[&Segment]) -> &mut Self {
        let Some((at, rest)) = self.step(path) else { return self };
        let child = self.children().into_iter().find(|(own, _)| *own == at);
        child.expect("a step is to a child").1.locate(rest)
    }

    fn step<'p>(&self, path: &'p [&'p Segment]) -> Option<(usize, &'p [&'p Segment])> {
        let (at, child, rest) = match (&self.control, path) {
            (Control::One(options, _), _) => {
                let at = self.picks().iter().position(|is_picked| *is_picked)?;
                (at, options[at].field.as_ref()?, path)
            }
            (Control::Group(fields), [Segment::Key(key), rest @ ..]) => {
                let position = |key| fields.iter().position(|it| it.key.as_deref() == key);
                let keyed = position(Some(key)).map(|at| (at, rest));
                let (at, rest) = keyed.or_else(|| Some((position(None)?, path)))?;
                (at, &fields[at], rest)
            }
            // A check on the whole answer is about its only field.
            (Control::Group(fields), [])
                if fields.iter().filter(|it| it.is_shown()).count() == 1 =>
            {
                let at = fields.iter().position(Self::is_shown)?;
                (at, &fields[at], path)
            }
            (Control::Tuple(fields), [Segment::Index(at), rest @ ..]) => {
                (*at, fields.get(*at)?, rest)
            }
            (Control::Rows { rows, .. }, [Segment::Index(index), rest @ ..]) => {
                let (at, row) =
                    rows.iter().enumerate().filter(|it| it.1.is_sent_row()).nth(*index)?;
                (at, row, rest)
            }
            (Control::Rows { rows, kind: RowKind::Map, .. }, [Segment::Key(key), ..]) => {
                let has_key =
                    |row: &Self| row.clone().value().is_some_and(|it| spelled(&it[0]) == **key);
                let at = rows.iter().position(has_key)?;
                (at, &rows[at], path)
            }
            // A map's row, whose second item is the value.
            (Control::Tuple(fields), [Segment::Key(_), rest @ ..]) => (1, fields.get(1)?, rest),
            _ => return None,
        };
        child.is_shown().then_some((at, rest))
    }

    /// What to say if it is empty and may not be.
    pub(super) fn when_missing(&self) -> Phrase {
        let least = || self.limit(Keyword::MinItems).unwrap_or("1").to_owned();
        match self.control {
            Control::One(..) => Phrase::PickOne,
            Control::Many { .. } => Phrase::PickAtLeast(least()),
            Control::Rows { .. } => Phrase::AddAtLeast(least()),
            Control::Checkbox { .. } => Phrase::TurnOn,
            _ => Phrase::FillIn,
        }
    }

    fn problem(&self, issue: &Issue) -> Phrase {
        use Keyword::*;
        let is_group = matches!(self.control, Control::Group(_) | Control::Tuple(_));
        let is_own_words = issue.keyword == Check && !self.is_required;
        if self.is_blank()
            && !is_group
            && !is_own_words
            && !matches!(self.control, Control::Checkbox { .. })
        {
            return self.when_missing();
        }
        let limit = self.limit(issue.keyword).map(str::to_owned);
        match (issue.keyword, &self.control, limit) {
            (Check | Limit, ..) => general(issue),
            (MinItems, Control::Many { .. }, Some(min)) => Phrase::PickAtLeast(min),
            (MaxItems, Control::Many { .. }, Some(max)) => Phrase::PickAtMost(max),
            (MinItems | MinProperties, _, Some(min)) => Phrase::AddAtLeast(min),
            (MaxItems | MaxProperties, _, Some(max)) => Phrase::KeepAtMost(max),
            (MinLength, _, Some(min)) => Phrase::AtLeastCharacters(min),
            (MaxLength, _, Some(max)) => Phrase::AtMostCharacters(max),
            (Minimum, _, Some(min)) => Phrase::AtLeast(min),
            (Maximum, _, Some(max)) => Phrase::AtMost(max),
            (ExclusiveMinimum, _, Some(min)) => Phrase::MoreThan(min),
            (ExclusiveMaximum, _, Some(max)) => Phrase::LessThan(max),
            (MultipleOf, _, Some(step)) => Phrase::MultipleOf(step),
            (UniqueItems | UniqueBy, ..) => Phrase::RemoveRepeats,
            (Required | AnyOf, Control::Group(_), _) => Phrase::FillIn,
            (Type, Control::Number { is_integer: true, .. }, _) => Phrase::EnterWholeNumber,
            (Type, Control::Number { .. }, _) => Phrase::EnterNumber,
            (Format | Schemes | Pattern, Control::Text { kind, .. }, _) => Phrase::Enter(*kind),
            (_, Control::One(..), _) => Phrase::PickOne,
            (_, Control::Checkbox { .. }, _) if self.is_blank() => Phrase::TurnOn,
            _ => Phrase::CheckFormat,
        }
    }
}
