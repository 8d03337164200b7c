//! What a call does to its thread.

use std::fmt;
use std::time::SystemTime;

use rmcp::model::{CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock};

use super::call::Kind;
use super::status::Status;
use super::{Call, CardServer, Question, app};
use crate::adapter::{self, ClientCall};
use crate::base::issue::excerpt;
use crate::conversation::Shown;
use crate::view::{Post, State, View};
use crate::{Applied, CardSet, CardThread, ThreadCard};

/// What came of a call. Save the thread if it has changed, act on any answer, and then go on.
#[derive(Debug)]
#[must_use]
#[non_exhaustive]
pub struct RunOutcome<A> {
    /// Whether the thread has changed. Save it by compare-and-swap. If another server was first,
    /// drop all of this, load the thread and run the call again.
    pub is_changed: bool,
    /// The user's checked answer. One that ends its card is given once, however often it is sent.
    pub answer: Option<A>,
    /// What to send.
    pub next: Next,
}

/// What to send after a call has run.
#[derive(Debug)]
pub enum Next {
    /// Return this from `call_tool`.
    Respond(CallToolResponse),
    /// Send this with the peer's `create_elicitation`, and give the reply to [`Call::resume`]. Only
    /// protocols before 2026-07-28 need it.
    Elicit(Question),
}

impl From<CallToolResult> for Next {
    fn from(result: CallToolResult) -> Self {
        Self::Respond(result.into())
    }
}

impl<S: CardSet> CardServer<S> {
    /// Runs a call against the thread that has its [card](Call::card_id), or against any thread if
    /// the card is new. A call that is refused gets a result with `isError`, which says why.
    pub fn run(
        &self,
        call: &Call,
        thread: &mut CardThread<S>,
        now: SystemTime,
    ) -> RunOutcome<S::Answer> {
        let mut run = CallRun { server: self, call, thread, now, is_changed: false, answer: None };
        let next = match &call.kind {
            Kind::Show(request) => run.show(request),
            Kind::Reply(asked, result) => run.take_reply(*asked, result.as_ref()),
            Kind::App(call) => run.serve_view(call).map(Next::from),
            Kind::Refused(reason) => Err(Refusal(reason.clone())),
        };
        let next = next.unwrap_or_else(|Refusal(reason)| {
            CallToolResult::error(vec![ContentBlock::text(reason)]).into()
        });
        RunOutcome { is_changed: run.is_changed, answer: run.answer, next }
    }
}

/// The text of an error result.
pub(super) struct Refusal(String);

impl<E: fmt::Display> From<E> for Refusal {
    fn from(reason: E) -> Self {
        Self(reason.to_string())
    }
}

pub(super) struct CallRun<'a, S: CardSet> {
    pub(super) server: &'a CardServer<S>,
    pub(super) call: &'a Call,
    pub(super) thread: &'a mut CardThread<S>,
    now: SystemTime,
    pub(super) is_changed: bool,
    pub(super) answer: Option<S::Answer>,
}

impl<S: CardSet> CallRun<'_, S> {
    fn show(&mut self, request: &CallToolRequestParams) -> Result<Next, Refusal> {
        let offer = &self.server.offer;
        let read = adapter::rmcp::with_id(request, &self.call.card_id).card_in(offer);
        let read = read.ok_or_else(|| offer.unknown_tool(&request.name))?;
        let card = read.map_err(|invalid| invalid.correction())?;
        let view = View::of(self.thread.upsert_given(card, offer.given_context())?);
        self.is_changed = true;
        if self.call.host.has_apps {
            let result = self.result(&self.status(&view)?, Some(&view))?;
            return Ok(result.with_meta(Some(app::meta(&view))).into());
        }
        self.ask(&view, 1)
    }

    /// The card as it is recorded.
    pub(super) fn view(&self) -> Result<View, Refusal> {
        match self.thread.find(&self.call.card_id) {
            Some(ThreadCard::Current(card)) => Ok(View::of(card)),
            Some(ThreadCard::Outdated(card)) => Ok(Shown::<S>::Outdated(card).into()),
            None => Err(format!("there is no card {}", excerpt(&self.call.card_id)).into()),
        }
    }

    /// Checks a post and records what it does. Gives the view to show, with any problems.
    pub(super) fn take(&mut self, post: &Post) -> Result<View, Refusal> {
        let mut view = self.view()?;
        let Some(event) = view.read(post) else { return Ok(view) };
        match self.thread.apply_given(&event, self.now, self.server.offer.given_context()) {
            Err(error) => view.refuse(&event, &error),
            Ok(Applied::Unchanged) => {}
            Ok(applied) => {
                self.answer = applied.into_answer::<()>().ok();
                self.is_changed = true;
                // A card that stays open keeps what was typed.
                let mut recorded = self.view()?;
                if recorded.state != view.state {
                    recorded.loads_remote = view.loads_remote;
                    view = recorded;
                }
            }
        }
        Ok(view)
    }

    /// Ends a card that has no answer.
    pub(super) fn expire(&mut self, reason: &str) {
        self.is_changed |= self.thread.expire(&self.call.card_id, Some(reason), self.now);
    }

    /// For a host that neither draws the card nor asks for it.
    pub(super) fn as_text(&self, view: &View) -> Result<Next, Refusal> {
        let status = match view.state {
            State::Shown | State::Open => Status::not_drawn(view),
            _ => self.status(view)?,
        };
        Ok(self.result(&status, Some(view))?.into())
    }

    /// The result of a card's tool: the status, the card as text if it is given, and the envelope.
    pub(super) fn result(
        &self,
        status: &Status,
        view: Option<&View>,
    ) -> Result<CallToolResult, Refusal> {
        let texts = [self.report(status)?].into_iter().chain(view.map(View::to_string));
        let mut result = CallToolResult::success(texts.map(ContentBlock::text).collect());
        let card = self.thread.find(&self.call.card_id);
        result.structured_content = card.map(serde_json::to_value).transpose()?;
        Ok(result)
    }
}
