//! Names and doc comments with awkward characters stay what they are in every output.

use std::fs;
use std::path::Path;

use kitn_cards::provider::{OpenAi, Strict};
use kitn_cards::{Card, export, tools};
use kitn_cards_tests::oracle::{parse, validator};
use serde::{Deserialize, Serialize};
use serde_json::json;

/** A "size" \ 🎉,
 * on two lines. */
#[derive(Card, Serialize, Deserialize)]
#[card(name = "size")]
struct Größe {
    /// Ends */ a comment, with `${x}` and \u0041.
    名前: String,
    kleiner: Vec<Größe>,
}

#[test]
fn they_reach_the_model() {
    let tool = tools::<Größe, Strict<OpenAi>>().iter().next().unwrap();
    assert_eq!(tool.description(), r#"A "size" \ 🎉, on two lines."#);
    let schema = parse(tool.schema());
    assert_eq!(
        schema["properties"]["名前"]["description"],
        r"Ends */ a comment, with `${x}` and \u0041."
    );
    assert!(schema["properties"]["kleiner"]["items"]["$ref"].as_str().unwrap().is_ascii());
    let nested = json!({"名前": "a", "kleiner": [{"名前": "b", "kleiner": []}]});
    assert!(validator(&schema).is_valid(&nested) && Größe::validate(&nested).is_ok());
}

#[test]
fn they_reach_typescript() {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("words");
    export::write::<Größe>(&folder).unwrap();
    let declarations = fs::read_to_string(folder.join("cards.d.ts")).unwrap();
    let expected = r#"/** A "size" \ 🎉, on two lines. */
export type Größe = {
  /** Ends *\/ a comment, with `${x}` and \u0041. */
  "名前": string;
  kleiner: Größe[];
};"#;
    assert!(declarations.contains(expected), "{declarations}");
}
