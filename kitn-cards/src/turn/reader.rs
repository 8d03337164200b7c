use std::borrow::Cow;
use std::fmt;
use std::num::NonZeroUsize;

use sse_core::{SseDecoder, SseEvent};

use super::draft::{Draft, Emit};
use super::error::Failure;
use super::format::{Decode, Format};
use super::{Turn, TurnError, TurnErrorKind, TurnProvider};
use crate::read::is_within;
use crate::{Arguments, Limits};

/// Something new in a stream. None of it is final until [`TurnReader::finish`] gives a [`Turn`].
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Delta<'a> {
    /// More of what the model says.
    Text(&'a str),
    /// More of a call's arguments. Fragments are held back until the id and the name are known.
    Arguments {
        /// The call's position in [`Turn::calls`].
        call: usize,
        /// The call's final id.
        id: &'a str,
        /// The tool's name.
        name: &'a str,
        /// The next piece of JSON text, never empty.
        text: &'a str,
    },
}

/// How much a [`TurnReader`] takes. Past a limit it keeps nothing more, and the turn fails.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TurnLimits {
    /// The JSON of one event.
    pub event_bytes: usize,
    /// The JSON of all events together, or of a whole response.
    pub bytes: usize,
    /// The number of calls.
    pub calls: usize,
}

impl TurnLimits {
    /// 16 MiB an event, 128 MiB in all, and 10,000 calls.
    pub const DEFAULT: Self = Self { event_bytes: 16 << 20, bytes: 128 << 20, calls: 10_000 };
}

impl Default for TurnLimits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Reads one turn from a provider's stream.
///
/// Pushing never fails. After the first failure input is ignored, and [`finish`](Self::finish)
/// reports it.
pub struct TurnReader {
    format: Format,
    decoder: Box<dyn Decode>,
    draft: Draft,
    failure: Option<Failure>,
    framing: Framing,
    /// The size of the events so far.
    bytes: usize,
}

enum Framing {
    Unknown,
    Sse(SseDecoder),
    /// Not a stream at all. An HTTP error's body is the likely case, and worth reporting.
    Other(Vec<u8>),
}

impl TurnReader {
    /// A reader for `P`'s format, with [`TurnLimits::DEFAULT`].
    pub fn new<P: TurnProvider>() -> Self {
        Self {
            format: P::FORMAT,
            decoder: P::FORMAT.decoder(),
            draft: Draft::default(),
            failure: None,
            framing: Framing::Unknown,
            bytes: 0,
        }
    }

    /// Sets the limits. Do so before the first push.
    #[must_use]
    pub fn limits(mut self, limits: TurnLimits) -> Self {
        self.draft.limits = limits;
        self
    }

