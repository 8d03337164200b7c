use kitn_cards::Card;
use serde::{Deserialize, Serialize};

use kitn_cards::provider::{JsonSchema, Strict};

#[derive(Card, Serialize, Deserialize)]
struct Note {}

pub const TOOLS: &str = kitn_cards::tools::<Note, Strict<JsonSchema>>().json();

fn main() {}
