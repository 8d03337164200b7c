//! Custom cards, for what the built-ins have little of.

use std::collections::BTreeMap;

use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

/// Show a report made of blocks.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub(crate) struct Report {
    #[card(min_length = 1, max_length = 200)]
    title: String,
    #[card(min_items = 1)]
    blocks: Vec<Block>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Block {
    Heading {
        text: String,
        #[card(minimum = 1, maximum = 6)]
        level: u8,
    },
    Paragraph {
        #[card(min_length = 1)]
        text: String,
    },
    Metric {
        label: String,
        value: f64,
        unit: Option<String>,
    },
    List {
        #[card(min_items = 1)]
        items: Vec<String>,
        ordered: Option<bool>,
    },
}

/// Show the stock in each warehouse.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub(crate) struct Inventory {
    labels: BTreeMap<String, String>,
    #[card(min_properties = 1)]
    warehouses: BTreeMap<String, BTreeMap<String, Stock>>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
struct Stock {
    count: u32,
    #[card(minimum = 0)]
    price: f64,
    note: Option<String>,
}

/// Show a list of contacts.
#[derive(Debug, Clone, PartialEq, Card, Serialize, Deserialize)]
pub(crate) struct Contacts {
    #[card(min_items = 1)]
    contacts: Vec<Contact>,
}

#[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
struct Contact {
    #[card(format = "uuid")]
    id: String,
    #[card(min_length = 1)]
    name: String,
    #[card(pattern = "^[a-z][a-z0-9_]{2,31}$")]
    handle: String,
    #[card(format = "email")]
    email: String,
    #[card(pattern = r"^\+\d{1,3}( \d{2,4}){2,4}$")]
    phone: Option<String>,
    #[card(format = "uri")]
    website: Option<String>,
    #[card(format = "date-time")]
    updated: String,
}
