use super::{Edit, Extras};
use crate::Keyword;
use crate::base::rule::Decimal;
use crate::base::text::{Text, same};

/// One constraint or annotation on a shape.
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
    /// The Rust type is made from the JSON value, and may write it back differently.
    Converted,
    /// serde may leave the field out although it holds a value.
    Skippable,
    /// The type is meant to keep a number's digits, so one that it would round is an issue.
    Exact,
    /// The type is a tool that needs approval.
    NeedsApproval,
    /// The field never leaves the server.
    Private,
    Extras(&'a Extras<'a>),
    /// Changes to the properties of the value.
    Edits(&'a [Edit<'a>]),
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
            _ if self.as_f64() != other.as_f64() => self.as_f64() < other.as_f64(),
            _ => {
                matches!((self.exact(), other.exact()), (Some(a), Some(b)) if a.compare(b).is_lt())
            }
        }
    }

    /// The number with all its digits, if a decimal can hold it.
    pub(crate) const fn exact(self) -> Option<Decimal> {
        match self {
            Self::Integer(integer) => Decimal::new(integer, 0),
            Self::Decimal(text, _) => Decimal::parse(text),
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
                | Self::Converted
                | Self::Skippable
                | Self::Exact
                | Self::NeedsApproval
                | Self::Private
                | Self::Extras(_)
                | Self::Edits(_)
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

    /// Whether this facet makes `inner`, a facet of the type that it is on, redundant.
    pub(super) const fn covers(&self, inner: &Self) -> bool {
        match (self, inner) {
            (Self::Description(_), Self::Description(_))
            | (Self::UniqueItems, Self::UniqueItems)
            | (Self::Converted, Self::Converted)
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
        match self.side() {
            Some(Side::Low) => !own.is_below(other),
            Some(Side::High) => !other.is_below(own),
            None => !own.is_below(other) && !other.is_below(own),
        }
    }

    pub(super) const fn side(&self) -> Option<Side> {
        use Keyword::*;
        match self.keyword() {
            Some(MinLength | MinItems | MinProperties | Minimum | ExclusiveMinimum) => {
                Some(Side::Low)
            }
            Some(MaxLength | MaxItems | MaxProperties | Maximum | ExclusiveMaximum) => {
                Some(Side::High)
            }
            _ => None,
        }
    }
}

/// Which end of a range a limit sets.
pub(super) enum Side {
    Low,
    High,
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
