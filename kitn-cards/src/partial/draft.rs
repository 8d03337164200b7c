//! A JSON value that only ever grows at its end, and the log of that growth.

use std::fmt::Write;

use serde::Serialize;
use serde_json::{Map, Value};

/// One step of a draft's growth. Each `path` is a JSON Pointer.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "op", rename_all = "lowercase")]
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

/// Each change carries its path, so long paths would make the total more than linear.
const MAX_PATH: usize = 1024;

pub(super) struct Draft {
    pub(super) value: Value,
    pub(super) changes: Vec<Change>,
    /// Of the open value.
    path: String,
    /// The length of the path before each open value.
    open: Vec<usize>,
}

impl Draft {
    pub(super) fn new() -> Self {
        Self {
            value: Map::new().into(),
            changes: Vec::new(),
            path: String::new(),
            open: Vec::new(),
        }
    }

    /// An open value is the last of its parent's.
    fn open_value(&mut self) -> Option<&mut Value> {
        self.open.iter().try_fold(&mut self.value, |parent, _| match parent {
            Value::Array(items) => items.last_mut(),
            Value::Object(members) => members.values_mut().next_back(),
            _ => None,
        })
    }

    /// Adds a member or, with no key, an item, and opens it. `None` if the key is taken.
    pub(super) fn open(&mut self, key: Option<&str>, value: Value) -> Option<()> {
        let mut path = self.path.clone();
        match (self.open_value()?, key) {
            (Value::Object(members), Some(key))
                if !members.contains_key(key) && path.len() + key.len() <= MAX_PATH =>
            {
                write!(path, "/{}", key.replace('~', "~0").replace('/', "~1")).ok()?;
                members.insert(key.to_owned(), value.clone());
            }
            (Value::Array(items), None) => {
                write!(path, "/{}", items.len()).ok()?;
                items.push(value.clone());
            }
            _ => return None,
        }
        self.open.push(self.path.len());
        self.path.clone_from(&path);
        self.changes.push(Change::Add { path, value });
        Some(())
    }

    pub(super) fn close(&mut self) {
        self.path.truncate(self.open.pop().unwrap_or(0));
    }

    /// Extends the open string.
    pub(super) fn append(&mut self, more: &str) {
        let (Some(Value::String(text)), false) = (self.open_value(), more.is_empty()) else {
            return;
        };
        text.push_str(more);
        match self.changes.last_mut() {
            Some(
                Change::Append { path, text } | Change::Add { path, value: Value::String(text) },
            ) if *path == self.path => text.push_str(more),
            _ => {
                self.changes.push(Change::Append { path: self.path.clone(), text: more.to_owned() })
            }
        }
    }
}
