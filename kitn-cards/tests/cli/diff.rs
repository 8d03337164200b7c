//! `diff`.

use serde_json::json;

use crate::run::{Folder, Ran};

fn folder() -> Folder {
    let schema = |most: u8, version: u8| {
        json!({"x-kai-version": version, "properties": {"n": {"maximum": most}}}).to_string()
    };
    Folder::new()
        .with("old/a.schema.json", schema(9, 1))
        .with("old/a.result.schema.json", schema(9, 1))
        .with("new/a.schema.json", schema(5, 1))
        .with("new/a.result.schema.json", schema(5, 1))
        .with("new/b.schema.json", "{}")
        .with("second.json", schema(5, 2))
}

fn printed(ran: &Ran) -> (i32, Vec<&str>) {
    assert_eq!(ran.stderr, "");
    (ran.code, ran.stdout.lines().collect())
}

const DATA: &str = "a: (root).n: `maximum` changed from 9 to 5; breaks stored cards";
const ANSWER: &str = "a answer: (root).n: `maximum` changed from 9 to 5; breaks answers";

#[test]
fn folders_and_files_give_a_line_a_change() {
    let folder = folder();
    let added = "b: (root): card added; breaks nothing";
    assert_eq!(printed(&folder.run("diff old old")), (0, vec![]));
    assert_eq!(printed(&folder.run("diff old new")), (1, vec![DATA, ANSWER, added]));
    let ran = folder.run_with_stdin("diff - new/a.result.schema.json", "old/a.result.schema.json");
    assert_eq!(printed(&ran), (1, vec![ANSWER]));
}

#[test]
fn a_new_version_allows_a_breaking_change() {
    let raised = "a: (root): version raised from 1 to 2; breaks nothing";
    assert_eq!(
        printed(&folder().run("diff old/a.schema.json second.json")),
        (0, vec![raised, &format!("{DATA} (declared by version 2)")])
    );
}

#[test]
fn changes_can_be_json() {
    assert_eq!(
        folder().run("diff --json old/a.schema.json new/a.schema.json").json(1),
        [json!({"ok": false, "changes": [{"card": "a", "part": "data", "path": "(root).n",
            "message": "`maximum` changed from 9 to 5", "breaks": ["stored-cards"], "newVersion": null}]})]
    );
}

#[test]
fn what_cannot_be_compared_is_an_error() {
    let folder = folder().with("bad/a.schema.json", "[]").with("empty/notes.txt", "");
    folder.run("diff old second.json").fails(2, &["two folders or two files"]);
    folder.run("diff old absent").fails(2, &["absent: "]);
    folder.run("diff old bad").fails(2, &["a.schema.json: not a JSON Schema"]);
    folder.run("diff empty new").fails(2, &["empty: has no card"]);
    folder.run("diff - -").fails(2, &["only once"]);
}

#[test]
fn names_and_values_are_escaped() {
    const HOSTILE: &str = "\u{1b}[2J\n\u{202e}";
    let new = json!({"properties": {HOSTILE: {}}, HOSTILE: 1, "pattern": HOSTILE});
    let ran = Folder::new().with("old", "{}").with("new", new.to_string()).run("diff old new");
    assert_eq!(printed(&ran).1.len(), 3, "{ran:?}");
    assert!(!ran.stdout.contains(['\u{1b}', '\u{202e}']), "{ran:?}");
}
