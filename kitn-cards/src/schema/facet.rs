use super::Written;
use crate::Keyword;
use crate::text::{Text, each, same};

/// One thing said about a shape.
#[derive(Clone, Copy)]
pub enum Facet<'a> {
    Description(&'a str),
    /// `title`, `default` or `examples`, as JSON.
    Note(Keyword, &'a str),
    /// An `x-` keyword, and its value as JSON.
    Hint(&'a str, &'a str),
    /// As JSON.
    Const(&'a str),
    /// As JSON.
    Enum(&'a [&'a str]),
    Count(Keyword, usize),
    Bound(Keyword, Number<'a>),
    Pattern(&'a str),
    Format(&'a str),
    UniqueItems,
    UniqueBy(&'a str),
    Schemes(&'a [&'a str]),
    /// Facets of an array's items or a map's values.
    Items(&'a [Facet<'a>]),
    /// Every issue with the value itself is hard.
    Hard,
    /// A check function runs on the value.
    Checked,
    Written(&'a Written<'a>),
}

#[derive(Clone, Copy)]
pub enum Number<'a> {
    Integer(i128),
    Decimal(&'a str, f64),
}

impl Number<'_> {
    pub(crate) const fn as_f64(self) -> f64 {
        match self {
            Self::Integer(integer) => integer as f64,
            Self::Decimal(_, float) => float,
        }
    }

    pub(crate) const fn is_below(self, other: Self) -> bool {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left < right,
            _ => self.as_f64() < other.as_f64(),
        }
    }

    pub(crate) const fn write(self, out: &mut Text<'_>) {
        match self {
            Self::Integer(integer) => out.push_integer(integer),
            Self::Decimal(text, _) => out.push(text),
        }
    }
}

impl<'a> Facet<'a> {
    /// The keyword that the facet is written as, if it is written as one known keyword.
    pub(crate) const fn keyword(&self) -> Option<Keyword> {
        Some(match self {
            Self::Note(keyword, _) | Self::Count(keyword, _) | Self::Bound(keyword, _) => *keyword,
            Self::Const(_) => Keyword::Const,
            Self::Enum(_) => Keyword::Enum,
            Self::Pattern(_) => Keyword::Pattern,
            Self::Format(_) => Keyword::Format,
            Self::UniqueItems => Keyword::UniqueItems,
            Self::UniqueBy(_) => Keyword::UniqueBy,
            Self::Schemes(_) => Keyword::Schemes,
            _ => return None,
        })
    }

    /// Whether the facet makes some value invalid.
    pub(crate) const fn constrains(&self) -> bool {
        !matches!(
            self,
            Self::Description(_)
                | Self::Note(..)
                | Self::Hint(..)
                | Self::Checked
                | Self::Written(_)
        )
    }

    /// The limit that a count or a bound sets.
    pub(crate) const fn limit(&self) -> Option<Number<'a>> {
        match self {
            Self::Count(_, count) => Some(Number::Integer(*count as i128)),
            Self::Bound(_, number) => Some(*number),
            _ => None,
        }
    }

    pub(crate) const fn is(&self, wanted: Keyword) -> bool {
        matches!(self.keyword(), Some(keyword) if keyword as u8 == wanted as u8)
    }

    /// Whether `inner`, which a type says of itself, adds nothing to this facet of its user.
    const fn covers(&self, inner: &Self) -> bool {
        match (self, inner) {
            (Self::Description(_), Self::Description(_))
            | (Self::UniqueItems, Self::UniqueItems)
            | (Self::Checked, Self::Checked) => true,
            (Self::Note(a, _), Self::Note(b, _)) => *a as u8 == *b as u8,
            (Self::Hint(a, _), Self::Hint(b, _))
            | (Self::Const(a), Self::Const(b))
            | (Self::Pattern(a), Self::Pattern(b))
            | (Self::Format(a), Self::Format(b))
            | (Self::UniqueBy(a), Self::UniqueBy(b)) => same(a, b),
            (Self::Count(a, _), Self::Count(b, _)) | (Self::Bound(a, _), Self::Bound(b, _)) => {
                *a as u8 == *b as u8 && self.is_as_tight_as(inner)
            }
            _ => false,
        }
    }

    const fn is_as_tight_as(&self, other: &Self) -> bool {
        let (Some(own), Some(other)) = (self.limit(), other.limit()) else { return false };
        match self.keyword() {
            Some(Keyword::MultipleOf) => !own.is_below(other) && !other.is_below(own),
            Some(
                Keyword::MinLength
                | Keyword::MinItems
                | Keyword::MinProperties
                | Keyword::Minimum
                | Keyword::ExclusiveMinimum,
            ) => !own.is_below(other),
            _ => !other.is_below(own),
        }
    }
}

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
    /// Whether there were more than fit. Walkers refuse such a node.
    pub(crate) overflowed: bool,
}

impl<'a> Facets<'a> {
    pub(crate) const CAPACITY: usize = 32;
    pub(crate) const NONE: Self =
        Self { list: [&Facet::Checked; Facets::CAPACITY], len: 0, keywords: 0, overflowed: false };

    /// With only a description.
    pub(crate) const fn of(facet: &'a Facet<'a>) -> Self {
        Self { list: [facet; Facets::CAPACITY], len: 1, keywords: 0, overflowed: false }
    }

    pub(crate) const fn as_slice(&self) -> &[&'a Facet<'a>] {
        self.list.split_at(self.len).0
    }

    /// Adds the facets of the next type inward.
    pub(crate) const fn extend(&mut self, facets: &'a [Facet<'a>]) {
        let outer = self.len;
        each!(for facet in facets {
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
            } else if self.len < Facets::CAPACITY {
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

    /// What these facets say of a collection's items.
    pub(crate) const fn of_items(&self) -> Self {
        let mut items = Self::NONE;
        each_facet!(for facet in self {
            if let Facet::Items(facets) = facet {
                items.extend(facets);
            }
        });
        items
    }
}

/// A constant that can be a bound. Const evaluation cannot print a float.
#[diagnostic::on_unimplemented(
    message = "a bound must be a number literal or an integer constant, not a constant of type `{Self}`"
)]
pub trait IntegerBound {}

macro_rules! integer_bounds {
    ($($type:ty),*) => {$(impl IntegerBound for $type {})*};
}

integer_bounds!(u8, u16, u32, u64, usize, i8, i16, i32, i64, i128, isize);

pub const fn integer_bound<T: IntegerBound>(bound: T) -> T {
    bound
}
