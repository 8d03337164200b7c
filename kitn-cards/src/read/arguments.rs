use serde_json::Value;

use super::log::Notes;
use super::{Limits, Manner};
use crate::Keyword;
use crate::base::issue::{Issue, Path, Repair, RepairKind};

/// A tool call's arguments, as a client hands them over: JSON text, its bytes, or a parsed value.
///
/// Functions take `impl Into<Arguments>`, so pass a `&str`, a `&[u8]` or a `&Value`.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub enum Arguments<'a> {
    /// JSON text.
    Text(&'a str),
    /// JSON text in UTF-8.
    Bytes(&'a [u8]),
    /// Parsed JSON.
    Value(&'a Value),
}

macro_rules! conversions {
    ($($variant:ident: $($type:ty),*;)*) => {$($(
        impl<'a> From<&'a $type> for Arguments<'a> {
            #[inline]
            fn from(arguments: &'a $type) -> Self {
                Self::$variant(arguments)
            }
        }
    )*)*};
}

conversions! {
    Text: str, String, &'a str, std::borrow::Cow<'a, str>;
    Bytes: [u8], Vec<u8>;
    Value: Value;
}

impl<'a, const N: usize> From<&'a [u8; N]> for Arguments<'a> {
    fn from(arguments: &'a [u8; N]) -> Self {
        Self::Bytes(arguments)
    }
}

/// Arguments with any wrapping taken off.
pub(super) enum Json<'a> {
    /// Text that ends where the JSON should, and where the JSON starts.
    Text(&'a str, usize),
    Value(&'a Value),
}

impl<'a> Json<'a> {
    /// `None` leaves an issue in the notes.
    #[inline]
    pub(super) fn of(
        arguments: Arguments<'a>,
        manner: Manner,
        limits: &Limits,
        notes: &mut Notes,
    ) -> Option<Self> {
        match arguments {
            Arguments::Text(text) if text.starts_with('{') && text.len() <= limits.bytes => {
                Some(Self::Text(text, 0))
            }
            Arguments::Value(value) if value.is_object() => Some(Self::Value(value)),
            _ => Self::of_any(arguments, manner, limits, &mut notes.repairs)
                .map_err(|issue| notes.issues.push(issue))
                .ok(),
        }
    }

    fn of_any(
        arguments: Arguments<'a>,
        manner: Manner,
        limits: &Limits,
        repairs: &mut Vec<Repair>,
    ) -> Result<Self, Issue> {
        let mut repaired = |kind| repairs.push(Repair { path: Path::default(), kind });
        let fits = |len| if len <= limits.bytes { Ok(()) } else { Err(too_large(len, limits)) };
        let text = match arguments {
            Arguments::Text(text) => text,
            Arguments::Bytes(bytes) => {
                fits(bytes.len())?;
                str::from_utf8(bytes).map_err(|error| {
                    Issue::of(
                        Keyword::Syntax,
                        format!("the text is not UTF-8, at byte {}", error.valid_up_to()),
                    )
                })?
            }
            // Some clients hand over text that they could not parse as a string.
            Arguments::Value(Value::String(text)) if manner.repairs => {
                repaired(RepairKind::StringAsJson);
                text
            }
            Arguments::Value(Value::Null) if manner.repairs => "null",
            Arguments::Value(value) => return Ok(Self::Value(value)),
        };
        fits(text.len())?;
        let (text, start) = if manner.repairs { unwrap(text, repaired) } else { (text, 0) };
        Ok(Self::Text(text, start))
    }
}

#[cold]
pub(crate) fn too_large(bytes: usize, limits: &Limits) -> Issue {
    Issue::of(
        Keyword::Limit,
        format!("the JSON is {bytes} bytes, and the limit is {}", limits.bytes),
    )
}

/// Where the JSON lies in text that a model wrapped in something, and what that was.
pub(crate) fn unwrap(text: &str, mut repaired: impl FnMut(RepairKind)) -> (&str, usize) {
    let mut inner = text;
    if let Some(rest) = inner.strip_prefix('\u{feff}') {
        repaired(RepairKind::ByteOrderMark);
        inner = rest;
    }
    inner = inner.trim_ascii();
    if let Some(fenced) = inner.strip_prefix("```").and_then(|rest| rest.strip_suffix("```")) {
        repaired(RepairKind::CodeFence);
        let language = fenced.get(..4).filter(|language| language.eq_ignore_ascii_case("json"));
        inner = fenced[language.map_or(0, str::len)..].trim_ascii();
    }
    if let "" | "null" = inner {
        repaired(RepairKind::EmptyArguments);
        return ("{}", 0);
    }
    let start = inner.as_ptr().addr() - text.as_ptr().addr();
    (&text[..start + inner.len()], start)
}
