use std::path::Path;

use clap::Args;
use kitn_cards::export::{self, SchemaChange, SchemaPart, Schemas};
use serde::Serialize;

use crate::error::{Error, Result};
use crate::input::{Input, stdin_at_most_once};
use crate::report::Report;
use crate::schema_file::SchemaFile;

const AFTER_HELP: &str = "\
Prints a line for each change, and whom it breaks: stored cards, front ends or answers. Exits 1 if
a change breaks any of them and its card has no higher `x-kai-version`.

Examples:
  kitn-cards diff released/schemas schemas
  git show v1:schemas/quote.schema.json | kitn-cards diff - schemas/quote.schema.json";

/// Compare two exports, or two schemas, for breaking changes
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Diff {
    /// The earlier folder of exported schemas, or one schema, or `-` for standard input
    old: Input,

    /// The later one. A file named `*.result.schema.json` is compared as an answer
    new: Input,
}

#[derive(Serialize)]
struct Verdict<'a> {
    ok: bool,
    changes: &'a [SchemaChange],
}

impl Diff {
    pub(super) fn run(self, json: bool) -> Result<Report> {
        let (old, new) = self.read()?;
        let changes = export::diff(&old, &new);
        let ok = changes.iter().all(SchemaChange::is_allowed);
        let report = Report::verdict(ok);
        Ok(if json {
            report.json(&Verdict { ok, changes: &changes })
        } else {
            report.lines(changes)
        })
    }

    fn read(&self) -> Result<(Schemas, Schemas)> {
        stdin_at_most_once([&self.old, &self.new])?;
        let export = |folder| Schemas::read(folder).map_err(Error::new);
        let is_folder = |path: &&Path| path.is_dir();
        let (old, new) = (path(&self.old), path(&self.new));
        if old.iter().chain(&new).any(is_folder) {
            return match old.zip(new).filter(|(old, new)| !old.is_file() && !new.is_file()) {
                Some((old, new)) => Ok((export(old)?, export(new)?)),
                None => Err(Error::new("give two folders or two files, not one of each")),
            };
        }
        let names = Vec::from_iter(
            new.iter().chain(&old).filter_map(|path| Some(path.file_name()?.to_string_lossy())),
        );
        let (card, part) = (names.iter().find_map(|name| SchemaPart::of_file(name)))
            .unwrap_or((names.first().map_or("card", |name| name), SchemaPart::Data));
        let one = |file| Ok(Schemas::new().with(card, part, SchemaFile::read(file)?.schema));
        Ok((one(&self.old)?, one(&self.new)?))
    }
}

fn path(input: &Input) -> Option<&Path> {
    match input {
        Input::File(path) => Some(path),
        Input::Stdin => None,
    }
}
