//! What reading found: issues, and the repairs that it made.

mod excerpt;
mod path;
mod repair;

use std::fmt;

use serde::Serialize;

pub(crate) use excerpt::{abridged, excerpt, nearest, one_of, printable};
pub(crate) use path::pointer_token;
pub use path::{Path, Segment};
pub use repair::{Repair, RepairKind};

use crate::Keyword;

/// How bad an issue is.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tier {
    /// Out of bounds, but the card could still be drawn.
    Soft,
    /// There is nothing safe to draw.
    Hard,
}

impl fmt::Display for Tier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Soft => "soft",
            Self::Hard => "hard",
        })
    }
}

/// One way in which a value breaks its card's rules.
///
/// ```
/// use kitn_cards::{Card, Issue};
///
/// #[derive(Debug, Card, serde::Serialize, serde::Deserialize)]
/// #[card(check = in_order)]
/// struct Range {
///     from: u32,
///     to: u32,
/// }
///
/// fn in_order(range: &Range) -> Result<(), Issue> {
///     if range.from <= range.to { Ok(()) } else { Err(Issue::hard("is too low").at("to")) }
/// }
///
/// let issues = Range::validate(r#"{"from":2,"to":1}"#).unwrap_err();
/// assert_eq!(issues[0].to_string(), "(root).to: is too low");
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Issue {
    /// Where, in wire names.
    pub path: Path,
    /// Which rule.
    pub keyword: Keyword,
    /// What is wrong, without the path. It quotes at most a short, escaped excerpt of the value.
    pub message: String,
    /// How bad.
    pub tier: Tier,
}

impl Issue {
    /// For a check function: an issue that leaves nothing safe to draw.
    pub fn hard(message: impl Into<String>) -> Self {
        Self { tier: Tier::Hard, ..Self::soft(message) }
    }

    /// For a check function: an issue that leaves the card drawable.
    pub fn soft(message: impl Into<String>) -> Self {
        Self {
            path: Path::default(),
            keyword: Keyword::Check,
            message: message.into(),
            tier: Tier::Soft,
        }
    }

    /// Moves the issue one step down, to a key or an index: `.at("rows").at(2)`.
    #[must_use]
    pub fn at(mut self, segment: impl Into<Segment>) -> Self {
        self.path.push(segment.into());
        self
    }

    /// A Rust value could not be written as JSON.
    pub(crate) fn unwritable(error: serde_json::Error) -> Self {
        Self::hard(error.to_string())
    }

    pub(crate) fn too_many(kept: usize) -> Self {
        Self::of(
            Keyword::Limit,
            format!("there are more than {kept} issues, and the rest are not listed"),
        )
    }

    /// An issue at the root, of the keyword's usual tier.
    pub(crate) fn of(keyword: Keyword, message: impl Into<String>) -> Self {
        use Keyword::*;
        let soft = matches!(
            keyword,
            Enum | MinLength
                | MaxLength
                | Pattern
                | Format
                | Minimum
                | Maximum
                | ExclusiveMinimum
                | ExclusiveMaximum
                | MultipleOf
                | MaxItems
                | UniqueItems
                | UniqueBy
                | AdditionalProperties
                | UnevaluatedProperties
                | PropertyNames
                | MaxProperties
        );
        Self { keyword, tier: if soft { Tier::Soft } else { Tier::Hard }, ..Self::soft(message) }
    }
}

impl fmt::Display for Issue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path, printable(&self.message))
    }
}

impl std::error::Error for Issue {}

/// Every issue with one value: at least one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[serde(transparent)]
pub struct Issues(pub(crate) Vec<Issue>);

impl Issues {
    /// How many are kept, unless the limits say otherwise.
    pub(crate) const KEPT: usize = 100;

    /// Keeps as many as there is room for, and says if there were more.
    pub(crate) fn cap(issues: &mut Vec<Issue>, room: usize) {
        let room = room.max(1);
        if issues.len() > room {
            issues.truncate(room);
            issues.push(Issue::too_many(room));
        }
    }

    /// `Ok` if there are none.
    #[cfg(feature = "registry")]
    pub(crate) fn into_result(issues: Vec<Issue>) -> Result<(), Self> {
        if issues.is_empty() { Ok(()) } else { Err(Self(issues)) }
    }

    pub(crate) fn capped(mut issues: Vec<Issue>) -> Self {
        Self::cap(&mut issues, Self::KEPT);
        Self(issues)
    }

    /// The worst tier among them.
    pub fn tier(&self) -> Tier {
        self.iter().map(|issue| issue.tier).max().unwrap_or(Tier::Soft)
    }

    /// The first `most` of the worst tier, on one line.
    pub(crate) fn summary(&self, most: usize) -> String {
        let tier = self.tier();
        let mut parts: Vec<_> = self
            .iter()
            .filter(|issue| issue.tier == tier)
            .take(most)
            .map(Issue::to_string)
            .collect();
        if parts.len() < self.len() {
            parts.push(format!("and {} more", self.len() - parts.len()));
        }
        parts.join("; ")
    }
}

impl From<Issue> for Issues {
    fn from(issue: Issue) -> Self {
        Self(vec![issue])
    }
}

impl std::ops::Deref for Issues {
    type Target = [Issue];

    fn deref(&self) -> &[Issue] {
        &self.0
    }
}

impl IntoIterator for Issues {
    type Item = Issue;
    type IntoIter = std::vec::IntoIter<Issue>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'a> IntoIterator for &'a Issues {
    type Item = &'a Issue;
    type IntoIter = std::slice::Iter<'a, Issue>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

/// One issue a line.
impl fmt::Display for Issues {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, issue) in self.iter().enumerate() {
            write!(f, "{}{issue}", if index == 0 { "" } else { "\n" })?;
        }
        Ok(())
    }
}

impl std::error::Error for Issues {}
