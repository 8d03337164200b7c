use std::fmt;

use super::{Dialect, NAMED, Provider, Subset};

/// A [`Provider`] in a mode, as a value: for a choice that is made at run time.
///
/// ```
/// use kitn_cards::provider::{Anthropic, StrictRelaxed, Target};
///
/// let anthropic = Target::all().find(|target| target.name() == "anthropic").unwrap();
/// assert_eq!(anthropic.strict_relaxed(), Some(Target::of::<StrictRelaxed<Anthropic>>()));
/// ```
#[derive(Clone, Copy)]
pub struct Target {
    pub(crate) dialect: &'static Dialect,
    pub(crate) mode: Mode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Mode {
    Plain,
    Strict,
    Relaxed,
}

impl Target {
    /// The provider and the mode that a type names.
    pub const fn of<P: Provider>() -> Self {
        P::TARGET
    }

    /// Each provider, without strict mode.
    pub fn all() -> impl Iterator<Item = Self> {
        NAMED.iter().map(|(_, target)| *target)
    }

    /// The provider's name, such as `openai-responses`, whatever the mode.
    pub fn name(self) -> &'static str {
        let named = NAMED.iter().find(|(_, known)| known.dialect.name == self.dialect.name);
        named.map_or(self.dialect.name, |(name, _)| name)
    }

    /// The provider as [`Strict`](super::Strict), if it has a strict mode.
    pub fn strict(self) -> Option<Self> {
        self.dialect.strict.map(|_| Self { mode: Mode::Strict, ..self })
    }

    /// The provider as [`StrictRelaxed`](super::StrictRelaxed), if it has a strict mode.
    pub fn strict_relaxed(self) -> Option<Self> {
        self.dialect.strict.map(|_| Self { mode: Mode::Relaxed, ..self })
    }

    pub(super) const fn plain(dialect: &'static Dialect) -> Self {
        Self { dialect, mode: Mode::Plain }
    }

    /// This target, for a card that its set may have marked as non-strict.
    pub(crate) const fn strict_if(self, strict: bool) -> Self {
        if strict { self } else { Self::plain(self.dialect) }
    }

    pub(crate) const fn is_strict(self) -> bool {
        !matches!(self.mode, Mode::Plain)
    }

    pub(crate) const fn subset(self) -> &'static Subset {
        match self.dialect.strict {
            Some(strict) if self.is_strict() => strict,
            _ => self.dialect.plain,
        }
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        (self.dialect.name, self.mode) == (other.dialect.name, other.mode)
    }
}

impl Eq for Target {}

impl fmt::Debug for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(self.dialect.name).field(&self.mode).finish()
    }
}
