//! A conversation's updates as one run.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::fmt;

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::request::Call;
use super::wire::{
    AGAIN, CARD_ACTIVITY, Content, INTERRUPT, Interrupt, Outcome, RunEvent, activity_id, result,
};
use super::{Event, RunAgentInput};
use crate::conversation::{Input, Update};
use crate::interop::relay::{CardState, Channel, Output, Piece, Ready, Relay, RequestError, frame};
use crate::view::{Phrase, Translator};
use crate::{CardSet, Conversation, EventKind, ToolSet, schema};

/// The reply to one [`RunAgentInput`]. It passes each server-sent event, framed, to a closure.
///
/// A card is an activity, first as a draft, and once it is checked also a tool call.
///
/// ```
/// use std::time::SystemTime;
///
/// use kitn_cards::Conversation;
/// use kitn_cards::ag_ui::{Run, RunAgentInput};
/// use kitn_cards::builtin::BuiltinCard;
///
/// let body = br#"{"threadId":"t","runId":"r","messages":[{"id":"m","role":"user","content":"Hi"}]}"#;
/// let request = RunAgentInput::from_slice(body)?;
/// let mut chat = Conversation::<BuiltinCard>::new();
///
/// let mut run = Run::new(&request, |event| print!("{event}"));
/// for input in run.inputs(&chat)? {
///     chat.handle(input, SystemTime::now(), |update| run.update(update))?;
/// }
/// // The model's steps pass their updates in the same way.
/// run.finish();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "end it with `finish` or `fail`"]
pub struct Run<'a, F> {
    relay: Relay,
    writer: Writer<'a, F>,
    interrupts: bool,
}

struct Writer<'a, F> {
    request: &'a RunAgentInput,
    send: F,
    writes_cards: bool,
    /// The conversation's counter when the run began, which makes ids unique.
    counter: u64,
    passages: usize,
    /// By the card's id, as are those that this run leaves open.
    calls: HashMap<String, Call>,
    open: IndexMap<String, Box<Ready>>,
    /// The calls that this run has made. It may name only those as pending.
    started: HashSet<String>,
}

impl<'a, F: FnMut(String)> Run<'a, F> {
    /// Starts the run.
    pub fn new(request: &'a RunAgentInput, mut send: F) -> Self {
        let (thread_id, run_id) = (request.chat_id(), request.run_id());
        send(frame(&RunEvent::RunStarted { thread_id, run_id, protocol_version: "1.0" }));
        let (counter, passages, calls, open, started) = Default::default();
        let writer =
            Writer { request, send, writes_cards: true, counter, passages, calls, open, started };
        Self { relay: Relay::default(), writer, interrupts: false }
    }

    /// Whether a card that waits ends the run with an interrupt, and not a pending tool call. It
    /// does not for a card whose tool the client lists. Answers of both kinds are always read.
    pub fn interrupts(self, interrupts: bool) -> Self {
        Self { interrupts, ..self }
    }

    /// Leaves drafts and cards out, for an app that draws them with its own
    /// [`activity`](Self::activity).
    pub fn without_cards(mut self) -> Self {
        self.writer.writes_cards = false;
        self
    }

    /// Gives the words of refusals, as [`View::translate`](crate::view::View::translate) does.
    pub fn translate(
        mut self,
        to: impl Fn(&Phrase) -> Option<String> + Send + Sync + 'static,
    ) -> Self {
        self.relay.translator = Translator::new(to);
        self
    }

    /// The request's answers and messages that the conversation has not had, to be
    /// [handled](Conversation::handle) in order. If it only repeats one, the stored reply is
    /// written again.
    ///
    /// # Errors
    ///
    /// If the new message is not all text, or there are too many inputs.
    pub fn inputs<C: CardSet, T: ToolSet>(
        &mut self,
        chat: &Conversation<C, T>,
    ) -> Result<Vec<Input>, RequestError> {
        let request = self.writer.request;
        (self.writer.counter, self.writer.calls) = (chat.counter(), request.calls(chat));
        let (inputs, replay) = self.relay.take(chat, request.answers(chat), request.messages())?;
        replay.into_iter().for_each(|piece| self.writer.piece(piece));
        Ok(inputs)
    }

    /// Writes an update.
    pub fn update<C: CardSet>(&mut self, update: Update<'_, C>) {
        self.relay.update(update).into_iter().for_each(|piece| self.writer.piece(piece));
    }

    /// Writes an `ACTIVITY_SNAPSHOT`, which replaces any activity of its id.
    ///
    /// # Errors
    ///
    /// If the content is not a JSON object. Nothing is written then.
    pub fn activity(
        &mut self,
        message_id: &str,
        activity_type: &str,
        content: &impl Serialize,
    ) -> Result<(), serde_json::Error> {
        let content = serde_json::to_value(content)?;
        if !content.is_object() {
            return Err(serde::ser::Error::custom("an activity's content should be an object"));
        }
        self.relay.pause().into_iter().for_each(|piece| self.writer.piece(piece));
        let content = Content::Other(&content);
        self.writer.write(&RunEvent::ActivitySnapshot { message_id, activity_type, content });
        Ok(())
    }

