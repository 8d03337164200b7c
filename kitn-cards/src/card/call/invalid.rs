use std::fmt;

use serde_json::Value;

use super::CallKey;
use crate::base::issue::{abridged, excerpt};
use crate::base::limits::is_within;
use crate::read::{Outcome, unwrap};
use crate::{
    Arguments, CardEnvelope, CardEvent, EnvelopeData, EventKind, Issues, Keyword, Limits, Repair,
    Tier,
};

/// A call that broke the rules of its card, or of the app's own tool. It displays as every issue,
/// by path.
///
/// ```
/// use kitn_cards::builtin::Link;
/// use kitn_cards::{CardSet, Tier};
///
/// let invalid = Link::from_tool_call("kai_link", "{}", "1").unwrap().unwrap_err();
/// assert_eq!(invalid.tier(), Tier::Hard);
/// assert!(invalid.correction().contains("(root).url: is required"));
/// ```
pub struct InvalidCard<T = Value>(Box<Inner<T>>);

struct Inner<T> {
    card_type: String,
    id: String,
    sent: Sent,
    issues: Issues,
    repairs: Vec<Repair>,
    card: Option<T>,
    call: Option<CallKey>,
    /// For untyped data.
    version: u32,
    is_tool: bool,
}

/// Text is parsed only if somebody asks for the envelope.
#[derive(PartialEq)]
enum Sent {
    Text(String),
    Value(Value),
}

impl Sent {
    fn of(arguments: Arguments<'_>, limits: &Limits) -> Self {
        match arguments {
            Arguments::Text(text) if text.len() <= limits.bytes => Self::Text(text.to_owned()),
            Arguments::Bytes(bytes) if bytes.len() <= limits.bytes => {
                Self::Text(String::from_utf8_lossy(bytes).into_owned())
            }
            Arguments::Value(value) if is_within(value, limits.depth) => Self::Value(value.clone()),
            _ => Self::Value(Value::Null),
        }
    }
}

impl<T> InvalidCard<T> {
    #[cold]
    pub(crate) fn new(
        card_type: &str,
        id: String,
        arguments: Arguments<'_>,
        outcome: Outcome<T>,
        limits: &Limits,
    ) -> Self {
        let sent = Sent::of(arguments, limits);
        let Outcome { value: card, issues, repairs } = outcome;
        Self(Box::new(Inner {
            card_type: card_type.to_owned(),
            id,
            sent,
            issues: Issues(issues),
            repairs,
            card,
            call: None,
            version: 1,
            is_tool: false,
        }))
    }

    #[cfg(feature = "registry")]
    pub(crate) fn set_version(&mut self, version: u32) {
        self.0.version = version;
    }

    /// Makes the messages speak of one of the app's own tools.
    pub(crate) fn of_tool(mut self) -> Self {
        self.0.is_tool = true;
        self
    }

    pub(super) fn call_mut(&mut self) -> &mut Option<CallKey> {
        &mut self.0.call
    }

    /// The type that the tool's name gave, whether or not it is on offer.
    pub fn card_type(&self) -> &str {
        &self.0.card_type
    }

    /// The call's id.
    pub fn id(&self) -> &str {
        &self.0.id
    }

    /// Every issue.
    pub fn issues(&self) -> &Issues {
        &self.0.issues
    }

    /// [`Tier::Hard`] if any issue is.
    pub fn tier(&self) -> Tier {
        self.0.issues.tier()
    }

    /// The repairs that were made on the way.
    pub fn repairs(&self) -> &[Repair] {
        &self.0.repairs
    }

    /// The envelope with the arguments as the model sent them. **It is not safe to draw.**
    ///
    /// Text that is not JSON is kept as a string. Arguments past the size limit are not kept.
    pub fn envelope(&self) -> CardEnvelope {
        let data = match &self.0.sent {
            Sent::Value(value) => value.clone(),
            Sent::Text(text) => {
                let (json, start) = unwrap(text, |_| ());
                // serde_json would let the last of two equal keys win.
                let malformed = self.issues().iter().any(|issue| issue.keyword == Keyword::Syntax);
                serde_json::from_str(&json[start..])
                    .ok()
                    .filter(|_| !malformed)
                    .unwrap_or_else(|| Value::from(text.as_str()))
            }
        };
        CardEnvelope::unchecked(self.card_type(), self.id(), data)
    }

    /// The card after all, if every issue is soft and the type can hold what was sent. A thread
    /// takes it, soft issues and all.
    ///
    /// # Errors
    ///
    /// Gives itself back if an issue is hard, or the type cannot hold what was sent.
    pub fn into_card(mut self) -> Result<CardEnvelope<T>, Self>
    where
        T: EnvelopeData,
    {
        let drawable = self.tier() == Tier::Soft;
        match self.0.card.take_if(|_| drawable) {
            Some(card) => {
                let mut card =
                    CardEnvelope::read(&self.0.card_type, self.0.id, card, self.0.repairs);
                (card.call, card.version, card.has_soft_issues) =
                    (self.0.call, Some(self.0.version), true);
                Ok(card)
            }
            None => Err(self),
        }
    }

    /// The `error` event that the front end would emit for this card.
    pub fn error_event(&self) -> CardEvent {
        let message = match self.issues().first() {
            Some(issue) if issue.keyword == Keyword::UnknownCard => {
                format!("Unsupported card type: {}", abridged(self.card_type()))
            }
            _ => format!("invalid card data ({}): {}", self.tier(), self.issues().summary(3)),
        };
        CardEvent {
            card_id: self.id().to_owned(),
            kind: EventKind::Error { message },
            revision: None,
        }
    }

    /// A short message for the model, as the call's result, that says what to fix.
    pub fn correction(&self) -> String {
        correction(self.issues(), self.0.is_tool)
    }
}

pub(crate) fn correction(issues: &Issues, is_tool: bool) -> String {
    const SHOWN: usize = 10;
    let outcome = if is_tool { "The tool was not run" } else { "The card was not shown" };
    let mut message = format!("{outcome}. Fix these issues and call the tool again:");
    let mut issues: Vec<_> = issues.iter().collect();
    issues.sort_by_key(|issue| std::cmp::Reverse(issue.tier));
    message.extend(issues.iter().take(SHOWN).map(|issue| format!("\n- {issue}")));
    if issues.len() > SHOWN {
        message += &format!("\n- and {} more", issues.len() - SHOWN);
    }
    message
}

impl<T> fmt::Display for InvalidCard<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = if self.0.is_tool { "call" } else { "card" };
        write!(f, "invalid {} {kind}:", excerpt(self.card_type()))?;
        self.issues().iter().try_for_each(|issue| write!(f, "\n  {issue}"))
    }
}

impl<T> fmt::Debug for InvalidCard<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Inner { card_type, id, issues, .. } = &*self.0;
        f.debug_struct("InvalidCard")
            .field("card_type", card_type)
            .field("id", id)
            .field("issues", issues)
            .finish_non_exhaustive()
    }
}

/// Equal if calls of one id and the same arguments had the same issues.
impl<T> PartialEq for InvalidCard<T> {
    fn eq(&self, other: &Self) -> bool {
        let (Inner { card_type, id, sent, issues, .. }, other) = (&*self.0, &*other.0);
        (card_type, id, sent, issues) == (&other.card_type, &other.id, &other.sent, &other.issues)
    }
}

impl<T> Eq for InvalidCard<T> {}

impl<T> std::error::Error for InvalidCard<T> {}
