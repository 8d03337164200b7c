//! A thread's cards, as a registry judges their events.

use serde_json::Value;

use crate::card::answer::Acceptance;
use crate::card::version::open_version;
use crate::read::json::Json;
use crate::read::write_value;
use crate::schema::data::Context;
use crate::{AnswerError, Card, EventKind};

/// A card's stored data, and the version that it follows.
pub(crate) type VersionedData = (u32, Json);

/// What a card's type does with stored data.
#[derive(Clone, Copy)]
pub(crate) struct Behaviour {
    pub(crate) version: u32,
    pub(crate) accept: fn(VersionedData, &EventKind, Context<'_>) -> Acceptance<Value>,
    pub(crate) may_be_dismissed: fn(VersionedData) -> Result<bool, AnswerError>,
}

impl Behaviour {
    /// A card that was added as a JSON Schema has no answer type.
    pub(super) const OF_DOCUMENT: Self = Self {
        version: 1,
        accept: |_, _, _| Err(AnswerError::NotAnAnswer),
        may_be_dismissed: |_| Ok(true),
    };

    pub(super) fn of<C: Card>() -> Self {
        let may_be_dismissed = |stored| Ok(C::may_be_dismissed(&open(stored)?));
        Self { version: C::VERSION, accept: accept::<C>, may_be_dismissed }
    }
}

fn open<C: Card>((version, data): VersionedData) -> Result<C, AnswerError> {
    open_version(version, data).held().map_err(AnswerError::Outdated)
}

fn accept<C: Card>(
    stored: VersionedData,
    event: &EventKind,
    context: Context<'_>,
) -> Acceptance<Value> {
    let accepted = C::accept_event(&open(stored)?, event, context)?;
    let answer = write_value(&accepted.answer)?;
    Ok(accepted.map(|_| answer))
}
