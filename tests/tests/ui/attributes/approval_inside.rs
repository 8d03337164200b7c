use kitn_cards::Tool;
use serde::{Deserialize, Serialize};

#[derive(Tool, Serialize, Deserialize)]
#[card(approval)]
struct Rollback {
    service: String,
}

#[derive(Tool, Serialize, Deserialize)]
struct Staging(Rollback);

#[derive(Tool, Serialize, Deserialize)]
struct Runbook {
    steps: Vec<Rollback>,
}

#[derive(Tool, Serialize, Deserialize)]
#[card(approval)]
struct Production(Rollback);

fn main() {}
