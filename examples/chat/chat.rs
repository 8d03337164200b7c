//! One conversation: the tool loop.

use std::collections::HashMap;
use std::io::Read;
use std::time::SystemTime;

use kitn_cards::turn::{Delta, ToolCall, ToolResult, Turn};
use kitn_cards::{Applied, CardEvent, CardThread, PartialCard, Upserted};
use serde_json::{Value, json};

use crate::Result;
use crate::cards::AppCard;
use crate::model::Model;
use crate::wire::{Frame, Input, Page};

/// Each correction is a paid request, and a model can be wrong for ever.
const MAX_CORRECTIONS: usize = 2;
const MAX_MESSAGES: usize = 400;
const MAX_TURN_BYTES: u64 = 16 << 20;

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
            Input::Say(text) => json!({"role": "user", "content": text}),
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
        Ok(Some(model.dialect().answer(card.card_type(), id, &answer)?))
    }

    /// Reads the model's next turn, passing text and drafts to the page as they come.
    fn stream(&self, model: &Model, page: Page<'_>) -> Result<Turn> {
        let mut body = model.respond(&self.messages)?.take(MAX_TURN_BYTES);
        let mut reader = model.dialect().reader();
        let mut drafts = HashMap::new();
        let mut packet = [0; 4096];
        let mut listening = true;
        while listening && !reader.has_failed() {
            let length = body.read(&mut packet)?;
            if length == 0 {
                break;
            }
            reader.push(&packet[..length], |delta| match delta {
                Delta::Text(text) => listening &= page(Frame::Text(text)),
                Delta::Arguments { call, id, name, text } => {
                    let start = || PartialCard::new::<AppCard>(name, id);
                    if let Some(draft) = drafts.entry(call).or_insert_with(start) {
                        draft.push(text);
                        if let Some(changes) = draft.take_changes() {
                            listening &= page(Frame::Draft(changes));
                        }
                    }
                }
                _ => {}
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
            Some(Ok(card)) => match (self.thread.upsert(card), self.thread.get(id)) {
                (Upserted::Refused, _) | (_, None) => reject("a card with this id is closed"),
                (_, Some(card)) => {
                    page(Frame::Card(card));
                    ToolResult::awaiting_user()
                }
            },
        }
    }
}
