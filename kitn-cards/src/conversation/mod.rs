//! The whole loop as one value: [`Conversation`], and what goes in and out of it.
//!
//! Needs the default feature `conversation`.

mod calls;
mod consent;
mod error;
mod input;
mod limits;
mod message;
mod pace;
mod step;
mod unsaved;
mod update;
mod version;

use indexmap::{IndexMap, IndexSet};
use serde::{Deserialize, Serialize};

pub use calls::CallToRun;
pub use error::ConversationError;
pub use input::{Handled, Input};
pub use limits::ConversationLimits;
pub use pace::DraftPace;
pub use step::Step;
pub use unsaved::Unsaved;
pub use update::{Draft, Item, Shown, Update};

use crate::builtin::Confirm;
use crate::turn::transcript::Entry;
use crate::turn::{ToolResult, Transcript, Usage};
use crate::{CardSet, CardThread, NoTools, ThreadCard, ToolSet};
use calls::OpenCall;

/// A chat between a user and a model that can show the cards `C` and call the tools `T`.
///
/// It does no I/O and reads no clock, so it suits any runtime or none. It serialises with a format
/// version, and every later release opens it. Keep that form on the server.
///
/// For each thing that the user does:
///
/// 1. Load it, and give it the message or the card's event with [`handle`](Self::handle).
/// 2. While [`next_call`](Self::next_call) gives a call: save, run the tool, and
///    [`resolve`](Self::resolve) the call.
/// 3. If [`next_request`](Self::next_request) gives a [`Step`]: send its request, push the reply's
///    bytes, finish it, and go back to 2.
/// 4. Save it.
///
/// Each of those passes [`Update`]s to a closure, for the screen. Save only if the stored
/// [`counter`](Self::counter) is still the one that you loaded or last saved, and stop if it is
/// not. Then two servers cannot both act on one approval.
///
/// ```
/// use std::time::SystemTime;
///
/// use kitn_cards::builtin::Link;
/// use kitn_cards::conversation::Update;
/// use kitn_cards::provider::OpenAiCompatible;
/// use kitn_cards::turn::Model;
/// use kitn_cards::{Conversation, Offer};
/// # fn post(_: String) -> Vec<&'static [u8]> {
/// #     vec![br#"data: {"choices":[{"delta":{"content":"Hello."},"finish_reason":"stop"}]}"#, b"\n\n"]
/// # }
///
/// let (model, offer) = (Model::new::<OpenAiCompatible>("my-model"), Offer::new());
/// let show = |update: Update<'_, Link>| println!("{}", serde_json::to_string(&update).unwrap());
///
/// let mut chat = Conversation::<Link>::new();
/// chat.handle("Hi", SystemTime::now(), show)?;
/// while let Some(mut step) = chat.next_request(&model, &offer)? {
///     for bytes in post(step.request().to_string()) {
///         step.push(bytes, show);
///     }
///     step.finish(SystemTime::now(), show)?;
/// }
/// assert_eq!(chat.history().count(), 2);
/// # Ok::<(), kitn_cards::conversation::ConversationError>(())
/// ```
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", bound = "C: CardSet, T: ToolSet", expecting = "a conversation")]
pub struct Conversation<C, T = NoTools> {
    version: version::Version,
    counter: u64,
    limits: ConversationLimits,
    transcript: Transcript,
    cards: CardThread<C>,
    /// The confirm cards that the server made, each under the id of its call.
    approvals: CardThread<Confirm>,
    /// The arguments of the calls that the app has not been given yet.
    arguments: CardThread<T>,
    /// Every id that a call or a card has had, in order. As a list, since some stores sort keys.
    #[serde(with = "indexmap::map::serde_seq")]
    places: IndexMap<String, TranscriptPlace>,
    /// The calls to the app's tools that lack a result.
    open: Vec<OpenCall>,
    usage: Usage,
    /// Whether the model has something to answer.
    is_due: bool,
    /// Whether it has had a turn since the user's last message.
    has_replied: bool,
    /// Requests since the user last did anything, and turns in a row that had an invalid call.
    steps: u32,
    invalid_turns: u32,
    /// Digests of the latest keys of [`Input::Once`], oldest first.
    #[serde(default)]
    keys: IndexSet<u64>,
    /// Where in the transcript each [`Input::Identified`] last was, by a digest of its id.
    #[serde(default, with = "indexmap::map::serde_seq")]
    message_ids: IndexMap<u64, usize>,
}

