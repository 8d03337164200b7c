//! What the model may show: the seven built-in cards and one of our own.

use kitn_cards::builtin::{Artifact, Choice, Confirm, Embed, Form, Link, Tasks};
use kitn_cards::{Card, CardData, CardSet};
use serde::{Deserialize, Serialize};

#[derive(CardSet)]
pub(crate) enum AppCard {
    Artifact(Artifact),
    Choice(Choice),
    Confirm(Confirm),
    Embed(Embed),
    Form(Form),
    Link(Link),
    Tasks(Tasks),
    Pricing(PricingTable),
}

/// Show plans side by side, and let the user pick one.
#[derive(Card, Serialize, Deserialize)]
#[card(answer = Pick, check_answer = PricingTable::offers)]
pub(crate) struct PricingTable {
    #[card(min_items = 2, max_items = 4, unique_by = "name")]
    plans: Vec<Plan>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Plan {
    #[card(min_length = 1, max_length = 40)]
    name: String,
    /// The monthly price in US cents.
    cents: u32,
    #[card(max_items = 6)]
    features: Vec<String>,
}

#[derive(CardData, Serialize, Deserialize)]
pub(crate) struct Pick {
    plan: String,
}

impl PricingTable {
    fn offers(&self, pick: &Pick) -> Result<(), &'static str> {
        let offered = self.plans.iter().any(|plan| plan.name == pick.plan);
        if offered { Ok(()) } else { Err("is not one of the plans") }
    }
}
