//! First-try valid cards and tokens on a local model, for the TypeScript kit's tools and ours.
//! docs/local-model.md has the command and the method.

mod server;
#[expect(dead_code, reason = "nothing here is timed")]
#[path = "../support/mod.rs"]
mod support;

use std::path::PathBuf;

use kitn_cards::builtin::{BuiltinCard, LeanCard};
use kitn_cards::provider::OpenAiCompatible;
use kitn_cards::turn::{ToolCall, TurnErrorKind};
use kitn_cards::{CardSet, tools};
use serde_json::Value;

use crate::server::Reply;

struct ToolSet {
    name: &'static str,
    tools: fn() -> String,
    read: fn(&ToolCall) -> Outcome,
}

const SETS: [ToolSet; 3] = [
    // The lean cards require fields that the kit does not, so its calls are read as the full ones.
    ToolSet { name: "kit", tools: kit_tools, read: read::<BuiltinCard> },
    ToolSet { name: "full", tools: our_tools::<BuiltinCard>, read: read::<BuiltinCard> },
    ToolSet { name: "lean", tools: our_tools::<LeanCard>, read: read::<LeanCard> },
];

#[derive(Debug)]
enum Outcome {
    Valid { is_repaired: bool },
    Invalid(#[expect(dead_code, reason = "it is printed")] String),
    CutOff,
}

struct Attempt {
    reply: Reply,
    outcome: Outcome,
    is_asked_for: bool,
}

impl Attempt {
    fn is_valid(&self) -> bool {
        matches!(self.outcome, Outcome::Valid { .. })
    }
}

fn main() {
    let names: Vec<_> = std::env::args().skip(1).filter(|arg| arg != "--bench").collect();
    let prompts = match names.iter().any(|name| name == "tuning") {
        true => include_str!("tuning.txt"),
        false => include_str!("reported.txt"),
    };
    let prompts: Vec<_> = (prompts.lines().filter(|line| !line.starts_with('#')))
        .map(|line| line.split_once(": ").expect("a line is `card: prompt`"))
        .collect();

    let find = |name: &String| {
        let set = SETS.iter().find(|set| set.name == name);
        set.unwrap_or_else(|| panic!("`{name}` is none of tuning, kit, full and lean"))
    };
    let mut sets: Vec<_> = names.iter().filter(|name| *name != "tuning").map(find).collect();
    if sets.is_empty() {
        sets.extend(&SETS);
    }

    // One set at a time, so that the server reads its tools once and caches them.
    let results: Vec<_> = sets.iter().map(|set| run(set, &prompts)).collect();
    let row = |label: &str, measure: fn(&Attempt) -> u64| {
        let totals = results.iter().map(|set| set.iter().map(measure).sum::<u64>().to_string());
        [label.to_owned()].into_iter().chain(totals).collect()
    };
    let rows = [
        row("Valid on the first try", |it| it.is_valid().into()),
        row("Valid, and the card asked for", |it| (it.is_valid() && it.is_asked_for).into()),
        row("Valid only after our repairs", |it| {
            matches!(it.outcome, Outcome::Valid { is_repaired: true }).into()
        }),
        row("Cut off at the token limit", |it| matches!(it.outcome, Outcome::CutOff).into()),
        row("Requests whose grammar was dropped", |it| it.reply.dropped_grammar.into()),
        row("Input tokens", |it| it.reply.input),
        row("Output tokens", |it| it.reply.output),
    ];
    let columns: Vec<_> = [""].into_iter().chain(sets.iter().map(|set| set.name)).collect();
    support::print_table(&format!("Totals over {} prompts", prompts.len()), &columns, &rows);
}

/// Each attempt also goes to stderr, so that the counts can be checked.
fn run(set: &ToolSet, prompts: &[(&str, &str)]) -> Vec<Attempt> {
    let tools: Value = serde_json::from_str(&(set.tools)()).unwrap();
    let attempt = |&(card, prompt): &(&str, &str)| {
        let reply = server::ask(&tools, prompt);
        let call = reply.turn.as_ref().ok().and_then(|turn| turn.calls().first());
        let outcome = match (&reply.turn, call) {
            (Ok(_), Some(call)) => (set.read)(call),
            (Ok(_), None) => Outcome::Invalid("no call".to_owned()),
            (Err(error), _) if error.kind() == TurnErrorKind::CutOff => Outcome::CutOff,
            (Err(error), _) => Outcome::Invalid(error.to_string()),
        };
        let is_asked_for = call.is_some_and(|call| call.name() == format!("kai_{card}"));
        let Reply { input, output, written, .. } = &reply;
        eprintln!("{} {card}: {prompt}\n  {input} + {output} tokens, {outcome:?}", set.name);
        eprintln!("  {}", Vec::from_iter(written.split_whitespace()).join(" "));
        Attempt { reply, outcome, is_asked_for }
    };
    prompts.iter().map(attempt).collect()
}

fn read<S: CardSet>(call: &ToolCall) -> Outcome {
    match call.card::<S>() {
        Some(Ok(card)) => Outcome::Valid { is_repaired: !card.repairs().is_empty() },
        Some(Err(invalid)) => Outcome::Invalid(invalid.to_string()),
        None => Outcome::Invalid(format!("{} is not a card", call.name())),
    }
}

fn our_tools<S: CardSet>() -> String {
    tools::<S, OpenAiCompatible>().json().to_owned()
}

fn kit_tools() -> String {
    let root = std::env::var_os("KITN_CONFORMANCE_DATA")
        .expect("set KITN_CONFORMANCE_DATA to the data's folder");
    let path = PathBuf::from(root).join("kit/tools.openai.json");
    std::fs::read_to_string(&path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}
