//! When to resend a draft, for a protocol that can only replace it whole.

use std::collections::HashMap;
use std::io;

use serde::Serialize;

use super::Draft;
use crate::Change;

/// Says which [`Draft`]s to send, when each one that is sent carries all the data so far.
///
/// Sending them all would cost the square of the card's size. With this, a draft's first few
/// hundred bytes go out piece by piece, and the steps then widen to a fixed share of its size. By
/// default a large draft is resent when it has doubled, so all the resends come to at most twice
/// the last one, plus about 40 KB.
///
/// The last pieces may never be sent: the finished card brings them.
///
/// ```
/// use kitn_cards::builtin::Link;
/// use kitn_cards::conversation::{DraftPace, Update};
///
/// let mut pace = DraftPace::new();
/// let show = |update: Update<'_, Link>| match update {
///     Update::Draft(draft) if pace.is_due(&draft) => println!("{}", draft.data),
///     Update::DraftWithdrawn(id) => drop(pace.forget(id)),
///     Update::Card(card) => drop(pace.forget(card.id())),
///     _ => {}
/// };
/// ```
#[derive(Debug, Clone)]
pub struct DraftPace {
    percent: usize,
    /// By id: the bytes that the draft must still grow by.
    waits: HashMap<String, usize>,
}

/// A draft of `size` bytes must grow by `size² / RAMP` bytes, up to the fixed share of its size.
const RAMP: usize = 8 << 10;

impl Default for DraftPace {
    fn default() -> Self {
        Self::growing_by(100)
    }
}

impl DraftPace {
    /// Resends a large draft when it has doubled. That suits a protocol whose messages are several
    /// times the size of the data.
    pub fn new() -> Self {
        Self::default()
    }

    /// Resends a large draft when it has grown by this many percent. The resends then come to about
    /// `1 + 100 / percent` times the last one.
    pub fn growing_by(percent: u8) -> Self {
        Self { percent: percent.into(), waits: HashMap::new() }
    }

    /// Whether to send this draft now. Give it every draft, in order. A card's first is always due.
    pub fn is_due(&mut self, draft: &Draft<'_>) -> bool {
        if let Some(wait) = self.waits.get_mut(draft.id) {
            *wait = wait.saturating_sub(draft.changes.iter().map(growth).sum());
            if *wait > 0 {
                return false;
            }
        }
        let size = json_size(draft.data);
        let wait = (size.saturating_mul(size) / RAMP).min(size.saturating_mul(self.percent) / 100);
        self.waits.insert(draft.id.to_owned(), wait);
        true
    }

    /// Ends a draft that was finished or withdrawn, since a retry may use its id again. Says
    /// whether there was one.
    pub fn forget(&mut self, id: &str) -> bool {
        self.waits.remove(id).is_some()
    }
}

/// About how many bytes a change adds to the JSON. It errs low, which only delays a resend.
fn growth(change: &Change) -> usize {
    match change {
        Change::Append { text, .. } => json_size(text) - "\"\"".len(),
        Change::Add { path, value } => {
            let key = path.rsplit('/').next().unwrap_or_default();
            let is_index = key.bytes().all(|byte| byte.is_ascii_digit());
            let name = key.bytes().filter(|byte| *byte != b'~').count() + "\"\":".len();
            json_size(value) + if is_index { 0 } else { name }
        }
    }
}

fn json_size(value: &impl Serialize) -> usize {
    struct Counter(usize);

    impl io::Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, value).map_or(0, |()| counter.0)
}
