//! A constant that holds `&STATIC` cannot be part of that static's value (E0391), but one that
//! holds a raw pointer can. That is what lets types refer to themselves and to each other.
#![allow(unsafe_code)]

use super::Node;

/// A named type, or a document's definition.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub(crate) name: &'a str,
    pub(crate) id: u64,
    /// Whether an `Option` behind the link still makes a property optional.
    pub(crate) transparent: bool,
    /// Whether the author made it a definition, so that it stays one.
    pub(crate) defined: bool,
    target: *const Node<'a>,
}

// SAFETY: the pointer is a shared reference in all but name.
unsafe impl Sync for Link<'_> {}
// SAFETY: as above.
unsafe impl Send for Link<'_> {}

impl<'a> Link<'a> {
    pub(crate) const fn new(
        name: &'a str,
        id: u64,
        transparent: bool,
        target: &'a Node<'a>,
    ) -> Self {
        Self { name, id, transparent, defined: false, target }
    }

    /// A document's definition.
    #[cfg(feature = "registry")]
    pub(crate) const fn definition(name: &'a str, id: u64, target: &'a Node<'a>) -> Self {
        Self { defined: true, ..Self::new(name, id, false, target) }
    }

    pub(crate) const fn node(&self) -> &'a Node<'a> {
        // SAFETY: `new` made the pointer from a `&'a Node<'a>`.
        unsafe { &*self.target }
    }
}
