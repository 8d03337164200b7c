//! What a form sends, and the event that it stands for.

use std::collections::{HashMap, HashSet};
use std::fmt;

use serde_json::Value;

use super::entry::Room;
use super::{Control, Field, Phrase, Press, View};
use crate::{CardEvent, EventKind};

/// The names and values that a card's form sent. It is untrusted.
///
/// | Name | Value |
/// |---|---|
/// | `card`, `revision` | those of the view that was drawn |
/// | `press` | the button: its number, `load`, `add:NAME`, `remove:NAME` or `all:NAME` |
/// | `remote` | anything, once the user has had remote media loaded |
/// | `unfolded` | anything, if the fields of options that are not picked were drawn too |
/// | a field's [name](Field::name) | each of its [values](Field::entered) |
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Post {
    card_id: String,
    pub(super) revision: u32,
    values: HashMap<String, Vec<String>>,
}

/// Why some names and values are not a [`Post`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PostError {
    /// They name no card, or no revision.
    NotACard,
    /// They are over [`Post::MAX_BYTES`].
    TooLarge,
}

impl fmt::Display for PostError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotACard => f.write_str("the form names no card and revision"),
            Self::TooLarge => write!(f, "the form is over {} bytes", Post::MAX_BYTES),
        }
    }
}

impl std::error::Error for PostError {}

impl Post {
    /// The most that a post may have: 2 MiB.
    pub const MAX_BYTES: usize = 2 << 20;

    /// Takes decoded names and values, in the order that they were sent.
    ///
    /// # Errors
    ///
    /// If they are too large, or lack `card` or `revision`.
    pub fn from_pairs(
        pairs: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    ) -> Result<Self, PostError> {
        let (mut values, mut left) = (HashMap::<_, Vec<_>>::new(), Self::MAX_BYTES);
        for (name, value) in pairs {
            let (name, value) = (name.as_ref(), value.as_ref());
            left = left.checked_sub(name.len() + value.len() + 1).ok_or(PostError::TooLarge)?;
            // A browser posts each line break as CRLF.
            values.entry(name.to_owned()).or_default().push(value.replace("\r\n", "\n"));
        }
        let first = |name| values.get(name).map(|it| it[0].clone());
        let revision = first("revision").and_then(|it| it.parse().ok());
        let (card_id, revision) = first("card").zip(revision).ok_or(PostError::NotACard)?;
        Ok(Self { card_id, revision, values })
    }

    /// Reads a body of type `application/x-www-form-urlencoded`. It needs the feature `html`.
    ///
    /// # Errors
    ///
    /// As for [`from_pairs`](Self::from_pairs).
    #[cfg(feature = "html")]
    pub fn parse(body: &[u8]) -> Result<Self, PostError> {
        match body.len() {
            ..=Self::MAX_BYTES => Self::from_pairs(form_urlencoded::parse(body)),
            _ => Err(PostError::TooLarge),
        }
    }

    /// The id of the card that it answers.
    pub fn card_id(&self) -> &str {
        &self.card_id
    }

    /// The first value of a name, such as a hidden field of the app's own.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.all(name).first().map(String::as_str)
    }

    fn all(&self, name: &str) -> &[String] {
        self.values.get(name).map_or(&[], Vec::as_slice)
    }
}

impl View {
    /// Takes in what the user entered, and gives the event of the button that they pressed. Hand
    /// that to the conversation or the thread, which checks it.
    ///
    /// `None` means that there is nothing to hand on, so draw this view again: the button added a
    /// row or loaded an image, the card has changed, or the form has a problem of its own.
    pub fn read(&mut self, post: &Post) -> Option<CardEvent> {
        // Positions mean something else in another revision.
        if (&post.card_id, post.revision) != (&self.id, self.revision) {
            self.problems.push(Phrase::Changed);
            return None;
        }
        let (press, mut room) = (post.get("press").unwrap_or_default(), Room::FULL);
        self.loads_remote |= press == "load" || post.get("remote").is_some();
        let button = press.parse().ok().and_then(|at: usize| self.layout.buttons.get(at));
        if let Some(form) = &mut self.layout.form {
            // A dismissed card is drawn without its form, which keeps its defaults.
            if button.is_none_or(|button| button.press != Press::Reopen) {
                form.take(post, &mut room);
            }
            if let Some((verb, name)) = press.split_once(':') {
                self.edited = form.edit(verb, name, &mut room);
                form.rename("f".to_owned());
                return None;
            }
        }
        let kind = match button.map(|button| button.press.clone()) {
            None if press == "load" => {
                self.edited = Some(String::new());
                return None;
            }
            None => {
                self.problems.push(Phrase::NotAccepted);
                return None;
            }
            Some(Press::Dismiss) => EventKind::Dismiss,
            Some(Press::Reopen) => EventKind::Reopen,
            Some(Press::Action(action)) => {
                // A form stays open after such a button, and is not stored with what was typed.
                self.edited = self.layout.form.as_ref().map(|_| String::new());
                EventKind::Action { action, payload: None }
            }
            Some(Press::SubmitData(data)) => EventKind::Submit { data },
            Some(Press::Submit) => EventKind::Submit { data: self.entered_value()? },
            Some(Press::PickedAction) => {
                let value = self.entered_value()?;
                let action = value["action"].as_str().unwrap_or_default().to_owned();
                EventKind::Action { action, payload: value.get("payload").cloned() }
            }
        };
        Some(CardEvent { kind, card_id: self.id.clone(), revision: Some(self.revision) })
    }

