//! Arguments that are still streaming. The first byte picks the card and where the text is split.
#![no_main]

use kitn_cards::{CardSet, Change, PartialCard};
use kitn_cards_fuzz::cards::{AnyCard, tool_name};
use kitn_cards_fuzz::{has_encoding, json, target};
use serde_json::Value;

target!(check, "arguments.txt");

fn check(choice: usize, bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let name = tool_name(choice);
    let whole = draft(&name, text, usize::MAX);
    for step in [1, 2 + choice / 10] {
        assert_eq!(whole, draft(&name, text, step), "in pieces of {step}");
    }
    if let Some(Ok(envelope)) = AnyCard::from_tool_call(&name, text, "1")
        && envelope.repairs().is_empty()
        && serde_json::from_str(text).is_ok_and(|sent| !has_encoding(&sent))
    {
        let data = &json(envelope)["data"];
        assert!(agrees(&whole, data), "the draft {whole} became {data}");
    }
}

/// The last snapshot. The changes must replay to every snapshot on the way.
fn draft(name: &str, mut text: &str, step: usize) -> Value {
    let mut card = PartialCard::new::<AnyCard>(name, "1").unwrap();
    let mut replayed = serde_json::json!({});
    while !text.is_empty() {
        let piece;
        (piece, text) = text.split_at(text.ceil_char_boundary(step));
        card.push(piece);
        if let Some(changes) = card.take_changes() {
            changes.changes.into_iter().for_each(|change| apply(change, &mut replayed));
            assert_eq!(replayed, *card.snapshot().draft);
        }
    }
    assert_eq!(replayed, *card.snapshot().draft);
    replayed
}

fn apply(change: Change, draft: &mut Value) {
    match change {
        Change::Append { path, text } => match draft.pointer_mut(&path) {
            Some(Value::String(known)) => known.push_str(&text),
            other => panic!("appended to {other:?}"),
        },
        Change::Add { path, value } => {
            let (parent, key) = path.rsplit_once('/').unwrap();
            match draft.pointer_mut(parent) {
                Some(Value::Array(items)) if key == items.len().to_string() => items.push(value),
                Some(Value::Object(members)) => {
                    let key = key.replace("~1", "/").replace("~0", "~");
                    assert_eq!(members.insert(key, value), None);
                }
                other => panic!("added {path} to {other:?}"),
            }
        }
        other => panic!("{other:?} is not replayed here"),
    }
}

/// Whether the two are equal wherever both have a value. A card leaves its defaults out, and a
/// draft ends a list at an item that it cannot show.
fn agrees(draft: &Value, data: &Value) -> bool {
    match (draft, data) {
        (Value::Object(draft), Value::Object(data)) => {
            draft.iter().all(|(key, own)| data.get(key).is_none_or(|other| agrees(own, other)))
        }
        (Value::Array(draft), Value::Array(data)) => {
            draft.len() <= data.len()
                && draft.iter().zip(data).all(|(own, other)| agrees(own, other))
        }
        (Value::Number(draft), Value::Number(data)) => draft.as_f64() == data.as_f64(),
        _ => draft == data,
    }
}
