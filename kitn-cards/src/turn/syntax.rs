//! Whether JSON text is whole.

use serde::de::IgnoredAny;
use serde_json::value::RawValue;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Whole,
    /// More text could make it JSON.
    CutOff,
    /// No more text could.
    Malformed,
}

pub(super) fn syntax(text: &str) -> Syntax {
    if serde_json::from_str::<IgnoredAny>(text).is_ok() {
        return Syntax::Whole;
    }
    let text = text.trim_start_matches(['\u{feff}', '`', ' ', '\n']);
    let text = text.strip_prefix("json").unwrap_or(text);
    // serde_json calls a number that stops at its sign or point invalid, so give it a digit.
    if ends_early(text) || ends_early(&format!("{text}0")) {
        Syntax::CutOff
    } else {
        Syntax::Malformed
    }
}

/// Reads value after value, since the one that is cut off may follow a whole one.
fn ends_early(text: &str) -> bool {
    let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
    values.find_map(Result::err).is_some_and(|error| error.is_eof())
}

/// The arguments in text where a gateway repeated them, or put `{}` before or after them.
pub(super) fn only_value(text: &str) -> Option<&str> {
    let mut only = None;
    for value in serde_json::Deserializer::from_str(text).into_iter::<&RawValue>() {
        match (only, value.ok()?.get()) {
            (None | Some("{}"), value) => only = Some(value),
            (Some(only), value) if value == only || value == "{}" => {}
            _ => return None,
        }
    }
    only.filter(|only| only.starts_with('{'))
}
