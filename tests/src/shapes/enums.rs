//! Enums in all four taggings, nested and at the root.

use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

use super::Point;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, CardData, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    Red,
    DarkGreen,
    #[serde(rename = "a \"blue\"")]
    Blue,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub enum Level {
    /// Can wait.
    Low,
    /// Cannot wait,
    /// not even a "minute".
    High,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub enum External {
    Unit,
    Newtype(u8),
    Maybe(Option<bool>),
    Tuple(i8, String),
    Struct { at: Point, note: Option<String> },
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Internal {
    JustUnit,
    Newtype(Point),
    Struct { line_width: u8, colour: Option<Colour> },
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "t", content = "c")]
pub enum Adjacent {
    Unit,
    Newtype(String),
    Maybe(Option<u8>),
    Tuple(u8, bool),
    Struct { level: Level },
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Untagged {
    Flag(bool),
    Count(u16),
    Colour(Colour),
    Text(String),
    Tuple(u8, u8),
    Point(Point),
    Named { name: String, size: Option<u8> },
    Nothing,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "type")]
pub enum PartlyTagged {
    Known {
        size: u8,
    },
    #[serde(untagged)]
    Text(String),
}

/// Unit enums.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct UnitEnums {
    pub colour: Colour,
    pub level: Level,
    pub maybe: Option<Level>,
}

/// Data enums.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct DataEnums {
    pub external: Vec<External>,
    pub internal: Vec<Internal>,
    pub adjacent: Vec<Adjacent>,
    pub untagged: Vec<Untagged>,
    pub partly: Option<PartlyTagged>,
}

/// An externally tagged root.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub enum ExternalRoot {
    Text { value: String },
    Count { value: u8 },
    At(Point),
}

/// An internally tagged root.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[serde(tag = "kind", deny_unknown_fields)]
pub enum InternalRoot {
    Text {
        #[card(min_length = 1)]
        value: String,
    },
    Count {
        value: u8,
        unit: Option<String>,
    },
    Nothing {},
}

/// An adjacently tagged root.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[serde(tag = "kind", content = "body")]
pub enum AdjacentRoot {
    Text { value: String },
    Count { value: u8 },
    List(Vec<bool>),
    Nothing,
}

/// An untagged root.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[serde(untagged)]
pub enum UntaggedRoot {
    Text { value: String },
    Count { value: u8, unit: Option<String> },
    At(Point),
}
