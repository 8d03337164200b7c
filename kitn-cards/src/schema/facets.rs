use super::{Edit, Facet};
use crate::Keyword;
use crate::base::text::each;

/// A `for` loop over [`Facets`]. Making a slice of them costs const evaluation a dozen calls.
macro_rules! each_facet {
    (for $facet:ident in $($facets:ident).+ $body:block) => {{
        let mut next = 0;
        while next < $($facets).+.len {
            let $facet = $($facets).+.list[next];
            next += 1;
            $body
        }
    }};
}
pub(crate) use each_facet;

/// The facets of a field and of each type that it wraps, outermost first, with none redundant.
#[derive(Clone, Copy)]
pub(crate) struct Facets<'a> {
    pub(crate) list: [&'a Facet<'a>; Facets::CAPACITY],
    pub(crate) len: usize,
    /// A bit for each keyword in the list.
    keywords: u64,
    /// Whether the list may hold anything but descriptions.
    pub(crate) beyond_description: bool,
    /// Whether there were more than fit. The projector refuses such a node.
    pub(crate) overflowed: bool,
    /// Edits are kept out of the list, because they concern the value's properties.
    pub(crate) edits: &'a [Edit<'a>],
}

impl<'a> Facets<'a> {
    pub(crate) const CAPACITY: usize = 32;
    pub(crate) const NONE: Self = Self {
        list: [&Facet::Checked; Facets::CAPACITY],
        len: 0,
        keywords: 0,
        beyond_description: false,
        overflowed: false,
        edits: &[],
    };

    pub(crate) const fn as_slice(&self) -> &[&'a Facet<'a>] {
        self.list.split_at(self.len).0
    }

    /// Adds the facets of the next type inward.
    pub(crate) const fn extend(&mut self, facets: &'a [Facet<'a>]) {
        let outer = self.len;
        each!(for facet in facets {
            if let Facet::Edits(edits) = facet {
                self.edits = edits;
                continue;
            }
            self.beyond_description |= !matches!(facet, Facet::Description(_));
            if let Some(keyword) = facet.keyword() {
                self.keywords |= 1 << keyword as u8;
            }
            let mut at = 0;
            while at < outer && !self.list[at].covers(facet) && !facet.covers(self.list[at]) {
                at += 1;
            }
            if at < outer {
                if !self.list[at].covers(facet) {
                    self.list[at] = facet;
                }
            } else if let ..Facets::CAPACITY = self.len {
                self.list[self.len] = facet;
                self.len += 1;
            } else {
                self.overflowed = true;
            }
        });
    }

    pub(crate) const fn find(&self, keyword: Keyword) -> Option<&'a Facet<'a>> {
        let mut at = 0;
        while self.keywords & (1 << keyword as u8) != 0 && at < self.len {
            if self.list[at].is(keyword) {
                return Some(self.list[at]);
            }
            at += 1;
        }
        None
    }

    pub(crate) const fn has(&self, keyword: Keyword) -> bool {
        self.keywords & (1 << keyword as u8) != 0
    }

    pub(crate) const fn constrain(&self) -> bool {
        each_facet!(for facet in self {
            if facet.constrains() {
                return true;
            }
        });
        false
    }

    pub(crate) const fn without_description(&self) -> Self {
        let mut kept = Self { len: 0, ..*self };
        each_facet!(for facet in self {
            if !matches!(facet, Facet::Description(_)) {
                kept.list[kept.len] = facet;
                kept.len += 1;
            }
        });
        kept
    }

    /// Adds what a collection's facets say of its items.
    pub(super) const fn extend_for_items(&mut self, collection: &Self) {
        self.edits = collection.edits;
        each_facet!(for facet in collection {
            if let Facet::Items(facets) = facet {
                self.extend(facets);
            }
        });
    }
}
