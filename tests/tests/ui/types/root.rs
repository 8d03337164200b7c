use kitn_cards::Card;
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
struct List(Vec<String>);

#[derive(Card, Serialize, Deserialize)]
enum Mode {
    Rail,
    Air { airline: String },
}

#[derive(Card, Serialize, Deserialize)]
struct Unit;

fn main() {}
