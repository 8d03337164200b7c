#![allow(unreachable_patterns)]

use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
#[card(name = "my.trip")]
struct Dotted {}

#[derive(Card, Serialize, Deserialize)]
struct Café {}

#[derive(CardData, Serialize, Deserialize)]
struct Fields {
    name: String,
    #[serde(rename = "name")]
    title: String,
    kai_json: String,
}

#[derive(CardData, Serialize, Deserialize)]
enum Variants {
    Rail,
    #[serde(alias = "Rail")]
    Train,
}

#[derive(CardData, Serialize, Deserialize)]
struct Place {
    id: String,
}

#[derive(CardData, Serialize, Deserialize)]
struct Flattening {
    id: String,
    #[serde(flatten)]
    place: Place,
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(tag = "id")]
enum Tagged {
    At(Place),
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(tag = "id")]
struct TaggedStruct {
    id: String,
}

fn main() {}
