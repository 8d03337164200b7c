//! The arguments that all commands share.

use clap::Parser;
use clap::builder::PossibleValuesParser;
use kitn_cards::CardSet;
use kitn_cards::builtin::BuiltinCard;

use crate::command::Command;

const AFTER_HELP: &str = "\
Files are UTF-8, and `-` is standard input. Results go to standard output, and findings to
standard error.

Exit status:
  0  fine
  1  findings
  2  wrong usage, or a file that cannot be read";

/// Schemas, tool definitions and validation for generative-UI cards
#[derive(Parser)]
#[command(name = "kitn-cards", version, after_help = AFTER_HELP)]
pub(crate) struct Cli {
    #[command(subcommand)]
    pub(crate) command: Command,

    /// Print findings as JSON on standard output
    #[arg(long, global = true, display_order = 100)]
    pub(crate) json: bool,
}

/// Takes a built-in card's type, so that help and errors list them.
pub(crate) fn builtin_type() -> PossibleValuesParser {
    PossibleValuesParser::new(BuiltinCard::TYPES)
}
