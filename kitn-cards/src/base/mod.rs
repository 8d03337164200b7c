//! What every other layer shares. It imports none of them.

pub(crate) mod digest;
pub(crate) mod issue;
pub(crate) mod keyword;
pub(crate) mod limits;
pub(crate) mod names;
pub(crate) mod rule;
pub(crate) mod text;
pub(crate) mod version;

/// The item, if there is exactly one.
pub(crate) fn only<T>(mut items: impl Iterator<Item = T>) -> Option<T> {
    items.next().filter(|_| items.next().is_none())
}
