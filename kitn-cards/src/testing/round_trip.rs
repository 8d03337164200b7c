//! A card's way from the model to the browser and the store, as one assertion.

use std::any::Any;
use std::fmt::{Debug, Display};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::reply::arguments;
use crate::read::json::Json;
use crate::read::{Serialized, open};
use crate::schema::Audience;
use crate::{Card, CardEnvelope, CardThread, Reader};

/// Asserts that a card is valid, and comes back equal from a tool call, an envelope and a stored
/// thread. A call is not expected to keep server fields, nor an envelope
/// [`ServerOnly`](crate::ServerOnly) values.
///
/// ```
/// use kitn_cards::builtin::{Action, Confirm};
///
/// kitn_cards::testing::assert_round_trip(&Confirm::new([Action::new("go", "Go")]));
/// ```
///
/// # Panics
///
/// If it does not, with the step that failed and the issues or both values.
#[track_caller]
pub fn assert_round_trip<C: Card + PartialEq + Debug>(card: &C) {
    assert_round_trip_with(card, &());
}

/// [`assert_round_trip`], for a card whose checks take the app's context.
#[track_caller]
pub fn assert_round_trip_with<C: Card + PartialEq + Debug>(card: &C, context: &impl Any) {
    if let Err(failure) = round_trip(card, context) {
        panic!("the {} card {failure}", C::TYPE);
    }
}

fn round_trip<C: Card + PartialEq + Debug>(card: &C, context: &impl Any) -> Result<(), String> {
    let step = Step("does not survive being written and read");
    let copy = |audience| step.open::<C>(step.ok(Serialized::of(card, audience))?.json);
    let envelope = CardEnvelope::new("1", copy(Audience::Server)?);
    Step("is not valid").ok(envelope.validate_with(context))?;
    step.same(card, &envelope.data)?;

    let step = Step("does not survive a tool call");
    let text = |card: &C| step.ok(serde_json::to_string(&step.ok(arguments(card))?.root()));
    let (reader, sent) = (Reader::new().context(context).repairs(false), text(card)?);
    let read: C = step.ok(reader.erased().read(C::TYPE, (&sent).into()).valid())?;
    // Equal text is not needed, since a hash set's order varies.
    if text(&read)? != sent {
        step.same(&step.open(step.ok(arguments(card))?)?, &read)?;
    }

    let step = Step("does not survive an envelope");
    step.same(&copy(Audience::Browser)?, &step.through_json(&envelope)?.data)?;

    let (step, mut thread) = (Step("does not survive a stored thread"), CardThread::new());
    step.ok(thread.upsert_with(envelope, context))?;
    let stored = step.through_json(&thread)?;
    step.ok(stored.outdated().next().map_or(Ok(()), |card| Err(format!("{card:#?}"))))?;
    step.same(card, &step.ok(stored.get("1").ok_or("it is gone"))?.data)
}

/// What is said of the card if this step fails.
#[derive(Clone, Copy)]
struct Step(&'static str);

impl Step {
    fn ok<T>(self, result: Result<T, impl Display>) -> Result<T, String> {
        result.map_err(|error| format!("{}:\n{error}", self.0))
    }

    fn open<C: Card>(self, json: Json) -> Result<C, String> {
        self.ok(open(json).held())
    }

    fn through_json<T: Serialize + DeserializeOwned>(self, value: &T) -> Result<T, String> {
        self.ok(serde_json::to_string(value).and_then(|json| serde_json::from_str(&json)))
    }

    fn same<C: PartialEq + Debug>(self, before: &C, after: &C) -> Result<(), String> {
        if before == after {
            return Ok(());
        }
        self.ok(Err(format_args!("before: {before:#?}\nafter: {after:#?}")))
    }
}
