//! `schemas/` is generated. To rewrite it, run the tests with `KITN_BLESS=1`.

use std::fs;
use std::path::Path;

use kitn_cards::builtin::*;
use kitn_cards::{Card, CardEnvelope, CardEvent, schema};

use crate::parsed;

#[test]
fn the_committed_schemas_are_current() {
    let files = [
        ("confirm", Confirm::SCHEMA),
        ("choice", Choice::SCHEMA),
        ("tasks", Tasks::SCHEMA),
        ("form", Form::SCHEMA),
        ("link", Link::SCHEMA),
        ("embed", Embed::SCHEMA),
        ("artifact", Artifact::SCHEMA),
        ("card-envelope", schema::<CardEnvelope>()),
        ("card-event", schema::<CardEvent>()),
        ("form.result", schema::<FormValues>()),
        ("tasks.result", schema::<TasksAnswer>()),
    ];
    for (name, schema) in files {
        let path =
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../schemas/{name}.schema.json"));
        let current = format!("{:#}\n", parsed(schema));
        if std::env::var_os("KITN_BLESS").is_some() {
            fs::write(&path, &current).unwrap();
        }
        assert_eq!(
            fs::read_to_string(&path).unwrap().replace("\r\n", "\n"),
            current,
            "{name} is stale: run with KITN_BLESS=1"
        );
    }
}
