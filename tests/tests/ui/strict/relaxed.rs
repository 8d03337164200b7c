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
#[card(strict_relaxed(openai, anthropic))]
struct Fits {
    #[card(max_length = 80)]
    text: String,
    first: Five,
}

#[derive(Card, Serialize, Deserialize)]
#[card(strict_relaxed(gemini))]
struct Unknown {}

#[derive(CardSet)]
#[card(strict_relaxed(anthropic), reserve(optional = 20))]
enum OverBudget {
    Fits(Fits),
}

fn main() {}
