//! One file a command, each with its arguments.

mod calls;
mod check;
mod diff;
mod read;
mod schema;
mod tools;
mod validate;

use clap::Subcommand;

use crate::error::Result;
use crate::report::Report;

#[derive(Subcommand)]
pub(crate) enum Command {
    Schema(schema::Schema),
    Tools(tools::Tools),
    Check(check::Check),
    Validate(validate::Validate),
    Read(read::Read),
    Calls(calls::Calls),
    Diff(diff::Diff),
}

impl Command {
    pub(crate) fn run(self, json: bool) -> Result<Report> {
        match self {
            Self::Schema(command) => command.run(),
            Self::Tools(command) => command.run(json),
            Self::Check(command) => command.run(json),
            Self::Validate(command) => command.run(json),
            Self::Read(command) => command.run(json),
            Self::Calls(command) => command.run(json),
            Self::Diff(command) => command.run(json),
        }
    }
}
