use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fields::Fields;
use super::limits::KEPT_DEPTH;
use crate::card::call::CallKey;
#[cfg(feature = "offer")]
use crate::card::call::ReadCard;
use crate::read::parse;
use crate::{Called, CardEnvelope, CardSet, InvalidCard, Limits, Reader, ReaderContext, ToolSet};

/// A finished call, to a card or to a tool of your own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct ToolCall {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) arguments: String,
    pub(super) invented_id: bool,
    /// OpenAI's custom tools take free text, and have shapes of their own.
    pub(super) custom: bool,
    /// What sat beside the call, such as its signature.
    pub(super) rest: Fields,
    #[serde(default)]
    pub(super) turn: TurnKey,
}

/// Tells a call's turn from every other, even an identical one. A turn that was stored before the
/// format had a version has none.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct TurnKey(pub(super) Option<String>);

/// The key is ignored, so that turns with the same content are equal.
impl PartialEq for TurnKey {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl ToolCall {
    pub(super) fn blank() -> Self {
        let (id, name, arguments, rest) = Default::default();
        Self { id, name, arguments, invented_id: false, custom: false, rest, turn: TurnKey(None) }
    }

    /// The id, which is never empty and is unique in the turn.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// Whether the id is ours, because the provider sent none or gave two calls the same one.
    pub fn has_invented_id(&self) -> bool {
        self.invented_id
    }

    /// The tool's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The arguments as JSON text: `{}` if there were none, and a JSON string for the free text of
    /// an OpenAI custom tool. They are not cut off, but a model can write malformed JSON.
    pub fn arguments(&self) -> &str {
        &self.arguments
    }

    /// Reads the call as [`CardSet::from_tool_call`] does. `None` means that it is not a card's.
    ///
    /// The envelope remembers its call, so a thread keeps it apart from other calls of the same id.
    ///
    /// # Errors
    ///
    /// As for [`CardSet::from_tool_call`].
    pub fn card<S: CardSet>(&self) -> Option<Result<CardEnvelope<S>, InvalidCard<S>>> {
        self.card_with(&Reader::new())
    }

    /// [`card`](Self::card), with the reader's options and context.
    ///
    /// # Errors
    ///
    /// As for [`card`](Self::card).
    pub fn card_with<S: CardSet>(
        &self,
        reader: &Reader<impl ReaderContext>,
    ) -> Option<Result<CardEnvelope<S>, InvalidCard<S>>> {
        reader.tool_call(&self.name, &self.arguments, &self.id).map(|read| self.key().mark(read))
    }

    fn key(&self) -> CallKey {
        CallKey::new(self.turn.0.as_deref(), &self.id, &self.name, &self.arguments)
    }

    /// [`card`](Self::card), for the cards of an offer or a registry.
    ///
    /// # Errors
    ///
    /// As for [`card`](Self::card).
    #[cfg(feature = "offer")]
    pub fn card_in<C: crate::Catalog>(&self, catalog: &C) -> Option<ReadCard<C::Card>> {
        let read = catalog.read_call(&self.name, (&self.arguments).into(), &self.id)?;
        Some(self.key().mark(read))
    }

    /// Reads a call to one of the app's own tools, as [`Reader::tool`] does. `None` means that it
    /// is not one of the set's.
    ///
    /// # Errors
    ///
    /// As for [`Reader::tool`].
    pub fn tool<T: ToolSet>(&self) -> Option<Result<Called<T>, InvalidCard>> {
        Reader::new().tool(&self.name, &self.arguments, &self.id)
    }

    /// [`tool`](Self::tool), for the tools of an offer.
    ///
    /// # Errors
    ///
    /// As for [`tool`](Self::tool).
    #[cfg(feature = "offer")]
    pub fn tool_in<C: CardSet, T: ToolSet>(
        &self,
        offer: &crate::Offer<C, T>,
    ) -> Option<Result<Called<T>, InvalidCard>> {
        offer.tool(&self.name, &self.arguments, &self.id)
    }

    /// The arguments to replay. Providers refuse all but an object, so they are repaired as the
    /// reader would, and anything else is wrapped.
    pub(super) fn input(&self) -> Value {
        let limits = Limits { depth: KEPT_DEPTH, ..Limits::DEFAULT };
        let repaired = |text: &str| {
            let json = parse(text.into(), Reader::new().options, &limits, &mut Vec::new());
            json.ok().map(|json| json.root().to_value())
        };
        let input = match repaired(&self.arguments) {
            Some(text) if self.custom => Some(json!({"input": text})),
            Some(Value::String(text)) => repaired(&text),
            Some(Value::Array(mut items)) if items.len() == 1 => items.pop(),
            input => input,
        };
        input
            .filter(Value::is_object)
            .unwrap_or_else(|| json!({"invalid_arguments": self.arguments}))
    }
}
