//! Shapes inside one another, above all where serde buffers a value before it reads it.

use std::collections::{BTreeMap, BTreeSet};
use std::net::IpAddr;

use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Adjacent, External, Internal, Marker, Point, Source, Untagged};

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub struct Awkward {
    pub twice: Option<Option<u8>>,
    pub any: Option<Value>,
    pub unit: Option<()>,
    pub letter: char,
    pub external: External,
    pub ip: IpAddr,
    pub small: f32,
    pub marker: Marker,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum TaggedAwkward {
    Fields(Awkward),
    Map(BTreeMap<String, u8>),
    Marker(Marker),
    Inner(Source),
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(untagged)]
pub enum UntaggedAwkward {
    Fields(Awkward),
    Tagged(Internal),
    List(Vec<Option<Adjacent>>),
}

/// Awkward values in an internally tagged enum.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct BufferedByTag {
    pub values: Vec<TaggedAwkward>,
}

/// Awkward values in an untagged enum.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct BufferedByTrial {
    pub values: Vec<UntaggedAwkward>,
}

/// Awkward values in a flattened struct.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct BufferedByFlatten {
    #[serde(flatten)]
    pub values: Awkward,
    #[serde(flatten)]
    pub rest: Map<String, Value>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "t", content = "c", deny_unknown_fields)]
pub enum AdjacentAwkward {
    Fields(Awkward),
    Nothing,
}

/// Awkward values in an adjacently tagged enum, whose tag may come last.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct BufferedByOrder {
    pub values: Vec<AdjacentAwkward>,
}

/// Two flattened enums.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct TwoFlattened {
    #[serde(flatten)]
    pub source: Option<Source>,
    #[serde(flatten)]
    pub adjacent: Adjacent,
}

/// A closed struct with a flattened one.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ClosedFlattened {
    pub name: Option<String>,
    #[serde(flatten)]
    pub at: Point,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub struct Note(pub Option<String>);

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Clear(pub Option<u8>);

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "type")]
pub struct Labelled {
    pub size: u8,
}

/// Fields that take `null` without being spelled `Option`.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Nullable {
    pub note: Note,
    pub clear: Clear,
    pub maybe_note: Option<Note>,
    pub untagged: Option<Untagged>,
    pub set: BTreeSet<Option<u8>>,
    pub labelled: Labelled,
    #[serde(default = "some")]
    #[card(default = 1)]
    pub preset: Option<u8>,
}

fn some() -> Option<u8> {
    Some(1)
}
