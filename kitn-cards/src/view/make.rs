//! From a card, a draft or an update to its view.

use serde_json::Value;

use super::entry::Room;
use super::{
    Block, Button, Field, Layout, Phrase, Press, State, Translator, View, builtin, content, form,
    recorded,
};
use crate::card::set::CardVisitor;
#[cfg(feature = "conversation")]
use crate::conversation::{Shown, Update};
use crate::read::json::Json;
use crate::read::{UNLIMITED, write};
use crate::schema::Node;
use crate::{Card, CardData, CardEnvelope, CardResolution, CardSet, EnvelopeData, EventKind};

struct LayoutOf;

impl CardVisitor for LayoutOf {
    /// Also whether the answer has a password, which an author's own layout may not show.
    type Output = (Layout, bool);

    fn card<C: Card>(self, card: &C) -> Self::Output {
        let answer = C::may_be_answered(card).then_some(<C::Answer as CardData>::NODE);
        let layout = match write(card) {
            Ok(data) => default_layout(
                C::TYPE,
                C::NODE,
                &data,
                answer,
                C::OFFERS_DISMISSAL && C::may_be_dismissed(card),
            ),
            Err(_) => Layout::default().blocks([Block::Note(Phrase::TooLarge)]),
        };
        let has_secret = |layout: &Layout| layout.form.as_ref().is_some_and(Field::has_secret);
        let (by_default, layout) = (has_secret(&layout), C::layout_of(card, layout));
        let has_secret = by_default || has_secret(&layout);
        (layout, has_secret)
    }
}

fn default_layout(
    card_type: &str,
    node: &'static Node<'static>,
    data: &Json,
    answer: Option<&'static Node<'static>>,
    is_dismissible: bool,
) -> Layout {
    builtin::layout(node, || data.root().to_value()).unwrap_or_else(|| {
        let mut layout = content::layout(card_type, node, data.root());
        if let Some(answer) = answer {
            layout.form = Some(form::of(answer, data.root()));
            layout.buttons.push(Button::new(Phrase::Submit, Press::Submit));
            layout
                .buttons
                .extend(is_dismissible.then(|| Button::new(Phrase::Dismiss, Press::Dismiss)));
        }
        layout
    })
}

impl View {
    /// A card as it is now. [`ServerOnly`](crate::ServerOnly) values are left out.
    pub fn of<S: CardSet>(card: &CardEnvelope<S>) -> Self {
        let (layout, has_secret) = S::visit_member(&card.data, LayoutOf);
        Self { has_secret, ..Self::in_envelope(card, layout, card.takes_answer()) }
    }

    /// A card of any type, such as a registry's. A built-in card has its own view, and any other is
    /// only shown.
    pub fn of_untyped(card: &CardEnvelope) -> Self {
        let node = builtin::node_of(card.card_type());
        let layout = node
            .and_then(|node| builtin::layout(node, || card.data.clone()))
            .unwrap_or_else(|| {
                Layout::default()
                    .title(Phrase::of_name(card.card_type()))
                    .blocks(content::untyped(&card.data))
            });
        let takes_answer = !layout.buttons.is_empty();
        // With no form, nothing says that an answer has no password.
        let has_secret = layout.form.as_ref().is_none_or(Field::has_secret);
        Self { has_secret, ..Self::in_envelope(card, layout, takes_answer) }
    }

    /// The data so far of a card of `S` that is still being written. A `#[card(view = ..)]`
    /// function gets only valid cards, so its drafts have the default view.
    pub fn of_draft<S: CardSet>(card_type: &str, id: &str, data: &Value) -> Self {
        let node = S::CARDS
            .iter()
            .find(|card| card.card_type == card_type)
            .map_or(Node::ANY, |it| it.node);
        let data = Json::from_value(data, UNLIMITED.depth);
        let layout = data.map(|data| default_layout(card_type, node, &data, None, false));
        Self::new(id, card_type, State::Draft, layout.unwrap_or_default())
    }

