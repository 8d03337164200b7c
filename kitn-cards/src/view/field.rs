//! What a card asks.

use serde_json::Value;

use super::{Phrase, Url};
use crate::Keyword;

/// One value of an answer, with its control and what has been entered there.
///
/// Names and option numbers go by position, so that no text of the model's is part of a post.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Field {
    /// Its name in a [`Post`](super::Post): `f`, and then a position for each level, as in `f-0-2`.
    pub name: String,
    /// Its key in the answer, if it is a member of an object.
    pub key: Option<String>,
    /// What the user knows it by.
    pub label: Phrase,
    /// More about it.
    pub help: Option<String>,
    /// The hint in an empty box.
    pub placeholder: Option<String>,
    /// Whether it has to be filled in.
    pub is_required: bool,
    /// Whether its value is masked, as a password is.
    pub is_secret: bool,
    /// How it is filled in.
    pub control: Control,
    /// What has been entered, as it is posted: the text and then any UTC offset, `on` for a ticked
    /// box, or the numbers of the picked options.
    pub entered: Vec<String>,
    /// What the user should do about it.
    pub problems: Vec<Phrase>,
    /// The limits that its messages name.
    pub(super) limits: Vec<(Keyword, String)>,
    /// What an empty control stands for, where that is not an absent value.
    pub(super) when_empty: Option<Value>,
    /// Whether its type would supply a value if it were left out.
    pub(super) has_default: bool,
    /// What it starts with.
    pub(super) default: Option<Value>,
}

/// How a [`Field`] is filled in.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Control {
    /// A text box.
    Text {
        /// What it holds.
        kind: TextKind,
        /// Whether a time needs its offset from UTC, which is the field's second value.
        has_offset: bool,
    },
    /// A number box.
    Number {
        /// Whether it takes only whole numbers.
        is_integer: bool,
        /// Whether a slider goes with it.
        is_slider: bool,
        /// The step of its arrows.
        step: Option<String>,
    },
    /// A box to tick.
    Checkbox {
        /// Whether it is drawn as a switch.
        is_switch: bool,
    },
    /// One of some options.
    One(Vec<FieldOption>, PickStyle),
    /// Any of some options.
    Many {
        /// The options.
        options: Vec<FieldOption>,
        /// Whether a button ticks them all: `all:NAME`.
        has_select_all: bool,
    },
    /// The members of an object. One without a key has members of the same object.
    Group(Vec<Field>),
    /// The items of a tuple.
    Tuple(Vec<Field>),
    /// Rows, whose count is posted under the field's name. The buttons `add:NAME` and
    /// `remove:ROW_NAME` change them.
    Rows {
        /// What a new row is.
        template: Box<Field>,
        /// The rows. One that is left blank is not part of the answer.
        rows: Vec<Field>,
        /// What they make.
        kind: RowKind,
    },
    /// A value that the user cannot change.
    Fixed {
        /// The value.
        value: Option<Value>,
        /// Whether it is drawn.
        is_shown: bool,
    },
}

/// What a text box holds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the kind of its name")]
pub enum TextKind {
    Line,
    Lines,
    Password,
    Email,
    Url,
    Decimal,
    Date,
    Time,
    DateTime,
    Json,
}

/// How one option is picked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the control of its name")]
pub enum PickStyle {
    Radio,
    Select,
    Rating,
}

/// What [`Control::Rows`] make.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum RowKind {
    /// A list.
    List,
    /// A map. Each row is a tuple of a key and a value.
    Map,
}

/// An option of a [`Control::One`] or a [`Control::Many`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct FieldOption {
    /// Its text.
    pub label: Phrase,
    /// A second line.
    pub description: Option<String>,
    /// Trailing text, such as a price.
    pub meta: Option<String>,
    /// A picture, and its words.
    pub image: Option<(Url, String)>,
    /// The name of an icon.
    pub icon: Option<String>,
    /// Whether it has a badge that recommends it.
    pub is_recommended: bool,
    /// Whether it stays as it starts, picked or not.
    pub is_locked: bool,
    /// What there is to fill in once it is picked. That gives the value.
    pub field: Option<Field>,
    pub(super) value: Value,
}

impl FieldOption {
    pub(super) fn new(label: Phrase, value: Value) -> Self {
        Self {
            label,
            description: None,
            meta: None,
            image: None,
            icon: None,
            is_recommended: false,
            is_locked: false,
            field: None,
            value,
        }
    }
}

impl Control {
    pub(super) fn text(kind: TextKind) -> Self {
        Self::Text { kind, has_offset: false }
    }

