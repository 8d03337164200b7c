//! What it adds to a build to read a card, beside reading it with serde_json.

use std::time::Duration;

use crate::cards::{Derive, cards};
use crate::project::{self, Project};

const CARDS: usize = 10;
const RUNS: usize = 2;

/// The cards, and a function for each with this body, in which the card is `C`.
fn source(body: &str) -> String {
    let function = |card| {
        format!(
            "pub fn read{card}(text: &str) -> Option<Card{card}> {{ use Card{card} as C; {body} }}"
        )
    };
    let functions: String = (0..CARDS).map(function).collect();
    format!("#![allow(unused)] use kitn_cards::*; {}{functions}", cards(CARDS, Derive::Ours))
}

pub(crate) fn run() {
    let project =
        Project::new("reading", &[project::SERDE, r#"serde_json = "1""#, &project::ours()]);
    let bodies = [
        "None",
        "serde_json::from_str::<C>(text).ok()",
        r#"Some(C::from_tool_call(C::TOOL_NAME, text, "1")?.ok()?.data)"#,
    ];
    println!("| Added for each card | `serde_json::from_str` | `from_tool_call` |\n|---|--:|--:|");
    for profile in ["dev", "release"] {
        let [unread, by_serde, by_us] = bodies.map(|body| {
            let time = |_| project.time(&["build", "--profile", profile], "lib.rs", &source(body));
            (0..RUNS).map(time).min().unwrap()
        });
        let added = |time: Duration| time.saturating_sub(unread).as_millis() / CARDS as u128;
        println!("| `--profile {profile}` | {} ms | {} ms |", added(by_serde), added(by_us));
    }
}
