//! Whether llama.cpp can make a grammar of our tools.

use kitn_cards::builtin::{Artifact, BuiltinCard, Choice, Confirm, Embed, Form, Link, Tasks};
use kitn_cards::provider::OpenAi;
use kitn_cards::{Card, CardSet, tools};
use kitn_cards_tests::{for_each_builtin, for_each_shape};
use serde_json::{Value, json};

use crate::format::Format;
use crate::server::{Exchange, Server};

for_each_shape!(compiles);
for_each_builtin!(compiles);

/// Asks for one token, with the tools in the grammar but not in the prompt.
fn offer(format: Format, tools: Value) -> Exchange {
    let mut request = format.request(&[format.provider().user_message("Hi")], tools, 1);
    request["chat_template_kwargs"] = json!({"hide_tools": true});
    Server::lock().send(format, &request, |_| ())
}

fn compiles<S: CardSet>() {
    for format in Format::ALL {
        let exchange = offer(format, format.compatible_tools::<S>());
        assert!(exchange.grammar_compiled(), "{format:?}: {}", exchange.log);
    }
}

#[test]
fn the_built_ins_compile_together() {
    compiles::<BuiltinCard>();
}

/// The control: if the check could not see a failure, this would fail.
#[test]
fn only_the_artifact_fails_under_the_hosted_providers_schemas() {
    fn failures<C: Card>() -> [bool; 3] {
        Format::ALL.map(|format| {
            let tools = match format {
                Format::Chat => tools::<C, OpenAi>(),
                _ => format.provider().tools::<C>(),
            };
            !offer(format, json!(tools)).grammar_compiled()
        })
    }
    assert_eq!(failures::<Artifact>(), [true; 3]);
    let others = [
        failures::<Confirm>(),
        failures::<Choice>(),
        failures::<Tasks>(),
        failures::<Form>(),
        failures::<Link>(),
        failures::<Embed>(),
    ];
    assert_eq!(others, [[false; 3]; 6]);
}
