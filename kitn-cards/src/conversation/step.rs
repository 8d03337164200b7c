//! One request, and its reply.

use std::fmt;
use std::time::SystemTime;

use indexmap::IndexMap;

use super::calls::{OpenCall, State, not_run};
use super::consent::{as_stored, digest_of, question_suffix};
use super::{Conversation, ConversationError, Draft, Shown, TranscriptPlace, Update};
use crate::card::call::invalid::correction;
use crate::turn::replay::is_plain_id;
use crate::turn::{
    Delta, Drafts, Model, Request, ToolCall, ToolResult, Turn, TurnError, TurnLimits, TurnReader,
};
use crate::{
    Arguments, Called, CardEnvelope, CardSet, Offer, ToolSet, UpsertError, UpsertErrorKind,
};

/// A request to send, and the reader of its reply.
///
/// Nothing of the reply enters the conversation until [`finish`](Self::finish) finds it whole, so a
/// step can be dropped at any time. If the connection fails, call `finish` all the same: it takes
/// the drafts down.
///
/// [`Conversation`] has an example.
#[must_use = "send its request, push the reply and call `finish`"]
pub struct Step<'a, C, T> {
    request: Request,
    reader: TurnReader,
    reply: ReplyHandler<'a, C, T>,
}

/// A step without its reader, which calls back into the rest.
struct ReplyHandler<'a, C, T> {
    chat: &'a mut Conversation<C, T>,
    offer: &'a Offer<C, T>,
    author: String,
    drafts: Drafts<'a>,
    /// By the call's position.
    ids: IndexMap<usize, String>,
    /// The ids of the drafts that are on the screen.
    drawn: Vec<String>,
    /// How many ids have been made up.
    renamed: usize,
}

/// What became of one call.
#[derive(PartialEq)]
enum CallEffect {
    Asks,
    Shown,
    ForTheApp,
    Invalid,
}

impl<C: CardSet, T: ToolSet> Conversation<C, T> {
    /// The next request, or `None` while it is not the model's turn: it has had its say, a card
    /// waits for the user, or a call lacks its result.
    ///
    /// The model and the offer may differ from one request to the next. A tool choice that forces a
    /// call holds only for the first request after the user's message, and for retries.
    ///
    /// # Errors
    ///
    /// If the offer does not fit the model, or a [limit](super::ConversationLimits) is reached.
    pub fn next_request<'a>(
        &'a mut self,
        model: &Model,
        offer: &'a Offer<C, T>,
    ) -> Result<Option<Step<'a, C, T>>, ConversationError> {
        if !self.is_due || self.has_open_calls() {
            return Ok(None);
        }
        self.check_room()?;
        if self.invalid_turns > self.limits.retries {
            return Err(ConversationError::TooManyRetries(self.limits.retries));
        }
        if self.steps >= self.limits.steps {
            return Err(ConversationError::TooManySteps(self.limits.steps));
        }
        let tools = offer.tools_for(model.target()).map_err(ConversationError::Strict)?;
        let request = match self.invalid_turns > 0 || !self.has_replied {
            true => model.request(&self.transcript, tools.as_tools()),
            false => model.unforced().request(&self.transcript, tools.as_tools()),
        };
        let request = request.map_err(ConversationError::ToolChoice)?;
        let reader =
            model.reader().limits(TurnLimits { calls: self.limits.calls, ..<_>::default() });
        self.steps += 1;
        self.changed();
        let (author, drafts) = (model.name().to_owned(), Drafts::new_in(offer));
        let (ids, drawn, renamed) = Default::default();
        let reply = ReplyHandler { chat: self, offer, author, drafts, ids, drawn, renamed };
        Ok(Some(Step { request, reader, reply }))
    }
}

