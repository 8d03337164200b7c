use clap::{ArgGroup, Args};
use kitn_cards::{Issue, Registry, Validator};
use serde::Serialize;

use crate::args::builtin_type;
use crate::error::Result;
use crate::input::{Input, stdin_at_most_once};
use crate::report::Report;
use crate::schema_file::SchemaFile;

const AFTER_HELP: &str = "\
Examples:
  kitn-cards validate --card confirm data.json
  kitn-cards validate --schema gauge.schema.json --json - < data.json";

/// Check data against a card or a schema exactly, with no repairs
#[derive(Args)]
#[command(after_help = AFTER_HELP, group = ArgGroup::new("rules").required(true))]
pub(crate) struct Validate {
    /// Check against this built-in card
    #[arg(long, group = "rules", value_name = "TYPE", value_parser = builtin_type())]
    card: Option<String>,

    /// Check against this JSON Schema
    #[arg(long, group = "rules", value_name = "FILE")]
    schema: Option<Input>,

    /// A JSON file with the card's data, not its envelope, or `-` for standard input
    data: Input,
}

#[derive(Serialize)]
struct Verdict<'a> {
    ok: bool,
    issues: &'a [Issue],
    #[serde(skip_serializing_if = "Option::is_none")]
    correction: Option<String>,
}

impl Validate {
    pub(super) fn run(self, json: bool) -> Result<Report> {
        stdin_at_most_once(self.schema.iter().chain([&self.data]))?;
        let checked = match (&self.card, &self.schema) {
            (Some(card), _) => Registry::builtin().validate(card, &self.data.data()?),
            (_, Some(file)) => {
                let file = SchemaFile::read(file)?;
                let validator = Validator::new(&file.schema).map_err(|error| file.blame(error))?;
                validator.validate(&self.data.data()?)
            }
            (None, None) => unreachable!("the group is required"),
        };
        Ok(report(&self.data, checked.err().as_deref().unwrap_or_default(), None, json))
    }
}

/// A file's issues and, in JSON, the message that asks a model to correct them.
pub(super) fn report(
    file: &Input,
    issues: &[Issue],
    correction: Option<String>,
    json: bool,
) -> Report {
    let ok = issues.is_empty();
    if json {
        Report::verdict(ok).json(&Verdict { ok, issues, correction })
    } else {
        let line = |issue: &Issue| format!("{file}: {issue} [{}]", issue.tier);
        Report::verdict(ok).notes(issues.iter().map(line))
    }
}
