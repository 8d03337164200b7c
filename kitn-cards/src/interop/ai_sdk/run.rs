//! A conversation's updates as one response.

use std::collections::HashMap;
use std::fmt;

use super::ChatRequest;
use super::request::{Call, Stage};
use super::wire::{Chunk, DONE, Metadata};
use crate::conversation::{Input, Update};
use crate::interop::relay::{CardState, Channel, Output, Piece, Ready, Relay, RequestError, frame};
use crate::view::{Phrase, Translator};
use crate::{CardSet, Conversation, ToolSet};

/// The response to one [`ChatRequest`]. It passes each server-sent event, framed, to a closure.
///
/// A card is a `data-card` part, first as a draft, and once it is checked also a tool part.
///
/// ```
/// use std::time::SystemTime;
///
/// use kitn_cards::Conversation;
/// use kitn_cards::ai_sdk::{ChatRequest, Run};
/// use kitn_cards::builtin::BuiltinCard;
///
/// let body = br#"{"id":"t","messages":[{"id":"m","role":"user","parts":[{"type":"text","text":"Hi"}]}]}"#;
/// let request = ChatRequest::from_slice(body)?;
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
    request: &'a ChatRequest,
    relay: Relay,
    writer: Writer<F>,
}

struct Writer<F> {
    send: F,
    metadata: Metadata,
    passages: usize,
    /// By the card's id.
    calls: HashMap<String, Call>,
    has_step: bool,
}

impl<'a, F: FnMut(String)> Run<'a, F> {
    /// Starts the response.
    pub fn new(request: &'a ChatRequest, mut send: F) -> Self {
        send(frame(&Chunk::Start));
        let (metadata, passages, calls, has_step) = Default::default();
        let writer = Writer { send, metadata, passages, calls, has_step };
        Self { request, relay: Relay::default(), writer }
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
        self.writer.metadata = Metadata::asked_at(chat.counter());
        self.writer.calls = self.request.calls(chat);
        let (inputs, replay) =
            self.relay.take(chat, self.request.answers(), self.request.messages())?;
        replay.into_iter().for_each(|piece| self.writer.piece(piece));
        Ok(inputs)
    }

    /// Writes an update.
    pub fn update<C: CardSet>(&mut self, update: Update<'_, C>) {
        self.relay.update(update).into_iter().for_each(|piece| self.writer.piece(piece));
    }

    /// Ends the response, in a state from which the client does not resubmit.
    pub fn finish(self) {
        let Self { request, relay, mut writer } = self;
        relay.close(false, |piece| writer.piece(piece));
        // An output that is no card's cannot be marked as recorded, so a new step has to follow it.
        if request.has_stray_output(&writer.calls) {
            writer.step();
        }
        if writer.has_step {
            writer.write(&Chunk::FinishStep);
        }
        let finish_reason = if writer.has_open_call() { "tool-calls" } else { "stop" };
        writer.end(&Chunk::Finish { finish_reason });
    }

    /// Ends the response with an error, which the user can read.
    pub fn fail(mut self, message: impl fmt::Display) {
        self.relay.close(true, |piece| self.writer.piece(piece));
        self.writer.end(&Chunk::Error { error_text: &message.to_string() });
    }
}

impl<F: FnMut(String)> Writer<F> {
    fn write(&mut self, chunk: &Chunk<'_>) {
        (self.send)(frame(chunk));
    }

    fn end(mut self, chunk: &Chunk<'_>) {
        self.write(chunk);
        (self.send)(DONE.to_owned());
    }

    fn has_open_call(&self) -> bool {
        self.calls.values().any(|call| matches!(call.stage, Stage::Waiting | Stage::Answered))
    }

    /// The client sends and reopens only the calls of a message's last step, so a step starts only
    /// when it leaves no open card behind.
    fn step(&mut self) {
        if !self.has_step && !self.has_open_call() {
            self.has_step = true;
            self.write(&Chunk::StartStep);
        }
    }

    fn piece(&mut self, piece: Piece<'_>) {
        use Chunk::*;
        if matches!(piece, Piece::Start(_)) {
            self.passages += 1;
            self.step();
        }
        let id = &*self.passages.to_string();
        match piece {
            Piece::Start(Channel::Text) => self.write(&TextStart { id }),
            Piece::Delta(Channel::Text, delta) => self.write(&TextDelta { id, delta }),
            Piece::End(Channel::Text) => self.write(&TextEnd { id }),
            Piece::Start(Channel::Reasoning) => self.write(&ReasoningStart { id }),
            Piece::Delta(Channel::Reasoning, delta) => self.write(&ReasoningDelta { id, delta }),
            Piece::End(Channel::Reasoning) => self.write(&ReasoningEnd { id }),
            Piece::Card(state) => {
                if !self.calls.contains_key(state.id()) {
                    self.step();
                }
                self.write(&DataCard { id: state.id(), data: &state });
                if let CardState::Ready(card) = &state {
                    self.call(card);
                }
            }
        }
    }

    /// Brings the client's tool part up to date.
    fn call(&mut self, card: &Ready) {
        let stage = match self.calls.remove(&card.id) {
            Some(call) if call.id == card.tool_call_id => Some(call.stage),
            Some(Call { id, stage: Stage::Waiting | Stage::Answered }) => {
                self.output(&id, &Output::REVISED);
                None
            }
            _ => None,
        };
        let stage = match (stage, card.open) {
            (Some(stage @ Stage::Elsewhere), _) | (Some(stage @ Stage::Waiting), true) => stage,
            (_, true) => {
                self.input(card);
                Stage::Waiting
            }
            (stage, false) => {
                if stage.is_none() {
                    self.input(card);
                }
                self.output(&card.tool_call_id, &card.output);
                Stage::Recorded
            }
        };
        self.calls.insert(card.id.clone(), Call { id: card.tool_call_id.clone(), stage });
    }

    fn input(&mut self, card: &Ready) {
        self.write(&Chunk::ToolInputAvailable {
            tool_call_id: &card.tool_call_id,
            tool_name: &card.tool_name,
            input: &card.data,
            provider_executed: !card.open,
            provider_metadata: self.metadata,
        });
    }

    fn output(&mut self, tool_call_id: &str, output: &Output) {
        self.write(&Chunk::ToolOutputAvailable { tool_call_id, output, provider_executed: true });
    }
}

impl<F> fmt::Debug for Run<'_, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Run").field("chat", &self.request.chat_id()).finish_non_exhaustive()
    }
}
