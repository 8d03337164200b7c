//! A conversation with open cards, and what an app does with one.

use std::time::SystemTime;

use kitn_cards::conversation::{Item, Update};
use kitn_cards::testing::Reply;
use kitn_cards::turn::{AnyProvider, ToolResult};
use kitn_cards::view::View;
use kitn_cards::view::html::Html;
use kitn_cards::{Conversation, Offer, Tool};
use serde::{Deserialize, Serialize};

use crate::cards::AnyCard;

pub const NOW: SystemTime = SystemTime::UNIX_EPOCH;

#[derive(Debug, Clone, PartialEq, Tool, Serialize, Deserialize)]
#[card(approval)]
pub struct Pay {
    pub cents: u32,
}

pub type Chat = Conversation<AnyCard, Pay>;

/// The model has asked for a form, a choice, and a payment of 900.
pub fn open_chat() -> Chat {
    let form = r#"{"type":"object","x-kai-dismissible":true,"x-kai-actions":[{"id":"help","label":"Help"}],
        "properties":{"n":{"type":"integer","maximum":9},"tags":{"type":"array"}}}"#;
    let reply = Reply::new()
        .raw_call("kai_form", form)
        .with_id("form")
        .raw_call("kai_choice", r#"{"options":[{"id":"a","label":"A"}],"allowOther":true}"#)
        .with_id("choice")
        .call(&Pay { cents: 900 })
        .with_id("pay");
    let mut chat = Chat::new();
    chat.handle("Hi", NOW, |_| ()).unwrap();
    respond(&mut chat, AnyProvider::OpenAi, &reply, |_| ());
    chat
}

/// Runs the calls that are due, and gives their arguments.
pub fn run_calls(chat: &mut Chat) -> Vec<Pay> {
    let mut paid = Vec::new();
    while let Some(call) = chat.next_call(&Offer::new(), NOW, |_| ()) {
        chat.resolve(&call.id, ToolResult::output("paid")).unwrap();
        paid.push(call.arguments);
    }
    paid
}

/// Lets the model speak, if it is its turn.
pub fn respond(
    chat: &mut Chat,
    provider: AnyProvider,
    reply: &Reply,
    mut show: impl FnMut(Update<'_, AnyCard>),
) {
    let offer = Offer::new();
    if let Ok(Some(mut step)) = chat.next_request(&provider.model("m"), &offer) {
        reply.stream(provider).iter().for_each(|packet| step.push(packet, &mut show));
        step.finish(NOW, show).ok();
    }
}

pub fn draw_history(chat: &Chat) {
    for item in chat.history() {
        if let Item::Card(card) = item {
            assert!(Html::new("/").card(&View::from(card)).ends_with("</article>"));
        }
    }
}

pub fn assert_stores(chat: &Chat) {
    let stored = serde_json::to_string(chat).unwrap();
    assert_eq!(*chat, serde_json::from_str(&stored).unwrap(), "{stored}");
}
