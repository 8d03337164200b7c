//! The built-in cards, and a few that have the shapes which those lack.

use std::collections::BTreeMap;

use kitn_cards::builtin::{Artifact, Choice, Confirm, Embed, Form, Link, Tasks};
use kitn_cards::{Card, CardData, CardSet, tool_name_for_card_type};
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, CardSet)]
pub enum AnyCard {
    Confirm(Confirm),
    Choice(Choice),
    Tasks(Tasks),
    Form(Form),
    Link(Link),
    Embed(Embed),
    Artifact(Artifact),
    Scalars(Scalars),
    Unions(Unions),
    Nested(Nested),
}

/// The tool that an input's first byte picks: `a` is the first.
pub fn tool_name(choice: usize) -> String {
    tool_name_for_card_type(AnyCard::TYPES[position(choice)])
}

pub fn position(choice: usize) -> usize {
    (choice + 3) % AnyCard::TYPES.len()
}

/// Bounds, formats and patterns.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[card(when(small, require(ratio)), answer = Flat)]
pub struct Scalars {
    small: Option<i8>,
    #[card(minimum = 2, multiple_of = 3)]
    large: Option<u64>,
    #[card(exclusive_minimum = 0, maximum = 1.5)]
    ratio: Option<f64>,
    #[serde(default)]
    flag: bool,
    letter: Option<char>,
    #[card(min_length = 2, max_length = 5, pattern = r"^\w+(-\d)?$")]
    code: Option<String>,
    #[card(format = "date-time")]
    at: Option<String>,
    #[card(format = "uuid")]
    uuid: Option<String>,
    #[card(format = "email")]
    email: Option<String>,
    #[card(const = "v1")]
    version: Option<String>,
}

/// Each way to tag an enum.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Unions {
    internal: Option<Internal>,
    adjacent: Option<Adjacent>,
    external: Option<External>,
    #[serde(default)]
    untagged: Vec<Untagged>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Internal {
    Unit,
    Leaf {
        #[card(maximum = 9)]
        size: u8,
        colour: Option<Colour>,
    },
    Branch {
        children: Vec<Internal>,
    },
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "t", content = "c", rename_all = "lowercase")]
enum Adjacent {
    Unit,
    Pair(u8, String),
    More(Box<Adjacent>),
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum External {
    Unit,
    Number(i32),
    Point { x: i16, y: Option<i16> },
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Untagged {
    Number(i32),
    Text(String),
    List(Vec<Untagged>),
    Sum { left: Box<Untagged>, right: Box<Untagged> },
    Named { name: String, colour: Option<Colour> },
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, CardData, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Colour {
    Red,
    Green,
}

/// Collections, flattening and recursion.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nested {
    #[card(max_properties = 2)]
    by_number: Option<BTreeMap<u8, Option<bool>>>,
    by_colour: Option<BTreeMap<Colour, [u8; 2]>>,
    #[card(unique_items, max_items = 3)]
    pairs: Option<Vec<(i8, String)>>,
    flat: Option<Flat>,
    open: Option<Open>,
    any: Option<serde_json::Value>,
    next: Option<Box<Nested>>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub struct Flat {
    id: u8,
    #[serde(flatten)]
    rest: Internal,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
struct Open {
    name: Option<String>,
    #[serde(flatten)]
    rest: BTreeMap<String, u16>,
}
