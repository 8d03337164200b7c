use kitn_cards::Tool;
use serde::{Deserialize, Serialize};

#[derive(Tool, Serialize, Deserialize)]
#[card(approval = is_large)]
struct Refund {
    cents: u32,
}

fn is_large(refund: &Refund) -> bool {
    refund.cents > 10_000
}

fn main() {}