/// Where in the transcript a call or a card is.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct TranscriptPlace {
    entry: usize,
    /// `None` for a card that the app showed.
    call: Option<usize>,
}

impl<C, T> Default for Conversation<C, T> {
    fn default() -> Self {
        Self {
            version: version::Version,
            counter: 0,
            limits: ConversationLimits::DEFAULT,
            transcript: Transcript::new(),
            cards: CardThread::new(),
            approvals: CardThread::new(),
            arguments: CardThread::new(),
            places: IndexMap::new(),
            open: Vec::new(),
            usage: Usage::default(),
            is_due: false,
            has_replied: false,
            steps: 0,
            invalid_turns: 0,
            keys: IndexSet::new(),
            message_ids: IndexMap::new(),
        }
    }
}

impl<C: CardSet, T: ToolSet> Conversation<C, T> {
    /// With no messages, and [`ConversationLimits::DEFAULT`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits, which are stored with it.
    #[must_use]
    pub fn limits(self, limits: ConversationLimits) -> Self {
        Self { limits, ..self }
    }

    /// A number that grows with every change, for compare-and-swap. It is 0 for a new conversation.
    pub fn counter(&self) -> u64 {
        self.counter
    }

    /// The tokens of all its turns, failed ones included.
    pub fn usage(&self) -> Usage {
        self.usage
    }

    /// The messages, as the model gets them.
    pub fn transcript(&self) -> &Transcript {
        &self.transcript
    }

    /// The cards other than approvals, with their [answers](CardThread::answer).
    pub fn cards(&self) -> &CardThread<C> {
        &self.cards
    }

    /// The card or the approval of this id, as it is now.
    pub fn card(&self, id: &str) -> Option<Shown<'_, C>> {
        match self.cards.find(id) {
            Some(ThreadCard::Current(card)) => Some(Shown::Card(card)),
            Some(ThreadCard::Outdated(card)) => Some(Shown::Outdated(card)),
            None => self.approvals.get(id).map(Shown::Approval),
        }
    }

    /// The cards and approvals that wait for the user, in order.
    pub fn pending(&self) -> impl DoubleEndedIterator<Item = Shown<'_, C>> {
        self.places.keys().filter_map(|id| self.card(id)).filter(|card| card.awaits_answer())
    }

    /// All that the user has seen, in order and as it is now: for a page that has reloaded.
    pub fn history(&self) -> impl Iterator<Item = Item<'_, C>> {
        let mut places = self.places.iter().peekable();
        self.transcript.entries.iter().enumerate().flat_map(move |(at, entry)| {
            let said = match entry {
                Entry::User(text) => Some(Item::User(text)),
                Entry::Model(it) if !it.turn.text().is_empty() => {
                    Some(Item::Assistant(it.turn.text()))
                }
                _ => None,
            };
            let here = std::iter::from_fn(|| places.next_if(|(_, place)| place.entry <= at));
            let cards = here.filter_map(|(id, _)| self.card(id).map(Item::Card));
            Vec::from_iter(said.into_iter().chain(cards))
        })
    }

    fn changed(&mut self) {
        self.counter = self.counter.saturating_add(1);
    }

    /// The user has done something that the model should answer.
    fn wake(&mut self) {
        (self.is_due, self.steps, self.invalid_turns) = (true, 0, 0);
    }

    fn check_room(&self) -> Result<(), ConversationError> {
        match self.transcript.entries.len() < self.limits.messages {
            true => Ok(()),
            false => Err(ConversationError::Full(self.limits.messages)),
        }
    }

    fn set_result(&mut self, id: &str, result: ToolResult) {
        if let Some(&TranscriptPlace { entry, call: Some(call) }) = self.places.get(id)
            && let Some(Entry::Model(exchange)) = self.transcript.entries.get_mut(entry)
            && let Some(slot) = exchange.results.get_mut(call)
        {
            *slot = result;
        }
    }

    /// Tells the model something that is no call's result.
    fn note(&mut self, note: &impl Serialize) {
        let note = ToolResult::output(note).content;
        self.transcript.entries.push(Entry::Note(note.to_string()));
    }
}
