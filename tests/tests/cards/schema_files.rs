//! `schemas/` is generated. To rewrite it, run the tests with `KITN_BLESS=1`.

use std::fs;
use std::path::Path;

use kitn_cards::builtin::{BuiltinCard, Link, Tasks};
use kitn_cards::export;

#[test]
fn the_committed_files_are_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../schemas");
    if std::env::var_os("KITN_BLESS").is_some() {
        export::write::<BuiltinCard>(&folder).unwrap();
    }
    export::check::<BuiltinCard>(&folder).unwrap();
}

#[test]
fn check_names_what_is_stale_missing_or_left_over() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("export");
    let _ = fs::remove_dir_all(&folder);
    export::write::<Link>(&folder).unwrap();
    let schema = folder.join("link.schema.json");
    fs::write(&schema, fs::read_to_string(&schema).unwrap().replace('\n', "\r\n")).unwrap();
    export::check::<Link>(&folder).unwrap();

    let error = export::check::<Tasks>(&folder).unwrap_err().to_string();
    for fault in [
        "tasks.result.schema.json cannot be read",
        "cards.d.ts is stale",
        "link.schema.json is of no card",
    ] {
        assert!(error.contains(fault), "{error}");
    }
}
