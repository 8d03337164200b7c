use kitn_cards::Card;
use serde::{Deserialize, Serialize};

fn takes_a_number(_: &u8) -> Result<(), String> {
    Ok(())
}

fn gives_a_bool(_: &str) -> bool {
    true
}

fn fails_with_a_number(_: &str) -> Result<(), u8> {
    Ok(())
}

#[derive(Card, Serialize, Deserialize)]
struct Trip {
    #[card(check = takes_a_number)]
    from: String,
    #[card(check = gives_a_bool)]
    to: String,
    #[card(check = fails_with_a_number)]
    via: String,
}

fn main() {}
