//! The user's messages, and their edits.

use std::time::SystemTime;

use serde::Serialize;

use super::{Conversation, ConversationError, Handled, Update};
use crate::base::digest::digest;
use crate::turn::transcript::Entry;
use crate::{Applied, CardSet, ToolSet};

/// How an id starts if the conversation made it. The message's position in the transcript follows,
/// and then the transcript's length, so that a reloaded page never gets an id that has been edited.
const OWN_ID: &str = "kitn-cards:message:";

/// What the model reads before an edited message.
#[derive(Serialize)]
#[serde(tag = "status", rename = "message_edited")]
struct Edited {
    earlier: String,
    note: &'static str,
}

const REPLACES: &str = "The user rewrote the earlier message as follows, so this is not a further \
                        request. Tools that have run were not undone.";

impl<C: CardSet, T: ToolSet> Conversation<C, T> {
    pub(super) fn add_message(
        &mut self,
        id: Option<&str>,
        text: String,
        now: SystemTime,
        show: &mut dyn FnMut(Update<'_, C>),
    ) -> Result<Handled<C::Answer>, ConversationError> {
        let earlier = id.and_then(|id| self.message(id)).map(str::to_owned);
        if earlier.as_ref() == Some(&text) {
            return Ok(Handled::Other(Applied::Unchanged));
        }
        self.check_message(&text)?;
        self.expire_overdue(now, &mut *show);
        self.move_on(now, show);
        if let Some(earlier) = earlier {
            self.note(&Edited { earlier, note: REPLACES });
        }
        let entry = self.transcript.entries.len();
        self.message_ids.extend(id.map(|id| (digest(&[id.as_bytes()]), entry)));
        self.transcript.push_user(text);
        self.has_replied = false;
        self.wake();
        self.changed();
        Ok(Handled::Message)
    }

    pub(crate) fn check_message(&self, text: &str) -> Result<(), ConversationError> {
        if text.len() > self.limits.message_bytes {
            return Err(ConversationError::MessageTooLong(self.limits.message_bytes));
        }
        if text.trim().is_empty() { Err(ConversationError::EmptyMessage) } else { Ok(()) }
    }

    /// The latest text of the message of this id.
    pub(crate) fn message(&self, id: &str) -> Option<&str> {
        let known = self.message_ids.get(&digest(&[id.as_bytes()])).copied();
        let entry = known.or_else(|| id.strip_prefix(OWN_ID)?.split_once(':')?.0.parse().ok())?;
        match self.transcript.entries.get(entry)? {
            Entry::User(text) => Some(text),
            _ => None,
        }
    }

    /// An id for each of the user's messages in the history, by which a reloaded page can repeat or
    /// edit it.
    #[cfg(any(feature = "ag-ui", feature = "ai-sdk"))]
    pub(crate) fn own_message_ids(&self) -> impl Iterator<Item = String> {
        let (entries, length) =
            (self.transcript.entries.iter().enumerate(), self.transcript.entries.len());
        entries
            .filter(|it| matches!(it.1, Entry::User(_)))
            .map(move |(at, _)| format!("{OWN_ID}{at}:{length}"))
    }
}
