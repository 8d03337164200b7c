use std::fmt;

use crate::base::issue::{excerpt, printable};

/// A mistake in setting up a [`Registry`](super::Registry) or a [`Validator`](super::Validator).
///
/// Needs the default feature `registry`.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum RegistryError {
    /// Providers would refuse the tool name of this card type.
    BadName(String),
    /// The schema cannot be used.
    BadSchema {
        /// Why not.
        reason: String,
        /// The JSON Pointer of the part at fault, if one part is.
        pointer: Option<String>,
    },
    /// The registry has no card of this type.
    UnknownCard(String),
    /// A schema would replace the derived card of this type, and its checks or its answer.
    WouldDropChecks(String),
    /// A [`Require`](super::Require) does not fit the card, for this reason.
    BadRequirement(String),
}

impl RegistryError {
    pub(super) fn schema(reason: impl Into<String>) -> Self {
        Self::BadSchema { reason: reason.into(), pointer: None }
    }
}

impl fmt::Display for RegistryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::BadName(name) => write!(
                f,
                "{} cannot be a card's type: use 1 to 60 letters, digits, `_` or `-`",
                excerpt(name)
            ),
            Self::BadSchema { reason, pointer: Some(pointer) } => {
                write!(
                    f,
                    "the schema cannot be used: at {}: {}",
                    printable(pointer),
                    printable(reason)
                )
            }
            Self::BadSchema { reason, pointer: None } => {
                write!(f, "the schema cannot be used: {}", printable(reason))
            }
            Self::UnknownCard(name) => write!(f, "there is no card of type {}", excerpt(name)),
            Self::WouldDropChecks(name) => write!(
                f,
                "a schema would replace the checks and the answer of the card {}: narrow that card with `require`, or leave it out with `select` first",
                excerpt(name)
            ),
            Self::BadRequirement(reason) => {
                write!(f, "the requirement does not fit the card: {}", printable(reason))
            }
        }
    }
}

impl std::error::Error for RegistryError {}
