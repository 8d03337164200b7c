use kitn_cards::Card;
use serde::{Deserialize, Serialize};

const HALF: f64 = 0.5;
const SHORT: u8 = 3;

#[derive(Card, Serialize, Deserialize)]
struct Trip {
    #[card(minimum = HALF)]
    price: f64,
    #[card(max_length = SHORT)]
    code: String,
    #[card(max_length = MISSING)]
    name: String,
}

fn main() {}
