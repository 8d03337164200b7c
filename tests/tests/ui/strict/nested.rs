use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
#[card(strict(openai, anthropic))]
struct Pricing {
    title: String,
    plans: Vec<Plan>,
    #[card(unique_items)]
    tags: Vec<String>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Plan {
    #[card(max_length = 40)]
    name: String,
    features: Vec<Feature>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Feature {
    limits: std::collections::BTreeMap<String, bool>,
}

#[derive(Card, Serialize, Deserialize)]
#[card(strict(anthropic))]
struct Outline {
    children: Vec<Outline>,
}

#[derive(Card, Serialize, Deserialize)]
#[card(strict(openai), at_least_one_of(email, phone))]
struct Contact {
    email: Option<String>,
    phone: Option<String>,
}

fn main() {}
