//! Adding and revising a thread's cards.

use std::any::Any;
use std::fmt;

use super::CardThread;
use super::entry::{Call, Entry, StoredData};
use crate::base::digest::digest;
use crate::base::issue::excerpt;
use crate::card::call::CallKey;
use crate::card::envelope::redacted;
use crate::read::json::Json;
use crate::read::{Options, Plan, Source, UNLIMITED, check_json, write};
use crate::schema::Audience;
use crate::schema::data::Context;
use crate::{CardEnvelope, CardResolution, EnvelopeData, Issue, Issues, Tier};

/// Why [`CardThread::upsert`] refused a card. The thread is as it was.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct UpsertError {
    /// The card's id.
    pub id: String,
    /// The reason.
    pub kind: UpsertErrorKind,
}

/// The reason for an [`UpsertError`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum UpsertErrorKind {
    /// The card of its id is answered or expired, and stays as the user saw it.
    CardClosed,
    /// The card of its id has this type, and a revision cannot change that.
    OtherType(String),
    /// It breaks its rules, or could not be stored and opened again.
    Invalid(Issues),
}

impl fmt::Display for UpsertError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the card {} ", excerpt(&self.id))?;
        match &self.kind {
            UpsertErrorKind::CardClosed => {
                f.write_str("is answered or expired, and cannot be revised")
            }
            UpsertErrorKind::OtherType(known) => {
                write!(f, "is a {} card, and a revision cannot change that", excerpt(known))
            }
            UpsertErrorKind::Invalid(issues) => write!(f, "is invalid: {}", issues.summary(10)),
        }
    }
}

impl std::error::Error for UpsertError {}

type Upserted<'t, S> = Result<&'t CardEnvelope<S>, UpsertError>;

impl<S: EnvelopeData> CardThread<S> {
    /// Adds a card or revises one, and gives the card as it is now. **Send that to the browser**,
    /// since its id and revision may differ from those given.
    ///
    /// - A card from a call of a `Turn` or an adapter is a new card. It keeps the call's id unless
    ///   that is taken. The same call again is the same card.
    /// - Any other card revises the one of its id, if there is one. A revision gets the next number,
    ///   and keeps the title and the dismissal that it does not replace.
    ///
    /// # Errors
    ///
    /// If the card is invalid, or would revise one that is closed or of another type.
    pub fn upsert(&mut self, card: CardEnvelope<S>) -> Upserted<'_, S> {
        self.upsert_given(card, Context::Missing)
    }

    /// [`upsert`](Self::upsert), for a card whose checks take the app's context.
    pub fn upsert_with(&mut self, card: CardEnvelope<S>, context: &impl Any) -> Upserted<'_, S> {
        self.upsert_given(card, Context::Given(context))
    }

    pub(crate) fn upsert_given(
        &mut self,
        card: CardEnvelope<S>,
        context: Context<'_>,
    ) -> Upserted<'_, S> {
        self.upsert_by(card, |card, json| S::issues_of(&card.data, json, context))
    }

    pub(super) fn upsert_by(
        &mut self,
        mut card: CardEnvelope<S>,
        check: impl FnOnce(&CardEnvelope<S>, Json) -> Vec<Issue>,
    ) -> Upserted<'_, S> {
        let call = card.call.take().filter(|call| call.is_of(&card.id));
        let known = self.position(&card, call);
        let id =
            known.and_then(|at| self.cards.get_index(at)).map_or(&card.id, |(id, _)| id).clone();
        let refuse = |kind| UpsertError { id: id.clone(), kind };
        let stored =
            storable(&card, check).map_err(|issues| refuse(UpsertErrorKind::Invalid(issues)))?;
        let print = call.map(|_| fingerprint(&stored, card.title.as_deref()));
        let at = match known {
            None => self.add(card, stored, call.zip(print)),
            Some(at) => {
                let entry = &mut self.cards[at];
                let is_repeat = print.is_some()
                    && (entry.call.as_ref().is_none_or(|call| Some(call.last) == print)
                        || is_unfilled(&card, &stored, entry));
                // Without its turn, a repeat may be a new call that happens to be identical, and
                // the model must not be left waiting for its answer.
                let is_sure = call.is_some_and(|call| call.is_exact);
                if !is_repeat || (entry.is_final() && !is_sure) {
                    card.id.clone_from(&id);
                    revise(entry, card, stored).map_err(refuse)?;
                    if let (Some(call), Some(print)) = (&mut entry.call, print) {
                        call.last = print;
                    }
                } else if !is_sure {
                    entry.set_resolution(None);
                }
                at
            }
        };
        self.cards[at]
            .card
            .as_ref()
            .map_err(|outdated| refuse(UpsertErrorKind::Invalid(outdated.issues.clone())))
    }

    /// The card that this one is again, or revises.
    fn position(&self, card: &CardEnvelope<S>, call: Option<CallKey>) -> Option<usize> {
        let Some(call) = call else { return self.cards.get_index_of(&card.id) };
        self.calls.get(&call.key).copied().or_else(|| {
            // The first format did not store which call a card came from.
            let (at, _, entry) = self.cards.get_full(&card.id).filter(|_| !call.is_exact)?;
            let known = entry.card.as_ref().ok().filter(|_| entry.call.is_none())?;
            let is_same = known.card_type() == card.card_type()
                && known.data_json().ok()?.root() == card.data_json().ok()?.root();
            is_same.then_some(at)
        })
    }

    fn add(
        &mut self,
        mut card: CardEnvelope<S>,
        stored: StoredData,
        call: Option<(CallKey, u64)>,
    ) -> usize {
        let call = call.map(|(CallKey { key, .. }, last)| {
            self.calls.insert(key, self.cards.len());
            let (id, count) = self.free_id(&card.id);
            let id = (count > 1).then(|| std::mem::replace(&mut card.id, id));
            self.reused.extend(id.clone().map(|id| (id, count)));
            Call { key, last, id }
        });
        self.cards
            .insert_full(card.id.clone(), Entry { card: Ok(card), stored, call, event: None })
            .0
    }
}

