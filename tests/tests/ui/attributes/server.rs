use kitn_cards::{Card, CardData, ServerOnly};
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
struct Required {
    #[card(server)]
    cents: u32,
}

#[derive(Card, Serialize, Deserialize)]
struct Skipped {
    #[serde(skip_deserializing)]
    cap: u32,
}

#[derive(Card, Serialize, Deserialize)]
struct Unmarked {
    cap: ServerOnly<u32>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Pair(u32, #[card(server)] Option<u32>);

#[derive(Card, Serialize, Deserialize)]
#[card(upgrade_from = Required)]
struct Unnumbered {
    cents: u32,
}

fn main() {}
