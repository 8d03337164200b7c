//! Times each command of the command line as a whole process.
//!
//! `cargo bench -p kitn-cards-tests --bench command`

mod support;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};
use support::{Contestant, is_selected, micros, print_table, race};

const SCRATCH: &str = env!("CARGO_TARGET_TMPDIR");

fn built() -> PathBuf {
    let target = Path::new(SCRATCH).parent().unwrap();
    let arguments = ["build", "--quiet", "--release", "-p", "kitn-cards", "--features", "cli"];
    let status =
        Command::new(env!("CARGO")).args(arguments).arg("--target-dir").arg(target).status();
    assert!(status.unwrap().success());
    target.join("release/kitn-cards")
}

fn tasks(rows: usize) -> String {
    let task = |row| json!({"id": format!("bed-{row}"), "label": format!("Water the seedlings in bed {row}")});
    json!({"tasks": (0..rows).map(task).collect::<Value>()}).to_string()
}

/// Within OpenAI's strict mode.
fn schema(fields: usize) -> String {
    let names = || (0..fields).map(|field| format!("bed{field}"));
    let field =
        json!({"type": "string", "description": "What grows in this bed.", "maxLength": 80});
    let properties: Value = names().map(|name| (name, field.clone())).collect();
    let required: Value = names().collect();
    json!({"type": "object", "properties": properties, "required": required, "additionalProperties": false}).to_string()
}

fn beds(fields: usize) -> String {
    (0..fields).map(|field| (format!("bed{field}"), "Runner beans")).collect::<Value>().to_string()
}

/// One call in OpenAI's chunks, 16 bytes of it in each.
fn stream(arguments: &str) -> String {
    let event = |choice: Value| format!("data: {}\n\n", json!({"choices": [choice]}));
    let piece = |call: Value| event(json!({"index": 0, "delta": {"tool_calls": [call]}}));
    let mut stream = piece(json!({"index": 0, "id": "call_1", "function": {"name": "kai_tasks"}}));
    for text in arguments.as_bytes().chunks(16).map(|text| str::from_utf8(text).unwrap()) {
        stream += &piece(json!({"index": 0, "function": {"arguments": text}}));
    }
    stream
        + &event(json!({"index": 0, "delta": {}, "finish_reason": "tool_calls"}))
        + "data: [DONE]\n\n"
}

fn main() {
    let program = built();
    let time = |line: &str| {
        let mut command = Command::new(&program);
        command.args(line.split(' ')).current_dir(SCRATCH).stdout(Stdio::null());
        let run = || assert!(command.status().unwrap().success(), "{line}");
        let [time] = race([Contestant::new(run)], Duration::from_millis(300));
        micros(time)
    };
    let lines = [
        "--version",
        "schema form",
        "tools --provider openai --strict-relaxed",
        "tools --provider openai --strict --schema beds=schema.json",
        "check --provider openai schema.json",
        "validate --card tasks tasks.json",
        "validate --schema schema.json beds.json",
        "read kai_tasks tasks.json",
        "calls --provider openai stream.txt",
    ];
    let lines = Vec::from_iter(lines.into_iter().filter(|line| is_selected(line)));
    let mut rows = Vec::from_iter(lines.iter().map(|line| vec![format!("`{line}`")]));
    for count in [10, 1500] {
        let files = [
            ("tasks.json", tasks(count)),
            ("schema.json", schema(count)),
            ("beds.json", beds(count)),
            ("stream.txt", stream(&tasks(count))),
        ];
        for (name, text) in files {
            std::fs::write(Path::new(SCRATCH).join(name), text).unwrap();
        }
        rows.iter_mut().zip(&lines).for_each(|(row, line)| row.push(time(line)));
    }
    print_table("Commands (µs)", &["Command", "10 rows or fields", "1,500"], &rows);
}
