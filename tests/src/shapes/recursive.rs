//! Generics and recursion.

use std::collections::BTreeMap;

use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

use super::{Colour, Point};

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub struct Page<T> {
    pub items: Vec<T>,
    pub first: Option<T>,
}

/// One generic type, used twice.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Generic<T> {
    pub given: Page<T>,
    pub fixed: Page<Colour>,
}

pub type GenericOfPoint = Generic<Point>;

/// A card that holds itself.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Tree {
    #[card(min_length = 1)]
    pub label: String,
    pub children: Vec<Tree>,
    pub next: Option<Box<Tree>>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub struct Folder {
    pub entries: BTreeMap<String, Entry>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "kind")]
pub enum Entry {
    File { size: u32 },
    Folder(Folder),
    Link { to: Box<Entry> },
}

/// Types that hold each other.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Mutual {
    pub folder: Folder,
    pub entry: Option<Entry>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
pub struct Chain<T> {
    pub head: T,
    pub tail: Option<Box<Chain<T>>>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Nest {
    Leaf(u8),
    List(Vec<Nest>),
}

/// Recursion in a generic type and in an untagged enum.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub struct Chains {
    pub numbers: Chain<u8>,
    pub texts: Chain<String>,
    pub nest: Nest,
}
