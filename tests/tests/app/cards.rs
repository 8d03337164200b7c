//! The cards of an imagined app.

use std::collections::BTreeMap;

#[cfg(feature = "foreign")]
use chrono::{DateTime, FixedOffset, NaiveDate};
use kitn_cards::{Card, CardData, CardSet};
use serde::{Deserialize, Serialize};

/// Show a flight itinerary.
#[cfg(feature = "foreign")]
#[derive(Card, Serialize, Deserialize)]
#[card(strict(openai, anthropic))]
#[serde(rename_all = "camelCase")]
pub(crate) struct Itinerary {
    #[card(min_items = 1)]
    legs: Vec<Leg>,
    total: rust_decimal::Decimal,
    refundable_until: Option<NaiveDate>,
}

#[cfg(feature = "foreign")]
#[derive(CardData, Serialize, Deserialize)]
struct Leg {
    #[card(pattern = "^[A-Z]{3}$")]
    to: String,
    departs: DateTime<FixedOffset>,
}

/// Draw a chart.
#[derive(Card, Serialize, Deserialize)]
pub(crate) struct Chart {
    series: Vec<Series>,
}

#[derive(CardData, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Series {
    Line { points: Vec<(f64, f64)> },
    Bar { values: BTreeMap<String, f64> },
}

/// Show a comment and its replies.
#[derive(Card, Serialize, Deserialize)]
#[card(strict(openai))]
pub(crate) struct Comment {
    text: String,
    replies: Vec<Comment>,
}

/// Show one page of rows.
#[derive(Card, Serialize, Deserialize)]
#[card(strict(openai, anthropic))]
pub(crate) struct Table<Row> {
    rows: Vec<Row>,
    next: Option<String>,
}

/// Show one page of the orders' numbers.
#[derive(Card, Serialize, Deserialize)]
pub(crate) struct Orders(Table<u64>);

/// Draft an e-mail for the user to send.
#[derive(Card, Serialize, Deserialize)]
#[card(strict(openai), answer = Decision, check_answer = Self::sends_to_a_recipient)]
pub(crate) struct Email {
    #[card(items(format = "email"))]
    to: Vec<String>,
    #[card(max_length = 78)]
    subject: String,
}

#[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
#[serde(tag = "decision", rename_all = "snake_case")]
pub(crate) enum Decision {
    Send { to: String },
    Discard,
}

impl Email {
    fn sends_to_a_recipient(&self, decision: &Decision) -> Result<(), &'static str> {
        match decision {
            Decision::Send { to } if !self.to.contains(to) => Err("is not a recipient"),
            _ => Ok(()),
        }
    }
}

#[derive(CardSet)]
pub(crate) enum AppCard {
    #[cfg(feature = "foreign")]
    Itinerary(Itinerary),
    Chart(Chart),
    Comment(Comment),
    Names(Table<String>),
    Orders(Orders),
    Email(Email),
}
