//! Serde's attributes.

use std::collections::BTreeMap;

use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

use super::{Colour, External, Internal, Point};

/// Names.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING-KEBAB-CASE", deny_unknown_fields)]
pub struct Renamed {
    pub first_name: String,
    #[serde(rename = "a.b-c")]
    pub odd: u8,
    #[serde(alias = "color")]
    pub colour: Option<Colour>,
    #[serde(rename = "properties")]
    pub id: bool,
    #[serde(rename = "x-size")]
    pub size: Option<u8>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize, Default)]
#[serde(default)]
pub struct Settings {
    pub volume: u8,
    pub name: String,
}

/// Fields that may be left out.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Defaults {
    #[serde(default)]
    pub count: u8,
    #[serde(default = "five")]
    #[card(default = 5)]
    pub size: u8,
    #[serde(skip)]
    pub cache: u8,
    #[serde(skip_deserializing, skip_serializing)]
    pub local: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<String>,
    pub settings: Settings,
}

fn five() -> u8 {
    5
}

/// A flattened struct and map.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Flattened {
    pub name: String,
    #[serde(flatten)]
    pub at: Point,
    #[serde(flatten)]
    pub rest: BTreeMap<String, u8>,
}

/// A flattened map whose keys cannot be the fields' names.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct FlattenedKeys {
    pub name: String,
    #[serde(flatten)]
    pub rest: BTreeMap<Colour, u8>,
}

/// A flattened tagged enum.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct FlattenedEnum {
    pub name: Option<String>,
    #[serde(flatten)]
    pub shape: Internal,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub enum Source {
    Path(String),
    Inline { size: u8 },
}

/// A flattened externally tagged enum.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct FlattenedExternal {
    pub other: Option<External>,
    #[serde(flatten)]
    pub source: Source,
}

/// A flattened option.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct FlattenedOption {
    pub name: String,
    #[serde(flatten)]
    pub at: Option<Point>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Name {
    #[card(max_length = 4)]
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(from = "(u8, u8)", into = "(u8, u8)")]
pub struct Span {
    pub start: u8,
    pub len: u8,
}

impl From<(u8, u8)> for Span {
    fn from((start, len): (u8, u8)) -> Self {
        Self { start, len }
    }
}

impl From<Span> for (u8, u8) {
    fn from(span: Span) -> Self {
        (span.start, span.len)
    }
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(try_from = "u8", into = "u8")]
#[card(maximum = 100)]
pub struct Percent(u8);

impl TryFrom<u8> for Percent {
    type Error = &'static str;

    fn try_from(value: u8) -> Result<Self, Self::Error> {
        if value <= 100 { Ok(Self(value)) } else { Err("is above 100") }
    }
}

impl From<Percent> for u8 {
    fn from(percent: Percent) -> Self {
        percent.0
    }
}

/// Types that are written as other types.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Converted {
    pub name: Name,
    pub span: Span,
    pub share: Percent,
    #[serde(with = "seconds")]
    #[card(as = u64)]
    pub wait: std::time::Duration,
}

mod seconds {
    use std::time::Duration;

    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(wait: &Duration, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_u64(wait.as_secs())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Duration, D::Error> {
        u64::deserialize(from).map(Duration::from_secs)
    }
}
