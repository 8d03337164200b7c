//! The one place where files are read.

use std::ffi::OsString;
use std::fmt;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use kitn_cards::Limits;

use crate::error::{Error, Result};
use crate::place::line_at;

/// A file named on the command line.
#[derive(Clone, PartialEq)]
pub(crate) enum Input {
    Stdin,
    File(PathBuf),
}

impl From<OsString> for Input {
    fn from(name: OsString) -> Self {
        if name == "-" { Self::Stdin } else { Self::File(name.into()) }
    }
}

impl fmt::Display for Input {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Stdin => f.write_str("<stdin>"),
            Self::File(path) => path.display().fmt(f),
        }
    }
}

impl Input {
    /// The text, without the byte-order mark and the trailing blank lines that editors add.
    pub(crate) fn text(&self, limit: usize) -> Result<String> {
        self.decode(&self.bytes(limit)?)
    }

    pub(crate) fn bytes(&self, limit: usize) -> Result<Vec<u8>> {
        let bytes = self.read(limit + 1).map_err(|error| Error::in_file(self, error))?;
        if bytes.len() > limit {
            let cause = format_args!("the file is larger than the limit of {} MiB", limit >> 20);
            return Err(Error::in_file(self, cause));
        }
        Ok(bytes)
    }

    pub(crate) fn decode(&self, bytes: &[u8]) -> Result<String> {
        let text = str::from_utf8(bytes).map_err(|error| {
            let cause = match error.error_len() {
                Some(_) => "not UTF-8; if this is UTF-16 or another encoding, save it as UTF-8",
                None => "not UTF-8: the file ends in the middle of a character",
            };
            Error::at_line(self, line_at(bytes, error.valid_up_to()), cause)
        })?;
        Ok(text.trim_start_matches('\u{feff}').trim_ascii_end().to_owned())
    }

    /// A card's data or a call's arguments, still as text: the library judges its syntax.
    pub(crate) fn data(&self) -> Result<String> {
        self.text(Limits::DEFAULT.bytes)
    }

    fn read(&self, most: usize) -> io::Result<Vec<u8>> {
        let source: Box<dyn Read> = match self {
            Self::Stdin => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path)?),
        };
        let mut bytes = Vec::new();
        source.take(most as u64).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

/// A second `-` would read nothing, and be blamed for it.
pub(crate) fn stdin_at_most_once<'a>(inputs: impl IntoIterator<Item = &'a Input>) -> Result<()> {
    match inputs.into_iter().filter(|input| **input == Input::Stdin).count() {
        0 | 1 => Ok(()),
        _ => {
            Err(Error::new("`-` is given more than once, but standard input can be read only once"))
        }
    }
}
