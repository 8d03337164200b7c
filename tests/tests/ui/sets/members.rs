use kitn_cards::{Card, CardSet};
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
struct Trip {}

#[derive(Card, Serialize, Deserialize)]
#[card(name = "trip")]
struct Journey {}

#[derive(CardSet)]
enum Twice {
    Trip(Trip),
    Journey(Journey),
}

#[derive(CardSet)]
#[card(reserve(tool = 1), limits(tools = 1, tools = 2))]
enum BadVariants {
    Trip(Trip),
    Nothing,
    Two(Trip, Journey),
    Named { trip: Trip },
}

#[derive(CardSet)]
struct NotAnEnum(Trip);

fn main() {}
