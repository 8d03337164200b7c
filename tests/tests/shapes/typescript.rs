//! Writes each card's declarations, envelopes and tool, for `tests/external/run`.

use std::fs;
use std::path::PathBuf;

use kitn_cards::provider::JsonSchema;
use kitn_cards::{Card, CardEnvelope, export, tools};
use kitn_cards_tests::{for_each_builtin, for_each_shape};

use crate::instances::{accepted, generator};

for_each_shape!(
    #[ignore = "run by tests/external/run"]
    dump
);
for_each_builtin!(
    #[ignore = "run by tests/external/run"]
    dump
);

fn dump<C: Card>() {
    let folder =
        PathBuf::from(std::env::var_os("KITN_TYPESCRIPT").expect("a directory")).join(C::TYPE);
    export::write::<C>(&folder).unwrap();
    let instances = accepted(&generator(C::SCHEMA), |data| C::validate(data).map(drop));
    let envelopes = Vec::from_iter(
        instances.iter().map(|data| CardEnvelope::new("1", C::validate(data).unwrap())),
    );
    let source = format!(
        "import type {{ CardEnvelope }} from \"./cards\";\nexport const real: CardEnvelope[] = {};\n",
        serde_json::to_string(&envelopes).unwrap()
    );
    fs::write(folder.join("envelopes.ts"), source).unwrap();
    fs::write(folder.join("tools.json"), tools::<C, JsonSchema>().json()).unwrap();
}
