use std::borrow::Cow;

use kitn_cards::Card;
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
struct Weather<'a> {
    city: &'a str,
    note: Option<&'a str>,
    #[serde(borrow)]
    unit: Cow<'a, str>,
    fine: Cow<'a, str>,
}

#[derive(Card, Serialize, Deserialize)]
struct Greeting {
    text: &'static str,
}

fn main() {}
