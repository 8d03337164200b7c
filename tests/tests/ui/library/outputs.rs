use kitn_cards::builtin::Link;
use kitn_cards::provider::{Anthropic, Gemini, Mcp, Strict};
use kitn_cards::{output_format, tools};

fn main() {
    tools::<Link, Strict<Gemini>>();
    tools::<Link, Strict<Mcp>>();
    output_format::<Link, Anthropic>();
}
