//! Calls with mistakes, from files whose lines have a `tool`, its `arguments` and the right `data`.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use crate::run::{Folder, Ran};

#[derive(Deserialize)]
struct Case {
    tool: String,
    arguments: String,
    /// `None` if the call must be refused.
    data: Option<Value>,
}

#[test]
#[ignore = "needs KITN_CONFORMANCE_DATA"]
fn each_call_is_recovered_or_refused() {
    let folder = std::env::var_os("KITN_CONFORMANCE_DATA").expect("set KITN_CONFORMANCE_DATA");
    let lines = std::fs::read_to_string(Path::new(&folder).join("model-output.jsonl")).unwrap();
    assert_eq!(lines.lines().count(), 54);
    for line in lines.lines() {
        let Case { tool, arguments, data } = serde_json::from_str(line).unwrap();
        let folder = Folder::new().with("input", arguments);
        let ran = Ran::of(folder.command("read").args([&tool, "input"]));
        match data {
            Some(data) => assert_eq!(ran.json(0)[0]["data"], data, "{line}"),
            None => assert_eq!(ran.code, 1, "{line}: {ran:?}"),
        }
    }
}
