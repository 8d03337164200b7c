//! A stored conversation, which is then drawn, answered and sent on. The first byte picks the provider.
#![no_main]

use kitn_cards::testing::{Reply, action};
use kitn_cards::turn::AnyProvider;
use kitn_cards::{ag_ui, ai_sdk};
use kitn_cards_fuzz::chat::{Chat, NOW, Pay, assert_stores, draw_history, respond, run_calls};
use kitn_cards_fuzz::{json, target};

target!(check, "conversations.txt");

fn check(choice: usize, text: &[u8]) {
    let Ok(mut chat) = serde_json::from_slice::<Chat>(text) else { return };
    assert_stores(&chat);
    draw_history(&chat);
    json((ai_sdk::history(&chat), ag_ui::history(&chat)));

    let provider = AnyProvider::ALL[choice % AnyProvider::ALL.len()];
    let reply = Reply::new().text("So").call(&Pay { cents: 1 }).usage(1, 1);
    for id in Vec::from_iter(chat.pending().map(|card| card.id().to_owned())) {
        chat.handle(action(id, "approve"), NOW, |_| ()).ok();
    }
    run_calls(&mut chat);
    respond(&mut chat, provider, &reply, |_| ());
    chat.handle("And?", NOW, |_| ()).ok();
    respond(&mut chat, provider, &reply, |_| ());
    assert_stores(&chat);
}
