//! The short cut for a Chat Completions chunk that carries one piece of text.
//!
//! It gives `None` for anything else, and the typed chunk reads that.

use jiter::{Jiter, Peek};

use super::pattern::{Holes, has_escape, members, number};

/// Where the piece goes. OpenRouter sends each piece of reasoning in two places.
#[derive(Clone, Copy, Default)]
pub(super) struct Places {
    pub(super) content: bool,
    pub(super) reasoning: bool,
    pub(super) reasoning_content: bool,
    /// This member of a reasoning detail.
    pub(super) detail: Option<&'static str>,
    /// The arguments of the call at this index.
    pub(super) call: Option<i64>,
}

pub(super) fn walk(json: &mut Jiter<'_>, holes: &mut Holes) -> Option<Places> {
    let mut places = None;
    members! { json,
        b"choices" => places = Some(only_item(json, holes, choice)?),
        b"created" | b"obfuscation" | b"usage" => holes.noise(json)?,
        key if key == b"error" || has_escape(key) => return None,
        _ => json.next_skip().ok()?,
    }
    places
}

fn choice(json: &mut Jiter<'_>, holes: &mut Holes) -> Option<Places> {
    let mut places = Places::default();
    members! { json,
        b"index" => _ = number(json).filter(|index| *index == 0)?,
        b"delta" => members! { json,
            b"role" => json.next_skip().ok()?,
            // Beside other pieces it is often empty.
            b"content" => match json.clone().next_bytes() {
                Ok([]) => json.next_skip().ok()?,
                _ => places.content = has_text(json, holes)?,
            },
            b"reasoning" => places.reasoning = has_text(json, holes)?,
            b"reasoning_content" => places.reasoning_content = has_text(json, holes)?,
            b"reasoning_details" => places.detail = Some(only_item(json, holes, detail)?),
            b"tool_calls" => places.call = Some(only_item(json, holes, call)?),
            _ => json.next_null().ok()?,
        },
        _ => json.next_null().ok()?,
    }
    Some(places)
}

fn has_text(json: &mut Jiter<'_>, holes: &mut Holes) -> Option<bool> {
    match json.peek().ok()? {
        Peek::Null => json.known_null().ok().map(|()| false),
        _ => holes.echoed(json).map(|()| true),
    }
}

fn detail(json: &mut Jiter<'_>, holes: &mut Holes) -> Option<&'static str> {
    let mut member = None;
    members! { json,
        b"text" if member.is_none() => member = Some(holes.echoed(json).and(Some("text"))?),
        b"summary" if member.is_none() => member = Some(holes.echoed(json).and(Some("summary"))?),
        b"type" | b"format" | b"index" | b"id" => json.next_skip().ok()?,
        b"signature" => json.next_null().ok()?,
        _ => return None,
    }
    member
}

fn call(json: &mut Jiter<'_>, holes: &mut Holes) -> Option<i64> {
    let (mut index, mut arguments) = (None, None);
    members! { json,
        b"index" => index = Some(number(json)?.try_into().ok()?),
        b"type" => json.next_skip().ok()?,
        b"function" => members! { json,
            b"arguments" => arguments = Some(holes.echoed(json)?),
            _ => json.next_null().ok()?,
        },
        _ => json.next_null().ok()?,
    }
    arguments.and(index)
}

fn only_item<T>(
    json: &mut Jiter<'_>,
    holes: &mut Holes,
    read: fn(&mut Jiter<'_>, &mut Holes) -> Option<T>,
) -> Option<T> {
    json.next_array().ok()??;
    read(json, holes).filter(|_| matches!(json.array_step(), Ok(None)))
}
