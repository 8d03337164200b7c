//! A conversation's cards as surfaces, and their clicks as its input.

use std::collections::HashMap;
use std::fmt;

use super::{Action, ActionError, BASIC_CATALOG, Catalog, Click, Message, Surface, Surfaces};
use crate::conversation::{Draft, DraftPace, Shown, Update};
use crate::view::Translator;
use crate::view::{Phrase, Post, View};
use crate::{CardEvent, CardSet, Conversation, ToolSet};

/// A card's drafts may come to this many times the size of its data, and [`DRAFT_SLACK`] more.
const DRAFT_FACTOR: usize = 4;
const DRAFT_SLACK: usize = 64 << 10;

/// Keeps one renderer in step with a [`Conversation`]. Make one for each response, or for each
/// connection. A2UI has no message for the model's text, so send that your own way.
///
/// ```
/// use std::time::SystemTime;
///
/// use kitn_cards::Conversation;
/// use kitn_cards::a2ui::{Action, Message, Reaction, Session};
/// use kitn_cards::builtin::BuiltinCard;
///
/// fn clicked(
///     chat: &mut Conversation<BuiltinCard>,
///     action: &Action,
/// ) -> Result<Vec<Message>, Box<dyn std::error::Error>> {
///     let (mut session, mut messages) = (Session::new(), Vec::new());
///     match session.read(chat, action)? {
///         Reaction::Redraw(redrawn) => messages = redrawn,
///         Reaction::Event(event) => {
///             chat.handle(event, SystemTime::now(), |it| messages.extend(session.show(it)))?;
///         }
///     }
///     Ok(messages)
/// }
/// ```
pub struct Session<C> {
    catalog: Option<Catalog<C>>,
    translator: Translator,
    /// The form whose event is being handled.
    post: Option<Post>,
    pace: DraftPace,
    /// By id: the bytes of a card's drafts so far.
    spent: HashMap<String, usize>,
    surfaces: Surfaces,
}

/// What to do about a click.
#[derive(Debug, Clone, PartialEq)]
pub enum Reaction<T = Vec<Message>> {
    /// Give this to [`Conversation::handle`], which checks it.
    Event(CardEvent),
    /// Send this, and nothing more: the click changed only the form, or the card has changed.
    Redraw(T),
}

/// What an update does to the screen.
pub(super) enum SurfaceChange<'a> {
    Draw(Surface),
    Delete(&'a str),
}

impl<C> fmt::Debug for Session<C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("catalog", &self.catalog).finish_non_exhaustive()
    }
}

impl<C> Default for Session<C> {
    fn default() -> Self {
        Self {
            catalog: None,
            translator: Translator::default(),
            post: None,
            pace: DraftPace::new(),
            spent: HashMap::new(),
            surfaces: Surfaces::new(),
        }
    }
}

impl<C: CardSet> Session<C> {
    /// Draws on the basic catalog, in English.
    pub fn new() -> Self {
        Self::default()
    }

    /// Draws the set's cards on this catalog. Approvals and outdated cards are not the set's, and
    /// stay on the basic one.
    #[must_use]
    pub fn catalog(self, catalog: Catalog<C>) -> Self {
        Self { catalog: Some(catalog), ..self }
    }

    /// Has every view [translated](View::translate).
    #[must_use]
    pub fn translate(self, to: impl Fn(&Phrase) -> Option<String> + Send + Sync + 'static) -> Self {
        Self { translator: Translator::new(to), ..self }
    }

    /// Reads a click against the card as the conversation has it.
    ///
    /// # Errors
    ///
    /// If the action is not a card's, or its card is not in the conversation.
    pub fn read<T: ToolSet>(
        &mut self,
        chat: &Conversation<C, T>,
        action: &Action,
    ) -> Result<Reaction, ActionError> {
        Ok(match self.react(chat, action)? {
            Reaction::Event(event) => Reaction::Event(event),
            Reaction::Redraw(surface) => Reaction::Redraw(self.surfaces.draw(surface)),
        })
    }

