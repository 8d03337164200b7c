//! A set's schemas and TypeScript declarations, as files for other languages.
//!
//! | File | Holds |
//! |---|---|
//! | `<type>.schema.json` | a card's data |
//! | `<type>.result.schema.json` | its answer, if it takes one |
//! | `card-envelope.schema.json`, `card-event.schema.json` | what goes to the browser, and what comes back |
//! | `cards.d.ts` | all of those, with `CardEnvelope` as a union on `type`; drafts; and a conversation's inputs and updates |
//!
//! Retired cards are exported too, since they are still drawn. [`check_compatible`] and [`diff`]
//! compare the schemas with those of an earlier release.
//!
//! This is for build steps and tests, and is the only part of the crate that touches files.
//!
//! ```
//! use kitn_cards::builtin::BuiltinCard;
//!
//! let folder = std::env::temp_dir().join("kitn-cards-export");
//! kitn_cards::export::write::<BuiltinCard>(&folder)?;
//! // In a test, this fails when the committed files are stale.
//! kitn_cards::export::check::<BuiltinCard>(&folder)?;
//! # Ok::<(), std::io::Error>(())
//! ```

mod compatibility;
mod typescript;

use std::path::Path;
use std::{fs, io};

use serde_json::Value;

pub use compatibility::{
    Broken, ChangeKind, SchemaChange, SchemaPart, SchemaPath, SchemaStep, Schemas,
    check_compatible, diff,
};

use crate::card::set::CardBuilder;
use crate::schema::{Node, Shape};
use crate::{Card, CardData, CardEnvelope, CardEvent, CardSet, schema};

const ENVELOPE: &str = "card-envelope";
const EVENT: &str = "card-event";

/// Writes a set's files into a folder, which it makes if need be. It deletes nothing.
///
/// # Errors
///
/// If a file cannot be written, two would have one name, or a schema nests deeper than serde_json
/// reads.
pub fn write<S: CardSet>(folder: impl AsRef<Path>) -> io::Result<()> {
    let files = files::<S>()?;
    fs::create_dir_all(&folder)?;
    files.iter().try_for_each(|(name, text)| fs::write(folder.as_ref().join(name), text))
}

/// Fails, naming them, if any files are missing, stale, or the schemas of cards that are gone.
/// Line endings do not count.
///
/// # Errors
///
/// If the folder differs from what [`write()`] would make, or the files cannot be made.
pub fn check<S: CardSet>(folder: impl AsRef<Path>) -> io::Result<()> {
    let (folder, files) = (folder.as_ref(), files::<S>()?);
    let mut messages = Vec::new();
    for (name, text) in &files {
        match fs::read_to_string(folder.join(name)) {
            Ok(found) if found.lines().eq(text.lines()) => {}
            Ok(_) => messages.push(format!("{name} is stale")),
            Err(error) => messages.push(format!("{name} cannot be read: {error}")),
        }
    }
    for entry in fs::read_dir(folder).into_iter().flatten() {
        let name = entry?.file_name().to_string_lossy().into_owned();
        if name.ends_with(".schema.json") && files.iter().all(|(known, _)| *known != name) {
            messages.push(format!("{name} is of no card in the set, so delete it"));
        }
    }
    if messages.is_empty() {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "{} needs `kitn_cards::export::write`: {}",
        folder.display(),
        messages.join("; ")
    )))
}

struct Exported {
    card_type: &'static str,
    data: (&'static Node<'static>, &'static str),
    answer: Option<(&'static Node<'static>, &'static str)>,
}

fn cards<S: CardSet>() -> Vec<Exported> {
    struct Export;

    impl<S> CardBuilder<S> for Export {
        type Output = Exported;

        fn card<C: Card>(self, _: impl FnOnce(C) -> S) -> Exported {
            let answer = Some((<C::Answer>::NODE, schema::<C::Answer>()))
                .filter(|(node, _)| !matches!(node.shape, Shape::Never));
            Exported { card_type: C::TYPE, data: (C::NODE, C::SCHEMA), answer }
        }
    }

    let cards = S::CARDS.iter().chain(S::RETIRED);
    cards.filter_map(|card| crate::card::set::build::<S, _>(card.card_type, Export)).collect()
}

fn files<S: CardSet>() -> io::Result<Vec<(String, String)>> {
    let cards = cards::<S>();
    let mut schemas = vec![
        (ENVELOPE.to_owned(), schema::<CardEnvelope>()),
        (EVENT.to_owned(), schema::<CardEvent>()),
    ];
    for card in &cards {
        if schemas.iter().any(|(name, _)| name.eq_ignore_ascii_case(card.card_type)) {
            return Err(io::Error::other(format!(
                "two files would be named {}.schema.json: rename the card",
                card.card_type
            )));
        }
        schemas.push((card.card_type.to_owned(), card.data.1));
        schemas
            .extend(card.answer.map(|(_, schema)| (format!("{}.result", card.card_type), schema)));
    }
    let pretty = |(name, json)| {
        Ok((format!("{name}.schema.json"), format!("{:#}\n", serde_json::from_str::<Value>(json)?)))
    };
    schemas
        .into_iter()
        .map(pretty)
        .chain([Ok(("cards.d.ts".to_owned(), typescript::declarations(&cards)))])
        .collect()
}
