//! What keeps a command from reaching a verdict.

use std::fmt::Display;

/// Wrong usage, or a file that cannot be read. The message is not yet escaped.
pub(crate) struct Error(pub(crate) String);

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub(crate) fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }

    pub(crate) fn in_file(file: impl Display, cause: impl Display) -> Self {
        Self(format!("{file}: {cause}"))
    }

    pub(crate) fn at_line(file: impl Display, line: usize, cause: impl Display) -> Self {
        Self(format!("{file}: line {line}: {cause}"))
    }
}
