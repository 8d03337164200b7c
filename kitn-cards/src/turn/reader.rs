use std::borrow::Cow;
use std::fmt;
use std::num::NonZeroUsize;

use sse_core::{SseDecoder, SseEvent};

use super::assembly::Assembly;
use super::cause::ErrorCause;
use super::delta::Emit;
use super::format::Decode;
use super::limits::{EVENT_BYTES, at_most, over};
use super::surrogates::{self, Pairing};
use super::syntax::{Syntax, syntax};
use super::version::Version;
use super::{AnyProvider, Delta, Turn, TurnError, TurnErrorKind, TurnLimits, TurnProvider};
use crate::base::limits::is_within;
use crate::{Arguments, Limits};

/// Reads one turn from a provider's stream.
///
/// Pushing never fails. After the first failure input is ignored, and [`finish`](Self::finish)
/// reports it.
///
/// ```
/// use kitn_cards::provider::OpenAi;
/// use kitn_cards::turn::{Delta, TurnReader};
///
/// let stream = br#"data: {"choices":[{"delta":{"content":"Hello."},"finish_reason":"stop"}]}"#;
/// let mut reader = TurnReader::new::<OpenAi>();
/// for packet in stream.chunks(16) {
///     reader.push(packet, |delta| {
///         if let Delta::Text(text) = delta {
///             print!("{text}");
///         }
///     });
/// }
/// assert_eq!(reader.finish()?.text(), "Hello.");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TurnReader {
    provider: AnyProvider,
    decoder: Box<dyn Decode>,
    turn: Assembly,
    cause: Option<ErrorCause>,
    framing: Framing,
    /// The size of the input so far.
    bytes: usize,
    has_events: bool,
    pairing: Pairing,
    ends_at_done: bool,
    /// A reply of exactly this many tokens was cut off, whatever the server says.
    pub(super) cut_off_at: Option<u64>,
}

enum Framing {
    Unknown,
    Sse(SseDecoder),
    #[cfg(feature = "bedrock")]
    Binary(super::frames::Frames),
    /// Not a stream at all. An HTTP error's body is the likely case, and worth reporting.
    Other(Vec<u8>),
}

impl AnyProvider {
    /// [`TurnReader::new`], for this provider.
    pub fn reader(self) -> TurnReader {
        TurnReader {
            provider: self,
            decoder: (self.format().decoder)(),
            turn: Assembly::default(),
            cause: None,
            framing: Framing::Unknown,
            bytes: 0,
            has_events: false,
            pairing: Pairing::default(),
            ends_at_done: false,
            cut_off_at: None,
        }
    }
}

impl TurnReader {
    /// A reader for `P`'s format, with [`TurnLimits::DEFAULT`].
    pub fn new<P: TurnProvider>() -> Self {
        AnyProvider::of::<P>().reader()
    }

    /// Sets the limits. Do so before the first push.
    #[must_use]
    pub fn limits(mut self, limits: TurnLimits) -> Self {
        self.turn.limits = limits;
        self
    }

    /// Takes `[DONE]` as a good ending, for a server that sends no finish reason, if every call's
    /// arguments are whole. Text that was cut off cannot then be told from text that was finished.
    #[must_use]
    pub fn ends_at_done(mut self, ends_at_done: bool) -> Self {
        self.ends_at_done = ends_at_done;
        self
    }

