//! Cards that are known only at run time.

mod entry;
mod error;
mod require;
mod stored;
mod subset;
mod validator;

use std::fmt;

use bumpalo::Bump;
use serde_json::Value;

pub use error::RegistryError;
pub use require::Require;
pub(crate) use stored::VersionedData;
pub use subset::check_subset;
pub use validator::Validator;

use crate::Issue;
use crate::base::names::meant_card_type;
use crate::builtin::BuiltinCard;
use crate::card::call::ReadCard;
use crate::card::catalog::{Catalog, DraftPlan};
use crate::card::set::{CardBuilder, build, no_longer_a_card, unknown_card};
use crate::project::{BudgetOptions, Findings, ToolListBuilder, schema_text};
use crate::provider::{Budget, Provider, Target};
use crate::read::{Options, Outcome};
use crate::schema::{Audience, CardSpec};
use crate::{
    AnswerError, Arguments, Card, CardEnvelope, CardSet, Finding, InvalidCard, Issues, Reader,
    StrictError, ToolList,
};
use entry::Entry;
use stored::Behaviour;

/// Derived cards and JSON Schema documents, side by side. It gives the same tools, envelopes and
/// issues as a [`CardSet`], with the data as a `Value`.
///
/// Adding a card of a type that is there already replaces it, in its place.
///
/// ```
/// use kitn_cards::Registry;
/// use kitn_cards::provider::OpenAi;
/// use serde_json::json;
///
/// let mut registry = Registry::builtin();
/// registry.select(["confirm", "link"])?;
/// registry.add_schema("gauge", json!({"type": "object", "properties": {"level": {"type": "integer"}}}))?;
/// registry.describe("gauge", "Show how full something is.")?;
/// assert_eq!(registry.tools::<OpenAi>()?.iter().len(), 3);
///
/// let envelope = registry.tool_call("kai_gauge", r#"{"level":"7"}"#, "call_1").unwrap()?;
/// assert_eq!(envelope.data, json!({"level": 7}));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Needs the default feature `registry`.
#[derive(Default, Clone)]
pub struct Registry {
    entries: Vec<Entry>,
    /// Those that a set keeps readable without offering them.
    retired: Vec<Entry>,
    budget_options: BudgetOptions,
    reader: Reader,
}

impl Registry {
    /// With no cards.
    pub fn new() -> Self {
        Self::default()
    }

    /// With the seven built-in cards.
    pub fn builtin() -> Self {
        let mut registry = Self::new();
        registry.add::<BuiltinCard>();
        registry
    }

    /// Adds a derived card, or each card of a set along with what the set says about strict mode.
    pub fn add<S: CardSet>(&mut self) -> &mut Self {
        struct ToEntry(&'static CardSpec<'static>);

        impl<S> CardBuilder<S> for ToEntry {
            type Output = Entry;

            fn card<C: Card>(self, _: impl FnOnce(C) -> S) -> Entry {
                Entry::derived::<C>(self.0)
            }
        }

        const {
            let is_of_tools = matches!(S::CARDS, [CardSpec { is_tool: true, .. }, ..]);
            assert!(!is_of_tools, "a registry holds cards: put tools in an `Offer`");
        }
        let entry = |spec: &'static CardSpec<'_>| build::<S, _>(spec.card_type, ToEntry(spec));
        S::CARDS.iter().filter_map(entry).for_each(|entry| self.insert(entry));
        self.retired.extend(S::RETIRED.iter().filter_map(entry));
        self.budget_options.limits = S::BUDGET_OPTIONS.limits.or(self.budget_options.limits);
        self.reserve(self.budget_options.reserved.plus(S::BUDGET_OPTIONS.reserved))
    }

    /// Adds a card whose data follows a JSON Schema document, which is read as draft 2020-12.
    ///
    /// It cannot replace a derived card that has check functions or an answer, which would be lost.
    ///
    /// # Errors
    ///
    /// If providers would refuse the type as a name, the schema cannot be used, or it would replace
    /// such a card.
    pub fn add_schema(
        &mut self,
        card_type: &str,
        schema: Value,
    ) -> Result<&mut Self, RegistryError> {
        if self.find(card_type).is_some_and(|known| known.has_code) {
            return Err(RegistryError::WouldDropChecks(card_type.to_owned()));
        }
        self.insert(Entry::document(card_type, &schema)?);
        Ok(self)
    }