    /// Ends the run, and names the cards that it leaves waiting.
    pub fn finish(self) {
        let Self { relay, mut writer, interrupts } = self;
        relay.close(false, |piece| writer.piece(piece));
        let (request, open) = (writer.request, std::mem::take(&mut writer.open));
        let asked = open.values().filter(|card| interrupts && !request.lists_tool(&card.tool_name));
        let response_schema =
            LazyCell::new(|| serde_json::from_str(schema::<EventKind>()).unwrap_or(Value::Null));
        let interrupts = Vec::from_iter(asked.map(|card| Interrupt {
            id: format!("{}{INTERRUPT}{}", card.tool_call_id, writer.counter),
            reason: "tool_call",
            tool_call_id: &card.tool_call_id,
            message: card.problems.join("\n"),
            response_schema: &response_schema,
        }));
        let ids = open.values().map(|card| &*card.tool_call_id);
        let pending_tool_call_ids = ids.filter(|id| writer.started.contains(*id)).collect();
        let outcome = match interrupts.is_empty() {
            true => Outcome::Success { pending_tool_call_ids },
            false => Outcome::Interrupt { interrupts },
        };
        let (thread_id, run_id) = (request.chat_id(), request.run_id());
        writer.write(&RunEvent::RunFinished { thread_id, run_id, outcome });
    }

    /// Ends the run with an error, which the user can read.
    pub fn fail(mut self, message: impl fmt::Display) {
        self.relay.close(true, |piece| self.writer.piece(piece));
        self.writer.write(&RunEvent::RunError { message: &message.to_string() });
    }
}

impl<F: FnMut(String)> Writer<'_, F> {
    fn write(&mut self, event: &impl Serialize) {
        (self.send)(frame(event));
    }

    fn piece(&mut self, piece: Piece<'_>) {
        use RunEvent::*;
        self.passages += usize::from(matches!(piece, Piece::Start(_)));
        let message_id = &*format!("{}:{}:{}", self.request.run_id(), self.counter, self.passages);
        match piece {
            Piece::Start(Channel::Text) => {
                self.write(&TextMessageStart { message_id, role: "assistant" })
            }
            Piece::Delta(Channel::Text, delta) => {
                self.write(&TextMessageContent { message_id, delta })
            }
            Piece::End(Channel::Text) => self.write(&TextMessageEnd { message_id }),
            Piece::Start(Channel::Reasoning) => {
                self.write(&ReasoningStart { message_id });
                self.write(&ReasoningMessageStart { message_id, role: "reasoning" });
            }
            Piece::Delta(Channel::Reasoning, delta) => {
                self.write(&ReasoningMessageContent { message_id, delta });
            }
            Piece::End(Channel::Reasoning) => {
                self.write(&ReasoningMessageEnd { message_id });
                self.write(&ReasoningEnd { message_id });
            }
            Piece::Card(state) if self.writes_cards => self.card(state),
            Piece::Card(_) => {}
        }
    }

    fn card(&mut self, mut state: CardState<'_>) {
        if let CardState::Ready(card) = &mut state {
            self.call(card);
        }
        self.write(&RunEvent::ActivitySnapshot {
            message_id: &activity_id(state.id()),
            activity_type: CARD_ACTIVITY,
            content: Content::Card(&state),
        });
        match state {
            CardState::Ready(card) if card.open => self.open.insert(card.id.clone(), card),
            _ => self.open.shift_remove(state.id()),
        };
    }

    /// Brings the client's call up to date, and gives the card that call's id. A call has one
    /// result, so a card that is still open after one is asked in a new call.
    fn call(&mut self, card: &mut Ready) {
        let first_id = card.tool_call_id.clone();
        let mut call = match self.calls.remove(&card.id) {
            Some(call) if call.first_id == first_id && !(call.has_result && card.open) => call,
            Some(call) if call.first_id == first_id => {
                self.start_call(format!("{first_id}{AGAIN}{}", self.counter), card)
            }
            earlier => {
                if let Some(call) = earlier.filter(|call| !call.has_result) {
                    self.result(&call.id, &Output::REVISED);
                }
                self.start_call(first_id, card)
            }
        };
        if !card.open && !std::mem::replace(&mut call.has_result, true) {
            self.result(&call.id, &card.output);
        }
        card.tool_call_id.clone_from(&call.id);
        self.calls.insert(card.id.clone(), call);
    }

    fn start_call(&mut self, id: String, card: &Ready) -> Call {
        self.write(&Event::ToolCallStart {
            tool_call_id: id.clone(),
            tool_call_name: card.tool_name.clone(),
            parent_message_id: None,
        });
        self.write(&Event::ToolCallArgs { tool_call_id: id.clone(), delta: card.data.to_string() });
        self.write(&Event::ToolCallEnd { tool_call_id: id.clone() });
        self.started.insert(id.clone());
        Call { id, first_id: card.tool_call_id.clone(), has_result: false }
    }

    fn result(&mut self, tool_call_id: &str, output: &Output) {
        let (message_id, content) = &result(tool_call_id, output);
        self.write(&RunEvent::ToolCallResult { message_id, tool_call_id, content });
    }
}

impl<F> fmt::Debug for Run<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("id", &self.writer.request.run_id()).finish_non_exhaustive()
    }
}
