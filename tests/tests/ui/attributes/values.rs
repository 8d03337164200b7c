use kitn_cards::Card;
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
#[card(name = trip, strict(gemini), resource_uri = "https://example.com")]
struct Trip {
    #[card]
    bare: String,
    #[card(min_length, max_length = "9")]
    counts: String,
    #[card(min_length = -1)]
    negative: String,
    #[card(min_length: 1)]
    colon: String,
    #[card(unique_items = true)]
    flag: Vec<u8>,
    #[card(minimum = "1", default = one)]
    number: u8,
    #[card(x-kai-widget = "slider", "widget" = 1)]
    hints: u8,
    #[card(schemes("HTTPS:"))]
    link: String,
    #[card(schemes(https))]
    unquoted: String,
    #[card(max_length = 1, description = "One.")]
    #[card(max_length = 2, description = "Two.")]
    twice: String,
    #[card(check = |text| Ok(()))]
    closure: String,
    #[doc = concat!("Not ", "a literal.")]
    computed: String,
    #[card(min_length = 1 max_length = 2)]
    no_comma: String,
}

fn main() {}
