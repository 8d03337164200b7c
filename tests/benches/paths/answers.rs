//! An event's text to a checked answer.

use std::hint::black_box;

use kitn_cards::builtin::{Form, Tasks};
use kitn_cards::{Card, CardEnvelope, CardEvent};
use kitn_cards_tests::oracle::{parse, validator};
use serde_json::{Value, json};

use crate::SIZES;
use crate::table::Table;

pub(crate) fn tasks(rows: usize) -> Value {
    let task = |row| json!({"id": format!("step-{row}"), "label": format!("Check the gauge at station {row}")});
    json!({"heading": "Today's round", "tasks": (0..rows).map(task).collect::<Value>()})
}

/// A field, and a value for it.
fn field(index: usize) -> (Value, Value) {
    match index % 5 {
        0 => (
            json!({"type": "string", "title": "Station name", "maxLength": 60}),
            json!("Lower harbour"),
        ),
        1 => (json!({"type": "number", "title": "Rainfall", "minimum": 0}), json!(12.5)),
        2 => (
            json!({"type": "string", "title": "Contact", "format": "email"}),
            json!("keeper@example.org"),
        ),
        3 => (
            json!({"type": "string", "title": "Sky", "enum": ["clear", "overcast", "fog"]}),
            json!("fog"),
        ),
        _ => (
            json!({"type": "string", "title": "Code", "pattern": "^[A-Z]{2}-[0-9]+$"}),
            json!("WX-1042"),
        ),
    }
}

fn by_key(fields: usize, part: impl Fn((Value, Value)) -> Value) -> Value {
    (0..fields).map(|index| (format!("reading{index}"), part(field(index)))).collect()
}

pub(crate) fn form(fields: usize) -> Value {
    json!({"type": "object", "properties": by_key(fields, |(field, _)| field), "required": ["reading0"]})
}

/// The peer has to compile a schema for each card, since a model wrote it.
fn add<C: Card>(table: &mut Table, size: &str, card: &Value, schema: &Value, data: Value) {
    let shown = CardEnvelope::new("call_1", C::validate(card).unwrap());
    let text = json!({"kind": "submit", "cardId": "call_1", "data": data}).to_string();
    let ours =
        || shown.answer(&serde_json::from_str::<CardEvent>(black_box(&text)).unwrap()).unwrap();
    let peer = || assert!(validator(black_box(schema)).is_valid(&parse(black_box(&text))["data"]));
    table.add(
        &format!("answer {}, {size}", C::TYPE),
        text.len(),
        ours,
        ("`Value` and jsonschema", peer),
    );
}

pub(crate) fn table() -> Table {
    let mut table = Table::new("Answers (µs)");
    for (size, count) in SIZES {
        let ids =
            |step| (0..count * 4).step_by(step).map(|row| format!("step-{row}")).collect::<Value>();
        let selected = json!({"items": {"enum": ids(1)}, "uniqueItems": true, "minItems": 1});
        let schema = json!({"properties": {"selected": selected}, "required": ["selected"]});
        add::<Tasks>(&mut table, size, &tasks(count * 4), &schema, json!({"selected": ids(2)}));

        let form = form(count * 3);
        add::<Form>(&mut table, size, &form, &form, by_key(count * 3, |(_, value)| value));
    }
    table
}
