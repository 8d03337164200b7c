//! The `kitn-cards` command: the library, for backends in other languages and for CI.

mod args;
mod command;
mod error;
mod escape;
mod input;
mod place;
mod provider;
mod report;
mod saved_reply;
mod schema_file;

use std::process::ExitCode;

use clap::Parser;

use args::Cli;
use report::Report;

fn main() -> ExitCode {
    let Cli { command, json } = Cli::parse();
    command.run(json).unwrap_or_else(Report::from).print()
}
