//! From a stream's deltas to its cards' drafts.

use std::collections::BTreeMap;
use std::fmt;

use super::Delta;
use crate::{CardSet, Changes, Limits, PartialCard, Snapshot};

/// The drafts of one turn: a [`PartialCard`] for each call to a card.
///
/// Together they take 16 MiB of arguments, and then stop growing.
///
/// ```
/// use kitn_cards::builtin::Confirm;
/// use kitn_cards::turn::{Delta, Drafts};
///
/// let mut drafts = Drafts::new::<Confirm>();
/// // As `TurnReader::push` gives it.
/// let delta = Delta::Arguments { call: 0, id: "1", name: "kai_confirm", text: r#"{"body":"Sh"# };
/// assert_eq!(drafts.push(delta).unwrap().id, "1");
/// assert_eq!(drafts.snapshots().next().unwrap().draft["body"], "Sh");
/// ```
pub struct Drafts<'r> {
    start: Box<Start<'r>>,
    /// By call. `None` for a tool that is not a card.
    cards: BTreeMap<usize, Option<PartialCard<'r>>>,
    /// The bytes that the drafts may still take.
    room: usize,
}

/// From a call's name and id.
type Start<'r> = dyn Fn(&str, &str) -> Option<PartialCard<'r>> + Send + Sync + 'r;

impl<'r> Drafts<'r> {
    /// For the calls to a set's cards.
    pub fn new<S: CardSet>() -> Self {
        let start: fn(&str, &str) -> _ = PartialCard::new::<S>;
        Self::starting(Box::new(start))
    }

    /// For the calls to the cards of an offer or a registry.
    #[cfg(feature = "offer")]
    pub fn new_in(catalog: &'r impl crate::Catalog) -> Self {
        Self::starting(Box::new(move |name, id| PartialCard::new_in(catalog, name, id)))
    }

    fn starting(start: Box<Start<'r>>) -> Self {
        Self { start, cards: BTreeMap::new(), room: Limits::DEFAULT.bytes }
    }

    /// Takes any delta, and gives what it changed if it is more of a card.
    pub fn push(&mut self, delta: Delta<'_>) -> Option<Changes<'_>> {
        self.push_as(delta, str::to_owned)
    }

    /// `card_id` gives a new draft's id from its call's.
    pub(crate) fn push_as(
        &mut self,
        delta: Delta<'_>,
        card_id: impl FnOnce(&str) -> String,
    ) -> Option<Changes<'_>> {
        if let Delta::Withdrawn { call, .. } = delta {
            self.cards.remove(&call);
        }
        let Delta::Arguments { call, id, name, text } = delta else { return None };
        let card =
            self.cards.entry(call).or_insert_with(|| (self.start)(name, &card_id(id))).as_mut()?;
        let fits = text.len() <= self.room;
        self.room = self.room.saturating_sub(text.len());
        card.push(fits.then_some(text)?);
        card.take_changes()
    }

    #[cfg(feature = "conversation")]
    pub(crate) fn snapshot(&self, call: usize) -> Option<Snapshot<'_>> {
        self.cards.get(&call)?.as_ref().map(PartialCard::snapshot)
    }

    /// Each draft so far, in the order of the calls: for a browser that joins late, or to take the
    /// drafts down when the turn fails.
    pub fn snapshots(&self) -> impl Iterator<Item = Snapshot<'_>> {
        self.cards.values().flatten().map(PartialCard::snapshot)
    }
}

impl fmt::Debug for Drafts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.snapshots()).finish()
    }
}