    /// Reads the next bytes of a stream, split anywhere: server-sent events or, with the feature
    /// `bedrock`, Bedrock's binary frames.
    pub fn push(&mut self, bytes: &[u8], mut on_delta: impl FnMut(Delta<'_>)) {
        self.attempt(|reader| {
            // Up to the limit, so that the outcome does not depend on where the packets end.
            let room = reader.turn.limits.bytes.saturating_sub(reader.bytes);
            reader.read_bytes(&bytes[..bytes.len().min(room)], &mut on_delta)?;
            reader.count(bytes.len())
        });
    }

    /// Reads one event that a client took out of its framing: JSON text, its bytes or a `&Value`.
    ///
    /// Bedrock's go under their type: `{"contentBlockDelta": {..}}`.
    pub fn push_event<'a>(
        &mut self,
        event: impl Into<Arguments<'a>>,
        mut on_delta: impl FnMut(Delta<'_>),
    ) {
        let event = event.into();
        self.attempt(|reader| {
            let json = json_text(event)?;
            reader.count(json.len().max(1))?;
            reader.read_event(&json, &mut on_delta)
        });
    }

    /// Whether the turn has failed already, so that the rest of the stream need not be fetched.
    ///
    /// A bad stop reason does not count, since the usage follows it.
    pub fn has_failed(&self) -> bool {
        self.cause.is_some()
    }

    /// Ends the input, and gives the turn if it ended well.
    ///
    /// # Errors
    ///
    /// If it did not, or the input was unreadable or past a limit: see [`TurnErrorKind`].
    pub fn finish(mut self) -> Result<Turn, TurnError> {
        self.attempt(Self::read_rest);
        self.attempt(|reader| reader.flush(&mut |_| ()));
        self.conclude()
    }

    /// [`Turn::from_response`], under this reader's limits.
    ///
    /// # Errors
    ///
    /// As for [`Turn::from_response`].
    pub fn response<'a>(mut self, body: impl Into<Arguments<'a>>) -> Result<Turn, TurnError> {
        let body = body.into();
        self.attempt(|reader| {
            let body = json_text(body)?;
            reader.count(body.len())?;
            reader.turn.limits.check_values(&body)?;
            reader.has_events = !body.is_empty();
            reader.turn.note(&body);
            let read = reader.decoder.response(&surrogates::replaced(&body), &mut reader.turn);
            match ErrorCause::of_body(if reader.turn.recognized { "" } else { &body }) {
                Some(cause) => Err(cause),
                None => read,
            }
        });
        self.conclude()
    }

    fn attempt(&mut self, step: impl FnOnce(&mut Self) -> Result<(), ErrorCause>) {
        if self.cause.is_none() {
            self.cause = step(self).err();
        }
    }

