//! From a client's tool call to an envelope.

use std::borrow::Cow;

use serde_json::Value;

use crate::base::limits::is_within;
use crate::card::call::CallKey;
use crate::read::Outcome;
use crate::{
    Arguments, CardEnvelope, CardSet, EnvelopeData, InvalidCard, Issue, Keyword, Reader,
    ReaderContext,
};

type Read<T> = Option<Result<CardEnvelope<T>, InvalidCard<T>>>;

/// A tool call in a client's own type. Import the trait, and call [`card`](Self::card).
///
/// Arguments that were cut off give an [`InvalidCard`], whatever the client salvaged from them.
///
/// A thread keeps apart two calls that share an id. A client says nothing of a call's turn, so calls
/// with the same id, name and arguments are one card until you say otherwise with
/// [`CardEnvelope::in_turn`].
pub trait ClientCall: Sealed {
    /// Reads the call as [`CardSet::from_tool_call`] does. `None` means that it is not a card's.
    fn card<S: CardSet>(&self) -> Option<Result<CardEnvelope<S>, InvalidCard<S>>> {
        self.card_with(&Reader::new())
    }

    /// [`card`](Self::card), with the reader's options.
    fn card_with<S: CardSet>(
        &self,
        reader: &Reader<impl ReaderContext>,
    ) -> Option<Result<CardEnvelope<S>, InvalidCard<S>>> {
        self.parts()?.read(reader, |name, arguments, id| reader.tool_call(name, arguments, id))
    }

    /// [`card`](Self::card), for a registry's cards. It needs the feature `registry`.
    #[cfg(feature = "registry")]
    fn card_in(&self, registry: &crate::Registry) -> Option<Result<CardEnvelope, InvalidCard>> {
        self.parts()?
            .read(&Reader::new(), |name, arguments, id| registry.tool_call(name, arguments, id))
    }
}

pub(super) use sealed::{Parts, Sealed, Sent};

mod sealed {
    use super::{Cow, Value};

    pub trait Sealed {
        /// `None` for anything but a function call.
        fn parts(&self) -> Option<Parts<'_>>;
    }

    pub struct Parts<'a> {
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

impl Parts<'_> {
    fn read<T: EnvelopeData>(
        &self,
        reader: &Reader<impl ReaderContext>,
        tool_call: impl FnOnce(&str, Arguments<'_>, &str) -> Read<T>,
    ) -> Read<T> {
        let arguments = match self.sent {
            Sent::Unfinished(text) => return self.cut_off(reader, text, tool_call),
            // It ended before its first byte, and must not be repaired into `{}`.
            Sent::Doubtful(text) if text.trim_ascii().is_empty() => {
                return self.cut_off(reader, text, tool_call);
            }
            Sent::Text(text) | Sent::Doubtful(text) => Arguments::Text(text),
            Sent::Value(ref value) => Arguments::Value(value),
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
        tool_call: impl FnOnce(&str, Arguments<'_>, &str) -> Read<T>,
    ) -> Read<T> {
        // Only the cards on offer can say which of them the name means.
        let named = tool_call(self.name, "{".into(), &self.id)?.err()?;
        let card_type = named.card_type();
        let issue = Issue::of(Keyword::Syntax, "the call was cut off before it ended");
        Some(reader.conclude(Outcome::refused(issue), card_type, text.into(), &self.id))
    }
}
