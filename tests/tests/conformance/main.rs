//! Checks against other people's data, which is not part of this repository. Point
//! `KITN_CONFORMANCE_DATA` at it, and run with `-- --ignored`.

mod a2ui;
mod kit;
mod model_output;
mod stored;
mod streams;
mod suite;
mod tool_schemas;
mod verdicts;

use std::path::PathBuf;

use kitn_cards_tests::oracle::parse;
use serde::de::DeserializeOwned;

fn data(relative: &str) -> PathBuf {
    let root = std::env::var_os("KITN_CONFORMANCE_DATA")
        .expect("set KITN_CONFORMANCE_DATA to the data's folder");
    PathBuf::from(root).join(relative)
}

fn load<T: DeserializeOwned>(relative: &str) -> T {
    let text = std::fs::read_to_string(data(relative))
        .unwrap_or_else(|error| panic!("{relative}: {error}"));
    serde_json::from_str(&text).unwrap()
}