    fn entered_value(&mut self) -> Option<Value> {
        let Some(form) = &mut self.layout.form else { return Some(Value::Null) };
        let value = form.value().unwrap_or_default();
        form.descendants().iter().all(|field| field.problems.is_empty()).then_some(value)
    }
}

impl Field {
    fn take(&mut self, post: &Post, room: &mut Room) {
        let (sent, started) = (post.all(&self.name), self.picks());
        self.problems.clear();
        self.entered = match &mut self.control {
            Control::Fixed { .. } | Control::Group(_) | Control::Tuple(_) => Vec::new(),
            Control::Rows { template, rows, .. } => {
                let count = sent.first().and_then(|it| it.parse().ok()).unwrap_or(0);
                *rows = (0..room.take(template, count)).map(|_| Self::clone(template)).collect();
                self.problems.extend((rows.len() < count).then_some(Phrase::TooLarge));
                self.rename(self.name.clone());
                Vec::new()
            }
            Control::One(options, _) | Control::Many { options, .. } => {
                let is_known = |it: &String| it.parse().is_ok_and(|at: usize| at < options.len());
                let picked = Vec::from_iter(sent.iter().filter(|it| !it.is_empty()).cloned());
                // A browser does not post a locked box.
                let locked = (0..options.len()).filter(|at| options[*at].is_locked && started[*at]);
                let locked = Vec::from_iter(locked.map(|at| at.to_string()));
                if !picked.iter().all(is_known)
                    || (matches!(self.control, Control::One(..)) && picked.len() > 1)
                {
                    self.problems.push(Phrase::NotAccepted);
                }
                [picked, locked].concat()
            }
            _ => sent.iter().take(2).cloned().collect(),
        };
        let (picks, mut is_stray) = (self.picks(), false);
        for (at, child) in self.children() {
            let is_unpicked = picks.get(at) == Some(&false) && post.get("unfolded").is_some();
            let before = is_unpicked.then(|| child.entries());
            child.take(post, room);
            is_stray |= before.is_some_and(|before| !child.entries().is_subset(&before));
        }
        self.problems.extend(is_stray.then_some(Phrase::PickOrClear));
    }

    /// The name and the values of each control in it that is not blank.
    fn entries(&self) -> HashSet<(String, String)> {
        let filled =
            self.descendants().into_iter().filter(|it| !it.entered.is_empty() && !it.is_blank());
        filled.map(|it| (it.name.clone(), it.entered.concat())).collect()
    }

    /// Does what a button inside the form asks, and gives the name of the field to go on at.
    fn edit(&mut self, verb: &str, name: &str, room: &mut Room) -> Option<String> {
        let (name, row) = if verb == "remove" { name.rsplit_once('-')? } else { (name, "") };
        let field = self.named(name)?;
        let picks = field.picks();
        match (verb, &mut field.control) {
            ("add", Control::Rows { template, rows, .. }) => match room.row(template) {
                Some(row) => {
                    rows.push_mut(row).start(room);
                    return Some(format!("{name}-{}", rows.len() - 1));
                }
                None => field.problems.push(Phrase::TooLarge),
            },
            ("remove", Control::Rows { rows, .. }) => {
                rows.remove(row.parse().ok().filter(|at| *at < rows.len())?);
            }
            ("all", Control::Many { options, .. }) => {
                let picked = (0..options.len()).filter(|at| picks[*at] || !options[*at].is_locked);
                field.entered = picked.map(|at| at.to_string()).collect();
            }
            _ => {}
        }
        Some(name.to_owned())
    }
}
