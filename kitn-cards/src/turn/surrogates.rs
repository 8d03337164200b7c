//! Halves of UTF-16 pairs in events. A server in JavaScript or Java may cut text in the middle of
//! an emoji, and Rust's strings cannot hold either half.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;

const REPLACEMENT: &str = "\\ufffd";

/// An escape such as `\ud83d` that is not in a pair.
struct Half {
    at: Range<usize>,
    is_high: bool,
}

/// Holds back an event that ends a string with the first half, until the next brings the second.
#[derive(Default)]
pub(super) struct Pairing {
    held: Option<String>,
}

impl Pairing {
    /// The events that are ready, in order.
    pub(super) fn push<'e>(&mut self, event: &'e str) -> [Option<Cow<'e, str>>; 2] {
        // Anthropic's keep-alive is an event.
        if self.held.is_some() && event.replace(' ', "") == r#"{"type":"ping"}"# {
            return [None, None];
        }
        let (mut event, mut earlier) = (Cow::from(event), self.held.take());
        if let Some(held) = &mut earlier
            && let Some(low) = halves(&event).iter().find(|half| half.starts_string(&event))
        {
            let low = &event[low.at.clone()];
            let joined = |half: &Half| [&held[half.at.clone()], low].concat();
            *held = rewritten(held, |half| half.ends_string(held).then(|| joined(half))).into();
            event = rewritten(&event, |half| half.starts_string(&event).then(String::new))
                .into_owned()
                .into();
        }
        let earlier = earlier.map(|held| replaced(&held).into_owned().into());
        let halves = halves(&event);
        if halves.iter().any(|half| half.ends_string(&event)) {
            self.held = Some(event.into_owned());
            return [earlier, None];
        }
        [
            earlier,
            Some(if halves.is_empty() { event } else { replaced(&event).into_owned().into() }),
        ]
    }

    pub(super) fn finish(&mut self) -> Option<String> {
        self.held.take().map(|held| replaced(&held).into_owned())
    }
}

/// With U+FFFD for each half.
pub(super) fn replaced(json: &str) -> Cow<'_, str> {
    rewritten(json, |_| Some(REPLACEMENT.to_owned()))
}

fn rewritten(json: &str, with: impl Fn(&Half) -> Option<String>) -> Cow<'_, str> {
    let (mut text, mut copied) = (String::new(), 0);
    for half in halves(json) {
        if let Some(new) = with(&half) {
            text.extend([&json[copied..half.at.start], &new]);
            copied = half.at.end;
        }
    }
    if copied == 0 { json.into() } else { (text + &json[copied..]).into() }
}

impl Half {
    fn ends_string(&self, json: &str) -> bool {
        self.is_high && json[self.at.end..].starts_with('"')
    }

    fn starts_string(&self, json: &str) -> bool {
        let before = json[..self.at.start].strip_suffix('"');
        !self.is_high && before.is_some_and(|before| !is_escaped(before))
    }
}

fn halves(json: &str) -> Vec<Half> {
    static ESCAPE: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new("\\u"));
    let mut found: Vec<Half> = Vec::new();
    for start in ESCAPE.find_iter(json.as_bytes()) {
        let unit = json.get(start + 2..start + 6).and_then(|hex| u16::from_str_radix(hex, 16).ok());
        let Some(unit @ 0xD800..=0xDFFF) = unit.filter(|_| !is_escaped(&json[..start])) else {
            continue;
        };
        let is_high = unit < 0xDC00;
        if found.pop_if(|last| last.is_high && !is_high && last.at.end == start).is_none() {
            found.push(Half { at: start..start + 6, is_high });
        }
    }
    found
}

/// Whether the character that follows this text is escaped.
fn is_escaped(before: &str) -> bool {
    (before.len() - before.trim_end_matches('\\').len()) % 2 == 1
}
