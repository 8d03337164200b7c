use kitn_cards::Card;
use serde::{Deserialize, Serialize};

use kitn_cards::provider::{Anthropic, Strict};

#[derive(Card, Serialize, Deserialize)]
struct Note {
    #[card(max_length = 80)]
    text: String,
}

pub const TOOLS: &str = kitn_cards::tools::<Note, Strict<Anthropic>>().json();

fn main() {}
