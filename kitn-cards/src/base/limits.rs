use serde_json::Value;

use crate::{Issue, Issues, Keyword};

/// How much input the reader takes. Past a limit it refuses at once, with a
/// [`Keyword::Limit`](crate::Keyword::Limit) issue; below them, time and memory are linear.
///
/// ```
/// use kitn_cards::{Limits, Reader};
///
/// let reader = Reader::new().limits(Limits { bytes: 1 << 20, ..Limits::DEFAULT });
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// The size of JSON text. A `Value` is in memory already, and is not measured.
    pub bytes: usize,
    /// Arrays and objects inside one another. Each level takes stack: the default fits 2 MiB.
    pub depth: usize,
    /// The issues that are kept, and the repairs.
    pub issues: usize,
}

impl Limits {
    /// 16 MiB, 128 levels and 100 issues.
    pub const DEFAULT: Self = Self { bytes: 16 << 20, depth: 128, issues: Issues::KEPT };
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Whether the value is at most this deep, and so safe to recurse into.
pub(crate) fn is_within(value: &Value, depth: usize) -> bool {
    match value {
        Value::Array(items) => depth > 0 && items.iter().all(|item| is_within(item, depth - 1)),
        Value::Object(members) => {
            depth > 0 && members.values().all(|member| is_within(member, depth - 1))
        }
        _ => true,
    }
}

pub(crate) fn too_deep(limit: usize) -> Issue {
    Issue::of(Keyword::Limit, format!("the JSON is nested more than {limit} levels deep"))
}

pub(crate) fn too_large(bytes: usize, limit: usize) -> Issue {
    Issue::of(Keyword::Limit, format!("the JSON is {bytes} bytes, and the limit is {limit}"))
}
