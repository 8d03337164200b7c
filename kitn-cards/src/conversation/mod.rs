//! State that outlives one call.

pub(crate) mod thread;
