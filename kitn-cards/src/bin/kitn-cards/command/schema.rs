use clap::Args;
use kitn_cards::Registry;

use crate::args::builtin_type;
use crate::error::{Error, Result};
use crate::report::Report;

/// Print a built-in card's JSON Schema
#[derive(Args)]
#[command(after_help = "Example:\n  kitn-cards schema confirm > confirm.schema.json")]
pub(crate) struct Schema {
    /// The card
    #[arg(value_name = "TYPE", value_parser = builtin_type())]
    card: String,
}

impl Schema {
    pub(super) fn run(self) -> Result<Report> {
        let schema = Registry::builtin().schema(&self.card).map_err(Error::new)?;
        Ok(Report::default().json_text(&schema))
    }
}
