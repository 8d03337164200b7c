//! Offers, and conversations of 1,000 and 10,000 messages, beside the same JSON as a `Value`.

use std::hint::black_box;
use std::time::SystemTime;

use kitn_cards::builtin::{Action, Choice, Confirm, LeanCard};
use kitn_cards::provider::Anthropic;
use kitn_cards::testing::{Reply, action};
use kitn_cards::turn::Model;
use kitn_cards::{Card, Conversation, Offer};
use serde_json::{Value, from_str, json, to_string};

use crate::support::is_selected;
use crate::table::Table;

pub(crate) fn offers() -> Table {
    let mut table = Table::new("Offers of the seven lean cards (µs)");
    for count in [10, 1000] {
        let ids = Vec::from_iter((0..count).map(|id| format!("SK{id}")));
        let make = || Offer::<LeanCard>::new().narrow(Choice::TYPE, "options.id", &ids).unwrap();
        let tools = json!(kitn_cards::tools::<LeanCard, Anthropic>());
        let patch = || {
            let mut tools = tools.clone();
            tools[1]["input_schema"]["properties"]["options"]["items"]["properties"]["id"]["enum"] =
                json!(ids);
            tools
        };
        let bytes = patch().to_string().len();
        table.add(&format!("offer {count} ids"), bytes, make, ("patching a `Value`", patch));
        let (ours, other) = (|| make().tools::<Anthropic>(), || to_string(&patch()));
        table.add(
            &format!("offer {count} ids, with tools"),
            bytes,
            ours,
            ("and writing it", other),
        );
    }
    table
}

/// Repeats one exchange's stored form, since to play each would take a request's time each.
fn long_chat(model: &Model, offer: &Offer<LeanCard>, messages: usize) -> String {
    let (mut chat, now) = (Conversation::new(), SystemTime::now());
    let confirm = Confirm::new([Action::new("go", "Go")]).heading("Shall I?");
    chat.handle("Please do the next thing.", now, |_| ()).unwrap();
    let mut step = chat.next_request(model, offer).unwrap().unwrap();
    let reply =
        Reply::new().reasoning("Ask first.").text("One question.").call(&confirm).with_id("ID");
    reply.stream(model.provider()).iter().for_each(|packet| step.push(packet, |_| ()));
    step.finish(now, |_| ()).unwrap();
    chat.handle(action("ID", "go"), now, |_| ()).unwrap();
    let mut stored = json!(chat);
    for list in ["/transcript/entries", "/cards/cards", "/places"] {
        let one = stored.pointer(list).unwrap().to_string();
        let copies = (0..messages / 2).flat_map(|at| {
            let entry = format!(r#""entry":{}"#, 2 * at + 1);
            from_str::<Vec<Value>>(
                &one.replace("ID", &format!("c{at}")).replace(r#""entry":1"#, &entry),
            )
            .unwrap()
        });
        *stored.pointer_mut(list).unwrap() = copies.collect();
    }
    stored.to_string()
}

pub(crate) fn table() -> Table {
    let mut table = Table::new("Conversations (µs)");
    let (model, offer) = (Model::new::<Anthropic>("m"), Offer::<LeanCard>::new());
    for messages in [1_000, 10_000].into_iter().filter(|it| is_selected(&format!("chat of {it}"))) {
        let (text, name) =
            (long_chat(&model, &offer, messages), |verb| format!("chat of {messages}: {verb}"));
        let open = || from_str::<Conversation<LeanCard>>(black_box(&text)).unwrap();
        let (value, mut chat) = (from_str::<Value>(&text).unwrap(), open());
        table.add(
            &name("open"),
            text.len(),
            open,
            ("parsing a `Value`", || from_str::<Value>(&text)),
        );
        table.add(
            &name("store"),
            text.len(),
            || to_string(&chat),
            ("writing a `Value`", || to_string(&value)),
        );
        table.add(
            &name("history"),
            text.len(),
            || chat.history().count(),
            ("cloning a `Value`", || value.clone()),
        );
        chat = chat.limits(kitn_cards::conversation::ConversationLimits {
            steps: u32::MAX,
            ..<_>::default()
        });
        let mut request =
            || chat.next_request(&model, &offer).unwrap().unwrap().request().to_string();
        let body = from_str::<Value>(&request()).unwrap();
        let other = ("cloning and writing a `Value`", || to_string(&body.clone()));
        table.add(&name("request"), body.to_string().len(), request, other);
    }
    table
}