impl<S> CardThread<S> {
    /// The id for a new card from a call of this id, and which use of the call's id it is.
    pub(crate) fn free_id(&self, call_id: &str) -> (String, usize) {
        let mut free = (call_id.to_owned(), 1);
        while self.cards.contains_key(&free.0) {
            let count = free.1.max(self.reused.get(call_id).copied().unwrap_or(1)) + 1;
            free = (format!("{call_id}_{count}"), count);
        }
        free
    }
}

/// The card's data as it is to be stored, if the card is valid and will open again.
fn storable<S: EnvelopeData>(
    card: &CardEnvelope<S>,
    check: impl FnOnce(&CardEnvelope<S>, Json) -> Vec<Issue>,
) -> Result<StoredData, Issues> {
    let unwritable = |error: serde_json::Error| Issue::hard(error.to_string());
    if card.id.is_empty() || card.card_type().is_empty() {
        return Err(Issue::hard("a card needs an id and a type").into());
    }
    if let Some(resolution) = &card.resolution {
        let json = write(resolution).map_err(unwritable)?;
        json.check_depth(UNLIMITED.depth)?;
        crate::read::open::<CardResolution>(json).held()?;
    }
    let whole = S::write_data(&card.data, Audience::Server).map_err(unwritable)?;
    whole.json.check_depth(crate::Limits::DEFAULT.depth)?;
    // A clone has no spare room.
    let (data, kept) = match whole.has_private {
        true => (card.data_json(), Some(Box::new(whole.json.clone()))),
        false => (card.with_leftovers(whole.json.clone()), None),
    };
    let mut issues = check(card, whole.json);
    issues.retain(|issue| !(card.has_soft_issues && issue.tier == Tier::Soft));
    let data = data.map_err(unwritable)?;
    match kept {
        whole if issues.is_empty() => Ok(StoredData { version: card.version(), data, whole }),
        Some(_) => Err(redacted(Issues(issues), &data)),
        None => Err(Issues(issues)),
    }
}

/// Whether the card is the entry's, before the app filled in any server field.
fn is_unfilled<S: EnvelopeData>(
    card: &CardEnvelope<S>,
    own: &StoredData,
    entry: &Entry<S>,
) -> bool {
    let without_server_fields = |card: &CardEnvelope<S>| {
        let (contract, json) = (S::contract_of(&card.data)?, card.data_json().ok()?);
        let options = Options { audience: Audience::Model, ..Options::of(Source::Store) };
        let json = check_json(Plan::of(contract.node), json, options, &UNLIMITED).value?;
        let (data, _) = S::open_data(contract.card_type, contract.version, json).ok()?;
        S::write_data(&data, Audience::Browser).ok().map(|written| written.json)
    };
    let known = entry.card.as_ref().ok();
    let known = known.filter(|known| card.title.is_none() || card.title == known.title);
    own.whole.is_none()
        && known.and_then(without_server_fields).is_some_and(|it| it.root() == own.data.root())
}

fn fingerprint(stored: &StoredData, title: Option<&str>) -> u64 {
    let json = serde_json::to_vec(&stored.whole.as_deref().unwrap_or(&stored.data).root());
    digest(&[&json.unwrap_or_default(), title.unwrap_or_default().as_bytes()])
}

fn revise<S: EnvelopeData>(
    entry: &mut Entry<S>,
    mut card: CardEnvelope<S>,
    mut stored: StoredData,
) -> Result<(), UpsertErrorKind> {
    let (card_type, title, revision) = match &entry.card {
        Ok(known) => (known.card_type(), &known.title, known.revision),
        Err(known) => (known.envelope.card_type(), &known.envelope.title, known.envelope.revision),
    };
    if entry.is_final() {
        return Err(UpsertErrorKind::CardClosed);
    }
    if card_type != card.card_type() {
        return Err(UpsertErrorKind::OtherType(card_type.to_owned()));
    }
    card.title = card.title.or_else(|| title.clone());
    card.resolution = card.resolution.or_else(|| entry.resolution().cloned());
    let is_same = entry.card.as_ref().is_ok_and(|known| {
        // As text, because the order of a form's fields is part of what the user sees.
        let text = |card: &CardEnvelope<S>| {
            serde_json::to_vec(&S::write_data(&card.data, Audience::Server).ok()?.json.root()).ok()
        };
        (&known.title, known.version(), text(known)) == (&card.title, card.version(), text(&card))
    });
    if is_same {
        entry.set_resolution(card.resolution);
        return Ok(());
    }
    let invalid = |reason| Err(UpsertErrorKind::Invalid(Issue::hard(reason).into()));
    if matches!(
        card.resolution,
        Some(CardResolution::Action { .. } | CardResolution::Submit { .. })
    ) {
        return invalid("a revision cannot come with an answer, since nobody has seen it");
    }
    if !S::IS_TYPED && entry.stored.whole.is_some() {
        if entry.stored.data.root() != stored.data.root() {
            return invalid("has server-only values, so only its own type can revise its data");
        }
        stored.whole = entry.stored.whole.take();
    }
    card.revision = revision.saturating_add(1);
    (entry.card, entry.stored) = (Ok(card), stored);
    Ok(())
}
