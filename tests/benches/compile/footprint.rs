//! The dependencies and the clean debug build of a one-card program, beside the usual glue.

use std::collections::HashSet;

use crate::project::{self, Project};

const GLUE: &str = r##"
/// Show the weather.
#[derive(schemars::JsonSchema, serde::Serialize, serde::Deserialize)]
struct Weather {
    #[schemars(length(min = 1))]
    city: String,
}

fn main() {
    let schema = schemars::schema_for!(Weather).to_value();
    let value = serde_json::from_str(r#"{"city":"Oslo"}"#).unwrap();
    assert!(jsonschema::validator_for(&schema).unwrap().is_valid(&value));
    println!("{schema} {}", serde_json::from_value::<Weather>(value).unwrap().city);
}
"##;

/// The number of crates, and the seconds.
fn measure(name: &str, dependencies: &[&str], source: &str) -> (usize, f64) {
    let project = Project::new(name, dependencies);
    project.write("main.rs", source);
    let tree = project.cargo(&["tree", "--edges", "normal,build", "--prefix", "none"]);
    project.cargo(&["fetch"]);
    project.cargo(&["clean"]);
    let crates: HashSet<_> =
        tree.lines().skip(1).filter_map(|line| line.split(" (").next()).collect();
    (crates.len(), project.time(&["build"], "main.rs", source).as_secs_f64())
}

pub(crate) fn run() {
    let jsonschema = r#"jsonschema = { version = "0.68", default-features = false }"#;
    let theirs = measure(
        "glue",
        &[project::SERDE, project::SCHEMARS, jsonschema, r#"serde_json = "1""#],
        GLUE,
    );
    let ours =
        measure("card", &[project::SERDE, &project::ours()], include_str!("one_card.rs.txt"));
    println!("| Default features off | Crates | Clean debug build |\n|---|--:|--:|");
    for (name, (crates, seconds)) in
        [("kitn-cards", ours), ("schemars + jsonschema + serde_json", theirs)]
    {
        println!("| {name} | {crates} | {seconds:.1} s |");
    }
    println!("| Ratio | {:.2} | {:.2} |", ours.0 as f64 / theirs.0 as f64, ours.1 / theirs.1);
}
