use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

/// Ask the user to pick one of these flights.
#[derive(Card, Serialize, Deserialize)]
#[card(answer = Booking, strict(anthropic))]
struct Flights {
    title: String,
    #[card(max_items = 5)]
    flights: Vec<Flight>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Flight {
    #[card(title = "Flight")]
    id: String,
    departs: String,
    #[card("x-kai-unit" = "EUR")]
    price: u32,
    direct: bool,
}

#[derive(CardData, Serialize, Deserialize)]
struct Booking {
    #[card("x-kai-options" = "flights.id")]
    flight: String,
    #[card(maximum = 3)]
    bags: u8,
}

fn main() {}
