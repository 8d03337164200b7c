//! Writes each strict schema to a file, for `tests/external/run`.

use std::path::PathBuf;

use kitn_cards::Card;
use kitn_cards::provider::{Anthropic, OpenAi, OpenAiResponses, StrictRelaxed};
use kitn_cards_tests::{for_each_builtin, for_each_shape};

use super::wire_schema;

for_each_shape!(
    #[ignore = "run by tests/external/run"]
    dump
);
for_each_builtin!(
    #[ignore = "run by tests/external/run"]
    dump
);

fn dump<C: Card>() {
    let directory = PathBuf::from(std::env::var_os("KITN_STRICT_SCHEMAS").expect("a directory"));
    for (provider, schema) in [
        ("openai", wire_schema::<C, StrictRelaxed<OpenAi>>()),
        ("openai-responses", wire_schema::<C, StrictRelaxed<OpenAiResponses>>()),
        ("anthropic", wire_schema::<C, StrictRelaxed<Anthropic>>()),
    ] {
        std::fs::write(directory.join(format!("{provider}.{}.json", C::TOOL_NAME)), schema)
            .unwrap();
    }
}
