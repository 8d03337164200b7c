use kitn_cards::{Card, CardData, CardSet};
use serde::{Deserialize, Serialize};

#[derive(CardData, Serialize, Deserialize)]
struct Line {
    #[card(server)]
    cents: Option<u32>,
}

#[derive(Card, Serialize, Deserialize)]
struct Order {
    #[card(as = serde_json::Value)]
    line: Line,
}

fn main() {
    Order::from_tool_call("kai_order", "{}", "1");
}
