//! From a client's tool call to an envelope.

use std::borrow::Cow;

use serde_json::Value;

use crate::base::limits::is_within;
use crate::card::call::CallKey;
use crate::card::call::ReadCard;
use crate::read::Outcome;
use crate::{
    Arguments, Called, CardEnvelope, CardSet, EnvelopeData, InvalidCard, Issue, Keyword, Reader,
    ReaderContext, ToolSet,
};

/// A tool call in a client's own type. Import the trait, and call [`card`](Self::card).
///
/// Arguments that were cut off give an [`InvalidCard`], whatever the client salvaged from them.
///
/// A thread keeps apart two calls that share an id. A client says nothing of a call's turn, so
/// calls with the same id, name and arguments are one card until you say otherwise with
/// [`CardEnvelope::in_turn`].
pub trait ClientCall: Sealed {
    /// Reads the call as [`CardSet::from_tool_call`] does. `None` means that it is not a card's.
    ///
    /// # Errors
    ///
    /// As for [`CardSet::from_tool_call`], and if the call was cut off.
    fn card<S: CardSet>(&self) -> Option<Result<CardEnvelope<S>, InvalidCard<S>>> {
        self.card_with(&Reader::new())
    }

    /// [`card`](Self::card), with the reader's options.
    ///
    /// # Errors
    ///
    /// As for [`card`](Self::card).
    fn card_with<S: CardSet>(
        &self,
        reader: &Reader<impl ReaderContext>,
    ) -> Option<Result<CardEnvelope<S>, InvalidCard<S>>> {
        self.parts()?.read(reader, |name, arguments, id| reader.tool_call(name, arguments, id))
    }

    /// [`card`](Self::card), for the cards of an offer or a registry.
    ///
    /// # Errors
    ///
    /// As for [`card`](Self::card).
    #[cfg(feature = "offer")]
    fn card_in<C: crate::Catalog>(&self, catalog: &C) -> Option<ReadCard<C::Card>> {
        self.parts()?
            .read(&Reader::new(), |name, arguments, id| catalog.read_call(name, arguments, id))
    }

    /// Reads a call to one of the app's own tools, as [`Reader::tool`] does.
    ///
    /// # Errors
    ///
    /// As for [`Reader::tool`], and if the call was cut off.
    fn tool<T: ToolSet>(&self) -> Option<Result<Called<T>, InvalidCard>> {
        let parts = self.parts()?;
        Reader::new().tool(parts.name, parts.whole().unwrap_or(CUT_OFF), &parts.id)
    }

    /// [`tool`](Self::tool), for the tools of an offer.
    ///
    /// # Errors
    ///
    /// As for [`tool`](Self::tool).
    #[cfg(feature = "offer")]
    fn tool_in<C: CardSet, T: ToolSet>(
        &self,
        offer: &crate::Offer<C, T>,
    ) -> Option<Result<Called<T>, InvalidCard>> {
        let parts = self.parts()?;
        offer.tool(parts.name, parts.whole().unwrap_or(CUT_OFF), &parts.id)
    }
}

/// Every reader refuses it as cut off.
const CUT_OFF: Arguments<'_> = Arguments::Text("{");

pub(super) use sealed::{CallParts, Sealed, Sent};

mod sealed {
    use super::{Cow, Value};

    pub trait Sealed {
        /// `None` for anything but a function call.
        fn parts(&self) -> Option<CallParts<'_>>;
    }

    pub struct CallParts<'a> {
        pub name: &'a str,
        pub id: Cow<'a, str>,
        pub sent: Sent<'a>,
    }

    /// The arguments, and what the client knows of them.
    pub enum Sent<'a> {
        Text(&'a str),
        Value(Cow<'a, Value>),
        /// Text that the client failed to parse, or of a reply that ended badly. It may be whole.
        Doubtful(&'a str),
        /// Text of a call that the provider did not finish, even if it parses.
        Unfinished(&'a str),
    }
}

impl CallParts<'_> {
    /// The arguments, or the text of a call that was cut off.
    fn whole(&self) -> Result<Arguments<'_>, &str> {
        match self.sent {
            Sent::Unfinished(text) => Err(text),
            // It ended before its first byte, and must not be repaired into `{}`.
            Sent::Doubtful(text) if text.trim_ascii().is_empty() => Err(text),
            Sent::Text(text) | Sent::Doubtful(text) => Ok(Arguments::Text(text)),
            Sent::Value(ref value) => Ok(Arguments::Value(value)),
        }
    }

    fn read<T: EnvelopeData>(
        &self,
        reader: &Reader<impl ReaderContext>,
        tool_call: impl FnOnce(&str, Arguments<'_>, &str) -> Option<ReadCard<T>>,
    ) -> Option<ReadCard<T>> {
        let arguments = match self.whole() {
            Ok(arguments) => arguments,
            Err(text) => return self.cut_off(reader, text, tool_call),
        };
        let read = tool_call(self.name, arguments, &self.id)?;
        let text = match arguments {
            Arguments::Text(text) => Cow::Borrowed(text),
            Arguments::Value(value) if read.is_ok() || is_within(value, reader.limits.depth) => {
                value.to_string().into()
            }
            _ => Cow::default(),
        };
        Some(CallKey::new(None, &self.id, self.name, &text).mark(read))
    }

    fn cut_off<T: EnvelopeData>(
        &self,
        reader: &Reader<impl ReaderContext>,
        text: &str,
        tool_call: impl FnOnce(&str, Arguments<'_>, &str) -> Option<ReadCard<T>>,
    ) -> Option<ReadCard<T>> {
        // Only the cards on offer can say which of them the name means.
        let named = tool_call(self.name, CUT_OFF, &self.id)?.err()?;
        let card_type = named.card_type();
        let issue = Issue::of(Keyword::Syntax, "the call was cut off before it ended");
        Some(reader.conclude(Outcome::refused(issue), card_type, text.into(), &self.id))
    }
}