    /// The view that replaces the card of an update, if it is about one. It needs the feature
    /// `conversation`.
    #[cfg(feature = "conversation")]
    pub fn of_update<S: CardSet>(update: Update<'_, S>) -> Option<Self> {
        Self::after_post(update, None)
    }

    /// [`of_update`](Self::of_update), for an update that a post may have caused. If the posted
    /// card is still open, it keeps all that the user typed.
    #[cfg(feature = "conversation")]
    pub fn after_post<S: CardSet>(
        update: Update<'_, S>,
        post: Option<&super::Post>,
    ) -> Option<Self> {
        let typed_in = |card: Shown<'_, S>| {
            let mut view = Self::from(card);
            if let Some(post) = post.filter(|post| post.card_id() == view.id) {
                // Consent to load images does not pass to a revision, which may have others.
                view.loads_remote = post.revision == view.revision && post.get("remote").is_some();
                if view.state == State::Open {
                    view.read(post);
                    view.problems.clear();
                }
            }
            view
        };
        match update {
            Update::Draft(draft) => {
                Some(Self::of_draft::<S>(draft.card_type, draft.id, draft.data))
            }
            Update::Card(card) => Some(card.into()),
            Update::AnswerRecorded(card) => Some(typed_in(card)),
            Update::AnswerRefused { card, event, error } => {
                let mut view = typed_in(card?);
                view.refuse(event, error);
                Some(view)
            }
            _ => None,
        }
    }

    fn in_envelope<T: EnvelopeData>(
        card: &CardEnvelope<T>,
        layout: Layout,
        takes_answer: bool,
    ) -> Self {
        let answered = |event| (State::Answered, recorded::answer(&layout, &event));
        let (state, outcome) = match card.resolution.clone() {
            None => (if takes_answer { State::Open } else { State::Shown }, Vec::new()),
            Some(CardResolution::Action { action, payload, .. }) => {
                answered(EventKind::Action { action, payload })
            }
            Some(CardResolution::Submit { data, .. }) => answered(EventKind::Submit { data }),
            Some(CardResolution::Dismissed { .. }) => {
                (State::Dismissed, vec![Block::Note(Phrase::Dismissed)])
            }
            Some(CardResolution::Expired { reason, .. }) => {
                let is_unrun = reason.as_deref() == Some(crate::Approval::NOT_RUN);
                let note = if is_unrun { Phrase::NotRun } else { Phrase::Expired };
                (State::Closed, vec![Block::Note(note)])
            }
        };
        let view = Self::new(&card.id, card.card_type(), state, layout);
        Self { revision: card.revision(), caption: card.title.clone(), outcome, ..view }
    }

    fn new(id: &str, card_type: &str, state: State, mut layout: Layout) -> Self {
        layout.buttons.push(Button::new(Phrase::Reopen, Press::Reopen));
        if let Some(form) = &mut layout.form {
            form.start(&mut { Room::FULL });
            form.rename("f".to_owned());
        }
        Self {
            id: id.to_owned(),
            card_type: card_type.to_owned(),
            revision: 1,
            state,
            caption: None,
            layout,
            outcome: Vec::new(),
            problems: Vec::new(),
            loads_remote: false,
            edited: None,
            has_secret: false,
            translator: Translator::default(),
        }
    }
}

#[cfg(feature = "conversation")]
impl<S: CardSet> From<Shown<'_, S>> for View {
    fn from(card: Shown<'_, S>) -> Self {
        match card {
            Shown::Card(card) => Self::of(card),
            Shown::Approval(card) => Self::of(card),
            Shown::Outdated(card) => match Self::of_untyped(&card.envelope) {
                view @ Self { state: State::Answered | State::Closed, .. } => view,
                view => Self {
                    state: State::Closed,
                    outcome: vec![Block::Note(Phrase::Outdated)],
                    ..view
                },
            },
        }
    }
}
