//! Offers three cards, and reads a reply that calls them. No provider is called: the reply is
//! written below, in Anthropic's format.

use kitn_cards::builtin::{Confirm, Link};
use kitn_cards::provider::Anthropic;
use kitn_cards::{Card, CardData, CardEnvelope, CardSet, tools};
use serde::{Deserialize, Serialize};

/// Show the user the plans side by side.
#[derive(Card, Serialize, Deserialize)]
#[card(strict(openai))]
struct PricingTable {
    #[card(min_items = 2, max_items = 4)]
    plans: Vec<Plan>,
    footnote: Option<String>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Plan {
    #[card(min_length = 1, max_length = 40)]
    name: String,
    #[card(maximum = 100_000)]
    cents: u32,
}

#[derive(CardSet)]
enum AppCard {
    Confirm(Confirm),
    Link(Link),
    Pricing(PricingTable),
}

#[derive(Deserialize)]
struct ToolUse {
    id: String,
    name: String,
    input: serde_json::Value,
}

const REPLY: &str = r#"[
  {"type":"tool_use","id":"toolu_1","name":"kai_pricing-table","input":{"plans":[{"name":"Solo","cents":0},{"name":"Team","cents":900}]}},
  {"type":"tool_use","id":"toolu_2","name":"kai_confirm","input":{"actions":[{"id":"buy","label":"Buy Team"}]}},
  {"type":"tool_use","id":"toolu_3","name":"kai_link","input":{"url":"javascript:alert(1)","colour":"red"}},
  {"type":"tool_use","id":"toolu_4","name":"get_time","input":{}}
]"#;

fn main() -> Result<(), serde_json::Error> {
    println!("tools: {}\n", tools::<AppCard, Anthropic>().json());
    for call in serde_json::from_str::<Vec<ToolUse>>(REPLY)? {
        match AppCard::from_tool_call(&call.name, &call.input, &call.id) {
            None => println!("{} is one of the app's own tools", call.name),
            Some(Ok(CardEnvelope { data: AppCard::Pricing(table), .. })) => {
                println!("a table of {} plans", table.plans.len())
            }
            Some(Ok(envelope)) => println!("to the browser: {}", serde_json::to_string(&envelope)?),
            Some(Err(invalid)) => println!("rejected: {invalid}"),
        }
    }
    Ok(())
}
