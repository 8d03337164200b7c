use kitn_cards::{Card, CardData, CardSet};
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
struct Trip {}

#[derive(CardData, Serialize, Deserialize)]
struct Place {}

#[derive(CardSet)]
#[card(strict(openai))]
enum AppCard {
    Trip(Trip),
    Place(Place),
}

fn main() {}
