//! A reply in each provider's streaming format.

mod anthropic;
mod bedrock;
mod gemini;
mod openai;
mod openai_responses;

use std::fmt::Display;

use openai as openai_compatible;
use serde_json::Value;

use super::reply::{Fault, Reply};
use crate::turn::AnyProvider;

const MODEL: &str = "scripted";
/// Gemini's signatures have to be base64. This is "scripted".
const SIGNATURE: &str = "c2NyaXB0ZWQ=";
const PIECE_CHARS: usize = 8;

type Packets = Vec<Vec<u8>>;

/// A reply with its ids.
pub(super) struct Message<'r> {
    reply: &'r Reply,
    /// Its place in the script, from 1.
    number: usize,
    calls: Vec<Call<'r>>,
}

struct Call<'r> {
    id: String,
    name: &'r str,
    arguments: &'r str,
    /// A fault strikes halfway through it.
    is_cut: bool,
}

impl<'r> Message<'r> {
    pub(super) fn new(reply: &'r Reply, earlier_turns: usize, earlier_calls: usize) -> Self {
        let calls = reply.calls.iter().zip(1..).map(|(call, number)| Call {
            id: call.id.clone().unwrap_or_else(|| format!("call_{}", earlier_calls + number)),
            name: &call.name,
            arguments: &call.arguments,
            is_cut: reply.fault.is_some() && number == reply.calls.len(),
        });
        Self { reply, number: earlier_turns + 1, calls: calls.collect() }
    }

    /// Which of a provider's stop reasons applies, if the stream gets that far.
    fn stop_reason<'a>(&self, [said, called, cut_off]: [&'a str; 3]) -> &'a str {
        match self.reply.fault {
            Some(_) => cut_off,
            None if self.calls.is_empty() => said,
            None => called,
        }
    }

    /// Whether the stream breaks off, so that its last block is never closed.
    fn breaks_off(&self) -> bool {
        matches!(self.reply.fault, Some(Fault::Dropped | Fault::Error(_)))
    }

    fn total_tokens(&self) -> u64 {
        self.reply.usage.input.saturating_add(self.reply.usage.output)
    }
}

impl Call<'_> {
    /// As much of the arguments as the model gets to write.
    fn written(&self) -> &str {
        let whole = self.arguments;
        if self.is_cut { &whole[..whole.floor_char_boundary(whole.len() / 2)] } else { whole }
    }
}

macro_rules! dispatch {
    (models: $($module:ident::$type:ident = $name:literal),*; $($others:tt)*) => {
        pub(super) fn stream(provider: AnyProvider, message: &Message<'_>) -> Packets {
            match provider {
                $(AnyProvider::$type => $module::stream(message),)*
            }
        }
    };
}

crate::provider::with_providers!(dispatch);

fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end = text.char_indices().nth(PIECE_CHARS).map_or(text.len(), |(at, _)| at);
        let piece;
        (piece, text) = text.split_at(end);
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// A server-sent event.
fn data(data: impl Display) -> Vec<u8> {
    format!("data: {data}\n\n").into_bytes()
}

/// A server-sent event that is named after its `type`.
fn named(event: &Value) -> Vec<u8> {
    let name = event["type"].as_str().unwrap_or_default();
    format!("event: {name}\ndata: {event}\n\n").into_bytes()
}
