//! A streaming artifact with a snapshot after every piece, beside parsing all the text again.

mod support;

use std::hint::black_box;
use std::time::Duration;

use jiter::{JsonValue, PartialMode};
use kitn_cards::PartialCard;
use kitn_cards::builtin::Artifact;
use serde_json::json;
use support::{Contestant, is_selected, micros, print_table, race};

const PIECE: usize = 16;

fn artifact(bytes: usize) -> String {
    const CODE: &str =
        "export function add(a, b) {\n  // The \"sum\" of both.\n  return a + b;\n}\n";
    let files: Vec<_> = (0..bytes / 10_000)
        .map(|index| json!({"path": format!("src/{index}.js"), "code": CODE.repeat(131)}))
        .collect();
    json!({"src": "https://example.com/app", "files": files}).to_string()
}

fn ours(text: &str) -> PartialCard<'static> {
    let mut card = PartialCard::new::<Artifact>("kai_artifact", "call_1").unwrap();
    for start in (0..text.len()).step_by(PIECE) {
        card.push(&text[start..text.len().min(start + PIECE)]);
        black_box(card.snapshot());
        black_box(card.take_changes());
    }
    card
}

fn reparsed(text: &str) {
    for start in (0..text.len()).step_by(PIECE) {
        let so_far = &text.as_bytes()[..text.len().min(start + PIECE)];
        black_box(
            JsonValue::parse_with_config(so_far, false, PartialMode::TrailingStrings).unwrap(),
        );
    }
}

fn main() {
    if !is_selected("partial") {
        return;
    }
    let (small, large) = (artifact(100_000), artifact(1_000_000));
    assert_eq!(ours(&large).snapshot().draft.to_string(), large);
    let contestants = [
        Contestant::new(|| ours(&small)),
        Contestant::new(|| ours(&large)),
        Contestant::new(|| reparsed(&small)),
    ];
    let [ours_small, ours_large, theirs] = race(contestants, Duration::from_secs(5));
    let rows = [
        ("kitn-cards", &small, ours_small),
        ("kitn-cards", &large, ours_large),
        ("jiter's partial mode", &small, theirs),
    ];
    let rows = rows.map(|(name, text, time)| {
        vec![
            name.to_owned(),
            text.len().to_string(),
            micros(time),
            format!("{:.1}", time / ours_small),
        ]
    });
    print_table(
        "An artifact in 16-byte pieces (µs)",
        &["Parser", "Bytes", "Time", "Relative"],
        &rows,
    );
}
