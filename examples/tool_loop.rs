//! The whole circle: tools, stream, card, answer, next request. No provider is called: a
//! scripted reply is streamed in OpenAI's format.

use std::time::SystemTime;

use kitn_cards::builtin::{Action, Confirm, Link};
use kitn_cards::provider::OpenAi;
use kitn_cards::testing::{self, Reply};
use kitn_cards::turn::{AnyProvider, Drafts, ToolResult, TurnReader, answer_message};
use kitn_cards::{Applied, Card, CardData, CardSet, CardThread, tools};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// Show the user the plans side by side.
#[derive(Card, Serialize, Deserialize)]
#[card(strict(openai))]
struct PricingTable {
    #[card(min_items = 2, max_items = 4)]
    plans: Vec<Plan>,
}

#[derive(CardData, Serialize, Deserialize)]
struct Plan {
    #[card(min_length = 1, max_length = 40)]
    name: String,
    cents: u32,
}

#[derive(CardSet)]
enum AppCard {
    Confirm(Confirm),
    Link(Link),
    Pricing(PricingTable),
}

/// Two good cards, and one that the model gets wrong.
fn reply() -> Reply {
    let plans = [("Solo", 0), ("Team", 900)].map(|(name, cents)| Plan { name: name.into(), cents });
    Reply::new()
        .call(&PricingTable { plans: plans.into() })
        .call(&Confirm::new([Action::new("buy", "Buy Team")]))
        .raw_call("kai_link", r#"{"url":"javascript:alert(1)"}"#)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut messages = vec![json!({"role": "user", "content": "Which plan should I take?"})];
    println!("tools: {}\n", tools::<AppCard, OpenAi>());

    let mut thread = CardThread::new();
    let mut reader = TurnReader::new::<OpenAi>();
    let mut drafts = Drafts::new::<AppCard>();
    for packet in reply().stream(AnyProvider::OpenAi) {
        reader.push(&packet, |delta| {
            if let Some(changes) = drafts.push_for(&thread, delta) {
                println!("draft: {}", json!(changes));
            }
        });
    }
    let turn = reader.finish()?;

    messages.extend(turn.reply(|call| match call.card::<AppCard>() {
        None => ToolResult::error("there is no such tool"),
        Some(Err(invalid)) => {
            println!("rejected: {invalid}");
            ToolResult::correction(&invalid)
        }
        Some(Ok(card)) => {
            if let AppCard::Pricing(table) = &card.data {
                println!("a table of {} plans", table.plans.len());
            }
            thread.upsert(card).map_or_else(ToolResult::error, |_| ToolResult::awaiting_user())
        }
    }));
    println!("to the browser: {}\n", serde_json::to_string(&Vec::from_iter(thread.iter()))?);

    let event = testing::action("call_2", "buy");
    if let Applied::Answered(AppCardAnswer::Confirm(answer)) =
        thread.apply(&event, SystemTime::now())?
    {
        println!("the user pressed {:?}\n", answer.action);
        messages.push(answer_message::<OpenAi>(Confirm::TYPE, &event.card_id, &answer)?);
    }
    println!("the next request's messages: {:#}", json!(messages));
    Ok(())
}
