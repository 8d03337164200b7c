//! Two ways to write the same JSON.

use serde_json::Value;

#[derive(Clone, Copy)]
pub(crate) enum Spelling {
    /// As the providers write it.
    Compact,
    /// As a proxy may: keys sorted, a space after each colon and comma, ASCII only, and CRLF.
    Rewritten,
}

impl Spelling {
    pub(crate) fn write(self, value: &Value) -> String {
        match self {
            Self::Compact => value.to_string(),
            Self::Rewritten => rewritten(value),
        }
    }

    /// As server-sent events.
    pub(crate) fn stream(self, events: &[Value]) -> String {
        events.iter().map(|event| self.frame(event)).collect()
    }

    fn frame(self, event: &Value) -> String {
        let end = if matches!(self, Self::Compact) { "\n" } else { "\r\n" };
        let name = event["type"].as_str().map(|name| format!("event: {name}{end}"));
        format!("{}data: {}{end}{end}", name.unwrap_or_default(), self.write(event))
    }
}

fn rewritten(value: &Value) -> String {
    match value {
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(rewritten)).join(", "))
        }
        Value::Object(members) => {
            let member = |(key, value)| format!("\"{key}\": {}", rewritten(value));
            let mut members = Vec::from_iter(members.iter().map(member));
            members.sort();
            format!("{{{}}}", members.join(", "))
        }
        scalar => {
            let unit = |unit| match u8::try_from(unit) {
                Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
                _ => format!("\\u{unit:04x}"),
            };
            scalar.to_string().encode_utf16().map(unit).collect()
        }
    }
}
