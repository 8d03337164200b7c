//! Keeping a card from the screen until it is stored.

use super::{Conversation, Update};
use crate::{CardSet, ToolSet};

/// The cards and answers that a screen should get only once the conversation is saved.
///
/// A save can fail because another server was first. A screen that had already been told would then
/// show an answer that does not count, or a card that the stored conversation lacks.
///
/// ```
/// use kitn_cards::builtin::Link;
/// use kitn_cards::conversation::{Unsaved, Update};
/// use kitn_cards::{CardEnvelope, Conversation};
///
/// let (mut chat, mut unsaved, mut shown) = (Conversation::<Link>::new(), Unsaved::new(), 0);
/// let mut show = |_: Update<'_, Link>| shown += 1;
///
/// let card = CardEnvelope::new("1", Link::new("https://example.com"));
/// chat.show(card, |update| unsaved.hold(update, &mut show))?;
/// // Save the conversation here.
/// unsaved.release(&chat, &mut show);
/// assert_eq!(shown, 1);
/// # Ok::<(), kitn_cards::conversation::ConversationError>(())
/// ```
#[derive(Debug, Clone, Default)]
pub struct Unsaved {
    /// Each card's id, and whether its update was an answer.
    held: Vec<(String, bool)>,
}

impl Unsaved {
    /// With nothing held.
    pub fn new() -> Self {
        Self::default()
    }

    /// Holds a card or a recorded answer, and passes any other update on.
    pub fn hold<C: CardSet>(&mut self, update: Update<'_, C>, show: impl FnOnce(Update<'_, C>)) {
        match update {
            Update::Card(card) => self.held.push((card.id().to_owned(), false)),
            Update::AnswerRecorded(card) => self.held.push((card.id().to_owned(), true)),
            _ => show(update),
        }
    }

    /// Passes on what was held, as the saved conversation has it.
    pub fn release<C: CardSet, T: ToolSet>(
        &mut self,
        chat: &Conversation<C, T>,
        mut show: impl FnMut(Update<'_, C>),
    ) {
        for (id, is_answer) in self.held.drain(..) {
            let update = if is_answer { Update::AnswerRecorded } else { Update::Card };
            chat.card(&id).map(update).map(&mut show);
        }
    }
}
