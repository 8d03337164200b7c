//! Line numbers, counted from 1.

use std::collections::HashMap;

use serde_json::value::RawValue;

/// The line that holds the byte at this offset. A line ends with LF, CRLF or CR.
pub(crate) fn line_at(bytes: &[u8], offset: usize) -> usize {
    let ends_line = |at: &usize| match bytes[*at..] {
        [b'\r', b'\n', ..] => false,
        [b'\r' | b'\n', ..] => true,
        _ => false,
    };
    1 + (0..offset).filter(ends_line).count()
}

/// The line on which a slice of the text starts.
pub(crate) fn line_of(part: &str, text: &str) -> usize {
    line_at(text.as_bytes(), part.as_ptr().addr() - text.as_ptr().addr())
}

/// The line of the value that a JSON Pointer names, or of the nearest value around it.
pub(crate) fn line_of_pointer(pointer: &str, text: &str) -> usize {
    let mut value = text.trim_ascii_start();
    for token in pointer.split('/').skip(1) {
        let Some(inner) = child(value, token) else { break };
        value = inner.get();
    }
    line_of(value, text)
}

fn child<'t>(json: &'t str, token: &str) -> Option<&'t RawValue> {
    if json.starts_with('[') {
        let items: Vec<_> = serde_json::from_str(json).ok()?;
        items.get(token.parse::<usize>().ok()?).copied()
    } else {
        let mut members: HashMap<String, _> = serde_json::from_str(json).ok()?;
        members.remove(&token.replace("~1", "/").replace("~0", "~"))
    }
}
