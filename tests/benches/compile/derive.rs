//! What the derive adds to `cargo check`, beside schemars: 100 cards of 16 documented fields.

use std::time::Duration;

use crate::cards::{Derive, cards};
use crate::project::{self, Project};

const CARDS: usize = 100;
const RUNS: usize = 3;

fn projected(provider: &str) -> String {
    let variants: String = (0..CARDS).map(|card| format!("Card{card}(Card{card}),")).collect();
    format!(
        "{}#[derive(kitn_cards::CardSet)] pub enum All {{ {variants} }}
        use kitn_cards::provider::*;
        pub const TOOLS: &str = kitn_cards::tools::<All, {provider}>().json();
        const _: () = assert!(TOOLS.len() > 100_000);",
        cards(CARDS, Derive::Ours)
    )
}

pub(crate) fn run() {
    let project = |name| Project::new(name, &[project::SERDE, project::SCHEMARS, &project::ours()]);
    measure("`CARGO_INCREMENTAL=0`", &project("derive"));
    measure("incremental, from an empty cache", &project("derive-incremental").incremental());
}

fn measure(mode: &str, project: &Project) {
    let sources = [
        ("serde alone", cards(CARDS, Derive::SerdeOnly)),
        ("+ schemars", cards(CARDS, Derive::Schemars)),
        ("+ Card", cards(CARDS, Derive::Ours)),
        ("+ Card, a set, its Anthropic tools", projected("Anthropic")),
        ("+ Card, a set, its Strict<OpenAi> tools", projected("Strict<OpenAi>")),
    ];
    let mut best = [Duration::MAX; 5];
    for _ in 0..RUNS {
        for ((_, source), best) in sources.iter().zip(&mut best) {
            *best = project.time(&["check"], "lib.rs", source).min(*best);
        }
    }
    let added =
        |time: Duration| (time.as_secs_f64() - best[0].as_secs_f64()) * 1000.0 / CARDS as f64;
    println!(
        "| `cargo check` of {CARDS} cards, {mode} | total | added for each card |\n|---|---|---|"
    );
    for ((name, _), time) in sources.iter().zip(best) {
        println!("| {name} | {:.2} s | {:.1} ms |", time.as_secs_f64(), added(time));
    }
    let [derive, plain, strict] = [2, 3, 4].map(|row| added(best[row]) / added(best[1]));
    println!(
        "\nOur derive adds {derive:.2} of what schemars' adds. With a set and its tools, it adds \
         {plain:.2} for Anthropic and {strict:.2} for Strict<OpenAi>.\n"
    );
}