    fn read_bytes(&mut self, mut bytes: &[u8], emit: Emit<'_>) -> Result<(), ErrorCause> {
        let limit = self.turn.limits.event_bytes;
        while let Some(first) = bytes.first() {
            match &mut self.framing {
                Framing::Unknown if first.is_ascii_whitespace() => bytes = &bytes[1..],
                #[cfg(feature = "bedrock")]
                Framing::Unknown if *first <= 1 => self.framing = Framing::Binary(<_>::default()),
                #[cfg(feature = "bedrock")]
                Framing::Binary(frames) => {
                    if let Some(event) = frames.next(&mut bytes, limit)? {
                        self.read_event(&event, emit)?;
                    }
                }
                #[cfg(not(feature = "bedrock"))]
                Framing::Unknown if *first == 0 && self.provider == AnyProvider::Bedrock => {
                    let advice =
                        "turn on the feature `bedrock` of kitn-cards to read binary frames";
                    return Err(ErrorCause::new(TurnErrorKind::WrongFormat, advice));
                }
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
                    Some(Err(_)) => return Err(over(limit, EVENT_BYTES)),
                },
                Framing::Other(body) if body.len() + bytes.len() > limit => return Err(not_sse()),
                Framing::Other(body) => body.extend_from_slice(std::mem::take(&mut bytes)),
            }
        }
        Ok(())
    }

    fn read_event(&mut self, json: &str, emit: Emit<'_>) -> Result<(), ErrorCause> {
        at_most(json.len(), self.turn.limits.event_bytes, EVENT_BYTES)?;
        self.turn.limits.check_values(json)?;
        self.has_events |= !json.is_empty();
        if !json.trim_ascii_start().starts_with('{') {
            if self.ends_at_done && json.trim_ascii() == "[DONE]" {
                self.flush(emit)?;
                self.turn.end_if_whole(emit);
            }
            // Otherwise `[DONE]` and keep-alives say nothing about how the turn ended.
            return Ok(());
        }
        self.turn.note(json);
        self.pairing.push(json).iter().flatten().try_for_each(|json| self.decode(json, emit))
    }

    fn flush(&mut self, emit: Emit<'_>) -> Result<(), ErrorCause> {
        self.pairing.finish().map_or(Ok(()), |json| self.decode(&json, emit))
    }

    fn decode(&mut self, json: &str, emit: Emit<'_>) -> Result<(), ErrorCause> {
        let emit: Emit<'_> = if self.turn.bad_stop.is_some() { &mut |_| () } else { emit };
        self.decoder.event(json, &mut self.turn, emit)
    }

    fn read_rest(&mut self) -> Result<(), ErrorCause> {
        match &mut self.framing {
            Framing::Unknown => Ok(()),
            #[cfg(feature = "bedrock")]
            Framing::Binary(frames) if frames.is_within_a_frame() && !self.turn.ended => {
                Err(ErrorCause::new(TurnErrorKind::Dropped, "a frame stops short"))
            }
            #[cfg(feature = "bedrock")]
            Framing::Binary(_) => Ok(()),
            Framing::Other(body) => {
                let body = String::from_utf8_lossy(body);
                self.turn.limits.check_values(&body)?;
                Err(ErrorCause::of_body(&body).unwrap_or_else(not_sse))
            }
            // Some servers leave out the last blank line.
            Framing::Sse(sse) => {
                let mut end = b"\n\n".as_slice();
                let last = std::iter::from_fn(|| sse.next(&mut end)).last();
                match last
                    .transpose()
                    .map_err(|_| over(self.turn.limits.event_bytes, EVENT_BYTES))?
                {
                    Some(SseEvent::Message(event)) => self.read_last(&event.data),
                    _ => Ok(()),
                }
            }
        }
    }

    fn read_last(&mut self, json: &str) -> Result<(), ErrorCause> {
        match syntax(json) {
            // Half an event after the end, such as one of usage, loses nothing.
            Syntax::CutOff if self.turn.ended => Ok(()),
            Syntax::CutOff => Err(ErrorCause::new(TurnErrorKind::Dropped, "an event stops short")),
            Syntax::Whole | Syntax::Malformed => self.read_event(json, &mut |_| ()),
        }
    }

    fn count(&mut self, bytes: usize) -> Result<(), ErrorCause> {
        self.bytes = self.bytes.saturating_add(bytes);
        at_most(self.bytes, self.turn.limits.bytes, "bytes")
    }

    fn conclude(mut self) -> Result<Turn, TurnError> {
        let unreadable = |cause: &ErrorCause| cause.kind == TurnErrorKind::Malformed;
        self.cause = self.turn.bad_stop.take().or(self.cause);
        if !self.turn.refusal.is_empty() {
            self.cause = Some(ErrorCause::new(TurnErrorKind::Refused, &self.turn.refusal));
        } else if !self.turn.recognized && self.cause.as_ref().map_or(self.has_events, unreadable) {
            let cause = self.cause.map(|it| format!(": {}", it.message)).unwrap_or_default();
            let message = format_args!("expected that of `{}`{cause}", self.provider);
            self.cause = Some(ErrorCause::new(TurnErrorKind::WrongFormat, message));
        }
        self.attempt(|reader| {
            reader.decoder.finish(&mut reader.turn)?;
            reader.turn.conclude()?;
            match reader.turn.details.usage.zip(reader.cut_off_at) {
                Some((usage, limit)) if usage.output == limit => {
                    Err(ErrorCause::new(TurnErrorKind::CutOff, "it has used all of its tokens"))
                }
                _ => Ok(()),
            }
        });
        let (Assembly { text, calls, parts, paused, details, .. }, provider) =
            (self.turn, self.provider);
        match self.cause {
            None => Ok(Turn { provider, text, calls, parts, paused, version: Version, details }),
            Some(cause) => Err(TurnError::new(cause, text, calls, details)),
        }
    }
}

impl fmt::Debug for TurnReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TurnReader")
            .field("provider", &self.provider)
            .field("failure", &self.cause)
            .finish_non_exhaustive()
    }
}

fn json_text(input: Arguments<'_>) -> Result<Cow<'_, str>, ErrorCause> {
    match input {
        Arguments::Text(text) => Ok(text.into()),
        Arguments::Bytes(bytes) => str::from_utf8(bytes)
            .map(Cow::from)
            .map_err(|error| ErrorCause::new(TurnErrorKind::Malformed, error)),
        Arguments::Value(value) if is_within(value, Limits::DEFAULT.depth) => {
            Ok(value.to_string().into())
        }
        Arguments::Value(_) => Err(over(Limits::DEFAULT.depth, "levels")),
    }
}

fn not_sse() -> ErrorCause {
    let advice = "`push` takes server-sent events; see `push_event` and `Turn::from_response`";
    ErrorCause::new(TurnErrorKind::WrongFormat, advice)
}
