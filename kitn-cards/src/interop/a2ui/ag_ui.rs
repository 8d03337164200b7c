//! Surfaces as activities of an AG-UI run.

use std::error::Error;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::session::SurfaceChange;
use super::surface::Surface;
use super::{Action, ActionError, Message, Reaction, Session};
use crate::ag_ui::{RequestError, Run, RunAgentInput};
use crate::conversation::{Input, Item, Update};
use crate::{CardSet, Conversation, ToolSet};

/// The `activityType` of a surface.
pub const SURFACE_ACTIVITY: &str = "a2ui-surface";

/// An AG-UI [`Run`] whose cards are A2UI surfaces. It needs the feature `ag-ui`.
///
/// Each card is one activity, whose `a2ui_operations` draw it from nothing. A click comes back as
/// `forwardedProps.a2uiAction.userAction`.
///
/// ```
/// use std::time::SystemTime;
///
/// use kitn_cards::Conversation;
/// use kitn_cards::a2ui::{AgUiRun, Session};
/// use kitn_cards::ag_ui::RunAgentInput;
/// use kitn_cards::builtin::BuiltinCard;
///
/// let body = br#"{"threadId":"t","runId":"r","messages":[{"id":"m","role":"user","content":"Hi"}]}"#;
/// let request = RunAgentInput::from_slice(body)?;
/// let mut chat = Conversation::<BuiltinCard>::new();
///
/// let mut run = AgUiRun::new(&request, Session::new(), |event| print!("{event}"));
/// for input in run.inputs(&chat)? {
///     chat.handle(input, SystemTime::now(), |update| run.update(update))?;
/// }
/// // The model's steps pass their updates in the same way.
/// run.finish();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use = "end it with `finish` or `fail`"]
pub struct AgUiRun<'a, C, F> {
    request: &'a RunAgentInput,
    run: Run<'a, F>,
    session: Session<C>,
}

/// Why [`AgUiRun::inputs`] cannot take a request.
#[derive(Debug)]
#[non_exhaustive]
pub enum AgUiError {
    /// Its messages.
    Request(RequestError),
    /// Its click.
    Action(ActionError),
}

/// What a click does, and the key that tells a repeat of it.
type Click = (Reaction<Surface>, Option<String>);

#[derive(Serialize)]
struct Content {
    a2ui_operations: Vec<Message>,
}

impl<'a, C: CardSet, F: FnMut(String)> AgUiRun<'a, C, F> {
    /// Starts the run, which passes each server-sent event, framed, to a closure.
    pub fn new(request: &'a RunAgentInput, session: Session<C>, send: F) -> Self {
        Self { request, run: Run::new(request, send).without_cards(), session }
    }

    /// The request's click and new messages, to be [handled](Conversation::handle) in order. A
    /// click that changes only a form is drawn here. A request with nothing new, as after a reload
    /// or a lost reply, gets all the conversation's cards.
    ///
    /// # Errors
    ///
    /// As for [`Run::inputs`] and [`Session::read`].
    pub fn inputs<T: ToolSet>(
        &mut self,
        chat: &Conversation<C, T>,
    ) -> Result<Vec<Input>, AgUiError> {
        let mut inputs = self.run.inputs(chat).map_err(AgUiError::Request)?;
        match self.click(chat).map_err(AgUiError::Action)? {
            // It goes first, since a message would close an approval.
            Some((Reaction::Event(event), Some(key))) => {
                inputs.insert(0, Input::from(event).once(key))
            }
            Some((Reaction::Event(event), None)) => inputs.insert(0, event.into()),
            Some((Reaction::Redraw(surface), _)) => self.write(SurfaceChange::Draw(surface)),
            None if inputs.is_empty() => chat.history().for_each(|item| {
                if let Item::Card(card) = item {
                    self.update(Update::Card(card));
                }
            }),
            None => {}
        }
        Ok(inputs)
    }

    /// The request's click, unless it has been handled.
    fn click<T: ToolSet>(
        &mut self,
        chat: &Conversation<C, T>,
    ) -> Result<Option<Click>, ActionError> {
        let sent = &self.request.forwarded_props()["a2uiAction"]["userAction"];
        let action = Option::<Action>::deserialize(sent)
            .map_err(|_| ActionError::Malformed("userAction"))?;
        let Some(action) = action else { return Ok(None) };
        match action.timestamp.is_some().then(|| format!("click {sent}")) {
            Some(key) if chat.has_handled(&key) => Ok(None),
            key => Ok(Some((self.session.react(chat, &action)?, key))),
        }
    }

    /// Writes an update.
    pub fn update(&mut self, update: Update<'_, C>) {
        if let Update::Text(_) | Update::Reasoning(_) | Update::Usage(_) = update {
            self.run.update(update);
        } else if let Some(change) = self.session.change(update) {
            self.write(change);
        }
    }

    /// Ends the run.
    pub fn finish(self) {
        self.without_drafts().finish();
    }

    /// Ends the run with an error, which the user can read.
    pub fn fail(self, message: impl fmt::Display) {
        self.without_drafts().fail(message);
    }

    /// A step that was dropped has not withdrawn its drafts.
    fn without_drafts(mut self) -> Run<'a, F> {
        self.session.draft_ids().iter().for_each(|id| self.write(SurfaceChange::Delete(id)));
        self.run
    }

    fn write(&mut self, change: SurfaceChange<'_>) {
        let (id, a2ui_operations) = match &change {
            SurfaceChange::Draw(surface) => (surface.id(), surface.messages()),
            SurfaceChange::Delete(id) => {
                (*id, vec![Message::DeleteSurface { surface_id: (*id).into() }])
            }
        };
        let (id, content) = (format!("{SURFACE_ACTIVITY}-{id}"), Content { a2ui_operations });
        self.run.activity(&id, SURFACE_ACTIVITY, &content).expect("the content is an object");
    }
}

impl<C, F> fmt::Debug for AgUiRun<'_, C, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AgUiRun").field("run", &self.run).field("session", &self.session).finish()
    }
}

impl fmt::Display for AgUiError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Request(error) => error.fmt(f),
            Self::Action(error) => error.fmt(f),
        }
    }
}

impl Error for AgUiError {}
