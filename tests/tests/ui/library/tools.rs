use kitn_cards::provider::{Anthropic, Strict};
use kitn_cards::{Card, CardSet};
use serde::{Deserialize, Serialize};

#[derive(Card, Serialize, Deserialize)]
struct Note {
    #[card(max_length = 80)]
    text: String,
}

pub const TOOLS: &str = kitn_cards::tools::<Note, Strict<Anthropic>>().json();

#[derive(CardSet)]
enum Notes {
    Note(Note),
}

pub const FORMAT: &str = kitn_cards::output_format::<Notes, Strict<Anthropic>>().json();

fn main() {}
