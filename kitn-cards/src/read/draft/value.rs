//! A JSON value that only ever grows at its end, and how far that was reported.

use std::fmt::Write;

use serde::Serialize;
use serde_json::map::Entry;
use serde_json::{Map, Value};

use crate::base::issue::pointer_token;

/// One step of a draft's growth. Each `path` is a JSON Pointer.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Change {
    /// A new member or item.
    Add {
        /// Where.
        path: String,
        /// What.
        value: Value,
    },
    /// More of a string.
    Append {
        /// Which.
        path: String,
        /// What follows.
        text: String,
    },
}

/// Each change carries its path, so what lies at the end of a longer one is added whole.
const MAX_PATH: usize = 256;

pub(crate) struct DraftValue {
    pub(crate) value: Value,
    /// About how long each open value's path is.
    open: Vec<usize>,
    /// When changes were last taken: the size of the root, and of each value that was open.
    reported: Vec<usize>,
    has_grown: bool,
}

impl DraftValue {
    pub(crate) fn new() -> Self {
        Self { value: Map::new().into(), open: Vec::new(), reported: vec![0], has_grown: false }
    }

    /// An open value is the last of its parent's.
    fn open_value(&mut self) -> Option<&mut Value> {
        self.open.iter().try_fold(&mut self.value, |parent, _| match parent {
            Value::Array(items) => items.last_mut(),
            Value::Object(members) => members.values_mut().next_back(),
            _ => None,
        })
    }

    fn path_length(&self, key: Option<&str>) -> usize {
        self.open.last().unwrap_or(&0) + 1 + key.map_or(1, str::len)
    }

    /// Whether a new member or item may grow once it is added.
    pub(crate) fn can_stream(&self, key: Option<&str>) -> bool {
        self.path_length(key) <= MAX_PATH
    }

    /// Adds a member or, with no key, an item, and opens it. `None` if the key is taken.
    pub(crate) fn open(&mut self, key: Option<String>, value: Value) -> Option<()> {
        let path_length = self.path_length(key.as_deref());
        match (self.open_value()?, key) {
            (Value::Object(members), Some(key)) => match members.entry(key) {
                Entry::Vacant(place) => _ = place.insert(value),
                Entry::Occupied(_) => return None,
            },
            (Value::Array(items), None) => items.push(value),
            _ => return None,
        }
        self.open.push(path_length);
        self.has_grown = true;
        Some(())
    }

    pub(crate) fn close(&mut self) {
        self.open.pop();
    }

    /// The open string, to be extended.
    pub(crate) fn open_text(&mut self) -> Option<&mut String> {
        self.has_grown = true;
        if let Value::String(text) = self.open_value()? { Some(text) } else { None }
    }

    pub(crate) fn take_changes(&mut self) -> Vec<Change> {
        let mut changes = Vec::new();
        if !std::mem::take(&mut self.has_grown) {
            return changes;
        }
        growth(&self.value, &self.reported, &mut String::with_capacity(32), &mut changes);
        changes.reverse();
        self.reported.clear();
        let mut next = Some(&self.value);
        while let Some(value) = next.filter(|_| self.reported.len() <= self.open.len()) {
            let size;
            (size, next) = match value {
                Value::Array(items) => (items.len(), items.last()),
                Value::Object(members) => (members.len(), members.values().next_back()),
                Value::String(text) => (text.len(), None),
                _ => (0, None),
            };
            self.reported.push(size);
        }
        changes
    }
}

/// How a value has grown since it, and the values that were open in it, had these sizes. The
/// last change comes first, because a map can be entered only from its ends.
fn growth(value: &Value, sizes: &[usize], path: &mut String, changes: &mut Vec<Change>) {
    let Some((&known, inner)) = sizes.split_first() else { return };
    // The last child that was known may have grown, if it was open.
    let first = known - usize::from(!inner.is_empty());
    let mut child = |position: usize, token: Token<'_>, value: &Value| {
        let parent = path.len();
        token.append_to(path);
        if position < known {
            growth(value, inner, path, changes);
        } else {
            changes.push(Change::Add { path: path.clone(), value: value.clone() });
        }
        path.truncate(parent);
    };
    match value {
        Value::Array(items) => {
            for index in (first..items.len()).rev() {
                child(index, Token::Index(index), &items[index]);
            }
        }
        Value::Object(members) => {
            for (position, (key, value)) in (first..members.len()).rev().zip(members.iter().rev()) {
                child(position, Token::Key(key), value);
            }
        }
        Value::String(text) if text.len() > known => {
            changes.push(Change::Append { path: path.clone(), text: text[known..].to_owned() });
        }
        _ => {}
    }
}

enum Token<'a> {
    Index(usize),
    Key(&'a str),
}

impl Token<'_> {
    fn append_to(self, pointer: &mut String) {
        pointer.push('/');
        match self {
            Self::Index(index) => _ = write!(pointer, "{index}"),
            Self::Key(key) if key.contains(['~', '/']) => {
                pointer.push_str(&pointer_token(key));
            }
            Self::Key(key) => pointer.push_str(key),
        }
    }
}
