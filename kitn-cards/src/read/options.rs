use crate::schema::Audience;

/// What checking lets through besides valid JSON.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Options {
    pub(crate) source: Source,
    /// The server fields that this audience does not see are unknown keys.
    pub(crate) audience: Audience,
    pub(crate) repairs: bool,
    /// A model's unknown keys are dropped and listed, rather than refused.
    pub(crate) drops_unknown_keys: bool,
    /// The JSON is what serde wrote of a value that has been checked once.
    pub(crate) is_recheck: bool,
}

/// Where the JSON comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// Anywhere. It is held to just what the schema says.
    Exact,
    /// A model. The strict modes' encodings are undone, and an unknown key is an issue.
    Model,
    /// A browser, which may send `null` for an absent field. An unknown key is an issue.
    Browser,
    /// An envelope that was stored, where an `Option` that is absent was `None`.
    Store,
    /// A Rust value. Nothing changes, except that each `None` is left out or becomes `null`.
    Rust,
}

impl Options {
    pub(crate) const EXACT: Self = Self::of(Source::Exact);

    pub(crate) const fn of(source: Source) -> Self {
        let audience = match source {
            // A browser sees server fields, but can no more set one than a model can.
            Source::Model | Source::Browser => Audience::Model,
            Source::Exact => Audience::Browser,
            Source::Store | Source::Rust => Audience::Server,
        };
        Self { source, audience, repairs: false, drops_unknown_keys: false, is_recheck: false }
    }
}
