use kitn_cards::Card;
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
struct Trip {
    #[card(min_length = 5, max_length = 2)]
    name: String,
    #[card(exclusive_minimum = 1.5, maximum = 1.5)]
    price: f64,
    #[card(maximum = 300)]
    days: u8,
    #[card(minimum = -1)]
    seats: u32,
    #[card(default = 300)]
    bags: Option<u8>,
    #[card(multiple_of = 0)]
    step: u8,
    #[card(pattern = "[a-")]
    unclosed: String,
    #[card(pattern = "^(?!admin)")]
    lookahead: String,
    #[card(pattern = "(?i)abc")]
    not_javascript: String,
    #[card(format = "phone")]
    phone: String,
}

fn main() {}
