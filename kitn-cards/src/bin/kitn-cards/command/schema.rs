use clap::Args;
use kitn_cards::Card;
use kitn_cards::builtin::{Artifact, Choice, Confirm, Embed, Form, Link, Tasks};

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
        let schema = match &*self.card {
            Confirm::TYPE => Confirm::SCHEMA,
            Choice::TYPE => Choice::SCHEMA,
            Tasks::TYPE => Tasks::SCHEMA,
            Form::TYPE => Form::SCHEMA,
            Link::TYPE => Link::SCHEMA,
            Embed::TYPE => Embed::SCHEMA,
            Artifact::TYPE => Artifact::SCHEMA,
            other => return Err(Error::new(format_args!("there is no schema for `{other}`"))),
        };
        Ok(Report::default().json_text(schema))
    }
}
