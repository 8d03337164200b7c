//! Why text is not JSON, and where.

use jiter::{JiterError, JiterErrorType, JsonErrorType};

use super::TextSource;
use crate::Keyword;
use crate::base::issue::{Issue, excerpt};
use crate::read::source::Source;
use crate::read::stop::Stop;

#[derive(Clone, Copy)]
pub(super) enum Fault {
    CutOff,
    Expected(&'static str),
    Other(&'static str),
    RepeatedKey,
}

impl TextSource<'_> {
    #[cold]
    pub(super) fn fail(&mut self, at: usize, fault: Fault) -> Stop {
        let fault = if at >= self.text.len() { Fault::CutOff } else { fault };
        self.fault.get_or_insert((at.min(self.text.len()), fault));
        self.at = self.text.len();
        Stop::REPORTED
    }

    #[cold]
    pub(super) fn fail_in_token(&mut self, error: &JiterError) -> Stop {
        use JsonErrorType::*;
        let fault = match &error.error_type {
            JiterErrorType::JsonError(EofWhileParsingString | EofWhileParsingValue) => {
                Fault::CutOff
            }
            JiterErrorType::JsonError(
                LoneLeadingSurrogateInHexEscape | UnexpectedEndOfHexEscape,
            ) => Fault::Other("a `\\u` escape is a lone surrogate, half of a character"),
            JiterErrorType::JsonError(ControlCharacterWhileParsingString) => Fault::Other(
                "a string has a raw line break or control character, which must be escaped",
            ),
            JiterErrorType::JsonError(InvalidEscape) => {
                Fault::Other("a string has an invalid escape")
            }
            _ => Fault::Other("a number is malformed"),
        };
        self.fail(self.at + error.index, fault)
    }

    pub(super) fn explain(&self) -> Option<Issue> {
        let (at, fault) = self.fault?;
        let cause = match fault {
            Fault::CutOff => "the JSON is cut off".to_owned(),
            Fault::Other(cause) => cause.to_owned(),
            Fault::Expected(expected) => {
                format!(
                    "expected {expected} but found {}",
                    excerpt(&self.text[self.text.floor_char_boundary(at)..])
                )
            }
            Fault::RepeatedKey => {
                let key = Self::new(self.text, at).string().unwrap_or_default();
                format!("duplicate key {}", excerpt(&key))
            }
        };
        Some(Issue::of(Keyword::Syntax, format!("{cause}, at {}", self.position(at))))
    }

    fn position(&self, at: usize) -> String {
        let before = &self.text[..self.text.floor_char_boundary(at)];
        let line = before.rsplit('\n').next().unwrap_or(before);
        format!("line {}, column {}", before.matches('\n').count() + 1, line.chars().count() + 1)
    }
}