impl<C: CardSet, T: ToolSet> Step<'_, C, T> {
    /// The body to send to the provider.
    pub fn request(&self) -> &Request {
        &self.request
    }

    /// Reads the next bytes of the reply's stream, or of an HTTP error's body, split anywhere.
    pub fn push(&mut self, bytes: &[u8], mut show: impl FnMut(Update<'_, C>)) {
        self.reader.push(bytes, |delta| self.reply.delta(delta, &mut show));
    }

    /// Reads one event that a client took out of its framing.
    pub fn push_event<'e>(
        &mut self,
        event: impl Into<Arguments<'e>>,
        mut show: impl FnMut(Update<'_, C>),
    ) {
        self.reader.push_event(event, |delta| self.reply.delta(delta, &mut show));
    }

    /// Whether the reply has failed already, so that the rest need not be fetched.
    pub fn has_failed(&self) -> bool {
        self.reader.has_failed()
    }

    /// Ends the stream. Valid cards are shown, approvals are asked for, and invalid calls get their
    /// corrections.
    ///
    /// # Errors
    ///
    /// [`ConversationError::Turn`] if the reply did not end well. Its text is not kept, and
    /// [`next_request`](Conversation::next_request) gives the request again.
    pub fn finish(
        self,
        now: SystemTime,
        mut show: impl FnMut(Update<'_, C>),
    ) -> Result<(), ConversationError> {
        self.reply.finish(self.reader.finish(), now, &mut show)
    }

    /// Reads a whole response, in place of `push` and [`finish`](Self::finish).
    ///
    /// # Errors
    ///
    /// As for [`finish`](Self::finish).
    pub fn response<'b>(
        self,
        body: impl Into<Arguments<'b>>,
        now: SystemTime,
        mut show: impl FnMut(Update<'_, C>),
    ) -> Result<(), ConversationError> {
        let turn = self.reader.response(body);
        if let Ok(turn) = &turn {
            let said = [Update::Reasoning(turn.reasoning()), Update::Text(turn.text())];
            let is_said =
                |it: &Update<'_, C>| !matches!(it, Update::Reasoning("") | Update::Text(""));
            said.into_iter().filter(is_said).for_each(&mut show);
        }
        self.reply.finish(turn, now, &mut show)
    }
}

impl<C: CardSet, T: ToolSet> ReplyHandler<'_, C, T> {
    /// The call's id in the conversation. Providers reuse ids, and may send any text as one.
    fn id(&mut self, position: usize, sent: &str) -> String {
        if let Some(id) = self.ids.get(&position) {
            return id.clone();
        }
        let (mut id, entry) = (sent.to_owned(), self.chat.transcript.entries.len());
        while !is_plain_id(&id)
            || self.chat.places.contains_key(&id)
            || self.ids.values().any(|known| *known == id)
        {
            self.renamed += 1;
            id = format!("call_{entry}_{}", self.renamed);
        }
        self.ids.insert(position, id.clone());
        id
    }

    fn delta(&mut self, delta: Delta<'_>, show: &mut dyn FnMut(Update<'_, C>)) {
        match delta {
            Delta::Text(text) => show(Update::Text(text)),
            Delta::Reasoning(text) => show(Update::Reasoning(text)),
            Delta::Withdrawn { call, .. } => {
                self.drafts.push(delta);
                self.ids.shift_remove(&call).inspect(|id| self.withdraw(id, show));
            }
            Delta::Arguments { call, id, .. } => {
                let id = self.id(call, id);
                let changes = self.drafts.push_as(delta, |_| id.clone()).map(|it| it.changes);
                let Some((changes, draft)) = changes.zip(self.drafts.snapshot(call)) else {
                    return;
                };
                let (card_type, data) = (draft.card_type, draft.draft);
                show(Update::Draft(Draft { card_type, id: &id, changes: &changes, data }));
                if !self.drawn.contains(&id) {
                    self.drawn.push(id);
                }
            }
        }
    }

    fn withdraw(&mut self, id: &str, show: &mut dyn FnMut(Update<'_, C>)) {
        if let Some(at) = self.drawn.iter().position(|drawn| drawn == id) {
            show(Update::DraftWithdrawn(&self.drawn.remove(at)));
        }
    }

    fn finish(
        mut self,
        turn: Result<Turn, TurnError>,
        now: SystemTime,
        show: &mut dyn FnMut(Update<'_, C>),
    ) -> Result<(), ConversationError> {
        let usage = turn.as_ref().map_or_else(TurnError::usage, Turn::usage);
        let kept = turn.map(|turn| self.keep(turn, now, show));
        self.drawn.iter().for_each(|id| show(Update::DraftWithdrawn(id)));
        self.chat.usage += usage.unwrap_or_default();
        self.chat.changed();
        usage.map(Update::Usage).map(show);
        kept.map_err(ConversationError::Turn)
    }

    fn keep(&mut self, turn: Turn, now: SystemTime, show: &mut dyn FnMut(Update<'_, C>)) {
        let entry = self.chat.transcript.entries.len();
        let read = turn.calls().iter().enumerate().map(|(position, call)| {
            let id = self.id(position, call.id());
            self.chat.places.insert(id.clone(), TranscriptPlace { entry, call: Some(position) });
            self.call(call, id, now, show)
                .unwrap_or_else(|it| (CallEffect::Invalid, ToolResult::error(it)))
        });
        let (effects, results): (Vec<_>, Vec<_>) = read.unzip();
        let (chat, has) = (&mut *self.chat, |effect| effects.contains(&effect));
        chat.invalid_turns = if has(CallEffect::Invalid) { chat.invalid_turns + 1 } else { 0 };
        chat.has_replied = true;
        chat.is_due = turn.is_paused()
            || has(CallEffect::Invalid)
            || has(CallEffect::ForTheApp)
            || (has(CallEffect::Shown) && !has(CallEffect::Asks));
        let mut results = results.into_iter();
        chat.transcript
            .push_turn_by(&self.author, turn, |_| results.next().expect("one for each call"));
    }

    /// The error is a correction for the model.
    fn call(
        &mut self,
        call: &ToolCall,
        id: String,
        now: SystemTime,
        show: &mut dyn FnMut(Update<'_, C>),
    ) -> Result<(CallEffect, ToolResult), String> {
        let (name, arguments, context) =
            (call.name(), call.arguments(), self.offer.given_context());
        if let Some(card) = self.offer.tool_call(name, arguments, &id) {
            let card = card.map_err(|invalid| invalid.correction())?;
            let card =
                self.chat.cards.upsert_given(card, context).map_err(|it| refused(it, false))?;
            self.drawn.retain(|drawn| *drawn != id);
            show(Update::Card(Shown::Card(card)));
            let effect = if card.takes_answer() { CallEffect::Asks } else { CallEffect::Shown };
            return Ok((effect, ToolResult::card(card)));
        }
        let Some(called) = self.offer.tool(name, arguments, &id) else {
            return Err(self.offer.unknown_tool(name).message);
        };
        let (arguments, approval) = match called.map_err(|invalid| invalid.correction())? {
            Called::Ready(arguments) => (arguments, None),
            Called::NeedsApproval { approval, arguments } => {
                (as_stored(&arguments, &approval).map_err(not_asked)?, Some(approval))
            }
        };
        let id = match &approval {
            Some(approval) => {
                // Two equal questions look like one, and a yes to each would pay twice.
                let question = question_suffix(approval, &arguments);
                let mut asked =
                    self.chat.open.iter().filter(|it| matches!(it.state, State::Asked(_)));
                if asked.any(|call| call.id.ends_with(&question)) {
                    return Ok((CallEffect::ForTheApp, not_run(REPEATED)));
                }
                let place = self.chat.places[&id];
                self.chat.places.insert(id.clone() + &question, place);
                id + &question
            }
            None => id,
        };
        let asked_about = approval.as_ref().and_then(|_| digest_of(&arguments));
        let stored = self.chat.arguments.upsert_given(CardEnvelope::new(&id, arguments), context);
        stored.map_err(|error| refused(error, true))?;
        let state = match approval
            .map(|it| self.chat.approvals.upsert(CardEnvelope::new(&id, it.into())))
        {
            None => State::Ready,
            Some(Ok(card)) => {
                show(Update::Card(Shown::Approval(card)));
                State::Asked(now.into())
            }
            Some(Err(error)) => {
                self.chat.arguments.remove(&id);
                return Err(not_asked(error));
            }
        };
        self.chat.open.push(OpenCall { id, state, asked_about });
        Ok((CallEffect::ForTheApp, ToolResult::error("The call has no result yet.")))
    }
}

const REPEATED: &str = "It repeats an earlier call. If it has to be done twice, call again once \
                        that one has its result.";

fn not_asked(reason: impl fmt::Display) -> String {
    format!("The tool was not run, because the user could not be asked: {reason}")
}

fn refused(error: UpsertError, is_tool: bool) -> String {
    match &error.kind {
        UpsertErrorKind::Invalid(issues) => correction(issues, is_tool),
        _ => error.to_string(),
    }
}

impl<C, T> fmt::Debug for Step<'_, C, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Step").field("reader", &self.reader).finish_non_exhaustive()
    }
}
