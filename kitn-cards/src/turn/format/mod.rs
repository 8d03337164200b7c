//! The wire formats. Each file reads one provider's events and writes its messages.

mod anthropic;
mod bedrock;
mod fragment;
mod gemini;
mod openai;
mod openai_responses;

use serde_json::{Value, json};

use super::draft::{Draft, Emit};
use super::error::Failure;
use super::wire::Fields;
use super::{Part, ToolCall, ToolResult, Turn};
use crate::provider::{self, Provider, Strict, StrictProvider, StrictRelaxed};

/// A provider, in any mode, whose replies can be read.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no replies to read",
    note = "name the provider that sent the reply: `OpenAi`, `OpenAiResponses`, `Anthropic`, `Gemini` or `Bedrock`"
)]
pub trait TurnProvider: Provider {
    #[doc(hidden)]
    const FORMAT: Format;
}

macro_rules! providers {
    ($($name:ident),*) => {$(
        impl TurnProvider for provider::$name {
            const FORMAT: Format = Format::$name;
        }
    )*};
}

providers!(OpenAi, OpenAiResponses, Anthropic, Gemini, Bedrock);

impl<P: TurnProvider + StrictProvider> TurnProvider for Strict<P> {
    const FORMAT: Format = P::FORMAT;
}

impl<P: TurnProvider + StrictProvider> TurnProvider for StrictRelaxed<P> {
    const FORMAT: Format = P::FORMAT;
}

mod sealed {
    /// A provider's wire format, as a value. Stored turns hold these names.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
    pub enum Format {
        OpenAi,
        OpenAiResponses,
        Anthropic,
        Gemini,
        Bedrock,
    }
}
pub(super) use sealed::Format;

/// Reads one format into a draft.
pub(super) trait Decode: Send + Sync {
    fn event(&mut self, json: &str, draft: &mut Draft, emit: Emit<'_>) -> Result<(), Failure>;

    fn response(&mut self, json: &str, draft: &mut Draft) -> Result<(), Failure>;

    /// Hands over what could not be settled before the input ended.
    fn finish(&mut self, _: &mut Draft) -> Result<(), Failure> {
        Ok(())
    }
}

type Results<'a> = [(&'a ToolCall, ToolResult)];

impl Format {
    pub(super) fn decoder(self) -> Box<dyn Decode> {
        match self {
            Self::OpenAi => Box::<openai::Decoder>::default(),
            Self::OpenAiResponses => Box::<openai_responses::Decoder>::default(),
            Self::Anthropic => Box::<anthropic::Decoder>::default(),
            Self::Gemini => Box::<gemini::Decoder>::default(),
            Self::Bedrock => Box::<bedrock::Decoder>::default(),
        }
    }

    pub(super) fn reply(self, turn: &Turn, results: &Results<'_>) -> Vec<Value> {
        match self {
            Self::OpenAi => openai::reply(turn, results),
            Self::OpenAiResponses => openai_responses::reply(turn, results),
            Self::Anthropic => anthropic::reply(turn, results),
            Self::Gemini => gemini::reply(turn, results),
            Self::Bedrock => bedrock::reply(turn, results),
        }
    }

    pub(super) fn user_message(self, text: &str) -> Value {
        match self {
            Self::OpenAi | Self::OpenAiResponses | Self::Anthropic => {
                json!({"role": "user", "content": text})
            }
            Self::Gemini => json!({"role": "user", "parts": [{"text": text}]}),
            Self::Bedrock => json!({"role": "user", "content": [{"text": text}]}),
        }
    }
}

/// The turn's parts in order, without those that the provider would refuse.
fn replay(turn: &Turn, call: fn(&ToolCall) -> Value, refused: fn(&Fields) -> bool) -> Vec<Value> {
    let part = |part: &Part| match part {
        Part::Call(position) => turn.calls.get(*position).map(call),
        Part::Kept(fields) => (!refused(fields)).then(|| fields.clone().into()),
    };
    turn.parts.iter().filter_map(part).collect()
}

fn has_blank_text(fields: &Fields) -> bool {
    fields.get("text").and_then(Value::as_str).is_some_and(|text| text.trim().is_empty())
}

/// The model's message and then the user's, each only if it has any parts.
fn exchange(role: &str, key: &str, said: Vec<Value>, results: Vec<Value>) -> Vec<Value> {
    let message = |(role, parts): (&str, Vec<Value>)| {
        let members = [("role".to_owned(), role.into()), (key.to_owned(), parts.into())];
        Value::Object(members.into_iter().collect())
    };
    let sides = [(role, said), ("user", results)];
    sides.into_iter().filter(|(_, parts)| !parts.is_empty()).map(message).collect()
}

/// The streamed input of a tool that the provider ran.
fn server_input(json: &str) -> Result<Value, Failure> {
    serde_json::from_str(json).map_err(|error| {
        use super::TurnErrorKind::{BadCall, CutOff};
        Failure::new(if error.is_eof() { CutOff } else { BadCall }, error)
    })
}

/// To skip a fragment would be to lose part of a call.
fn unopened(index: u64) -> Failure {
    Failure::new(super::TurnErrorKind::Malformed, format_args!("block {index} never started"))
}
