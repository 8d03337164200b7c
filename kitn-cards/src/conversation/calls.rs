//! Calls to the app's tools, from the model's request to their results.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

use super::consent::{CHANGED, digest_of};
use super::{Conversation, ConversationError, Handled, Update};
use crate::turn::ToolResult;
use crate::{AnswerError, Approval, CardEvent, CardSet, Offer, Timestamp, ToolSet};

/// A call that the app is to run. It is given out once.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CallToRun<T> {
    /// It is unique in the conversation and never changes. With the conversation's own id, it makes
    /// an idempotency key.
    pub id: String,
    /// The validated arguments. If the tool needs approval, they are those that the user approved.
    pub arguments: T,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct OpenCall {
    pub(super) id: String,
    pub(super) state: State,
    /// A digest of the arguments that the user is asked about. A later build may read them
    /// otherwise.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) asked_about: Option<u64>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum State {
    /// The user was asked at this time.
    Asked(Timestamp),
    /// The user said yes at this time.
    Approved(Timestamp),
    Ready,
    Running,
    /// The user went on while it ran. The model has a result, and the real one may yet come.
    Overtaken,
}

const JUST_NOW: Duration = Duration::from_secs(10);

fn has_waited(since: &Timestamp, now: SystemTime, limit: Duration) -> bool {
    since.to_system_time().is_none_or(|at| now.duration_since(at).is_ok_and(|it| it >= limit))
}

impl State {
    fn is_runnable(&self) -> bool {
        matches!(self, Self::Ready | Self::Approved(_))
    }
}

/// What the model reads of a call that was closed without being run.
pub(super) fn not_run(reason: &str) -> ToolResult {
    #[derive(Serialize)]
    #[serde(tag = "status", rename = "not_run")]
    struct NotRun<'a> {
        reason: &'a str,
    }

    ToolResult::output(&NotRun { reason })
}

impl<C: CardSet, T: ToolSet> Conversation<C, T> {
    /// The next call to run: one that needs no approval, or that the user has approved.
    ///
    /// **Save before you run it**, so that no other server, and no restart, gets it again. Then
    /// give its result to [`resolve`](Self::resolve).
    ///
    /// A yes can come long after the question, so pass the offer as it is now. An approved call
    /// that this offer would refuse, or that is overdue, is closed and not given out. The model is
    /// told why, and `show` gets its card.
    pub fn next_call(
        &mut self,
        offer: &Offer<C, T>,
        now: SystemTime,
        mut show: impl FnMut(Update<'_, C>),
    ) -> Option<CallToRun<T>> {
        self.expire_overdue(now, &mut show);
        loop {
            let call = self.open.iter_mut().find(|call| call.state.is_runnable())?;
            call.state = State::Running;
            let (id, asked_about) = (call.id.clone(), call.asked_about);
            self.changed();
            let is_same = |it: &T| asked_about.is_none() || digest_of(it) == asked_about;
            let Some(arguments) = self.arguments.remove(&id).filter(is_same) else {
                self.cancel(&id, CHANGED, now, &mut show);
                continue;
            };
            match self.recheck(&id, &arguments, offer) {
                Ok(()) => return Some(CallToRun { id, arguments }),
                Err(reason) => self.cancel(&id, &reason, now, &mut show),
            }
        }
    }

    /// The ids of the calls that were given out and have no result. After a crash, find out what
    /// became of each and [`resolve`](Self::resolve) it. Otherwise the user's next message tells
    /// the model that the outcome is unknown.
    pub fn running(&self) -> impl Iterator<Item = &str> {
        let running =
            self.open.iter().filter(|it| matches!(it.state, State::Running | State::Overtaken));
        running.map(|call| &*call.id)
    }

    /// Records the result of a call that [`next_call`](Self::next_call) gave.
    ///
    /// # Errors
    ///
    /// If no such call is [running](Self::running).
    pub fn resolve(&mut self, id: &str, result: ToolResult) -> Result<(), ConversationError> {
        #[derive(Serialize)]
        #[serde(tag = "status", rename = "finished_late")]
        struct Late<'a> {
            call_id: &'a str,
            result: &'a ToolResult,
        }

        match self.open.iter().find(|call| call.id == id).map(|call| &call.state) {
            Some(State::Running) => self.set_result(id, result),
            Some(State::Overtaken) => self.note(&Late { call_id: id, result: &result }),
            _ => return Err(ConversationError::NotRunning(id.to_owned())),
        }
        self.open.retain(|call| call.id != id);
        self.is_due = true;
        self.changed();
        Ok(())
    }

