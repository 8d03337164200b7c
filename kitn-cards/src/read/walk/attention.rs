use crate::schema::Kinds;

/// All that keeps the reader from its usual next step, in one byte so that one comparison tells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Attention(u8);

impl Attention {
    pub(super) const NONE: Self = Self(0);

    const WATCHING: u8 = 64;
    const TRYING: u8 = 128;

    /// A value of this kind is ready for serde, and its digest may be wanted. Nothing else holds.
    #[inline(always)]
    pub(super) fn only(kind: Kinds, watching: bool) -> Self {
        Self(kind.bits() | (u8::from(watching) * Self::WATCHING))
    }

    /// Of the value that is ready for serde, until serde asks for it.
    #[inline(always)]
    pub(super) fn kind(self) -> Kinds {
        Kinds::from_bits(self.0)
    }

    #[inline(always)]
    pub(super) fn set_kind(&mut self, kind: Kinds) {
        self.0 = self.0 & !Kinds::ALL.bits() | kind.bits();
    }

    /// Whether the digest of the value is wanted.
    #[inline(always)]
    pub(super) fn is_watching(self) -> bool {
        self.0 & Self::WATCHING != 0
    }

    #[inline(always)]
    pub(super) fn set_watching(&mut self, watching: bool) {
        self.0 = self.0 & !Self::WATCHING | (u8::from(watching) * Self::WATCHING);
    }

    #[inline(always)]
    pub(super) fn watch_if(&mut self, wanted: bool) {
        self.0 |= u8::from(wanted) * Self::WATCHING;
    }

    /// A trial counts what it reads.
    pub(super) fn set_trying(&mut self, trying: bool) {
        self.0 = self.0 & !Self::TRYING | (u8::from(trying) * Self::TRYING);
    }

    /// Whether values are only checked and built.
    #[inline(always)]
    pub(super) fn is_unobserved(self) -> bool {
        self.0 & (Self::WATCHING | Self::TRYING) == 0
    }
}
