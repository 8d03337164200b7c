//! JavaScript rounds an integer of 2^53 or more without a word. So a page gets one as a string, and
//! has to send it back as one.

use serde::Serialize;
use serde_json::Value;

use crate::EventKind;
use crate::base::rule::{is_large_integer, may_be_rounded};
use crate::read::json::{Json, Node, Writer};

/// The value's JSON, with each large integer as a string.
pub(crate) fn write(value: &impl Serialize) -> Result<Json, serde_json::Error> {
    let mut writer = Writer::new();
    value.serialize(&mut writer)?;
    let Json { nodes, text } = &mut writer.json;
    for node in nodes {
        *node = match *node {
            Node::Integer(integer) if integer.unsigned_abs() >= 1 << f64::MANTISSA_DIGITS => {
                Node::String(text.push(&integer.to_string()))
            }
            Node::Digits(span) if is_large_integer(text.get(span)) => Node::String(span),
            _ => continue,
        };
    }
    Ok(writer.json)
}

/// Serialises what [`write()`] makes of the value.
#[cfg(feature = "conversation")]
pub(crate) fn serialize<S: serde::Serializer>(
    value: &impl Serialize,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    write(value).map_err(serde::ser::Error::custom)?.root().serialize(serializer)
}

/// A page's event, with each integer that may have been rounded as the float that it was in the
/// page. No integer field takes such a float.
pub(crate) fn read_event(mut event: EventKind) -> EventKind {
    let mut next = match &mut event {
        EventKind::Submit { data } => vec![data],
        _ => Vec::new(),
    };
    while let Some(value) = next.pop() {
        match value {
            Value::Array(items) => next.extend(items),
            Value::Object(members) => next.extend(members.values_mut()),
            Value::Number(number) if may_be_rounded(number) => *value = number.as_f64().into(),
            _ => {}
        }
    }
    event
}
