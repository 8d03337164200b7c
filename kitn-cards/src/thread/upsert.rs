//! Adding and revising a thread's cards.

use std::any::Any;
use std::fmt;

use super::CardThread;
use super::entry::{Call, Entry, StoredData};
use crate::base::digest::digest;
use crate::base::issue::excerpt;
use crate::card::call::CallKey;
use crate::card::envelope::redacted;
use crate::read::Serialized;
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
    ///
    /// # Errors
    ///
    /// As for [`upsert`](Self::upsert).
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
        let invalid = |issues| refuse(UpsertErrorKind::Invalid(issues));
        let written = write_for_store(&card).map_err(invalid)?;
        let known = known.map(|at| (at, text_of(&written.json)));
        let stored = storable(&card, written, check).map_err(invalid)?;
        let new_digest = call.map(|_| fingerprint(&stored, card.title.as_deref()));
        let at = match known {
            None => self.add(card, stored, call.zip(new_digest)),
            Some((at, text)) => {
                let entry = &mut self.cards[at];
                let is_repeat = new_digest.is_some()
                    && (entry.call.as_ref().is_none_or(|call| Some(call.last) == new_digest)
                        || is_unfilled(&card, &stored, entry));
                // Without its turn, a repeat may be a new call that happens to be identical, and
                // the model must not be left waiting for its answer.
                let knows_turn = call.is_some_and(|call| call.is_exact);
                if !is_repeat || (entry.is_final() && !knows_turn) {
                    card.id.clone_from(&id);
                    revise(entry, card, stored, &text).map_err(refuse)?;
                    if let (Some(call), Some(new_digest)) = (&mut entry.call, new_digest) {
                        call.last = new_digest;
                    }
                } else if !knows_turn {
                    entry.set_resolution(None);
                }
                at
            }
        };
        self.cards[at].card.as_ref().map_err(|outdated| invalid(outdated.issues.clone()))
    }

    /// The position of the card that this one repeats or revises.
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

/// Writes the card's data with its `ServerOnly` values, if the card will open again.
fn write_for_store<S: EnvelopeData>(card: &CardEnvelope<S>) -> Result<Serialized, Issues> {
    if card.id.is_empty() || card.card_type().is_empty() {
        return Err(Issue::hard("a card needs an id and a type").into());
    }
    if let Some(resolution) = &card.resolution {
        let json = write(resolution).map_err(Issue::unwritable)?;
        json.check_depth(UNLIMITED.depth)?;
        crate::read::open::<CardResolution>(json).held()?;
    }
    let whole = S::write_data(&card.data, Audience::Server).map_err(Issue::unwritable)?;
    whole.json.check_depth(crate::Limits::DEFAULT.depth)?;
    Ok(whole)
}

/// What is to be stored of the card's data, if that is valid.
fn storable<S: EnvelopeData>(
    card: &CardEnvelope<S>,
    whole: Serialized,
    check: impl FnOnce(&CardEnvelope<S>, Json) -> Vec<Issue>,
) -> Result<StoredData, Issues> {
    // The clones are kept, because they have no spare capacity.
    let (data, kept) = match whole.has_private {
        true => (card.data_json(), Some(Box::new(whole.json.clone()))),
        false => (card.with_leftovers(whole.json.clone()), None),
    };
    let mut issues = check(card, whole.json);
    issues.retain(|issue| !(card.has_soft_issues && issue.tier == Tier::Soft));
    let data = data.map_err(Issue::unwritable)?;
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
    digest(&[&text_of(stored.for_server()), title.unwrap_or_default().as_bytes()])
}

/// Data is compared as text, because the order of a form's fields is part of what the user sees.
fn text_of(json: &Json) -> Vec<u8> {
    serde_json::to_vec(&json.root()).unwrap_or_default()
}

/// `text` is the new data, as the server writes it.
fn revise<S: EnvelopeData>(
    entry: &mut Entry<S>,
    mut card: CardEnvelope<S>,
    mut stored: StoredData,
    text: &[u8],
) -> Result<(), UpsertErrorKind> {
    let (card_type, title, revision) = match &entry.card {
        Ok(known) => (known.card_type(), &known.title, known.revision),
        // A release that could upgrade it has shown it under a later number.
        Err(known) => {
            let upgrades = card.version().saturating_sub(entry.stored.version);
            let known = &known.envelope;
            (known.card_type(), &known.title, known.revision.saturating_add(upgrades))
        }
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
        (&known.title, known.version()) == (&card.title, card.version())
            && S::write_data(&known.data, Audience::Server)
                .is_ok_and(|it| text_of(&it.json) == text)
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