    /// Ends a card or an approval that has no answer, and says whether there was one.
    pub fn expire(&mut self, id: &str, now: SystemTime, show: impl FnOnce(Update<'_, C>)) -> bool {
        let is_approval = self.approvals.expire(id, None, now);
        if is_approval {
            self.close(id, "The user did not approve it in time.");
        }
        let has_expired = is_approval || self.cards.expire(id, None, now);
        if has_expired {
            self.changed();
            self.card(id).map(Update::Card).map(show);
        }
        has_expired
    }

    /// Ends each approval that has waited longer than its [limit](super::ConversationLimits).
    /// [`handle`](Self::handle) does this first, so an answer never comes too late unnoticed.
    pub fn expire_overdue(&mut self, now: SystemTime, mut show: impl FnMut(Update<'_, C>)) {
        let is_overdue = |at: &Timestamp| has_waited(at, now, self.limits.approval_time);
        let unanswered = self.ids(|state| matches!(state, State::Asked(at) if is_overdue(at)));
        let unrun = self.ids(|state| matches!(state, State::Approved(at) if is_overdue(at)));
        for id in unanswered {
            self.expire(&id, now, &mut show);
        }
        for id in unrun {
            self.cancel(&id, "It was approved, but was not run in time.", now, &mut show);
        }
    }

    /// Closes the calls and approvals that were waiting when the user sent a new message.
    pub(super) fn move_on(&mut self, now: SystemTime, show: &mut dyn FnMut(Update<'_, C>)) {
        // One request can bring an approval and a message, so a recent approval still counts.
        let is_left_over = |state: &State| match state {
            State::Approved(at) => has_waited(at, now, JUST_NOW),
            state => *state == State::Ready,
        };
        for id in self.ids(is_left_over) {
            self.cancel(&id, "The user sent a new message before it was run.", now, show);
        }
        for id in self.ids(|state| matches!(state, State::Asked(_))) {
            self.approvals.expire(&id, Some("superseded"), now);
            self.close(&id, "The user sent a new message instead of approving it.");
            self.card(&id).map(Update::Card).map(&mut *show);
        }
        for at in 0..self.open.len() {
            if let OpenCall { id, state: state @ State::Running, .. } = &mut self.open[at] {
                *state = State::Overtaken;
                let id = id.clone();
                let unknown = format!(
                    "Call {id} was started, and its outcome is not known. Do not repeat it unless the user asks."
                );
                self.set_result(&id, ToolResult::error(unknown));
            }
        }
    }

    /// Takes an event on an approval.
    pub(super) fn decide(
        &mut self,
        event: &CardEvent,
        now: SystemTime,
    ) -> Result<Handled<C::Answer>, AnswerError> {
        let id = &*event.card_id;
        Ok(match self.approvals.apply(event, now)?.into_answer() {
            Err(other) => Handled::Other(other),
            Ok(answer) if answer.action == Approval::APPROVE => {
                let asked = |it: &&mut OpenCall| it.id == id && matches!(it.state, State::Asked(_));
                self.open
                    .iter_mut()
                    .filter(asked)
                    .for_each(|call| call.state = State::Approved(now.into()));
                Handled::Approved
            }
            Ok(_) => {
                self.close(id, "The user declined it.");
                Handled::Declined
            }
        })
    }

    /// Whether a call still has to get its result before the model can go on.
    pub(super) fn has_open_calls(&self) -> bool {
        self.open.iter().any(|call| call.state != State::Overtaken)
    }

    fn ids(&self, test: impl Fn(&State) -> bool) -> Vec<String> {
        self.open.iter().filter(|call| test(&call.state)).map(|call| call.id.clone()).collect()
    }

    /// Closes a call that was to be run. Its approval, if it has one, must not go on saying yes.
    fn cancel(
        &mut self,
        id: &str,
        reason: &str,
        now: SystemTime,
        show: &mut dyn FnMut(Update<'_, C>),
    ) {
        self.close(id, reason);
        self.changed();
        self.approvals.revoke(id, Approval::NOT_RUN, now);
        self.card(id).map(Update::Card).map(show);
    }

    fn close(&mut self, id: &str, reason: &str) {
        self.open.retain(|call| call.id != id);
        self.arguments.remove(id);
        self.set_result(id, not_run(reason));
    }
}
