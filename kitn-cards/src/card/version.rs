//! Opening a card's stored data, whatever version of the card wrote it.

use std::fmt::Display;

use super::set::CardBuilder;
use crate::read::json::Json;
use crate::read::{Outcome, open};
use crate::schema::Node;
use crate::{Card, Issue, Issues};

pub(crate) fn open_version<C: Card>(version: u32, data: Json) -> Outcome<C> {
    let opened = match version {
        _ if version == C::VERSION => return open(data),
        _ if version < C::VERSION => C::open_earlier(version, data),
        _ => Err(unreadable(version, C::VERSION)),
    };
    match opened {
        Ok(card) => Outcome { value: Some(card), ..Outcome::default() },
        Err(Issues(issues)) => Outcome { issues, ..Outcome::default() },
    }
}

/// Opens the data as the version before, and converts that.
///
/// # Errors
///
/// If the data does not fit `Old`, or the conversion fails.
pub fn upgrade<Old: Card, New: TryFrom<Old, Error: Display>>(
    version: u32,
    data: Json,
) -> Result<New, Issues> {
    let old = open_version::<Old>(version, data).held()?;
    New::try_from(old).map_err(|error| {
        Issue::hard(format!("cannot be upgraded from version {}: {error}", Old::VERSION)).into()
    })
}

/// The tree of this version of the card, if it still opens.
pub fn node_of_version<C: Card>(version: u32) -> Option<&'static Node<'static>> {
    if version == C::VERSION { Some(C::NODE) } else { C::earlier_node(version) }
}

/// The version that the data follows, and that version's tree if it still opens.
pub(crate) type VersionedNode = (u32, Option<&'static Node<'static>>);

/// Finds the contract of a version, or of the current one.
pub(crate) struct NodeOfVersion(pub(crate) Option<u32>);

impl<S> CardBuilder<S> for NodeOfVersion {
    type Output = Option<VersionedNode>;

    fn card<C: Card>(self, _: impl FnOnce(C) -> S) -> Option<VersionedNode> {
        let version = self.0.unwrap_or(C::VERSION);
        // A tool is no card, and reading one here would get round its approval.
        (!C::SPEC.is_tool).then(|| (version, node_of_version::<C>(version)))
    }
}

pub(super) fn unreadable(stored: u32, own: u32) -> Issues {
    let reason = if stored < own { "has no `upgrade_from` that reads it" } else { "is older" };
    Issue::hard(format!("is stored as version {stored}, and the card's version {own} {reason}"))
        .into()
}
