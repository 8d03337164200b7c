//! A turn as one provider will take it back, whatever the model or a gateway put in it.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

use serde_json::Value;

use super::fields::Fields;
use super::{AnyProvider, Part, ToolCall, ToolResult, Turn};
use crate::base::digest::digest;

pub(super) struct Replay<'a> {
    pub(super) text: &'a str,
    pub(super) calls: Vec<ReplayedCall<'a>>,
    /// `None` for another provider's turn, of which only the text and the calls are sent.
    pub(super) own_parts: Option<&'a [Part]>,
}

pub(super) struct ReplayedCall<'a> {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) custom: bool,
    pub(super) rest: &'a Fields,
    pub(super) call: &'a ToolCall,
    pub(super) result: &'a ToolResult,
}

impl<'a> Replay<'a> {
    /// `taken` has the ids of the request so far.
    pub(super) fn new(
        turn: &'a Turn,
        results: impl IntoIterator<Item = &'a ToolResult>,
        (provider, is_own): (AnyProvider, bool),
        taken: &mut HashSet<String>,
    ) -> Self {
        static NOTHING: LazyLock<Fields> = LazyLock::new(Fields::new);
        let format = provider.format();
        let call = |(call, result): (&'a ToolCall, &'a ToolResult)| {
            // The same history has to give the same ids, or prompt caches would miss.
            let turn = call.turn.0.as_deref().unwrap_or_default().as_bytes();
            let mut id = call.id.clone();
            while !(format.takes_id)(&id) || taken.contains(&id) {
                id = short_id(digest(&[turn, id.as_bytes(), &(taken.len() as u64).to_le_bytes()]));
            }
            taken.insert(id.clone());
            let name = if is_own { Cow::from(&call.name) } else { provider.tool_name(&call.name) };
            let (custom, rest) =
                if is_own { (call.custom, &call.rest) } else { (false, &*NOTHING) };
            ReplayedCall { id, name: (format.name)(&name), custom, rest, call, result }
        };
        let calls = turn.calls.iter().zip(results).map(call).collect();
        Self { text: &turn.text, calls, own_parts: is_own.then_some(&turn.parts) }
    }

    /// The assistant's parts in order. `kept` leaves out those that the provider would refuse.
    pub(super) fn parts(
        &self,
        text: fn(&str) -> Value,
        call: impl Fn(&ReplayedCall<'_>) -> Value,
        kept: fn(&Fields) -> Option<Fields>,
    ) -> Vec<Value> {
        let Some(parts) = self.own_parts else {
            let said = (!self.text.trim().is_empty()).then(|| text(self.text));
            return said.into_iter().chain(self.calls.iter().map(call)).collect();
        };
        let part = |part: &Part| match part {
            Part::Call(position) => self.calls.get(*position).map(&call),
            Part::Kept(fields) if fields.is_empty() => None,
            Part::Kept(fields) => kept(fields).map(Value::from),
        };
        parts.iter().filter_map(part).collect()
    }
}

impl ReplayedCall<'_> {
    /// The arguments as text, byte for byte where they can be, to keep prompt caches warm.
    pub(super) fn input_text(&self) -> Cow<'_, str> {
        let arguments = self.call.arguments();
        if self.custom {
            serde_json::from_str::<String>(arguments).unwrap_or_default().into()
        } else if serde_json::from_str::<Fields>(arguments).is_ok() {
            arguments.into()
        } else {
            self.call.input().to_string().into()
        }
    }
}

/// Nine letters or digits, which every provider takes. Mistral takes nothing else.
pub(super) fn short_id(mut bits: u64) -> String {
    const DIGITS: &[u8; 62] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
    let digit = |_| {
        let digit = DIGITS[(bits % 62) as usize];
        bits /= 62;
        char::from(digit)
    };
    (0..9).map(digit).collect()
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '-')
}

/// Whether it matches `[a-zA-Z0-9_-]{1,64}`.
pub(crate) fn is_plain_id(id: &str) -> bool {
    (1..=64).contains(&id.len()) && id.chars().all(is_plain)
}

/// The name as at most `MOST` letters, digits, `_` or `-`.
pub(super) fn plain_name<const MOST: usize>(name: &str) -> String {
    name.chars().take(MOST).map(|it| if is_plain(it) { it } else { '_' }).collect()
}
