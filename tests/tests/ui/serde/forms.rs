use kitn_cards::CardData;
use serde::{Deserialize, Serialize};

#[derive(CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Nine {
    A {},
    B {},
    C {},
    D {},
    E {},
    F {},
    G {},
    H {},
    I {},
}

#[derive(CardData, Serialize, Deserialize)]
struct Cubed {
    #[serde(flatten)]
    first: Nine,
    #[serde(flatten)]
    second: Nine,
    #[serde(flatten)]
    third: Nine,
}

fn main() {}
