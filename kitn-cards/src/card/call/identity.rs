//! Which call a card came from. Many providers and clients reuse call ids on every turn, so the id
//! alone does not say.

use super::ReadCard;
use crate::CardEnvelope;
use crate::base::digest::digest;

#[derive(Debug, Clone, Copy)]
pub(crate) struct CallKey {
    pub(crate) key: u64,
    /// A digest of the call's id. If the app gives the card another id, the card no longer counts
    /// as that call's.
    id: u64,
    /// Whether the key tells this call from an identical one in another turn.
    pub(crate) is_exact: bool,
}

impl<T> CardEnvelope<T> {
    /// Says which turn the card's call was in, by any number that is unique in the conversation,
    /// such as the length of its history. A thread then keeps it apart from every other turn's
    /// cards, even from an identical call of the same id.
    ///
    /// It is for calls that a client read. Those of a `Turn` know their turn already.
    #[must_use]
    pub fn in_turn(mut self, turn: u64) -> Self {
        let id = digest(&[self.id.as_bytes()]);
        let key =
            digest(&[&self.call.map_or(id, |call| call.key).to_le_bytes(), &turn.to_le_bytes()]);
        self.call = Some(CallKey { key, id, is_exact: true });
        self
    }
}

impl CallKey {
    /// `turn` tells the call's turn from others, where that is known.
    #[cfg_attr(not(feature = "turn"), allow(dead_code, reason = "only adapters may need it"))]
    pub(crate) fn new(turn: Option<&str>, id: &str, name: &str, arguments: &str) -> Self {
        let key = digest(&[turn.unwrap_or_default(), id, name, arguments].map(str::as_bytes));
        Self { key, id: digest(&[id.as_bytes()]), is_exact: turn.is_some() }
    }

    pub(crate) fn is_of(&self, id: &str) -> bool {
        self.id == digest(&[id.as_bytes()])
    }

    #[cfg_attr(not(feature = "turn"), allow(dead_code, reason = "only adapters may need it"))]
    pub(crate) fn mark<T>(self, mut read: ReadCard<T>) -> ReadCard<T> {
        *match &mut read {
            Ok(card) => &mut card.call,
            Err(invalid) => invalid.call_mut(),
        } = Some(self);
        read
    }
}
