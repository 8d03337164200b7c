//! One conversation: the tool loop.

use std::io::Read;
use std::time::SystemTime;

use kitn_cards::turn::{Delta, Drafts, ToolCall, ToolResult, Turn, TurnLimits};
use kitn_cards::{Applied, CardEvent, CardThread};
use serde_json::Value;

use crate::Result;
use crate::cards::AppCard;
use crate::model::Model;
use crate::wire::{Frame, Input, Page};

/// Each correction is a paid request, and a model can be wrong for ever.
const MAX_CORRECTIONS: usize = 2;
const MAX_MESSAGES: usize = 400;
const LIMITS: TurnLimits = TurnLimits { bytes: 16 << 20, ..TurnLimits::DEFAULT };

#[derive(Default)]
pub(crate) struct Chat {
    /// In the provider's own format.
    messages: Vec<Value>,
    thread: CardThread<AppCard>,
}

impl Chat {
    pub(crate) fn handle(&mut self, input: Input, model: &Model, page: Page<'_>) -> Result<()> {
        if self.messages.len() >= MAX_MESSAGES {
            return Err("this chat is full: reload the page for a new one".into());
        }
        let message = match input {
            Input::Say(text) if text.trim().is_empty() => return Err("the message is empty".into()),
            Input::Say(text) => model.provider().user_message(&text),
            Input::Event(event) => match self.apply(&event, model, page)? {
                Some(answer) => answer,
                None => return Ok(()),
            },
        };
        self.messages.push(message);

        for _ in 0..=MAX_CORRECTIONS {
            let turn = self.stream(model, page)?;
            let mut rejected = false;
            let reply = turn.reply(|call| {
                let result = self.show(call, page);
                rejected |= result.is_error();
                result
            });
            self.messages.extend(reply);
            if !rejected {
                return Ok(());
            }
        }
        Err(format!("the card was still invalid after {MAX_CORRECTIONS} corrections").into())
    }

    /// Checks an event against the card that was shown. Gives the model's message, if it answers it.
    fn apply(&mut self, event: &CardEvent, model: &Model, page: Page<'_>) -> Result<Option<Value>> {
        let id = &event.card_id;
        let applied = match self.thread.apply(event, SystemTime::now()) {
            Ok(applied) => applied,
            Err(refused) => {
                page(Frame::Refused { id, reason: &refused.to_string() });
                return Ok(None);
            }
        };
        let Some(card) = self.thread.get(id) else { return Ok(None) };
        page(Frame::Resolved(card));
        let Applied::Answered(answer) = applied else { return Ok(None) };
        Ok(Some(model.provider().answer_message(card.card_type(), id, &answer)?))
    }

    /// Reads the model's next turn, passing text and drafts to the page as they come.
    fn stream(&self, model: &Model, page: Page<'_>) -> Result<Turn> {
        let mut body = model.respond(&self.messages)?;
        let mut reader = model.provider().reader().limits(LIMITS);
        let mut drafts = Drafts::new::<AppCard>();
        let mut packet = [0; 4096];
        let mut listening = true;
        while listening && !reader.has_failed() {
            let length = body.read(&mut packet)?;
            if length == 0 {
                break;
            }
            reader.push(&packet[..length], |delta| {
                if let Delta::Text(text) = delta {
                    listening &= page(Frame::Text(text));
                } else if let Some(changes) = drafts.push_for(&self.thread, delta) {
                    listening &= page(Frame::Draft(changes));
                }
            });
        }
        Ok(reader.finish()?)
    }

    /// Shows a finished call's card, or tells the model why not.
    fn show(&mut self, call: &ToolCall, page: Page<'_>) -> ToolResult {
        let id = call.id();
        let reject = |reason: &str| {
            page(Frame::Invalid { id, reason });
            ToolResult::error(reason)
        };
        match call.card::<AppCard>() {
            None => reject(&format!("there is no tool named {}", call.name())),
            Some(Err(invalid)) => {
                page(Frame::Invalid { id, reason: &invalid.to_string() });
                ToolResult::correction(&invalid)
            }
            Some(Ok(card)) => match self.thread.upsert(card) {
                Err(refused) => reject(&refused.to_string()),
                Ok(card) => {
                    page(Frame::Card(card));
                    ToolResult::awaiting_user()
                }
            },
        }
    }
}
