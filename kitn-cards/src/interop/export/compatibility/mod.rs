//! Compares two releases' schemas, in three steps: [`document`] expands each schema into its
//! [`alternative`]s, [`compare`] finds where those take less or more than before, and this module
//! says whom that breaks.

mod alternative;
mod change;
mod compare;
mod document;
mod keyword;
mod path;
mod schemas;

use std::collections::BTreeSet;
use std::io;
use std::path::Path;

pub use change::{Broken, ChangeKind, SchemaChange};
pub use path::{SchemaPath, SchemaStep};
pub use schemas::{SchemaPart, Schemas};

use crate::CardSet;
use crate::card::set::build;
use crate::card::version::NodeOfVersion;
use compare::{Difference, Effect, differences};
use schemas::CardSchemas;

/// For a test: fails, naming each, on a change since the export in this folder that breaks
/// something, unless its card has a higher `#[card(version = ..)]` than it had then, and an
/// `upgrade_from` that leads back to that one.
///
/// The folder is what [`write`](super::write) made for the last release. No version excuses
/// removing a card: mark it `#[card(retired)]`.
///
/// ```
/// use kitn_cards::{Card, export};
/// use serde::{Deserialize, Serialize};
///
/// #[derive(Card, Serialize, Deserialize)]
/// #[card(name = "quote")]
/// struct Released {
///     price: u32,
/// }
///
/// #[derive(Card, Serialize, Deserialize)]
/// struct Quote {
///     price: u32,
///     currency: String,
/// }
///
/// let folder = std::env::temp_dir().join("kitn-cards-released");
/// export::write::<Released>(&folder)?;
/// let error = export::check_compatible::<Quote>(&folder).unwrap_err().to_string();
/// assert!(error.contains("quote: (root).currency: required field added; breaks stored cards"));
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// # Errors
///
/// If there is such a change, or the folder cannot be [read](Schemas::read).
pub fn check_compatible<S: CardSet>(folder: impl AsRef<Path>) -> io::Result<()> {
    let mut changes = diff(&Schemas::read(&folder)?, &Schemas::of::<S>()?);
    changes.retain(|change| !change.is_allowed() || lacks_upgrade::<S>(change));
    if changes.is_empty() {
        return Ok(());
    }
    let line = |change: &SchemaChange| match lacks_upgrade::<S>(change) {
        true => format!(
            "\n  {}: {}, but no `upgrade_from` reads the released one; breaks stored cards",
            change.card, change.kind
        ),
        false => format!("\n  {change}"),
    };
    Err(io::Error::other(format!(
        "these changes since {} are breaking. Give a changed card a higher \
         `#[card(version = .., upgrade_from = ..)]`, and keep a removed one as `#[card(retired)]`:{}",
        folder.as_ref().display(),
        String::from_iter(changes.iter().map(line))
    )))
}

/// Whether it raises a card's version, so that no stored card opens, and has no upgrade for them.
fn lacks_upgrade<S: CardSet>(change: &SchemaChange) -> bool {
    let ChangeKind::Version { from, to } = change.kind else { return false };
    let released = build::<S, _>(&change.card, NodeOfVersion(Some(from))).flatten();
    to > from && released.is_some_and(|(_, node)| node.is_none())
}

/// Every change from one release's schemas to another's, by card.
///
/// | The new schema | Of a card's data, breaks | Of its answer, breaks |
/// |---|---|---|
/// | refuses or no longer reads what the old one took | stored cards | answers |
/// | takes what the old one refused | front ends | nothing |
/// | changes a keyword that is not understood | both | answers |
///
/// A new optional field of an open object breaks nothing. A rename is a removal and an addition.
/// Descriptions, titles and examples are not compared, and check functions are in no schema. A
/// change within a type that is used twice is listed at its first path.
pub fn diff(old: &Schemas, new: &Schemas) -> Vec<SchemaChange> {
    let cards: BTreeSet<_> = old.cards.keys().chain(new.cards.keys()).collect();
    let absent = CardSchemas::default();
    let changes = |card: &String| {
        let [old, new] = [old, new].map(|schemas| schemas.cards.get(card).unwrap_or(&absent));
        diff_card(card, old, new)
    };
    cards.into_iter().flat_map(changes).collect()
}

fn diff_card(card: &str, old: &CardSchemas, new: &CardSchemas) -> Vec<SchemaChange> {
    use SchemaPart::{Answer, Data};

    let (from, to) = (old.version(), new.version());
    let whole = |part, kind, breaks: &[Broken]| SchemaChange {
        card: card.to_owned(),
        part,
        path: SchemaPath::default(),
        kind,
        breaks: breaks.to_vec(),
        new_version: (to > from).then_some(to),
    };
    let within = |part, Difference { path, kind, effect }| SchemaChange {
        path,
        ..whole(part, kind, broken_by(effect, part))
    };
    let mut changes = Vec::new();
    match (&old.data, &new.data) {
        (None, Some(_)) => return vec![whole(Data, ChangeKind::CardAdded, &[])],
        (Some(_), None) => {
            let removed = whole(Data, ChangeKind::CardRemoved, &[Broken::StoredCards]);
            return vec![SchemaChange { new_version: None, ..removed }];
        }
        (Some(old), Some(new)) => {
            if from != to {
                let breaks: &[_] = if to < from { &[Broken::StoredCards] } else { &[] };
                changes.push(whole(Data, ChangeKind::Version { from, to }, breaks));
            }
            changes.extend(differences(old, new).into_iter().map(|it| within(Data, it)));
        }
        (None, None) => {}
    }
    match (&old.answer, &new.answer) {
        (None, Some(_)) => {
            changes.push(whole(Answer, ChangeKind::AnswerAdded, &[Broken::FrontEnds]))
        }
        (Some(_), None) => {
            changes.push(whole(Answer, ChangeKind::AnswerRemoved, &[Broken::Answers]))
        }
        (Some(old), Some(new)) => {
            changes.extend(differences(old, new).into_iter().map(|it| within(Answer, it)));
        }
        (None, None) => {}
    }
    changes
}

/// A front end reads data and writes answers, so a wider answer costs it nothing.
fn broken_by(effect: Effect, part: SchemaPart) -> &'static [Broken] {
    match (part, effect.narrows, effect.widens) {
        (SchemaPart::Data, true, true) => &[Broken::StoredCards, Broken::FrontEnds],
        (SchemaPart::Data, true, false) => &[Broken::StoredCards],
        (SchemaPart::Data, false, true) => &[Broken::FrontEnds],
        (SchemaPart::Answer, true, _) => &[Broken::Answers],
        _ => &[],
    }
}
