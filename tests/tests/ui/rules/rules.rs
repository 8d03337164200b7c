use kitn_cards::{Card, CardData};
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
#[card(at_least_one_of(email, phnoe))]
#[card(at_least_one_of("email"))]
#[card(when(mode = "Rail"))]
#[card(when(mode = "Rail", need(email)))]
#[card(when(mood = "Rail", require(email), at_least_one_of(phone)))]
#[card(when(mode = "Boat", require(email)))]
#[card(when(mode = 1, require(email)))]
#[card(when(urgent = true, require(phone)))]
struct Contact {
    mode: Mode,
    #[serde(default)]
    urgent: bool,
    email: Option<String>,
    phone: Option<String>,
}

#[derive(CardData, Serialize, Deserialize)]
#[card(at_least_one_of(email))]
enum Mode {
    Rail,
    Air,
}

fn main() {}
