//! The loop, which every front end shares.

use std::io::Read;
use std::time::SystemTime;

use kitn_cards::conversation::{ConversationLimits, Input, Unsaved, Update};
use kitn_cards::turn::ToolResult;
use kitn_cards::{Conversation, Offer};

use crate::Result;
use crate::cards::{AppCard, Deploy};
use crate::model::Backend;
use crate::store::Store;

pub(crate) type Chat = Conversation<AppCard, Deploy>;

const LIMITS: ConversationLimits =
    ConversationLimits { messages: 2000, message_bytes: 10_000, ..ConversationLimits::DEFAULT };

pub(crate) struct App {
    pub(crate) backend: Backend,
    pub(crate) store: Store,
}

/// A chat, as one request has loaded it.
pub(crate) struct OpenChat<'a> {
    pub(crate) chat: Chat,
    app: &'a App,
    id: &'a str,
    /// The counter that the store has, as far as this request knows.
    pub(crate) stored: u64,
}

impl App {
    /// Loads a chat, or starts one under an id that is not known.
    pub(crate) fn open<'a>(&'a self, id: &'a str) -> Result<OpenChat<'a>> {
        let chat = self.store.load(id)?.unwrap_or_else(|| Chat::new().limits(LIMITS));
        Ok(OpenChat { stored: chat.counter(), chat, app: self, id })
    }
}

impl OpenChat<'_> {
    /// Takes what the user did, and runs tools and the model until it is the user's turn again.
    pub(crate) fn run(
        &mut self,
        inputs: impl IntoIterator<Item = Input>,
        mut show: impl FnMut(Update<'_, AppCard>),
    ) -> Result<()> {
        let (backend, offer, mut unsaved) = (&self.app.backend, Offer::new(), Unsaved::new());
        for input in inputs {
            self.chat.handle(input, SystemTime::now(), |update| unsaved.hold(update, &mut show))?;
            self.save()?;
            unsaved.release(&self.chat, &mut show);
            self.run_tools(&offer, &mut show)?;
        }
        loop {
            let Some(mut step) = self.chat.next_request(&backend.model(), &offer)? else {
                return Ok(());
            };
            let (mut body, mut packet) = (backend.respond(step.request())?, [0; 4096]);
            // A connection that breaks is a reply that ends too soon, which `finish` reports.
            while let (false, Ok(length @ 1..)) = (step.has_failed(), body.read(&mut packet)) {
                step.push(&packet[..length], &mut show);
            }
            let finished = step.finish(SystemTime::now(), |update| unsaved.hold(update, &mut show));
            self.save()?;
            unsaved.release(&self.chat, &mut show);
            finished?;
            self.run_tools(&offer, &mut show)?;
        }
    }

    fn run_tools(
        &mut self,
        offer: &Offer<AppCard, Deploy>,
        mut show: impl FnMut(Update<'_, AppCard>),
    ) -> Result<()> {
        let mut unsaved = Unsaved::new();
        loop {
            let hold = |update: Update<'_, _>| unsaved.hold(update, &mut show);
            let call = self.chat.next_call(offer, SystemTime::now(), hold);
            // Of two servers that have one call, only the one whose save goes through runs it.
            self.save()?;
            unsaved.release(&self.chat, &mut show);
            let Some(call) = call else { return Ok(()) };
            println!("Deployed {}", call.arguments.service);
            // The chat may go on while the tool runs, and the result must not be lost.
            for tries_left in (0..3).rev() {
                *self = self.app.open(self.id)?;
                self.chat.resolve(&call.id, ToolResult::output("deployed"))?;
                match self.save() {
                    Ok(()) => break,
                    Err(error) if tries_left == 0 => return Err(error),
                    Err(_) => {}
                }
            }
        }
    }

    fn save(&mut self) -> Result<()> {
        if self.chat.counter() != self.stored {
            self.app.store.save(self.id, &self.chat, self.stored)?;
            self.stored = self.chat.counter();
        }
        Ok(())
    }
}
