//! What a scripted model says in one turn.

use serde::ser::Error as _;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use super::format::{self, Message};
use crate::read::json::Json;
use crate::read::{Options, Plan, Source, UNLIMITED, check_json, write};
use crate::schema::Audience;
use crate::turn::AnyProvider;
use crate::{Card, Issues};

/// What a model says in one turn: its reasoning, then its text, then its calls.
///
/// A fault strikes halfway through the last call's arguments or, with no call, after the text.
///
/// It deserialises, so a script can be a file. Every member is optional, and `arguments` is JSON
/// or a string of raw text.
///
/// ```
/// let reply: kitn_cards::testing::Reply = serde_json::from_str(r#"{
///     "reasoning": "They want the manual.",
///     "text": "Here it is.",
///     "calls": [{"name": "kai_link", "arguments": {"url": "https://example.com"}, "id": "a"}],
///     "usage": {"input": 120, "output": 30},
///     "fault": {"error": "Overloaded"}
/// }"#)?;
/// # Ok::<(), serde_json::Error>(())
/// ```
///
/// The other faults are `"cut_off"` and `"dropped"`.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[must_use]
pub struct Reply {
    pub(super) reasoning: String,
    pub(super) text: String,
    pub(super) calls: Vec<Call>,
    pub(super) usage: Tokens,
    pub(super) fault: Option<Fault>,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Call {
    pub(super) name: String,
    #[serde(deserialize_with = "json_or_text")]
    pub(super) arguments: String,
    pub(super) id: Option<String>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Tokens {
    pub(super) input: u64,
    pub(super) output: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Fault {
    CutOff,
    Dropped,
    Error(String),
}

impl Reply {
    /// A turn that says nothing, and ends well.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds to the reasoning. It is signed where the provider signs it.
    pub fn reasoning(mut self, text: impl AsRef<str>) -> Self {
        self.reasoning += text.as_ref();
        self
    }

    /// Adds to the text.
    pub fn text(mut self, text: impl AsRef<str>) -> Self {
        self.text += text.as_ref();
        self
    }

    /// Adds a call that shows this card, without its server fields. The card need not be valid.
    ///
    /// # Panics
    ///
    /// If the card cannot be written as JSON.
    #[track_caller]
    pub fn call<C: Card>(self, card: &C) -> Self {
        match arguments(card).and_then(|json| serde_json::to_string(&json.root())) {
            Ok(arguments) => self.raw_call(C::TOOL_NAME, arguments),
            Err(error) => panic!("the {} card cannot be written: {error}", C::TYPE),
        }
    }

    /// Adds a call to any tool, with any text as its arguments.
    ///
    /// Gemini can send only a JSON object, so there other text ends the turn as a
    /// [`BadCall`](crate::turn::TurnErrorKind::BadCall).
    pub fn raw_call(mut self, name: impl Into<String>, arguments: impl Into<String>) -> Self {
        self.calls.push(Call { name: name.into(), arguments: arguments.into(), id: None });
        self
    }

    /// Sets the id of the last call. Otherwise the first is `call_1`, the second `call_2` and so
    /// on.
    ///
    /// # Panics
    ///
    /// If there is no call yet.
    #[track_caller]
    pub fn with_id(mut self, id: impl Into<String>) -> Self {
        let call = self.calls.last_mut().expect("`with_id` should follow `call` or `raw_call`");
        call.id = Some(id.into());
        self
    }

    /// Sets the tokens that the provider reports. They are 0 otherwise.
    pub fn usage(self, input: u64, output: u64) -> Self {
        Self { usage: Tokens { input, output }, ..self }
    }

    /// The model runs out of tokens: [`CutOff`](crate::turn::TurnErrorKind::CutOff).
    pub fn cut_off(self) -> Self {
        Self { fault: Some(Fault::CutOff), ..self }
    }

    /// The stream stops midway: [`Dropped`](crate::turn::TurnErrorKind::Dropped).
    pub fn dropped(self) -> Self {
        Self { fault: Some(Fault::Dropped), ..self }
    }

    /// The provider reports an error midway: [`Provider`](crate::turn::TurnErrorKind::Provider).
    pub fn error(self, message: impl Into<String>) -> Self {
        Self { fault: Some(Fault::Error(message.into())), ..self }
    }

    /// The body of the provider's streamed response, one event to a packet. Text and arguments
    /// come in small pieces, so that drafts grow.
    ///
    /// Bedrock's are binary frames with the feature `bedrock`. Without it they are the same events
    /// as server-sent events, which [`TurnReader::push`](crate::turn::TurnReader::push) reads too.
    pub fn stream(&self, provider: AnyProvider) -> Vec<Vec<u8>> {
        self.stream_after(provider, 0, 0)
    }

    /// [`stream`](Self::stream), with ids that follow those of so many turns and calls.
    pub(super) fn stream_after(
        &self,
        provider: AnyProvider,
        turns: usize,
        calls: usize,
    ) -> Vec<Vec<u8>> {
        format::stream(provider, &Message::new(self, turns, calls))
    }
}

/// A card as a model writes it.
pub(super) fn arguments<C: Card>(card: &C) -> Result<Json, serde_json::Error> {
    let options = Options {
        audience: Audience::Model,
        drops_unknown_keys: true,
        ..Options::of(Source::Rust)
    };
    let outcome = check_json(Plan::of(C::NODE), write(card)?, options, &UNLIMITED);
    outcome.held().map_err(|issues: Issues| serde_json::Error::custom(issues))
}

fn json_or_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    Ok(match Value::deserialize(deserializer)? {
        Value::String(text) => text,
        json => json.to_string(),
    })
}
