use kitn_cards::Card;
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
#[card(strict(openai, anthropic))]
struct Toolbar {
    buttons: Vec<kitn_cards::builtin::Action>,
}

fn main() {}
