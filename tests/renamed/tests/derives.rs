use cards::builtin::Confirm;
use cards::provider::{OpenAi, Strict};
use cards::{Card, CardData, CardSet};
use kitn_cards_renamed::Place;
use serde::{Deserialize, Serialize};

#[derive(CardData, Serialize, Deserialize)]
struct Leg {
    to: Place,
}

#[derive(Card, Serialize, Deserialize)]
#[card(strict(openai, anthropic))]
struct Trip {
    legs: Vec<Leg>,
}

#[derive(CardSet)]
enum AppCard {
    Trip(Trip),
    Confirm(Confirm),
}

#[test]
fn the_derives_find_the_library_under_another_name() {
    assert_eq!(AppCard::TYPES, ["trip", "confirm"]);
    let call = AppCard::from_tool_call("kai_trip", r#"{"legs":[{"to":{"code":"OSL"}}]}"#, "1");
    let AppCard::Trip(trip) = call.unwrap().unwrap().data else { panic!("not a trip") };
    assert_eq!(trip.legs[0].to.code, "OSL");
}

#[test]
fn a_type_from_another_crate_keeps_its_constraints() {
    const TOOLS: &str = cards::tools::<Trip, Strict<OpenAi>>().json();
    assert!(TOOLS.contains(r#""pattern":"^[A-Z]{3}$""#), "{TOOLS}");
    assert!(Trip::validate(r#"{"legs":[{"to":{"code":"Oslo"}}]}"#).is_err());
}
