//! Asking for a card's answer through the host's own form.

use rmcp::model::{
    CallToolRequestParams, ElicitRequest, ElicitRequestParams, ElicitResult, ElicitationAction,
    InputRequest, InputRequiredResult,
};
use serde::Deserialize;

use super::flat::FlatForm;
use super::run::{CallRun, Refusal};
use super::status::Status;
use super::{Host, Next};
use crate::CardSet;
use crate::view::{Post, State, View};

/// How often a user is asked for one card, so that a client cannot be held in a loop.
const ATTEMPTS: u8 = 3;

/// The key of the question among a result's `inputRequests`.
const KEY: &str = "card";

/// An `elicitation/create` request that a call is waiting on.
#[derive(Debug, Clone)]
pub struct Question {
    params: ElicitRequestParams,
    pub(super) asked: Asked,
}

impl Question {
    /// What to send.
    pub fn params(&self) -> ElicitRequestParams {
        self.params.clone()
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Asked {
    attempt: u8,
    revision: u32,
}

/// Reads a repeated call: its card's id, what was asked, and the reply.
///
/// The state is `ATTEMPT.REVISION.ID`. It needs no signature: the id cannot be guessed, the card is
/// the stored one, and a client that changes the rest only gets itself asked again.
pub(super) fn read(
    request: &CallToolRequestParams,
    host: Host,
) -> Result<(String, Asked, ElicitResult), String> {
    let state = || {
        let mut parts = request.request_state.as_ref()?.splitn(3, '.');
        let (attempt, revision) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
        Some((parts.next()?.to_owned(), Asked { attempt, revision }))
    };
    let was_asked = host.has_elicitation && host.repeats_calls && !host.has_apps;
    let state = state().filter(|_| was_asked);
    let (id, asked) = state.ok_or("the requestState is not one that this server gave")?;
    let reply = request.input_responses.as_ref().and_then(|all| all.get(KEY));
    let reply = reply.and_then(|it| ElicitResult::deserialize(it).ok());
    Ok((id, asked, reply.ok_or("the inputResponses have no elicitation result at \"card\"")?))
}

impl<S: CardSet> CallRun<'_, S> {
    /// Asks for the card's answer, or gives the card as text where that cannot be done.
    pub(super) fn ask(&self, view: &View, attempt: u8) -> Result<Next, Refusal> {
        let form = self.call.host.has_elicitation.then(|| FlatForm::of(view)).flatten();
        let Some(form) = form else { return self.as_text(view) };
        let (params, revision) = (form.request()?, view.revision);
        if !self.call.host.repeats_calls {
            let asked = Asked { attempt, revision };
            return Ok(Next::Elicit(Question { params, asked }));
        }
        let requests = [(KEY.to_owned(), InputRequest::Elicitation(ElicitRequest::new(params)))];
        let state = format!("{attempt}.{revision}.{}", view.id);
        Ok(Next::Respond(InputRequiredResult::new(Some(requests.into()), Some(state)).into()))
    }

    pub(super) fn take_reply(
        &mut self,
        asked: Asked,
        result: Option<&ElicitResult>,
    ) -> Result<Next, Refusal> {
        let view = self.view()?;
        let (Some(result), Some(form)) = (result, FlatForm::of(&view)) else {
            return self.as_text(&view);
        };
        let (status, reason) = match result.action {
            ElicitationAction::Accept => {
                let fields = form.read(result.content.as_ref());
                let card = [("card", view.id.clone()), ("revision", asked.revision.to_string())];
                let view = self.take(&Post::from_pairs(card.into_iter().chain(fields))?)?;

                if self.answer.is_some() || view.state != State::Open {
                    (self.status(&view)?, "answered")
                } else if asked.attempt < ATTEMPTS {
                    return self.ask(&view, asked.attempt + 1);
                } else {
                    (Status::NotAnswered { problems: view.problem_lines() }, "refused")
                }
            }
            ElicitationAction::Decline => (Status::Declined, "declined"),
            _ => (Status::Cancelled, "cancelled"),
        };
        // The model hears that the call is over, so a repeat of it must not answer the card later.
        self.expire(reason);
        Ok(self.result(&status, None)?.into())
    }
}
