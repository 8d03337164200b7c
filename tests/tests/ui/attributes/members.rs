use kitn_cards::builtin::{Artifact, BuiltinCard, Confirm};
use kitn_cards::{CardSet, Tool, ToolSet};
use serde::{Deserialize, Serialize};

#[derive(Tool, Serialize, Deserialize)]
struct Search {
    text: String,
}

#[derive(Tool, Serialize, Deserialize)]
#[card(name = "kai_search", answer = String)]
struct Prefixed {}

#[derive(CardSet)]
enum Paths {
    #[card(hide("actions", "actions.paylod"), require("heading.text"))]
    Confirm(Confirm),
    #[card(hide("src"))]
    Artifact(Artifact),
    Search(Search),
}

#[derive(CardSet)]
enum Twice {
    Builtin(BuiltinCard),
    Confirm(Confirm),
}

#[derive(CardSet)]
enum OnASet {
    #[card(hide("tone"))]
    Builtin(BuiltinCard),
}

#[derive(ToolSet)]
enum Tools {
    Confirm(Confirm),
}

fn main() {}
