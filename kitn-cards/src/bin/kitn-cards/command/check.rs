use clap::Args;
use kitn_cards::provider::Target;
use kitn_cards::{StrictError, Validator};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::input::{Input, stdin_at_most_once};
use crate::provider;
use crate::report::Report;
use crate::schema_file::SchemaFile;

const AFTER_HELP: &str = "\
Nothing is rewritten first, so an object that is not closed is a violation. The files share the
provider's limits on one request.

Example:
  kitn-cards check --provider anthropic schemas/*.json";

/// Check schemas, as written, as the strict tools of one request
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Check {
    /// Whose strict mode
    #[arg(long, value_name = "P", value_parser = provider::parser(Target::strict))]
    provider: Target,

    /// A tool's JSON Schema, or `-` for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<Input>,
}

#[derive(Serialize)]
struct Verdict<'a> {
    ok: bool,
    #[serde(flatten)]
    refusal: Option<&'a StrictError>,
}

impl Check {
    pub(super) fn run(self, json: bool) -> Result<Report> {
        let target = provider::having(self.provider, "strict mode", Target::strict)?;
        stdin_at_most_once(&self.files)?;
        let files = self.files.iter().map(SchemaFile::read).collect::<Result<Vec<_>>>()?;
        let names = Vec::from_iter(self.files.iter().map(Input::to_string));
        let schemas = names.iter().zip(&files).map(|(name, file)| (&**name, &file.schema));
        let refusal = target.check_subset(schemas).err();
        let ok = refusal.is_none();
        Ok(match refusal.as_deref() {
            refusal if json => Report::verdict(ok).json(&Verdict { ok, refusal }),
            Some(refusal) => Report::verdict(ok)
                .notes(refusal.to_string().lines())
                .notes(files.iter().filter_map(mistake)),
            None => Report::default(),
        })
    }
}

/// The grammar's findings blame the keyword, where the fault may be in its value.
fn mistake(file: &SchemaFile<'_>) -> Option<String> {
    let Error(message) = file.blame(Validator::new(&file.schema).err()?);
    Some(format!("note: {message}"))
}
