//! Writes each card's declarations, envelopes, drafts, updates and tool, for `tests/external/run`.

use std::fs;
use std::path::PathBuf;
use std::time::SystemTime;

use kitn_cards::conversation::{Input, Update};
use kitn_cards::provider::{JsonSchema, OpenAi};
use kitn_cards::testing::{Reply, action};
use kitn_cards::turn::Model;
use kitn_cards::{
    Card, CardEnvelope, Conversation, Offer, PartialCard, export, tool_name_for_card_type, tools,
};
use kitn_cards_tests::{for_each_builtin, for_each_shape};
use serde_json::{Value, json};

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
    let mut source = "import type * as cards from \"./cards\";\n".to_owned();
    let mut declare = |name: &str, values: Value| {
        source += &format!("export const real{name}: cards.{name}[] = {values};\n");
    };
    declare("CardEnvelope", json!(envelopes));
    let sample =
        instances.iter().map(Value::to_string).filter(|it| it.len() < 2000).max_by_key(String::len);
    if let Some(arguments) = sample {
        streams::<C>(&arguments, declare);
    }
    fs::write(folder.join("envelopes.ts"), source).unwrap();
    fs::write(folder.join("tools.json"), tools::<C, JsonSchema>().json()).unwrap();
}

/// What a page gets and sends while a model writes the card.
fn streams<C: Card>(arguments: &str, mut declare: impl FnMut(&str, Value)) {
    let name = tool_name_for_card_type(C::TYPE);
    let (mut snapshots, mut changes) = (Vec::new(), Vec::new());
    let mut partial = PartialCard::new::<C>(&name, "1").unwrap();
    for piece in Vec::from_iter(arguments.chars()).chunks(arguments.len() / 10 + 1) {
        partial.push(&String::from_iter(piece));
        changes.extend(partial.take_changes().map(|it| json!(it)));
        snapshots.push(json!(partial.snapshot()));
    }
    declare("CardSnapshot", json!(snapshots));
    declare("CardChanges", json!(changes));

    let (model, offer, now) = (Model::new::<OpenAi>("m"), Offer::new(), SystemTime::UNIX_EPOCH);
    let (mut chat, mut updates) = (Conversation::<C>::new(), Vec::new());
    let mut show = |update: Update<'_, C>| updates.push(json!(update));
    let inputs = [Input::from("Hi").once("1"), action("1", "?").into(), action("?", "?").into()];
    chat.handle(inputs[0].clone(), now, &mut show).unwrap();
    let reply = Reply::new().reasoning("Hm").text("Here").raw_call(&name, arguments).with_id("1");
    let mut step = chat.next_request(&model, &offer).unwrap().unwrap();
    for packet in reply.usage(1, 2).stream(model.provider()) {
        step.push(&packet, &mut show);
    }
    step.finish(now, &mut show).unwrap();
    show(Update::DraftWithdrawn("2"));
    for input in &inputs[1..] {
        chat.handle(input.clone(), now, &mut show).unwrap();
    }
    declare("ConversationInput", json!(inputs));
    declare("ConversationUpdate", json!(updates));
    declare("ConversationItem", json!(Vec::from_iter(chat.history())));
    let messages = json!(kitn_cards::ag_ui::history(&chat));
    let activities = messages.as_array().unwrap().iter().filter(|it| it["role"] == "activity");
    declare("CardState", activities.map(|it| it["content"].clone()).collect());
}
