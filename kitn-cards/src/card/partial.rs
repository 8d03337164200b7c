//! Cards that draw while their arguments stream.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use crate::base::names::meant_card_type;
#[cfg(feature = "offer")]
use crate::card::catalog::DraftPlan;
use crate::read::Plan;
use crate::read::draft::{Change, DraftParser};
use crate::{CardSet, Limits};

/// A card whose arguments are still arriving. Total work is linear in their size. With a
/// `TurnReader`, let `turn::Drafts` make and feed these.
///
/// Text grows as it comes. A URL, and any other value with a rule on its content, appears only once
/// it is whole and valid. A draft is never a finished card: read the finished call as usual, and
/// replace the draft with the envelope of the same id, or drop it.
///
/// ```
/// use kitn_cards::PartialCard;
/// use kitn_cards::builtin::Artifact;
/// use serde_json::json;
///
/// let mut card = PartialCard::new::<Artifact>("kai_artifact", "call_1").unwrap();
/// card.push(r#"{"files":[{"path":"a.rs","code":"fn ma"#);
/// assert_eq!(*card.snapshot().draft, json!({"files": [{"path": "a.rs", "code": "fn ma"}]}));
///
/// card.take_changes();
/// card.push(r#"in() {}"}],"src":"https://exa"#);
/// assert_eq!(
///     serde_json::to_value(card.take_changes()).unwrap(),
///     json!({"partial": true, "type": "artifact", "id": "call_1", "changes": [
///         {"op": "append", "path": "/files/0/code", "text": "in() {}"},
///     ]}),
/// );
/// ```
pub struct PartialCard<'r> {
    card_type: &'r str,
    id: String,
    parser: DraftParser<'r>,
}

/// All of a draft so far: `{"partial": true, "type", "id", "draft"}`. It has no `data`, so no
/// reader of envelopes takes it for one.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Snapshot<'a> {
    partial: bool,
    /// The card's type.
    #[serde(rename = "type")]
    pub card_type: &'a str,
    /// The id that the finished card will have.
    pub id: &'a str,
    /// The data so far, in the envelope's shape whatever the mode. Required fields may be missing.
    pub draft: &'a Value,
}

/// What turns the last draft into this one, starting from `{}`:
/// `{"partial": true, "type", "id", "changes"}`.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Changes<'a> {
    partial: bool,
    /// The card's type.
    #[serde(rename = "type")]
    pub card_type: &'a str,
    /// The id that the finished card will have.
    pub id: &'a str,
    /// To apply in order.
    pub changes: Vec<Change>,
}

impl<'r> PartialCard<'r> {
    /// Starts the draft of a call, or gives `None` if the tool is not one of the set's cards.
    pub fn new<S: CardSet>(name: &str, id: &str) -> Option<Self> {
        let (card_type, _) = meant_card_type(name, S::TYPES.iter().copied(), true)?;
        let card = S::CARDS.iter().find(|card| card.card_type == card_type && !card.is_tool)?;
        Some(Self::of(card.card_type, id, Plan::of(card.node)))
    }

    /// [`new`](Self::new), for the cards of an offer or a registry, and under its limits.
    #[cfg(feature = "offer")]
    pub fn new_in(catalog: &'r impl crate::Catalog, name: &str, id: &str) -> Option<Self> {
        let DraftPlan { card_type, plan, limits } = catalog.draft_plan(name)?;
        Some(Self::of(card_type, id, plan).limits(limits))
    }

    fn of(card_type: &'r str, id: &str, plan: &'r Plan) -> Self {
        Self { card_type, id: id.to_owned(), parser: DraftParser::new(plan, card_type) }
    }

    /// Sets the limits. Past them, or once the text is plainly not JSON, the draft stops growing.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.parser.limits = limits;
        self
    }

    /// Takes the next piece of the arguments.
    pub fn push(&mut self, text: &str) {
        self.parser.push(text);
    }

    /// The draft so far. It is borrowed, so this costs nothing.
    pub fn snapshot(&self) -> Snapshot<'_> {
        Snapshot {
            partial: true,
            card_type: self.card_type,
            id: &self.id,
            draft: &self.parser.draft.value,
        }
    }

    /// The changes since the last call, if there are any.
    pub fn take_changes(&mut self) -> Option<Changes<'_>> {
        let changes = self.parser.draft.take_changes();
        (!changes.is_empty()).then_some(Changes {
            partial: true,
            card_type: self.card_type,
            id: &self.id,
            changes,
        })
    }
}

impl fmt::Debug for PartialCard<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.snapshot().fmt(f)
    }
}
