//! The README's picture and compile error are those of the code beside them.

const README: &str = include_str!("../../README.md");

/// The README's first block in this language.
fn block(language: &str) -> String {
    let readme = README.replace("\r\n", "\n");
    let (_, rest) = readme.split_once(&format!("```{language}\n")).unwrap();
    rest.split_once("```").unwrap().0.to_owned()
}

#[test]
fn the_picture_is_drawn_from_the_same_types() {
    let code = block("rust");
    let (_imports, types) = code.split_once("\n\n").unwrap();
    assert!(include_str!("../browser/gallery.rs").replace("\r\n", "\n").contains(types));
}

/// `ui.rs` holds the case's snapshot to the compiler's output.
#[test]
fn the_error_is_the_compilers() {
    let edited = block("rust")
        .replace("answer = Booking", "answer = Booking, strict(anthropic)")
        .replace("    flights: Vec", "    #[card(max_items = 5)]\n    flights: Vec");
    assert!(include_str!("ui/strict/readme.rs").replace("\r\n", "\n").starts_with(&edited));

    let snapshot = include_str!("ui/strict/readme.stderr").replace("\r\n", "\n");
    let error = snapshot.replace("$DIR/", "").replace("tests/ui/strict/readme.rs", "src/main.rs");
    assert_eq!(block("text"), error);
}
