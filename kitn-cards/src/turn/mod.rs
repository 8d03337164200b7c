//! One turn of the model: its text and calls out of a reply, and their results for the next
//! request.
//!
//! Needs the default feature `turn`.
//!
//! A [`TurnReader`] reads a stream, and [`Turn::from_response`] a whole response. Either gives a
//! [`Turn`] only if the model ended well, and a [`TurnError`] otherwise.
//!
//! ```
//! use kitn_cards::builtin::Link;
//! use kitn_cards::provider::Anthropic;
//! use kitn_cards::turn::{ToolResult, Turn};
//!
//! let body = r#"{"type": "message", "stop_reason": "tool_use", "content": [
//!     {"type": "tool_use", "id": "t1", "name": "kai_link", "input": {"url": "https://example.com"}}
//! ]}"#;
//! let turn = Turn::from_response::<Anthropic>(body)?;
//! let messages = turn.reply(|call| match call.card::<Link>() {
//!     Some(Ok(card)) => ToolResult::card(&card),
//!     Some(Err(invalid)) => ToolResult::correction(&invalid),
//!     None => ToolResult::error("there is no such tool"),
//! });
//! assert_eq!(messages[1]["content"][0]["tool_use_id"], "t1");
//! # Ok::<(), kitn_cards::turn::TurnError>(())
//! ```

mod assembly;
mod call;
mod cause;
mod choice;
mod delta;
mod details;
mod drafts;
mod error;
mod fields;
mod format;
#[cfg(feature = "bedrock")]
mod frames;
mod lenient;
mod limits;
mod model;
mod provider;
mod reader;
pub(crate) mod replay;
mod reply;
mod result;
mod surrogates;
mod syntax;
pub(crate) mod transcript;
mod usage;
mod version;

use serde::{Deserialize, Serialize};

pub use call::ToolCall;
pub use cause::TurnErrorKind;
pub use choice::{ToolChoice, UnsupportedChoice};
pub use delta::Delta;
pub use drafts::Drafts;
pub use error::{TurnError, UnfinishedCall};
pub use limits::TurnLimits;
pub use model::{Model, Request};
pub use provider::{AnyProvider, TurnProvider, UnknownProvider};
pub use reader::TurnReader;
pub use reply::{ReplyError, answer_message};
pub use result::ToolResult;
pub use transcript::Transcript;
pub use usage::Usage;

use crate::{Arguments, CardEnvelope, CardSet, InvalidCard, Reader, ReaderContext};
use details::Details;
use fields::Fields;

/// A turn that ended well: its text, its calls, and all that the provider wants back.
///
/// It serialises with a format version, so that it can be stored while the user decides, and every
/// later release opens it. Store it on the server: it is not checked again when it is read back.
///
/// The [module](self) has an example.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Turn {
    provider: AnyProvider,
    text: String,
    calls: Vec<ToolCall>,
    parts: Vec<Part>,
    paused: bool,
    /// New members go last, for formats that write a struct as a list.
    #[serde(default)]
    version: version::Version,
    #[serde(default, skip_serializing_if = "Details::is_empty")]
    details: Details,
}

/// A piece of the assistant's message, in the provider's order.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Part {
    /// The call at this position.
    Call(usize),
    /// What goes back as it came, with the fields that we do not know.
    Kept(Fields),
}

impl Turn {
    /// Reads a whole response of `P`: JSON text, its bytes or a `&Value`.
    ///
    /// [`TurnReader::response`] does so under other limits.
    ///
    /// # Errors
    ///
    /// If the turn did not end well, or the body is not `P`'s: see [`TurnErrorKind`].
    pub fn from_response<'a, P: TurnProvider>(
        body: impl Into<Arguments<'a>>,
    ) -> Result<Self, TurnError> {
        TurnReader::new::<P>().response(body)
    }

    /// All that the model said, without its reasoning.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The calls that the app must answer, cards or not. Tools that the provider ran are left out.
    pub fn calls(&self) -> &[ToolCall] {
        &self.calls
    }

    details::getters!(details);

    /// Whether the provider paused a long turn, or stopped to compact the history. Send
    /// [`reply`](Self::reply) to let it go on.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// Reads the text as the card that [`output_format`](crate::output_format) asked for, under
    /// this id.
    ///
    /// A reply that the provider marked as refused or cut off never gets this far: it is a
    /// [`TurnError`] of kind [`Refused`](TurnErrorKind::Refused) or
    /// [`CutOff`](TurnErrorKind::CutOff).
    ///
    /// # Errors
    ///
    /// As for [`Reader::output`].
    pub fn output<S: CardSet>(&self, id: &str) -> Result<CardEnvelope<S>, InvalidCard<S>> {
        self.output_with(&Reader::new(), id)
    }

    /// [`output`](Self::output), with the reader's options and context.
    ///
    /// # Errors
    ///
    /// As for [`Reader::output`].
    pub fn output_with<S: CardSet>(
        &self,
        reader: &Reader<impl ReaderContext>,
        id: &str,
    ) -> Result<CardEnvelope<S>, InvalidCard<S>> {
        let answer = (self.provider.format().final_answer)(&self.parts);
        reader.output(answer.as_deref().unwrap_or(&self.text), id)
    }
}