    /// Keeps only these cards, in this order.
    ///
    /// # Errors
    ///
    /// If one of them is not in the registry. Nothing changes then.
    pub fn select<'a>(
        &mut self,
        card_types: impl IntoIterator<Item = &'a str>,
    ) -> Result<&mut Self, RegistryError> {
        let kept = card_types
            .into_iter()
            .map(|name| self.entry(name).map(|_| name))
            .collect::<Result<Vec<_>, _>>()?;
        let place = |entry: &Entry| kept.iter().position(|name| *name == entry.card_type);
        self.entries.retain(|entry| place(entry).is_some());
        self.entries.sort_by_key(place);
        Ok(self)
    }

    /// Replaces what the model is told that a card is for.
    ///
    /// # Errors
    ///
    /// If there is no such card.
    pub fn describe(
        &mut self,
        card_type: &str,
        description: impl Into<String>,
    ) -> Result<&mut Self, RegistryError> {
        self.entry(card_type)?.description = Some(description.into());
        Ok(self)
    }

    /// Narrows a card.
    ///
    /// # Errors
    ///
    /// If there is no such card, or the requirement does not fit it.
    pub fn require(
        &mut self,
        card_type: &str,
        require: Require,
    ) -> Result<&mut Self, RegistryError> {
        self.entry(card_type)?.require(require)?;
        Ok(self)
    }

    /// Sends a card without `strict`, whatever the mode.
    ///
    /// # Errors
    ///
    /// If there is no such card.
    pub fn non_strict(&mut self, card_type: &str) -> Result<&mut Self, RegistryError> {
        self.entry(card_type)?.strict = false;
        Ok(self)
    }

    /// Keeps this much of a request's budget for the app's own strict tools.
    pub fn reserve(&mut self, reserved: Budget) -> &mut Self {
        self.budget_options.reserved = reserved;
        self
    }

    /// Replaces the provider's limits on a request, for a model that allows more.
    pub fn limits(&mut self, limits: Budget) -> &mut Self {
        self.budget_options.limits = Some(limits);
        self
    }

    /// Sets the options that calls are read with.
    pub fn reader(&mut self, reader: Reader) -> &mut Self {
        self.reader = reader;
        self
    }

    /// The type of each card, in order.
    pub fn types(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.iter().map(|entry| &*entry.card_type)
    }

    /// The JSON Schema that a card's data is held to, with any narrowing.
    ///
    /// # Errors
    ///
    /// [`RegistryError::UnknownCard`] if there is no such card, and [`RegistryError::BadSchema`] if
    /// its schema cannot be written in full, as when it is over 64 levels deep.
    pub fn schema(&self, card_type: &str) -> Result<String, RegistryError> {
        let entry =
            self.find(card_type).ok_or_else(|| RegistryError::UnknownCard(card_type.to_owned()))?;
        schema_text(entry.spec(&Bump::new()).node).map_err(RegistryError::schema)
    }

    /// The tool definitions. They are made anew on each call, so keep the result.
    ///
    /// # Errors
    ///
    /// If the cards do not fit `P`, alone or together.
    pub fn tools<P: Provider>(&self) -> Result<ToolList, Box<StrictError>> {
        self.tools_for(P::TARGET)
    }

    /// [`tools`](Self::tools), for a provider that is chosen at run time.
    ///
    /// # Errors
    ///
    /// As for [`tools`](Self::tools).
    pub fn tools_for(&self, target: Target) -> Result<ToolList, Box<StrictError>> {
        let mut request = ToolListBuilder::new(target, self.budget_options);
        self.entries.iter().for_each(|entry| request.add(&entry.spec(&Bump::new())));
        request.finish()
    }

    /// What [`Self::tools`] moves into descriptions or encodes. Reading still enforces all of it.
    pub fn relaxations<P: Provider>(&self) -> Vec<Finding> {
        self.relaxations_for(P::TARGET)
    }

    /// [`relaxations`](Self::relaxations), for a provider that is chosen at run time.
    pub fn relaxations_for(&self, target: Target) -> Vec<Finding> {
        let found = |entry: &Entry| {
            Findings::in_tool(&entry.spec(&Bump::new()), target.strict_if(entry.strict))
        };
        self.entries.iter().flat_map(|entry| found(entry).relaxations).collect()
    }

    /// Reads a model's tool call, as [`CardSet::from_tool_call`] does.
    ///
    /// # Errors
    ///
    /// As for [`CardSet::from_tool_call`].
    pub fn tool_call<'a>(
        &self,
        name: &str,
        arguments: impl Into<Arguments<'a>>,
        id: &str,
    ) -> Option<Result<CardEnvelope, InvalidCard>> {
        let ((card_type, is_repaired), arguments) = (self.meant(name)?, arguments.into());
        let mut outcome = self.read(card_type, arguments, self.reader.options);
        is_repaired.then(|| outcome.note_repaired_name());
        let version = self.find(card_type).map_or(1, |entry| entry.behaviour.version);
        let mut read = self.reader.conclude(outcome, card_type, arguments, id);
        match &mut read {
            Ok(card) => card.version = Some(version),
            Err(invalid) => invalid.set_version(version),
        }
        Some(read)
    }

    /// Checks a card's data exactly, with no repairs.
    ///
    /// # Errors
    ///
    /// If there is no such card, or the data is not JSON or breaks its rules.
    pub fn validate<'a>(
        &self,
        card_type: &str,
        data: impl Into<Arguments<'a>>,
    ) -> Result<(), Issues> {
        let issues = self.read(card_type, data.into(), Options::EXACT).issues;
        Issues::into_result(issues)
    }

    /// What keeps a card out of a thread. One that does not say its version gets the registry's.
    pub(crate) fn admit(&self, card: &mut CardEnvelope) -> Vec<Issue> {
        let current = self.find(card.card_type()).map_or(1, |entry| entry.behaviour.version);
        let own = *card.version.get_or_insert(current);
        if own != current {
            return vec![Issue::hard(format!(
                "is of version {own}, and the card is now of version {current}"
            ))];
        }
        let audience = if card.is_unchecked { Audience::Model } else { Audience::Browser };
        let options = Options { audience, ..Options::EXACT };
        self.read(card.card_type(), (&card.data).into(), options).issues
    }

    /// For a stored card, whose type may be retired or gone.
    pub(crate) fn behaviour(&self, card_type: &str) -> Result<Behaviour, AnswerError> {
        let entry =
            self.entries.iter().chain(&self.retired).find(|entry| entry.card_type == card_type);
        entry
            .map(|entry| entry.behaviour)
            .ok_or_else(|| AnswerError::Outdated(no_longer_a_card(card_type).into()))
    }

    fn meant<'a>(&'a self, name: &'a str) -> Option<(&'a str, bool)> {
        let offered = self.entries.iter().map(|entry| &*entry.card_type);
        meant_card_type(name, offered, self.reader.options.repairs)
    }

    fn find(&self, card_type: &str) -> Option<&Entry> {
        self.entries.iter().find(|entry| entry.card_type == card_type)
    }

    fn read(&self, card_type: &str, arguments: Arguments<'_>, options: Options) -> Outcome<Value> {
        match self.find(card_type) {
            Some(entry) => entry.read(arguments, options, &self.reader.limits),
            None => Outcome::refused(unknown_card(card_type, &mut self.types())),
        }
    }

    fn entry(&mut self, card_type: &str) -> Result<&mut Entry, RegistryError> {
        let found = self.entries.iter_mut().find(|entry| entry.card_type == card_type);
        found.ok_or_else(|| RegistryError::UnknownCard(card_type.to_owned()))
    }

    fn insert(&mut self, entry: Entry) {
        match self.entry(&entry.card_type) {
            Ok(known) => *known = entry,
            Err(_) => self.entries.push(entry),
        }
    }
}

impl Catalog for Registry {
    type Card = Value;

    fn project(&self, target: Target) -> Result<ToolList, Box<StrictError>> {
        self.tools_for(target)
    }

    fn read_call(&self, name: &str, arguments: Arguments<'_>, id: &str) -> Option<ReadCard<Value>> {
        self.tool_call(name, arguments, id)
    }

    fn draft_plan(&self, name: &str) -> Option<DraftPlan<'_>> {
        let (entry, limits) = (self.find(self.meant(name)?.0)?, self.reader.limits);
        Some(DraftPlan { card_type: &entry.card_type, plan: entry.draft_plan(), limits })
    }
}

impl fmt::Debug for Registry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Registry").field(&Vec::from_iter(self.types())).finish()
    }
}
