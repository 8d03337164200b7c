use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
struct Trip {
    #[card(min_length = 1)]
    days: u8,
    #[card(maximum = 9)]
    name: Option<String>,
    #[card(pattern = "^a")]
    stops: Vec<String>,
    #[card(items(minimum = 1))]
    tags: Vec<String>,
    #[card(items(min_length = 1))]
    note: String,
    #[card(default = "3")]
    seats: Option<u8>,
    #[card(default = "rail")]
    mode: Option<Mode>,
    #[card(unique_by = "key")]
    legs: Vec<Leg>,
}

#[derive(CardData, Serialize, Deserialize)]
enum Mode {
    Rail,
    Air,
}

#[derive(CardData, Serialize, Deserialize)]
struct Leg {
    id: String,
}

fn main() {}
