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
    #[card(unique_by = "id")]
    codes: Vec<String>,
}

#[derive(CardData, Serialize, Deserialize)]
enum Mode {
    Rail,
    Air,
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all_fields = "camelCase")]
enum Leg {
    Ride { id: String, seat_row: u8 },
    Walk { id: String },
}

fn main() {}
