use std::fmt;

use crate::base::issue::excerpt;
use crate::{CardEnvelope, Issue, Issues};

/// Why an event from the browser was refused.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum AnswerError {
    /// The event is for a card of this id, which is not here.
    UnknownCard(String),
    /// The card takes no answer of this kind, or none at all.
    NotAnAnswer,
    /// The answer is not one that the card offered.
    Invalid(Issues),
    /// The card has another answer already.
    AlreadyAnswered,
    /// The card can no longer be answered.
    Expired,
    /// The answer is for another revision than the card's. Show the user this one, which is
    /// current.
    Stale(Box<CardEnvelope>),
    /// The stored card no longer fits its type, for these reasons, and takes no answer.
    Outdated(Issues),
    /// The card offers no way to dismiss it.
    NotDismissible,
    /// The URL to open has a scheme other than `http`, `https` or `mailto`.
    UnsafeUrl(String),
}

impl From<Issues> for AnswerError {
    fn from(issues: Issues) -> Self {
        Self::Invalid(issues)
    }
}

impl From<Issue> for AnswerError {
    fn from(issue: Issue) -> Self {
        Self::Invalid(issue.into())
    }
}

impl fmt::Display for AnswerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownCard(id) => {
                write!(f, "the event is for card {}, which is not here", excerpt(id))
            }
            Self::NotAnAnswer => f.write_str(
                "the card takes no answer of this kind \
                 (a derived card takes a `submit` if it has `#[card(answer = ..)]`)",
            ),
            Self::Invalid(issues) => {
                f.write_str("invalid answer:")?;
                issues.iter().try_for_each(|issue| write!(f, "\n  {issue}"))
            }
            Self::AlreadyAnswered => f.write_str("the card has been answered already"),
            Self::Expired => f.write_str("the card has expired"),
            Self::Stale(_) => f.write_str("the card has changed since it was shown"),
            Self::Outdated(issues) => write!(f, "the card is outdated: {}", issues.summary(3)),
            Self::NotDismissible => f.write_str("the card cannot be dismissed"),
            Self::UnsafeUrl(url) => write!(f, "the URL {} is not safe to open", excerpt(url)),
        }
    }
}

impl std::error::Error for AnswerError {}
