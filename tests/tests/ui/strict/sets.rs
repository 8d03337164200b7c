use kitn_cards::{Card, CardData, CardSet};
use serde::{Deserialize, Serialize};

#[derive(CardData, Serialize, Deserialize)]
struct Five {
    a: Option<bool>,
    b: Option<bool>,
    c: Option<bool>,
    d: Option<bool>,
    e: Option<bool>,
}

#[derive(Card, Serialize, Deserialize)]
struct Search {
    first: Five,
    second: Five,
    third: Five,
}

#[derive(Card, Serialize, Deserialize)]
struct Filter {
    first: Five,
    second: Five,
}

#[derive(Card, Serialize, Deserialize)]
struct Note {
    #[card(max_length = 80)]
    text: String,
}

#[derive(CardSet)]
#[card(strict(anthropic))]
enum OverBudget {
    Search(Search),
    Filter(Filter),
}

#[derive(CardSet)]
#[card(strict(anthropic), reserve(tools = 20, optional = 10))]
enum Reserved {
    Search(Search),
    #[card(non_strict)]
    Note(Note),
}

#[derive(CardSet)]
#[card(strict(anthropic))]
enum Unfit {
    Note(Note),
}

fn main() {}
