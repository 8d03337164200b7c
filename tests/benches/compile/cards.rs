//! The source of cards of 16 documented fields.

use std::fmt::Write;

/// A field's type, and the same constraint in our words and in schemars'.
const FIELDS: [(&str, &str, &str); 16] = [
    ("String", "min_length = 1, max_length = 80", "length(min = 1, max = 80)"),
    ("Option<String>", "", ""),
    ("u32", "maximum = 1000", "range(max = 1000)"),
    ("bool", "", ""),
    ("Vec<String>", "max_items = 8", "length(max = 8)"),
    ("f64", "", ""),
    ("Option<u64>", "", ""),
    ("String", r#"pattern = "^[a-z]+$""#, r#"regex(pattern = "^[a-z]+$")"#),
    ("i32", "", ""),
    ("Option<bool>", "", ""),
    ("Vec<u32>", "", ""),
    ("String", "", ""),
    ("Option<f64>", "", ""),
    ("u8", "", ""),
    ("Option<Vec<String>>", "", ""),
    ("String", "", ""),
];

#[derive(Clone, Copy)]
pub(crate) enum Derive {
    SerdeOnly,
    Schemars,
    Ours,
}

pub(crate) fn cards(count: usize, derive: Derive) -> String {
    let mut source = String::new();
    for card in 0..count {
        let extra = match derive {
            Derive::SerdeOnly => "",
            Derive::Schemars => ", schemars::JsonSchema",
            Derive::Ours => ", kitn_cards::Card",
        };
        writeln!(source, "/// Show the user card number {card}.").unwrap();
        writeln!(
            source,
            "#[derive(serde::Serialize, serde::Deserialize{extra})]\npub struct Card{card} {{"
        )
        .unwrap();
        for (index, (ty, ours, theirs)) in FIELDS.iter().enumerate() {
            writeln!(
                source,
                "    /// What field {index} of card {card} is for, in one sentence for the model."
            )
            .unwrap();
            match derive {
                Derive::Ours if !ours.is_empty() => {
                    writeln!(source, "    #[card({ours})]").unwrap()
                }
                Derive::Schemars if !theirs.is_empty() => {
                    writeln!(source, "    #[schemars({theirs})]").unwrap()
                }
                _ => {}
            }
            writeln!(source, "    pub field_{index}: {ty},").unwrap();
        }
        source.push_str("}\n");
    }
    source
}
