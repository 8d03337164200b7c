//! A schema tree, compiled for reading: wrappers peeled, flattening resolved, regexes built.
//! It is made once for each card, on first use.

mod build;
mod cache;
mod digest;
mod key;
mod link;
mod name;
mod number;
mod object;
mod union;

use std::ops::{Index, Range};

pub(crate) use digest::{Digest, Digests};
pub(crate) use key::{Key, Window};
pub(crate) use name::{Name, Names};
pub(crate) use number::NumberPlan;
pub(crate) use object::{Field, ObjectPlan, Rest, RulePlan, When};
pub(crate) use union::{Selector, UnionPlan};

use crate::Keyword;
use crate::base::rule::StringRules;
use crate::schema::Kinds;

pub(crate) struct Plan {
    expects: Vec<Expect>,
    pub(crate) root: Id,
    /// Whether values go to serde's derived code, rather than into a `Value`.
    pub(crate) typed: bool,
    pub(crate) digests: Digests,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Id(u32);

impl Id {
    /// Any JSON, taken as it is, and the objects in it.
    pub(crate) const ANY: Self = Self(0);
    pub(crate) const ANY_OBJECT: Self = Self(1);
}

impl Index<Id> for Plan {
    type Output = Expect;

    #[inline]
    fn index(&self, id: Id) -> &Expect {
        &self.expects[id.0 as usize]
    }
}

/// What is expected of one value.
pub(crate) struct Expect {
    pub(crate) shape: Shape,
    /// The kinds of a valid value.
    pub(crate) kinds: Kinds,
    /// The kinds that can be read with no choice, repair or decoding first.
    pub(crate) direct: Kinds,
    /// The lengths in bytes at which any string is valid.
    pub(crate) sure_lengths: Range<usize>,
    /// `null` is an `Option`'s `None`.
    pub(crate) nullable: bool,
    pub(crate) hard: bool,
    /// A check function will look at the value.
    pub(crate) checked: bool,
    pub(crate) allowed: Vec<Allowed>,
}

impl Expect {
    /// Whether the string is valid on its length in bytes alone.
    #[inline(always)]
    pub(crate) fn surely_allows(&self, text: &str) -> bool {
        self.sure_lengths.contains(&text.len())
    }
}

#[repr(u8)] // A tag of its own is quicker to match on than a niche.
pub(crate) enum Shape {
    /// `decodes` is false inside any JSON, where nothing is an encoding.
    Any {
        decodes: bool,
    },
    Never,
    Null,
    Boolean,
    Number(NumberPlan),
    String(StringRules),
    Literals(Names),
    Array(ArrayPlan),
    Tuple(Vec<Id>),
    Object(ObjectPlan),
    Union(UnionPlan),
}

/// A `const` or an `enum`.
#[derive(Clone)]
pub(crate) struct Allowed {
    pub(crate) keyword: Keyword,
    /// In order.
    pub(crate) digests: Vec<Digest>,
    /// The values, as a message lists them.
    pub(crate) listed: String,
}

pub(crate) struct ArrayPlan {
    pub(crate) item: Id,
    pub(crate) min: usize,
    pub(crate) max: usize,
    pub(crate) unique: bool,
    /// Fields of the items that must be unique. The items' own plan captures them.
    pub(crate) unique_by: Vec<String>,
}
