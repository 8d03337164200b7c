//! What the model may do: show the seven built-in cards and one of our own, and call one tool.

use kitn_cards::builtin::BuiltinCard;
use kitn_cards::{Approval, Card, CardData, CardSet, Tool};
use serde::{Deserialize, Serialize};

#[derive(CardSet)]
pub(crate) enum AppCard {
    Builtin(Box<BuiltinCard>),
    Pricing(PricingTable),
}

/// Show plans side by side, and let the user pick one.
#[derive(Card, Serialize, Deserialize)]
#[card(title = "Plans", answer = Pick)]
pub(crate) struct PricingTable {
    #[card(min_items = 2, max_items = 4, unique_by = "name")]
    plans: Vec<Plan>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Plan {
    #[card(min_length = 1, max_length = 40)]
    name: String,
    /// The price of a seat for a month.
    #[card(title = "Per seat", "x-kai-unit" = "USD")]
    dollars: u32,
    #[card(max_items = 6)]
    features: Vec<String>,
}

#[derive(CardData, Serialize, Deserialize)]
pub(crate) struct Pick {
    #[card("x-kai-options" = "plans.name")]
    plan: String,
    #[card(minimum = 1, maximum = 50)]
    seats: u8,
}

/// Deploy a service to production.
#[derive(Tool, Serialize, Deserialize)]
#[card(approval = Self::ask)]
pub(crate) struct Deploy {
    #[card(pattern = "^[a-z-]+$")]
    pub(crate) service: String,
}

impl Deploy {
    fn ask(&self) -> Approval {
        Approval::new(format!("Deploy {} to production?", self.service))
            .body("This replaces the running version.")
            .labels("Deploy", "Not yet")
            .dangerous()
    }
}
