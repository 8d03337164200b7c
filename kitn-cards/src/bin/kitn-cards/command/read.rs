use clap::Args;
use kitn_cards::{Registry, tool_name_for_card_type};

use super::validate;
use crate::error::{Error, Result};
use crate::input::Input;
use crate::report::Report;

const AFTER_HELP: &str = r#"Mistakes with just one meaning are repaired, and the strict modes' encodings are undone.
The envelope's id is `cli`.

Example:
  echo '{"url": "https://example.com"}' | kitn-cards read kai_link -"#;

/// Print the envelope that a model's arguments give
#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub(crate) struct Read {
    /// The tool that the model called, such as kai_confirm
    tool_name: String,

    /// The call's arguments, or `-` for standard input
    arguments_file: Input,
}

impl Read {
    pub(super) fn run(self, json: bool) -> Result<Report> {
        let (name, file, registry) = (&self.tool_name, &self.arguments_file, Registry::builtin());
        match registry.tool_call(name, &file.data()?, "cli") {
            Some(Ok(envelope)) => Ok(Report::default().json(&envelope)),
            Some(Err(invalid)) => {
                Ok(validate::report(file, invalid.issues(), Some(invalid.correction()), json))
            }
            None => {
                let tools =
                    Vec::from_iter(registry.types().map(tool_name_for_card_type)).join(", ");
                Err(Error::new(format_args!("`{name}` is not a card's tool; those are {tools}")))
            }
        }
    }
}