    /// Radio buttons for up to `most` options, and a drop-down for more.
    pub(super) fn one(options: Vec<FieldOption>, most: usize) -> Self {
        let is_plain = options.iter().all(|option| option.field.is_none());
        let is_long = options.len() > most && is_plain;
        Self::One(options, if is_long { PickStyle::Select } else { PickStyle::Radio })
    }

    /// Boxes to tick if the item is one of some options, and otherwise rows.
    pub(super) fn list_of(item: Field) -> Self {
        match item.control {
            Self::One(options, _) if options.iter().all(|option| option.field.is_none()) => {
                Self::Many { options, has_select_all: false }
            }
            _ => Self::Rows { template: Box::new(item), rows: Vec::new(), kind: RowKind::List },
        }
    }
}

impl Field {
    pub(super) fn new(label: Phrase, control: Control) -> Self {
        Self {
            name: String::new(),
            key: None,
            label,
            help: None,
            placeholder: None,
            is_required: true,
            is_secret: false,
            control,
            entered: Vec::new(),
            problems: Vec::new(),
            limits: Vec::new(),
            when_empty: None,
            default: None,
            has_default: false,
        }
    }

    pub(super) fn hidden(value: Value) -> Self {
        Self::new(Phrase::Value, Control::Fixed { value: Some(value), is_shown: false })
    }

    pub(super) fn at(self, key: &str) -> Self {
        Self { key: Some(key.to_owned()), ..self }
    }

    /// Whether there is anything of it to draw.
    pub fn is_shown(&self) -> bool {
        match &self.control {
            Control::Fixed { is_shown, .. } => *is_shown,
            Control::Group(fields) | Control::Tuple(fields) => fields.iter().any(Self::is_shown),
            _ => true,
        }
    }

    /// A limit on its value, such as its [`Maximum`](Keyword::Maximum), as the schema writes it.
    pub fn limit(&self, keyword: Keyword) -> Option<&str> {
        self.limits.iter().find(|(own, _)| *own == keyword).map(|(_, limit)| &**limit)
    }

    /// Its options, if it has any.
    pub fn options(&self) -> &[FieldOption] {
        match &self.control {
            Control::One(options, _) | Control::Many { options, .. } => options,
            _ => &[],
        }
    }

    /// Whether each of its options is picked.
    pub fn picks(&self) -> Vec<bool> {
        let mut picks = vec![false; self.options().len()];
        for at in self.entered.iter().filter_map(|it| it.parse::<usize>().ok()) {
            picks.get_mut(at).into_iter().for_each(|pick| *pick = true);
        }
        picks
    }

    /// The field and all that are inside it, in order.
    pub fn descendants(&self) -> Vec<&Self> {
        let (mut all, mut next) = (Vec::new(), vec![self]);
        while let Some(field) = next.pop() {
            all.push(field);
            let places = 0..field.parts().len() + field.options().len();
            next.extend(places.rev().filter_map(|at| field.child(at)));
        }
        all
    }

    /// The field right inside it at this position: a part, or an option's.
    pub(super) fn child(&self, at: usize) -> Option<&Self> {
        self.parts().get(at).or_else(|| self.options().get(at)?.field.as_ref())
    }

    /// Its members, items or rows.
    fn parts(&self) -> &[Self] {
        match &self.control {
            Control::Group(fields)
            | Control::Tuple(fields)
            | Control::Rows { rows: fields, .. } => fields,
            _ => &[],
        }
    }

    /// The fields right inside it, each with its position.
    pub(super) fn children(&mut self) -> Vec<(usize, &mut Self)> {
        match &mut self.control {
            Control::Group(fields)
            | Control::Tuple(fields)
            | Control::Rows { rows: fields, .. } => fields.iter_mut().enumerate().collect(),
            Control::One(options, _) => {
                let numbered = options.iter_mut().enumerate();
                numbered.filter_map(|(at, option)| Some((at, option.field.as_mut()?))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Names the field and all that are inside it, and numbers any rows.
    pub(super) fn rename(&mut self, name: String) {
        let has_rows = matches!(self.control, Control::Rows { .. });
        for (at, child) in self.children() {
            child.rename(format!("{name}-{at}"));
            if has_rows {
                child.label = Phrase::Row(at + 1);
            }
        }
        self.name = name;
    }

    pub(super) fn named(&mut self, name: &str) -> Option<&mut Self> {
        name.strip_prefix('f')?.split('-').skip(1).try_fold(self, |field, position| {
            let position = position.parse::<usize>().ok()?;
            field.children().into_iter().find(|(at, _)| *at == position).map(|(_, child)| child)
        })
    }
}
