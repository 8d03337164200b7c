//! The smallest program: derives a card, and reads a call.

use kitn_cards::provider::{OpenAi, Strict};
use kitn_cards::{Card, CardSet, tools};
use serde::{Deserialize, Serialize};

/// Show the weather.
#[derive(Card, Serialize, Deserialize)]
struct Weather {
    #[card(min_length = 1)]
    city: String,
}

fn main() {
    println!("{}", tools::<Weather, Strict<OpenAi>>().json());
    let read = |arguments| Weather::from_tool_call("kai_weather", arguments, "1").unwrap();
    assert_eq!(read(r#"{"city":"Oslo"}"#).unwrap().data.city, "Oslo");
    assert!(read(r#"{"city":""}"#).is_err());
}
