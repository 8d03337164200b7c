//! A schema tree, compiled for reading: wrappers peeled, flattening resolved, regexes built.
//! It is made once for each type, on first use.

mod allowed;
mod build;
mod cache;
mod fast_path;
mod name;
mod number;
mod object;
mod union;

use std::ops::Index;

pub(crate) use allowed::Allowed;
pub(crate) use fast_path::FastPath;
pub(crate) use name::{Name, Names, Spelling};
pub(crate) use number::{NumberPlan, Precision};
pub(crate) use object::{Absent, Field, FieldSet, MapPlan, ObjectPlan, Rest, RulePlan, When};
pub(crate) use union::{Selector, UnionPlan, Variant};

use crate::base::rule::StringRules;
use crate::schema::Kinds;

pub(crate) struct Plan {
    expects: Vec<Expect>,
    pub(crate) root: Id,
    /// Whether values go to a derived type, rather than into a `Value`.
    pub(crate) typed: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Id(pub(crate) u32);

impl Id {
    pub(crate) const ANY: Self = Self(0);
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
    pub(crate) id: Id,
    pub(crate) shape: ShapePlan,
    pub(crate) fast_path: FastPath,
    /// The kinds of a valid value.
    pub(crate) kinds: Kinds,
    /// `null` is an `Option`'s `None`.
    pub(crate) nullable: bool,
    /// A check function, or a document's validator, will look at the value.
    pub(crate) checked: bool,
    /// A map that strict modes send as a list of entries, and so not as JSON text.
    pub(crate) is_listed_map: bool,
    /// It has no `hard`, `widens` or `allowed`.
    pub(crate) is_plain: bool,
    /// Its own issues are hard.
    pub(crate) hard: bool,
    /// A document's other keywords may declare more keys, here or further in.
    pub(crate) widens: bool,
    pub(crate) allowed: Vec<Allowed>,
}

#[repr(u8)] // A tag of its own is quicker to match on than a niche.
pub(crate) enum ShapePlan {
    Any,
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

pub(crate) struct ArrayPlan {
    pub(crate) item: Id,
    pub(crate) min: usize,
    pub(crate) max: usize,
    pub(crate) unique: bool,
    /// Fields of the items that must be unique.
    pub(crate) unique_by: Vec<String>,
}

impl Expect {
    fn new(id: Id, shape: ShapePlan, kinds: Kinds) -> Self {
        Self {
            id,
            shape,
            fast_path: FastPath::NOTHING,
            kinds,
            nullable: false,
            checked: false,
            is_listed_map: false,
            is_plain: true,
            hard: false,
            widens: false,
            allowed: Vec::new(),
        }
    }

    pub(crate) fn object(&self) -> Option<&ObjectPlan> {
        match &self.shape {
            ShapePlan::Object(object) => Some(object),
            _ => None,
        }
    }
}
