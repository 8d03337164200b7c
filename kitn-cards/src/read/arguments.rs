use serde_json::Value;

use super::Options;
use super::json::Json;
use crate::base::issue::{Issue, Path, Repair, RepairKind};
use crate::base::limits::too_large;
use crate::{Keyword, Limits};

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

/// The arguments as nodes, with any wrapping taken off.
#[inline]
pub(crate) fn parse(
    arguments: Arguments<'_>,
    options: Options,
    limits: &Limits,
    repairs: &mut Vec<Repair>,
) -> Result<Json, Issue> {
    let mut repaired = |kind| repairs.push(Repair { path: Path::default(), kind });
    let fits = |len| if len <= limits.bytes { Ok(()) } else { Err(too_large(len, limits.bytes)) };
    let text = match arguments {
        Arguments::Text(text) => text,
        Arguments::Bytes(bytes) => {
            fits(bytes.len())?;
            str::from_utf8(bytes).map_err(|error| {
                let message = format!("the text is not UTF-8, at byte {}", error.valid_up_to());
                Issue::of(Keyword::Syntax, message)
            })?
        }
        // Some clients hand over text that they could not parse as a string.
        Arguments::Value(Value::String(text)) if options.repairs => {
            repaired(RepairKind::StringAsJson);
            text
        }
        Arguments::Value(Value::Null) if options.repairs => "null",
        Arguments::Value(value) => return Json::from_value(value, limits.depth),
    };
    fits(text.len())?;
    if !options.repairs {
        return Json::parse(text, 0, limits.depth);
    }
    let (text, start) = unwrap(text, repaired);
    Json::parse(text, start, limits.depth).or_else(|refusal| {
        let (json, more) = Json::parse_loose(&text[start..], refusal, limits)?;
        repairs.extend(more);
        Ok(json)
    })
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
