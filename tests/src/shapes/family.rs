//! Wrappers and leaves, to be combined. Each is a way for serde to build something other than
//! what it was given.

use std::collections::{BTreeMap, BTreeSet};

use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
        $item
    )*};
}

/// A leaf in every kind of place.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Placed<L> {
    bare: Option<L>,
    nullable: Option<Vec<Option<L>>>,
    #[card(unique_items)]
    unique: Option<Vec<L>>,
    #[card(unique_by = "leaf")]
    unique_by: Option<Vec<Held<L>>>,
    map: Option<BTreeMap<u8, L>>,
    tagged: Option<Tagged<L>>,
    untagged: Option<Vec<Untagged<L>>>,
    flattened: Option<Flattened<L>>,
}

/// A leaf as what a collection tells its contents apart by.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Keyed<K: Ord + Serialize> {
    #[card(min_items = 2)]
    set: Option<BTreeSet<K>>,
    map: Option<BTreeMap<K, Vec<u8>>>,
    rows: Option<Vec<Held<BTreeSet<K>>>>,
    rest: Option<Rest<BTreeMap<K, bool>>>,
}

data! {
    struct Held<L> {
        leaf: L,
    }

    #[serde(tag = "kind")]
    enum Tagged<L> {
        Bare { leaf: L },
        Optional { leaf: Option<L> },
    }

    #[serde(untagged)]
    enum Untagged<L> {
        Both { leaf: L, count: u8 },
        One { leaf: L, note: Option<bool> },
        Other { other: Option<L>, flag: bool },
    }

    struct Flattened<L> {
        note: Option<bool>,
        #[serde(flatten)]
        held: Option<Held<L>>,
    }

    struct Rest<M> {
        count: u8,
        #[serde(flatten)]
        rest: M,
    }

    /// Every field has a default, so serde builds one from `[]`.
    #[derive(Default)]
    #[serde(default)]
    pub struct Filter {
        #[card(maximum = 9)]
        limit: u8,
        text: Option<String>,
    }

    /// A `null` that is not a field's.
    pub struct Deadline(Option<String>);

    /// An `f32` that the derive cannot see through.
    pub struct Ratio(f32);

    /// serde reads one from `{"Red": null}` too.
    pub enum Colour {
        Red,
        Green,
    }

    #[serde(untagged)]
    enum FilterOrFlag {
        Filter(Filter),
        Flag(bool),
    }

    /// serde takes the wrong variant for some values of these, and the derive cannot tell.
    #[serde(untagged)]
    pub enum OneOrMany {
        One(Boxed),
        Many(Vec<u8>),
    }

    pub struct Boxed(FilterOrFlag);

    #[serde(untagged)]
    pub enum NarrowOrWide {
        Narrow(Ratio),
        Wide(f64),
    }

    #[serde(untagged)]
    pub enum WordOrMap {
        Word(Colour),
        Map(BTreeMap<String, Option<u8>>),
    }

    /// Its own `Deserialize` refuses what its schema allows.
    #[serde(try_from = "u8", into = "u8")]
    pub struct Even(u8);
}

impl TryFrom<u8> for Even {
    type Error = &'static str;

    fn try_from(number: u8) -> Result<Self, Self::Error> {
        number.is_multiple_of(2).then_some(Self(number)).ok_or("must be even")
    }
}

impl From<Even> for u8 {
    fn from(even: Even) -> Self {
        even.0
    }
}
