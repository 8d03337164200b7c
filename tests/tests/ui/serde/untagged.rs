use kitn_cards::CardData;
use serde::{Deserialize, Serialize};

#[derive(CardData, Serialize, Deserialize)]
struct Href {
    #[card(schemes("https"))]
    url: String,
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Body {
    Link(Href),
    Lines(Vec<String>),
}

#[derive(Default, CardData, Serialize, Deserialize)]
#[serde(default)]
struct Filter {
    limit: u8,
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Filters {
    One(Filter),
    Many(Vec<Filter>),
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Span {
    Text { text: String },
    Link { text: String, url: String },
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Float {
    Narrow(f32),
    Wide(f64),
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Floats {
    Narrow(Vec<f32>),
    Wide(Vec<f64>),
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(untagged)]
enum Address {
    Safe(#[card(schemes("https"))] String),
    Text(String),
}

fn main() {}
