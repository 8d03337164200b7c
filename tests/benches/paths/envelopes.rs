//! Envelopes to and from text, beside serde_json on a plain struct with the same card.

use std::hint::black_box;

use kitn_cards::builtin::{Form, Tasks};
use kitn_cards::{Card, CardEnvelope};
use serde::{Deserialize, Serialize};
use serde_json::{Value, from_str, to_string};

use crate::cards::{Survey, survey};
use crate::table::Table;
use crate::{SIZES, answers};

#[derive(Serialize, Deserialize)]
struct Plain<C> {
    #[serde(rename = "type")]
    card_type: String,
    id: String,
    data: C,
}

fn add<C: Card>(table: &mut Table, size: &str, data: &Value) {
    let envelope = CardEnvelope::new("call_1", C::validate(data).unwrap());
    let text = to_string(&envelope).unwrap();
    let plain: Plain<C> = from_str(&text).unwrap();
    let name = |verb| format!("{verb} {}, {size}", C::TYPE);

    let other = ("serde_json", || to_string(black_box(&plain)).unwrap());
    table.add(&name("write"), text.len(), || to_string(black_box(&envelope)).unwrap(), other);
    let other = ("serde_json", || from_str::<Plain<C>>(black_box(&text)).unwrap());
    let open = || from_str::<CardEnvelope<C>>(black_box(&text)).unwrap();
    table.add(&name("open"), text.len(), open, other);
}

pub(crate) fn table() -> Table {
    let mut table = Table::new("Envelopes (µs)");
    for (size, count) in SIZES {
        add::<Survey>(&mut table, size, &survey(count));
        add::<Tasks>(&mut table, size, &answers::tasks(count * 4));
        add::<Form>(&mut table, size, &answers::form(count * 3));

        let text = to_string(&CardEnvelope::untyped("survey", "call_1", survey(count))).unwrap();
        let other = ("serde_json", || from_str::<Plain<Value>>(black_box(&text)).unwrap());
        let open = || from_str::<CardEnvelope>(black_box(&text)).unwrap();
        table.add(&format!("open untyped, {size}"), text.len(), open, other);
    }
    table
}