    /// The messages for an update. Give it every update, in order. A refused form keeps what was
    /// typed, and drafts are thinned out as they grow.
    ///
    /// For a page that has reloaded, give it an [`Update::Card`] for each card of the
    /// [history](Conversation::history).
    pub fn show(&mut self, update: Update<'_, C>) -> Vec<Message> {
        match self.change(update) {
            Some(SurfaceChange::Draw(surface)) => self.surfaces.draw(surface),
            Some(SurfaceChange::Delete(id)) => vec![self.surfaces.delete(id)],
            None => Vec::new(),
        }
    }

    pub(super) fn react<T: ToolSet>(
        &mut self,
        chat: &Conversation<C, T>,
        action: &Action,
    ) -> Result<Reaction<Surface>, ActionError> {
        let (id, click) = (&action.surface_id, action.read()?);
        let card = chat.card(id).ok_or_else(|| ActionError::UnknownCard(id.clone()))?;
        self.post = None;
        let post = match click {
            Click::Form(post) => post,
            Click::Event(event) => {
                self.catalog.iter().for_each(|it| self.surfaces.assume_live(id, it.id()));
                return Ok(Reaction::Event(event));
            }
        };
        self.surfaces.assume_live(id, BASIC_CATALOG);
        let mut view = View::from(card);
        let Some(event) = view.read(&post) else {
            return Ok(Reaction::Redraw(self.surface(card, view)));
        };
        self.post = Some(post);
        Ok(Reaction::Event(event))
    }

    pub(super) fn change<'a>(&mut self, update: Update<'a, C>) -> Option<SurfaceChange<'a>> {
        let card = match update {
            Update::Draft(draft) => return self.draft(&draft).map(SurfaceChange::Draw),
            Update::DraftWithdrawn(id) => {
                self.end_draft(id);
                return Some(SurfaceChange::Delete(id));
            }
            Update::Card(card) | Update::AnswerRecorded(card) => card,
            Update::AnswerRefused { card, .. } => card?,
            Update::Text(_) | Update::Reasoning(_) | Update::Usage(_) => return None,
        };
        self.end_draft(card.id());
        let post = self.post.as_ref().filter(|post| post.card_id() == card.id());
        let view = View::after_post(update, post)?;
        Some(SurfaceChange::Draw(self.surface(card, view)))
    }

    fn draft(&mut self, draft: &Draft<'_>) -> Option<Surface> {
        if !self.pace.is_due(draft) {
            return None;
        }
        let surface = match &self.catalog {
            Some(catalog) => catalog.draft(draft.card_type, draft.id, draft.data),
            None => Surface::of(
                &View::of_draft::<C>(draft.card_type, draft.id, draft.data)
                    .with_translator(&self.translator),
            ),
        };
        // The pace goes by the data, and a surface can be several times its size.
        let cost = serde_json::to_vec(&(&surface.components, &surface.data)).ok()?.len();
        let budget = DRAFT_FACTOR * draft.data.to_string().len() + DRAFT_SLACK;
        let spent = self.spent.entry(draft.id.to_owned()).or_default();
        *spent = Some(*spent + cost).filter(|total| *total <= budget)?;
        Some(surface)
    }

    #[cfg(feature = "ag-ui")]
    pub(super) fn draft_ids(&self) -> Vec<String> {
        self.spent.keys().cloned().collect()
    }

    fn end_draft(&mut self, id: &str) {
        self.pace.forget(id);
        self.spent.remove(id);
    }

    fn surface(&self, card: Shown<'_, C>, view: View) -> Surface {
        let view = view.with_translator(&self.translator);
        // The view of a card that does not serialise says so.
        if let (Some(catalog), Shown::Card(card)) = (&self.catalog, card)
            && let Ok(surface) = catalog.surface(card, &view.problem_lines())
        {
            return surface;
        }
        Surface::of(&view)
    }
}
