use kitn_cards::Card;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
struct Place;

#[derive(Serialize, Deserialize)]
struct Stop;

#[derive(Card, Serialize, Deserialize)]
struct Trip {
    from: Place,
    #[card(min_items = 1)]
    stops: Vec<Stop>,
}

fn main() {}
