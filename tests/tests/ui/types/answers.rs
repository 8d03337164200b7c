use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

#[derive(CardData, Serialize, Deserialize)]
struct Vote {
    index: usize,
}

#[derive(Card, Serialize, Deserialize)]
#[card(check_answer = offers)]
struct Unanswered {}

#[derive(Card, Serialize, Deserialize)]
#[card(answer = Vote, check_answer = offers)]
struct Poll {
    #[serde(default)]
    #[card(min_items = 2)]
    options: Vec<String>,
}

fn offers(_: &Vote) -> Result<(), String> {
    Ok(())
}

#[derive(Card, Serialize, Deserialize)]
#[card(answer = Vote, check_answer = is_fair)]
struct Ballot {}

fn is_fair(_: &Ballot, _: &Vote) -> bool {
    true
}

fn main() {}