    /// Reads the next bytes of a server-sent event stream, split anywhere.
    pub fn push(&mut self, bytes: &[u8], mut on_delta: impl FnMut(Delta<'_>)) {
        self.attempt(|reader| reader.read_bytes(bytes, &mut on_delta));
    }

    /// Reads one event that a client took out of its framing: JSON text, its bytes or a `&Value`.
    ///
    /// Bedrock's stream is binary, so it is read this way only, each event under its type:
    /// `{"contentBlockDelta": {..}}`.
    pub fn push_event<'a>(
        &mut self,
        event: impl Into<Arguments<'a>>,
        mut on_delta: impl FnMut(Delta<'_>),
    ) {
        let event = event.into();
        self.attempt(|reader| reader.read_event(&json_text(event)?, &mut on_delta));
    }

    /// Whether the turn has failed already, so that the rest of the stream need not be fetched.
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Ends the input, and gives the turn if it ended well.
    pub fn finish(mut self) -> Result<Turn, TurnError> {
        self.attempt(Self::read_rest);
        self.conclude()
    }

    /// [`Turn::from_response`], under this reader's limits.
    pub fn response<'a>(mut self, body: impl Into<Arguments<'a>>) -> Result<Turn, TurnError> {
        let body = body.into();
        self.attempt(|reader| {
            let body = json_text(body)?;
            reader.count(body.len())?;
            let read = reader.decoder.response(&body, &mut reader.draft);
            match Failure::of_body(if reader.draft.recognized { "" } else { &body }) {
                Some(failure) => Err(failure),
                None => read,
            }
        });
        self.conclude()
    }

    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<(), Failure>) {
        if self.failure.is_none() {
            self.failure = step(self).err();
        }
    }

    fn read_bytes(&mut self, mut bytes: &[u8], emit: Emit<'_>) -> Result<(), Failure> {
        let limit = self.draft.limits.event_bytes;
        while let Some(first) = bytes.first() {
            match &mut self.framing {
                Framing::Unknown if b"{[<\0".contains(first) => {
                    self.framing = Framing::Other(Vec::new());
                }
                Framing::Unknown => {
                    let limit = NonZeroUsize::new(limit).unwrap_or(NonZeroUsize::MIN);
                    self.framing = Framing::Sse(SseDecoder::with_limit(limit));
                }
                Framing::Sse(sse) => match sse.next(&mut bytes) {
                    Some(Ok(SseEvent::Message(event))) => self.read_event(&event.data, emit)?,
                    Some(Ok(SseEvent::Retry(_))) | None => {}
                    Some(Err(_)) => return Err(event_too_large(limit)),
                },
                Framing::Other(body) if body.len() + bytes.len() > limit => return Err(not_sse()),
                Framing::Other(body) => body.extend_from_slice(std::mem::take(&mut bytes)),
            }
        }
        Ok(())
    }

    fn read_event(&mut self, json: &str, emit: Emit<'_>) -> Result<(), Failure> {
        if json.len() > self.draft.limits.event_bytes {
            return Err(event_too_large(self.draft.limits.event_bytes));
        }
        self.count(json.len())?;
        // `[DONE]` and keep-alives say nothing about how the turn ended.
        if !json.trim_ascii_start().starts_with('{') {
            return Ok(());
        }
        self.decoder.event(json, &mut self.draft, emit)
    }

    fn read_rest(&mut self) -> Result<(), Failure> {
        match &self.framing {
            Framing::Unknown => Ok(()),
            Framing::Other(body) => {
                Err(Failure::of_body(&String::from_utf8_lossy(body)).unwrap_or_else(not_sse))
            }
            // Some servers leave out the last blank line.
            Framing::Sse(_) => match self.read_bytes(b"\n\n", &mut |_| ()) {
                // Half an event after the end, such as one of usage, loses nothing.
                Err(failure) if failure.kind == TurnErrorKind::Malformed && self.draft.ended => {
                    Ok(())
                }
                Err(failure) if failure.kind == TurnErrorKind::Malformed => {
                    Err(Failure::new(TurnErrorKind::Dropped, ""))
                }
                read => read,
            },
        }
    }

    fn count(&mut self, bytes: usize) -> Result<(), Failure> {
        self.bytes = self.bytes.saturating_add(bytes);
        let limit = self.draft.limits.bytes;
        if self.bytes > limit {
            return Err(Failure::new(TurnErrorKind::Limit, format_args!("over {limit} bytes")));
        }
        Ok(())
    }

    fn conclude(mut self) -> Result<Turn, TurnError> {
        let unreadable = |failure: &Failure| failure.kind == TurnErrorKind::Malformed;
        if !self.draft.refusal.is_empty() {
            self.failure = Some(Failure::new(TurnErrorKind::Refused, &self.draft.refusal));
        } else if !self.draft.recognized && self.failure.as_ref().map_or(self.bytes > 0, unreadable)
        {
            let cause = self.failure.map(|it| format!(": {}", it.message)).unwrap_or_default();
            let message = format_args!("expected that of `{:?}`{cause}", self.format);
            self.failure = Some(Failure::new(TurnErrorKind::WrongFormat, message));
        }
        self.attempt(|reader| {
            reader.decoder.finish(&mut reader.draft)?;
            reader.draft.conclude()
        });
        let Draft { text, calls, parts, paused, .. } = self.draft;
        match self.failure {
            None => Ok(Turn { format: self.format, text, calls, parts, paused }),
            Some(failure) => Err(TurnError::new(failure, text, calls)),
        }
    }
}

impl fmt::Debug for TurnReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TurnReader")
            .field("format", &self.format)
            .field("failure", &self.failure)
            .finish_non_exhaustive()
    }
}

fn json_text(input: Arguments<'_>) -> Result<Cow<'_, str>, Failure> {
    match input {
        Arguments::Text(text) => Ok(text.into()),
        Arguments::Bytes(bytes) => str::from_utf8(bytes)
            .map(Cow::from)
            .map_err(|error| Failure::new(TurnErrorKind::Malformed, error)),
        Arguments::Value(value) if is_within(value, Limits::DEFAULT.depth) => {
            Ok(value.to_string().into())
        }
        Arguments::Value(_) => Err(Failure::new(TurnErrorKind::Limit, "it is nested too deeply")),
    }
}

fn event_too_large(limit: usize) -> Failure {
    Failure::new(TurnErrorKind::Limit, format_args!("an event has over {limit} bytes"))
}

fn not_sse() -> Failure {
    let advice = "`push` takes server-sent events; see `push_event` and `Turn::from_response`";
    Failure::new(TurnErrorKind::WrongFormat, advice)
}
