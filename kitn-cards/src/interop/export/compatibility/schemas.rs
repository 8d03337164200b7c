//! One release's schemas, from a set or from its export.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::ErrorKind;
use std::path::Path;
use std::{fs, io};

use serde::Serialize;
use serde_json::Value;

use super::document::Document;
use super::keyword::VERSION;
use crate::CardSet;
use crate::interop::export::{ENVELOPE, EVENT, cards};

/// The schemas of one release's cards and of their answers, for [`diff`](super::diff).
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Schemas {
    pub(super) cards: BTreeMap<String, CardSchemas>,
}

/// Which of a card's two schemas.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum SchemaPart {
    /// That of its data.
    Data,
    /// That of its answer.
    Answer,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(super) struct CardSchemas {
    pub(super) data: Option<Value>,
    pub(super) answer: Option<Value>,
}

impl Schemas {
    /// No schemas yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// A set's schemas as they would be exported, with those of its retired cards.
    ///
    /// # Errors
    ///
    /// If a schema nests deeper than serde_json reads.
    pub fn of<S: CardSet>() -> io::Result<Self> {
        let mut schemas = Self::new();
        for card in cards::<S>() {
            let data = Some(serde_json::from_str(card.data.1)?);
            let answer = card.answer.map(|(_, json)| serde_json::from_str(json)).transpose()?;
            schemas.cards.insert(card.card_type.to_owned(), CardSchemas { data, answer });
        }
        Ok(schemas)
    }

    /// The cards in a folder that [`write`](crate::export::write) made. The envelope's and the
    /// event's schemas belong to no card, and are left out.
    ///
    /// # Errors
    ///
    /// If a file cannot be read or is not a schema, or if there is no card: a wrong path must not
    /// pass for a release in which every card is new.
    pub fn read(folder: impl AsRef<Path>) -> io::Result<Self> {
        let (folder, mut schemas) = (folder.as_ref(), Self::new());
        for entry in fs::read_dir(folder).map_err(|error| blame(folder, error.kind(), error))? {
            let entry = entry?;
            if let Some((card, part)) = SchemaPart::of_file(&entry.file_name().to_string_lossy())
                && ![ENVELOPE, EVENT].contains(&card)
            {
                schemas = schemas.with(card, part, read_schema(&entry.path())?);
            }
        }
        if schemas.cards.is_empty() {
            return Err(blame(folder, ErrorKind::NotFound, "has no card's `*.schema.json`"));
        }
        Ok(schemas)
    }

    /// Adds or replaces one schema, such as that of a card in a registry.
    #[must_use]
    pub fn with(mut self, card_type: impl Into<String>, part: SchemaPart, schema: Value) -> Self {
        let schemas = self.cards.entry(card_type.into()).or_default();
        match part {
            SchemaPart::Data => schemas.data = Some(schema),
            SchemaPart::Answer => schemas.answer = Some(schema),
        }
        self
    }
}

impl SchemaPart {
    /// The card's type and the part that an exported file of this name holds.
    pub fn of_file(name: &str) -> Option<(&str, Self)> {
        let stem = name.strip_suffix(".schema.json")?;
        Some(stem.strip_suffix(".result").map_or((stem, Self::Data), |card| (card, Self::Answer)))
    }
}

impl CardSchemas {
    pub(super) fn version(&self) -> u32 {
        let stated = |root: &Value| {
            let target = || Document::new(root).resolve(root.get("$ref")?)?.get(VERSION);
            root.get(VERSION).or_else(target)?.as_u64()?.try_into().ok()
        };
        self.data.as_ref().and_then(stated).unwrap_or(1)
    }
}

fn read_schema(file: &Path) -> io::Result<Value> {
    let text = fs::read_to_string(file).map_err(|error| blame(file, error.kind(), error))?;
    match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
        Ok(schema @ (Value::Object(_) | Value::Bool(_))) => Ok(schema),
        Ok(_) => Err(blame(file, ErrorKind::InvalidData, "not a JSON Schema")),
        Err(error) => Err(blame(file, ErrorKind::InvalidData, error)),
    }
}

fn blame(path: &Path, kind: ErrorKind, cause: impl Display) -> io::Error {
    io::Error::new(kind, format!("{}: {cause}", path.display()))
}
