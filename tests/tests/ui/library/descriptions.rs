use kitn_cards::Card;
use serde::{Deserialize, Serialize};

const COUNT: usize = 1;

#[derive(Card, Serialize, Deserialize)]
struct Trip {
    #[card(description = 5)]
    number: u8,
    #[card(description = Two words)]
    unquoted: u8,
    #[card(description = COUNT)]
    not_text: u8,
}

fn main() {}
