use std::fmt;

use serde::Serialize;

use super::Path;

/// Something that a model got wrong but that has just one meaning, and so was accepted.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Repair {
    /// Where.
    pub path: Path,
    /// What was done.
    pub kind: RepairKind,
}

/// What a [`Repair`] did.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RepairKind {
    /// `null` for an optional or defaulted field was read as its absence.
    NullAsAbsent,
    /// `5.0` was read as `5`.
    FloatAsInteger,
    /// `"5"` was read as `5`.
    StringAsNumber,
    /// `"true"` was read as `true`.
    StringAsBoolean,
    /// A string was read as the array or object that it spells.
    StringAsJson,
    /// Empty or `null` arguments were read as `{}`.
    EmptyArguments,
    /// An enum value was in another letter case.
    EnumCase,
    /// Non-ASCII letters in a URL were percent-encoded.
    UrlEncoded,
    /// A Markdown code fence around the arguments was removed.
    CodeFence,
    /// A byte-order mark before the arguments was removed.
    ByteOrderMark,
    /// A key that is not a field was dropped, as [`Reader::drop_unknown_keys`](crate::Reader::drop_unknown_keys) allows.
    UnknownKey,
    /// There were more repairs than [`Limits::issues`](crate::Limits::issues); the rest are not listed.
    More,
}

impl fmt::Display for Repair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = match self.kind {
            RepairKind::NullAsAbsent => "read null as absent",
            RepairKind::FloatAsInteger => "read a whole float as an integer",
            RepairKind::StringAsNumber => "read a string as a number",
            RepairKind::StringAsBoolean => "read a string as a boolean",
            RepairKind::StringAsJson => "read a string as JSON",
            RepairKind::EmptyArguments => "read empty arguments as {}",
            RepairKind::EnumCase => "corrected the letter case",
            RepairKind::UrlEncoded => "percent-encoded the URL",
            RepairKind::CodeFence => "removed a code fence",
            RepairKind::ByteOrderMark => "removed a byte-order mark",
            RepairKind::UnknownKey => "dropped an unknown key",
            RepairKind::More => "made more repairs than are listed",
        };
        write!(f, "{}: {what}", self.path)
    }
}
