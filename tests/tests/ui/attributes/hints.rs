use kitn_cards::CardData;
use serde::{Deserialize, Serialize};

#[derive(CardData, Serialize, Deserialize)]
struct Order {
    #[card("x-kai-optons" = "dishes")]
    starter: String,
    #[card("x_kai_options" = "dishes")]
    main: String,
    #[card("x-kia-options" = "dishes")]
    side: String,
    #[card("X-Kai-Options" = "dishes")]
    dessert: String,
    #[card("x-kai-options" = ["tea", "coffee"])]
    drink: String,
    #[card(items("x-kai-option" = "dishes"))]
    extras: Vec<String>,
    #[card("x-kai-widget" = "pasword", "x-kai-format" = "Code")]
    voucher: String,
}

#[derive(kitn_cards::CardData, serde::Serialize, serde::Deserialize)]
struct Login {
    #[card("x-kai-format" = "password")]
    pin: String,
    #[card("x-kai-password" = true)]
    again: String,
}

fn main() {}
