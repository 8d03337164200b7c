//! JavaScript rounds an integer of 2^53 or more without a word. So a page gets one as a string, and
//! has to send it back as one.

use serde::Serialize;
use serde_json::Value;

use crate::EventKind;
use crate::base::rule::is_large_integer;
use crate::read::json::{Json, Node, Writer};

/// The value's JSON, with each large integer as a string.
pub(super) fn write(value: &impl Serialize) -> Result<Json, serde_json::Error> {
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

/// A page's event, with each large number as the float that it was in the page. No integer field
/// takes such a float.
pub(super) fn read_event(mut event: EventKind) -> EventKind {
    let mut next = match &mut event {
        EventKind::Submit { data } => vec![data],
        _ => Vec::new(),
    };
    while let Some(value) = next.pop() {
        match value {
            Value::Array(items) => next.extend(items),
            Value::Object(members) => next.extend(members.values_mut()),
            Value::Number(number) if is_large_integer(&number.to_string()) => {
                *number = number
                    .as_f64()
                    .and_then(serde_json::Number::from_f64)
                    .unwrap_or(number.clone());
            }
            _ => {}
        }
    }
    event
}
