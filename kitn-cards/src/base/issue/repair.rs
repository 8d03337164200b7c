use std::fmt;

use serde::Serialize;

use super::Path;

/// Something that a model got wrong but that has just one meaning, and so was accepted.
///
/// ```
/// use kitn_cards::builtin::Link;
/// use kitn_cards::{CardSet, RepairKind};
///
/// let card = Link::from_tool_call("kai_link", r#"{"url":"https://example.com",}"#, "1").unwrap()?;
/// assert_eq!(card.repairs()[0].kind, RepairKind::TrailingComma);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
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
    /// An enum value had another letter case, other separators, or spaces around it.
    EnumCase,
    /// Non-ASCII letters in a URL were percent-encoded.
    UrlEncoded,
    /// A Markdown code fence around the arguments was removed.
    CodeFence,
    /// A byte-order mark before the arguments was removed.
    ByteOrderMark,
    /// A key that is not a field was dropped, as
    /// [`Reader::drop_unknown_keys`](crate::Reader::drop_unknown_keys) allows.
    UnknownKey,
    /// A key had another letter case or other separators.
    KeySpelling,
    /// An extra key or a list around the arguments, or the call's name beside them, was removed.
    Wrapper,
    /// The tool's name had a namespace, spaces, a control token or a mix-up of `_` and `-`.
    ToolName,
    /// `""` or `"None"` was read as the absence of a field that cannot hold it.
    BlankAsAbsent,
    /// `9.50` was read as `"9.50"`.
    NumberAsString,
    /// One object was read as a list of it.
    ObjectAsList,
    /// A comma before a closing bracket was removed.
    TrailingComma,
    /// A raw line break or tab in a string was kept as text.
    RawLineBreak,
    /// A string was in single quotes.
    SingleQuotes,
    /// A key had no quotes.
    BareKey,
    /// A comment was removed.
    Comment,
    /// Python's `True`, `False` or `None` was read as JSON's.
    PythonLiteral,
    /// `\'` was read as `'`, or `\n` between tokens as white space.
    Escape,
    /// An equal repeat of a member, or of the whole object, was removed.
    Repeat,
    /// One closing brace after the arguments was removed.
    ExtraBrace,
    /// Words around the arguments were removed.
    Prose,
    /// There were more repairs than [`Limits::issues`](crate::Limits::issues); the rest are not
    /// listed.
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
            RepairKind::EnumCase => "corrected the spelling of the value",
            RepairKind::UrlEncoded => "percent-encoded the URL",
            RepairKind::CodeFence => "removed a code fence",
            RepairKind::ByteOrderMark => "removed a byte-order mark",
            RepairKind::UnknownKey => "dropped an unknown key",
            RepairKind::KeySpelling => "corrected the spelling of the key",
            RepairKind::Wrapper => "unwrapped the arguments",
            RepairKind::ToolName => "corrected the tool's name",
            RepairKind::BlankAsAbsent => "read a blank as absent",
            RepairKind::NumberAsString => "read a number as a string",
            RepairKind::ObjectAsList => "read an object as a list of one",
            RepairKind::TrailingComma => "removed a trailing comma",
            RepairKind::RawLineBreak => "kept a raw line break or tab",
            RepairKind::SingleQuotes => "read single quotes",
            RepairKind::BareKey => "read a key without quotes",
            RepairKind::Comment => "removed a comment",
            RepairKind::PythonLiteral => "read a Python literal",
            RepairKind::Escape => "read a needless escape",
            RepairKind::Repeat => "removed an equal repeat",
            RepairKind::ExtraBrace => "removed an extra closing brace",
            RepairKind::Prose => "removed the words around the JSON",
            RepairKind::More => "made more repairs than are listed",
        };
        write!(f, "{}: {what}", self.path)
    }
}
