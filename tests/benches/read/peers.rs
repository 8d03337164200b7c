//! The jsonschema crate's three validators, each on a card's own schema with formats on.

use jsonschema::json::JsonText;
use jsonschema::{Draft, Validator};
use kitn_cards::Card;
use kitn_cards::builtin::{Artifact, Choice, Confirm, Embed, Form, Link, Tasks};
use serde_json::Value;

use crate::cards::{Contacts, Inventory, Report};

/// Each issue's path and message.
pub(crate) type Errors = Vec<(String, String)>;

/// A macro, because each version of the crate has its own error type.
macro_rules! errors {
    ($errors:expr) => {
        $errors
            .map(|error| (error.instance_path().as_str().to_owned(), error.to_string()))
            .collect()
    };
}

/// A card with a validator that jsonschema's macro generated from its schema file.
pub(crate) trait Generated: Card {
    const PATH: &str;

    fn is_valid(value: &Value) -> bool;
    fn errors(value: &Value) -> Errors;
}

macro_rules! generated {
    ($($card:ty: $path:tt,)*) => {$(
        const _: () = {
            #[jsonschema_macro::validator(path = $path, draft = Draft202012, validate_formats = true)]
            struct Peer;

            impl Generated for $card {
                const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/", $path);

                #[inline]
                fn is_valid(value: &Value) -> bool {
                    Peer::is_valid(value)
                }

                fn errors(value: &Value) -> Errors {
                    errors!(Peer::iter_errors(value))
                }
            }
        };
    )*};
}

generated! {
    Confirm: "../schemas/confirm.schema.json",
    Choice: "../schemas/choice.schema.json",
    Tasks: "../schemas/tasks.schema.json",
    Form: "../schemas/form.schema.json",
    Link: "../schemas/link.schema.json",
    Embed: "../schemas/embed.schema.json",
    Artifact: "../schemas/artifact.schema.json",
    Report: "benches/read/schemas/report.schema.json",
    Inventory: "benches/read/schemas/inventory.schema.json",
    Contacts: "benches/read/schemas/contacts.schema.json",
}

/// The validators that are built at run time.
pub(crate) struct Peers {
    pub(crate) value: Validator,
    pub(crate) text: Validator<JsonText>,
}

impl Peers {
    /// Panics if the macro's schema file is stale.
    pub(crate) fn of<C: Generated>() -> Self {
        let schema: Value = serde_json::from_str(C::SCHEMA).unwrap();
        if std::env::var_os("KITN_BLESS").is_some() {
            std::fs::write(C::PATH, format!("{schema:#}\n")).unwrap();
        }
        let file: Value = serde_json::from_slice(&std::fs::read(C::PATH).unwrap()).unwrap();
        assert!(file == schema, "{} is stale: run once with KITN_BLESS=1", C::PATH);
        let text = jsonschema::options_for::<JsonText>().with_draft(Draft::Draft202012);
        Self {
            value: kitn_cards_tests::oracle::validator(&schema),
            text: text.should_validate_formats(true).build(&schema).unwrap(),
        }
    }

    pub(crate) fn value_errors(&self, value: &Value) -> Errors {
        errors!(self.value.iter_errors(value))
    }

    pub(crate) fn text_errors(&self, text: &str) -> Errors {
        let document = JsonText::parse(text.as_bytes()).unwrap();
        errors!(self.text.iter_errors(document.root()))
    }
}
