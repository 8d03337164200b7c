//! What every other layer shares. It imports none of them.

pub(crate) mod digest;
pub(crate) mod issue;
pub(crate) mod keyword;
pub(crate) mod limits;
pub(crate) mod names;
pub(crate) mod rule;
pub(crate) mod text;
pub(crate) mod version;
