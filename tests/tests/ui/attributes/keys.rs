use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
#[card(nmae = "trip", non_strict)]
struct Trip {
    #[card(min_lenght = 1)]
    misspelt: String,
    #[card(minLength = 1)]
    camel_case: String,
    #[card(regex = "a")]
    synonym: String,
    #[card(rename = "b")]
    serdes: String,
    #[card(x_kai_widget = "slider")]
    hint: u8,
    #[card(zzz)]
    unlike_any: u8,
    #[card(strict(openai))]
    misplaced: u8,
    #[card(items(description = "One stop."))]
    stops: Vec<String>,
}

#[derive(CardData, Serialize, Deserialize)]
#[card(name = "mode")]
enum Mode {
    #[card(min_length = 1)]
    Rail(String),
}

fn main() {}
