use std::ffi::OsString;

use clap::Args;
use kitn_cards::provider::Target;
use kitn_cards::{Finding, Registry, StrictError, ToolList};
use serde::Serialize;

use crate::args::builtin_type;
use crate::error::{Error, Result};
use crate::input::{Input, stdin_at_most_once};
use crate::provider;
use crate::report::Report;
use crate::schema_file::SchemaFile;

const AFTER_HELP: &str = "\
With no --card and no --schema, all seven built-in cards are offered.

Examples:
  kitn-cards tools --provider anthropic
  kitn-cards tools --provider openai --strict-relaxed --explain
  kitn-cards tools --provider openai --card confirm --schema gauge=gauge.schema.json";

/// Print the tool array for a provider's request
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Tools {
    /// Who gets the request
    #[arg(long, value_name = "P", value_parser = provider::parser(Some))]
    provider: Target,

    /// Turn strict mode on, and refuse a card that the provider's grammar cannot hold
    #[arg(long, conflicts_with = "strict_relaxed")]
    strict: bool,

    /// Turn strict mode on, and describe or encode what the grammar lacks
    #[arg(long)]
    strict_relaxed: bool,

    /// Offer this built-in card; may be repeated
    #[arg(long = "card", value_name = "TYPE", value_parser = builtin_type())]
    cards: Vec<String>,

    /// Offer a card of your own, from its JSON Schema; may be repeated
    #[arg(long = "schema", value_name = "TYPE=FILE", value_parser = OwnCard::parse)]
    schemas: Vec<OwnCard>,

    /// List what was relaxed for each card and why, on standard error; with --json, print
    /// {"tools", "relaxations"} in place of the array
    #[arg(long)]
    explain: bool,
}

#[derive(Clone)]
struct OwnCard {
    card_type: String,
    file: Input,
}

#[derive(Serialize)]
struct Explained<'a> {
    tools: &'a ToolList,
    relaxations: &'a [Finding],
}

#[derive(Serialize)]
struct Refused<'a> {
    ok: bool,
    #[serde(flatten)]
    refusal: &'a StrictError,
    #[serde(skip_serializing_if = "Option::is_none")]
    relaxations: Option<&'a [Finding]>,
}

impl OwnCard {
    fn parse(argument: &str) -> std::result::Result<Self, &'static str> {
        let (card_type, file) = argument
            .split_once('=')
            .filter(|(_, file)| !file.is_empty())
            .ok_or("expected TYPE=FILE, such as gauge=gauge.schema.json")?;
        Ok(Self { card_type: card_type.to_owned(), file: OsString::from(file).into() })
    }
}

impl Tools {
    pub(super) fn run(self, json: bool) -> Result<Report> {
        let (target, registry) = (self.target()?, self.registry()?);
        let relaxations = self.explain.then(|| registry.relaxations_for(target));
        let relaxations = relaxations.as_deref();
        let explained = relaxations.into_iter().flat_map(|relaxations| {
            registry.types().flat_map(move |card| explanation(card, relaxations))
        });
        Ok(match (registry.tools_for(target), relaxations) {
            (Ok(tools), Some(relaxations)) if json => {
                Report::default().json(&Explained { tools: &tools, relaxations })
            }
            (Ok(tools), _) => Report::default().json_text(tools.json()).notes(explained),
            (Err(refusal), _) if json => {
                Report::verdict(false).json(&Refused { ok: false, refusal: &refusal, relaxations })
            }
            (Err(refusal), _) => Report::verdict(false)
                .notes(explained)
                .notes(refusal.to_string().lines())
                .notes(self.ways_out(&refusal)),
        })
    }

    fn target(&self) -> Result<Target> {
        let mode = match (self.strict, self.strict_relaxed) {
            (true, _) => Target::strict,
            (_, true) => Target::strict_relaxed,
            _ => Some,
        };
        provider::having(self.provider, "strict mode", mode)
    }

    fn registry(&self) -> Result<Registry> {
        stdin_at_most_once(self.schemas.iter().map(|own| &own.file))?;
        let mut registry = Registry::builtin();
        if !self.cards.is_empty() || !self.schemas.is_empty() {
            registry.select(self.cards.iter().map(String::as_str)).map_err(Error::new)?;
        }
        for OwnCard { card_type, file } in &self.schemas {
            // The registry would let the later card replace the earlier one without a word.
            if registry.types().any(|known| known == card_type) {
                return Err(Error::new(format_args!("the card `{card_type}` is given twice")));
            }
            let mut file = SchemaFile::read(file)?;
            registry
                .add_schema(card_type, file.schema.take())
                .map_err(|error| file.blame(error))?;
        }
        Ok(registry)
    }

    fn ways_out(&self, refusal: &StrictError) -> impl Iterator<Item = &'static str> {
        let relax = "help: --strict-relaxed describes or encodes what the grammar lacks";
        let trim = "help: choose fewer cards with --card, or leave strict mode off";
        let relax = (self.strict && !refusal.violations.is_empty()).then_some(relax);
        relax.into_iter().chain((!refusal.excess.is_empty()).then_some(trim))
    }
}

/// A heading for the card, and a line for each of its relaxations.
fn explanation(card: &str, relaxations: &[Finding]) -> Vec<String> {
    let own = relaxations.iter().filter(|finding| finding.card == card);
    let mut lines: Vec<_> =
        own.map(|it| format!("  - {}: `{}`: {}", it.path, it.keyword, it.reason)).collect();
    let count = if lines.is_empty() { "nothing".to_owned() } else { lines.len().to_string() };
    lines.insert(0, format!("{card}: {count} relaxed"));
    lines
}
