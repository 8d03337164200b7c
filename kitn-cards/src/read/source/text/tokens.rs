//! The tokens that the quick paths leave: jiter decodes them.

use jiter::{Jiter, NumberAny, NumberInt, Peek};

use super::TextSource;
use super::fault::Fault;
use super::strings::unescape;
use crate::base::rule::Num;
use crate::read::stop::Stop;

impl TextSource<'_> {
    #[inline(never)]
    pub(super) fn decode_string(&mut self) -> Result<String, Stop> {
        if let Some(end) = unescape(self.text, self.at + 1, &mut self.scratch) {
            self.at = end;
            return Ok(self.scratch.clone());
        }
        let mut jiter =
            Jiter::with_tape(self.rest(), std::mem::take(&mut self.scratch).into_bytes());
        let decoded = match jiter.known_str() {
            Ok(text) => text.to_owned(),
            Err(error) => return Err(self.fail_in_token(&error)),
        };
        self.at += jiter.current_index();
        let mut tape = jiter.into_tape();
        tape.clear();
        self.scratch = String::from_utf8(tape).unwrap_or_default();
        Ok(decoded)
    }

    #[inline(never)]
    pub(super) fn decode_number(&mut self) -> Result<Num, Stop> {
        let first = self.rest().first().copied().unwrap_or_default();
        let mut jiter = Jiter::new(self.rest());
        let number = match jiter.known_number(Peek::new(first)) {
            Ok(NumberAny::Int(NumberInt::Int(integer))) => Num::Integer(integer.into()),
            Ok(NumberAny::Float(float)) if float.is_finite() => Num::Float(float),
            _ => return self.wide_number(first),
        };
        self.at += jiter.current_index();
        Ok(number)
    }

    /// An integer beyond `i64`, or no number at all.
    #[cold]
    fn wide_number(&mut self, first: u8) -> Result<Num, Stop> {
        let len = match Jiter::new(self.rest()).known_number_bytes(Peek::new(first)) {
            Ok(digits) => digits.len(),
            Err(error) => return Err(self.fail_in_token(&error)),
        };
        let number = Num::parse(&self.text[self.at..][..len]);
        let number =
            number.ok_or_else(|| self.fail(self.at, Fault::Other("a number is too large")))?;
        self.at += len;
        Ok(number)
    }
}
