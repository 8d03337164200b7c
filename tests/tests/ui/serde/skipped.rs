use kitn_cards::{CardData, Tool};
use serde::{Deserialize, Serialize};

#[derive(Tool, Serialize, Deserialize)]
#[card(approval)]
struct Delete {
    #[serde(default, skip_serializing)]
    force: bool,
}

fn is_short<T>(rows: &[T]) -> bool {
    rows.len() < 2
}

#[derive(CardData, Serialize, Deserialize)]
struct Table<T> {
    #[serde(default = "Vec::new", skip_serializing_if = "is_short")]
    rows: Vec<T>,
    #[serde(default = "Vec::new", skip_serializing_if = "Vec::is_empty")]
    totals: Vec<T>,
}

fn main() {}
