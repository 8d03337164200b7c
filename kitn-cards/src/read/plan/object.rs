use super::{Allowed, FastPath, Id, Name, Names, Spelling};
use crate::base::issue::{nearest, one_of};
use crate::schema::Audience;

/// An object or a map.
#[derive(Default)]
pub(crate) struct ObjectPlan {
    pub(crate) fields: Vec<Field>,
    /// The fields' names, in the same order.
    pub(crate) names: Names,
    /// The fields that are required, or that get a value when they are absent.
    pub(crate) awaited: FieldSet,
    pub(crate) rest: Rest,
    /// A document's object that describes no property, and so means any object.
    pub(crate) is_any_object: bool,
    /// How many entries a map may have.
    pub(crate) min: usize,
    pub(crate) max: usize,
    pub(crate) rules: Vec<RulePlan>,
}

impl ObjectPlan {
    /// The field of this key, and whether the key is an alias.
    pub(crate) fn find(&self, key: &str) -> Option<(&Field, bool)> {
        let (position, spelling) = self.names.find(key, false)?;
        Some((&self.fields[position], spelling != Spelling::Own))
    }

    /// The field that a model may set, and that alone differs from the key only in its spelling.
    pub(crate) fn respelled(&self, key: &str) -> Option<&Field> {
        let (position, _) = self.names.find(key, true)?;
        Some(&self.fields[position]).filter(|field| field.audience == Audience::Model)
    }

    /// What to say about a key that is not a field's.
    pub(crate) fn unknown_key(&self, key: &str) -> String {
        let offered = self.fields.iter().filter(|field| field.audience == Audience::Model);
        let names: Vec<_> = offered.map(|field| &*field.name.text).collect();
        let keys = one_of(names.iter().map(|name| format!("{name:?}")));
        match nearest(key, names.iter().copied()) {
            _ if names.is_empty() => "is not allowed: the object takes no fields".to_owned(),
            Some(near) => format!("is not allowed: did you mean {near:?}? A key must be {keys}"),
            None => format!("is not allowed: a key must be {keys}"),
        }
    }
}

/// What becomes of the members that are not fields.
#[derive(Clone, Copy, Default)]
pub(crate) enum Rest {
    #[default]
    Open,
    Closed,
    Map(MapPlan),
}

#[derive(Clone, Copy)]
pub(crate) struct MapPlan {
    pub(crate) key: Id,
    pub(crate) value: Id,
}

pub(crate) struct Field {
    pub(crate) name: Name,
    /// Among its object's fields.
    pub(crate) position: usize,
    pub(crate) value: Id,
    /// A copy of its value's fast path, which saves a lookup.
    pub(crate) fast_path: FastPath,
    /// The first audience that may set it.
    pub(crate) audience: Audience,
    pub(crate) optional: bool,
    /// The Rust type is an `Option`.
    pub(crate) option: bool,
    /// `null` is a value of the field, which serde must not take for `None`.
    pub(crate) null_is_some: bool,
    pub(crate) absent: Absent,
}

/// What an absent field stands for.
pub(crate) enum Absent {
    /// Whatever serde makes of it, if the field is optional.
    Nothing,
    /// The author's default, as JSON.
    Default(String),
    /// In a stored envelope or an answer it is `None`, though serde's default may be `Some`.
    NoneIfEmpty,
    /// In a stored envelope it is `null`, though the field is required.
    NullIfStored,
    /// An edit requires it, though serde may leave it out when it writes the value.
    Demanded,
}

/// Fields, by position.
#[derive(Default)]
pub(crate) struct FieldSet {
    first: u64,
    more: Vec<u64>,
}

impl FieldSet {
    /// Says whether it is new.
    #[inline]
    pub(crate) fn insert(&mut self, position: usize) -> bool {
        let word = if position < 64 { &mut self.first } else { self.later_word(position / 64 - 1) };
        let before = *word;
        *word |= 1 << (position % 64);
        *word != before
    }

    #[cold]
    fn later_word(&mut self, index: usize) -> &mut u64 {
        self.more.resize(self.more.len().max(index + 1), 0);
        &mut self.more[index]
    }

    #[inline]
    fn word(&self, index: usize) -> u64 {
        if index == 0 { self.first } else { self.more.get(index - 1).copied().unwrap_or(0) }
    }

    #[inline]
    pub(crate) fn has(&self, position: usize) -> bool {
        self.word(position / 64) & (1 << (position % 64)) != 0
    }

    #[inline]
    pub(crate) fn includes(&self, other: &Self) -> bool {
        (0..=other.more.len()).all(|index| other.word(index) & !self.word(index) == 0)
    }
}

pub(crate) struct RulePlan {
    pub(crate) when: Option<When>,
    pub(crate) fields: Vec<usize>,
    /// All of the fields, or else at least one.
    pub(crate) all: bool,
}

pub(crate) struct When {
    pub(crate) field: usize,
    /// With none, being present is the condition.
    pub(crate) values: Option<Allowed>,
    pub(crate) when_absent: bool,
}
