use kitn_cards::Card;
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
#[card(name = "my trip", at_least_one_of(note, titel))]
struct Trip {
    #[card(max_lenght = 80, pattern = "(")]
    title: Option<String>,
    #[card(min_length = 1)]
    days: u8,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[card(min_items = 3, max_items = 2)]
    stops: Vec<String>,
    note: Option<String>,
}

fn main() {}
