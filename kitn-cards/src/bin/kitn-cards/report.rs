//! What a command has to say, and the one place where it is printed.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use serde::Serialize;

use crate::error::Error;
use crate::escape;

#[derive(Default, Clone, Copy)]
enum Status {
    #[default]
    Fine = 0,
    Findings = 1,
    Error = 2,
}

/// Printed only once it is whole, so that a closed pipe cannot change the verdict.
#[derive(Default)]
pub(crate) struct Report {
    status: Status,
    stdout: String,
    stderr: String,
}

impl Report {
    /// With the exit status that says whether anything was found.
    pub(crate) fn verdict(ok: bool) -> Self {
        Self { status: if ok { Status::Fine } else { Status::Findings }, ..Self::default() }
    }

    /// Adds a line of JSON to standard output.
    pub(crate) fn json(self, value: &impl Serialize) -> Self {
        self.json_text(&serde_json::to_string(value).expect("every key is a string"))
    }

    /// The same, for text that is compact JSON already.
    pub(crate) fn json_text(mut self, json: &str) -> Self {
        self.stdout += &escape::line(json);
        self
    }

    /// Adds lines of text to standard output.
    pub(crate) fn lines(mut self, lines: impl IntoIterator<Item: Display>) -> Self {
        self.stdout.extend(lines.into_iter().map(|line| escape::line(&line.to_string())));
        self
    }

    /// Adds a line to standard error.
    pub(crate) fn note(mut self, line: impl Display) -> Self {
        self.stderr += &escape::line(&line.to_string());
        self
    }

    /// Adds several.
    pub(crate) fn notes(self, lines: impl IntoIterator<Item: Display>) -> Self {
        lines.into_iter().fold(self, Self::note)
    }

    pub(crate) fn print(mut self) -> ExitCode {
        let mut stdout = io::stdout();
        match stdout.write_all(self.stdout.as_bytes()).and_then(|()| stdout.flush()) {
            // A reader such as `head` closes the pipe when it has enough.
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                self = Error::in_file("<stdout>", error).into();
            }
            _ => {}
        }
        // There is nowhere left to report a failure of this write.
        let _ = io::stderr().write_all(self.stderr.as_bytes());
        ExitCode::from(self.status as u8)
    }
}

impl From<Error> for Report {
    fn from(Error(message): Error) -> Self {
        Self { status: Status::Error, ..Self::default() }.note(format_args!("error: {message}"))
    }
}
