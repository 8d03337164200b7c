//! AWS's binary event stream, which carries Bedrock's events over HTTP.

use aws_smithy_eventstream::frame::read_message_from;

use super::cause::{ErrorCause, TurnErrorKind};
use super::limits::{EVENT_BYTES, at_most};

#[derive(Default)]
pub(super) struct Frames {
    /// The frame so far. Its first four bytes are its length.
    frame: Vec<u8>,
}

impl Frames {
    /// Takes bytes up to the end of a frame, and gives its event as `{"<type>": <payload>}`.
    pub(super) fn next(
        &mut self,
        bytes: &mut &[u8],
        limit: usize,
    ) -> Result<Option<String>, ErrorCause> {
        self.fill(4, bytes);
        let Some(length) = self.frame.first_chunk() else { return Ok(None) };
        let length = u32::from_be_bytes(*length) as usize;
        at_most(length, limit, EVENT_BYTES)?;
        self.fill(length, bytes);
        if self.frame.len() < length {
            return Ok(None);
        }
        let malformed = |cause: String| ErrorCause::new(TurnErrorKind::Malformed, cause);
        let message = read_message_from(&std::mem::take(&mut self.frame)[..])
            .map_err(|error| malformed(error.to_string()))?;
        let header = |name: &str| {
            let header = message.headers().iter().find(|header| header.name().as_str() == name)?;
            Some(header.value().as_string().ok()?.as_str())
        };
        let payload =
            str::from_utf8(message.payload()).map_err(|error| malformed(error.to_string()))?;
        if let Some(code) = header(":exception-type").or(header(":error-code")) {
            let cause = ErrorCause::reported(header(":error-message").unwrap_or(payload));
            return Err(ErrorCause { code: code.to_owned(), ..cause });
        }
        let kind = serde_json::Value::from(header(":event-type").unwrap_or_default());
        Ok(Some(format!("{{{kind}:{}}}", if payload.is_empty() { "{}" } else { payload })))
    }

    pub(super) fn is_within_a_frame(&self) -> bool {
        !self.frame.is_empty()
    }

    fn fill(&mut self, length: usize, bytes: &mut &[u8]) {
        let wanted = length.saturating_sub(self.frame.len()).min(bytes.len());
        self.frame.extend_from_slice(bytes.split_off(..wanted).unwrap_or_default());
    }
}
