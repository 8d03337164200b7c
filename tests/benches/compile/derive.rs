//! What the derive adds to `cargo check`, beside schemars: 100 cards of 16 documented fields.

use std::fmt::Write;
use std::time::Duration;

use crate::project::{self, Project};

const CARDS: usize = 100;
const RUNS: usize = 3;

/// A field's type, and the same constraint in our words and in schemars'.
const FIELDS: [(&str, &str, &str); 16] = [
    ("String", "min_length = 1, max_length = 80", "length(min = 1, max = 80)"),
    ("Option<String>", "", ""),
    ("u32", "maximum = 1000", "range(max = 1000)"),
    ("bool", "", ""),
    ("Vec<String>", "max_items = 8", "length(max = 8)"),
    ("f64", "", ""),
    ("Option<u64>", "", ""),
    ("String", r#"pattern = "^[a-z]+$""#, r#"regex(pattern = "^[a-z]+$")"#),
    ("i32", "", ""),
    ("Option<bool>", "", ""),
    ("Vec<u32>", "", ""),
    ("String", "", ""),
    ("Option<f64>", "", ""),
    ("u8", "", ""),
    ("Option<Vec<String>>", "", ""),
    ("String", "", ""),
];

#[derive(Clone, Copy)]
enum Derive {
    SerdeOnly,
    Schemars,
    Ours,
}

fn cards(derive: Derive) -> String {
    let mut source = String::new();
    for card in 0..CARDS {
        let extra = match derive {
            Derive::SerdeOnly => "",
            Derive::Schemars => ", schemars::JsonSchema",
            Derive::Ours => ", kitn_cards::Card",
        };
        writeln!(source, "/// Show the user card number {card}.").unwrap();
        writeln!(
            source,
            "#[derive(serde::Serialize, serde::Deserialize{extra})]\npub struct Card{card} {{"
        )
        .unwrap();
        for (index, (ty, ours, theirs)) in FIELDS.iter().enumerate() {
            writeln!(
                source,
                "    /// What field {index} of card {card} is for, in one sentence for the model."
            )
            .unwrap();
            match derive {
                Derive::Ours if !ours.is_empty() => {
                    writeln!(source, "    #[card({ours})]").unwrap()
                }
                Derive::Schemars if !theirs.is_empty() => {
                    writeln!(source, "    #[schemars({theirs})]").unwrap()
                }
                _ => {}
            }
            writeln!(source, "    pub field_{index}: {ty},").unwrap();
        }
        source.push_str("}\n");
    }
    source
}

fn projected(provider: &str) -> String {
    let variants: String = (0..CARDS).map(|card| format!("Card{card}(Card{card}),")).collect();
    format!(
        "{}#[derive(kitn_cards::CardSet)] pub enum All {{ {variants} }}
        use kitn_cards::provider::*;
        pub const TOOLS: &str = kitn_cards::tools::<All, {provider}>().json();
        const _: () = assert!(TOOLS.len() > 100_000);",
        cards(Derive::Ours)
    )
}

pub(crate) fn run() {
    let project = Project::new("derive", &[project::SERDE, project::SCHEMARS, &project::ours()]);
    let sources = [
        ("serde alone", cards(Derive::SerdeOnly)),
        ("+ schemars", cards(Derive::Schemars)),
        ("+ Card", cards(Derive::Ours)),
        ("+ Card, a set, its Anthropic tools", projected("Anthropic")),
        ("+ Card, a set, its Strict<OpenAi> tools", projected("Strict<OpenAi>")),
    ];
    let mut best = [Duration::MAX; 5];
    for _ in 0..RUNS {
        for ((_, source), best) in sources.iter().zip(&mut best) {
            *best = project.time("check", "lib.rs", source).min(*best);
        }
    }
    let added =
        |time: Duration| (time.as_secs_f64() - best[0].as_secs_f64()) * 1000.0 / CARDS as f64;
    println!("| `cargo check` of {CARDS} cards | total | added for each card |\n|---|---|---|");
    for ((name, _), time) in sources.iter().zip(best) {
        println!("| {name} | {:.2} s | {:.1} ms |", time.as_secs_f64(), added(time));
    }
    println!("\nOur derive adds {:.2} of what schemars' adds.", added(best[2]) / added(best[1]));
}
