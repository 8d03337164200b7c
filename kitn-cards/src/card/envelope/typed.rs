//! From an untyped envelope to a typed one.

use std::any::Any;

use super::data::STORABLE;
use super::wire::open_data;
use super::{CardEnvelope, validate_card};
use crate::card::set::{build, no_longer_a_card, read_member};
use crate::card::version::{NodeOfVersion, VersionedNode};
use crate::read::json::Json;
use crate::read::{Options, Plan, UNLIMITED, check_json};
use crate::schema::data::Context;
use crate::{CardSet, Issues, Reader, Tier};

impl CardEnvelope {
    /// The same envelope with its data as one of `S`'s cards, if it keeps that card's rules. It
    /// keeps its id, title and resolution, and a thread still knows its call.
    ///
    /// Data of an earlier version is upgraded, which counts as a revision. An envelope from
    /// [`untyped`](Self::untyped) is of the current version, and one from
    /// [`card_from_tool_call`](crate::card_from_tool_call) is read as a tool call, so it cannot set
    /// a server field.
    ///
    /// ```
    /// use kitn_cards::CardEnvelope;
    /// use kitn_cards::builtin::Link;
    /// use serde_json::json;
    ///
    /// let link = |url| CardEnvelope::untyped("link", "1", json!({"url": url}));
    /// assert_eq!(link("https://example.com").into_typed::<Link>()?.data.url, "https://example.com");
    /// assert!(link("javascript:alert(1)").into_typed::<Link>().is_err());
    /// # Ok::<(), kitn_cards::Issues>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `S` has no card of this type and version, or the data breaks that card's rules.
    pub fn into_typed<S: CardSet>(self) -> Result<CardEnvelope<S>, Issues> {
        self.into_typed_given(Context::Missing)
    }

    /// [`into_typed`](Self::into_typed), for a card whose checks take the app's context.
    ///
    /// # Errors
    ///
    /// As for [`into_typed`](Self::into_typed).
    pub fn into_typed_with<S: CardSet>(
        self,
        context: &impl Any,
    ) -> Result<CardEnvelope<S>, Issues> {
        self.into_typed_given(Context::Given(context))
    }

    fn into_typed_given<S: CardSet>(self, context: Context<'_>) -> Result<CardEnvelope<S>, Issues> {
        let contract = build::<S, _>(&self.card_type, NodeOfVersion(self.version)).flatten();
        let contract = contract.ok_or_else(|| no_longer_a_card(&self.card_type))?;
        let typed = if self.is_unchecked {
            self.as_call(context)?
        } else {
            self.as_card(contract, context)?
        };
        let Self { id, title, resolution, revision, call, has_soft_issues, mut repairs, .. } = self;
        repairs.extend(typed.repairs);
        Ok(CardEnvelope {
            id,
            title,
            resolution,
            revision,
            call,
            has_soft_issues,
            repairs,
            ..typed
        }
        .upgraded_from(contract.0))
    }

    fn as_call<S: CardSet>(&self, context: Context<'_>) -> Result<CardEnvelope<S>, Issues> {
        let Reader { limits, options, .. } = Reader::new();
        let reader = Reader { limits, options, context };
        let mut outcome = read_member(&self.card_type, (&self.data).into(), &reader);
        let repairs = std::mem::take(&mut outcome.repairs);
        Ok(CardEnvelope::read(&self.card_type, String::new(), outcome.valid()?, repairs))
    }

    fn as_card<S: CardSet>(
        &self,
        (version, node): VersionedNode,
        context: Context<'_>,
    ) -> Result<CardEnvelope<S>, Issues> {
        let json = || Ok::<_, Issues>(Json::from_value(&self.data, UNLIMITED.depth)?);
        // Opening is lenient: it would round a number, and take a `ServerOnly` value.
        if let Some(node) = node {
            self.tolerate_soft(Issues(
                check_json(Plan::of(node), json()?, Options::EXACT, &STORABLE).issues,
            ))?;
        }
        let (data, leftovers) = open_data(&self.card_type, version, json()?, json)?;
        let typed = CardEnvelope { leftovers, ..CardEnvelope::new("", data) };
        validate_card(&typed.data, context).or_else(|issues| self.tolerate_soft(issues))?;
        Ok(typed)
    }

    /// Soft issues that the app has chosen to draw do not count, as in a thread.
    fn tolerate_soft(&self, issues: Issues) -> Result<(), Issues> {
        let passes = issues.is_empty() || (self.has_soft_issues && issues.tier() == Tier::Soft);
        if passes { Ok(()) } else { Err(issues) }
    }
}
