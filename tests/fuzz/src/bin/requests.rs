//! A front end's request, in the protocol that the first byte picks, to a chat with open cards.
#![no_main]

use std::sync::LazyLock;

use kitn_cards::conversation::{Input, Update};
use kitn_cards::mcp_apps::{Call, CardServer, Host};
use kitn_cards::testing::Reply;
use kitn_cards::turn::AnyProvider;
use kitn_cards::{CardResolution, a2ui, ag_ui, ai_sdk};
use kitn_cards_fuzz::cards::AnyCard;
use kitn_cards_fuzz::chat::{Chat, NOW, Pay, assert_stores, open_chat, respond, run_calls};
use kitn_cards_fuzz::{json, target};
use serde_json::json;

target!(check, "requests.txt");

static CHAT: LazyLock<Chat> = LazyLock::new(open_chat);

fn check(choice: usize, body: &[u8]) {
    let approval = CHAT.pending().next_back().unwrap().id();
    let body = String::from_utf8_lossy(body).replace("APPROVAL", approval);
    let protocol = [by_ai_sdk, by_ag_ui, by_a2ui_over_ag_ui, by_a2ui, by_mcp][(choice + 3) % 5];
    let (mut chat, mut paid) = (CHAT.clone(), Vec::new());
    protocol(body.as_bytes(), &mut chat, &mut paid);
    let messages = chat.history().count();
    assert_stores(&chat);

    // The same request again pays nothing more, and adds no message of the user's.
    let said = |chat: &Chat| {
        json(Vec::from_iter(chat.history()))
            .as_array()
            .unwrap()
            .iter()
            .filter(|it| it.get("user").is_some())
            .count()
    };
    let before = said(&chat);
    protocol(body.as_bytes(), &mut chat, &mut paid);
    assert!(said(&chat) == before && chat.history().count() >= messages);
    let is_approved = matches!(chat.card(approval).unwrap().resolution(), Some(CardResolution::Action { action, .. }) if action == "approve");
    assert_eq!(paid, Vec::from_iter(is_approved.then_some(Pay { cents: 900 })));
}

fn take(
    inputs: Vec<Input>,
    chat: &mut Chat,
    paid: &mut Vec<Pay>,
    mut show: impl FnMut(Update<'_, AnyCard>),
) {
    for input in inputs {
        chat.handle(input, NOW, &mut show).ok();
    }
    paid.extend(run_calls(chat));
    respond(chat, AnyProvider::OpenAi, &Reply::new().text("OK"), show);
}

/// Text stays text, so each event is one line of JSON.
fn assert_framed(event: String) {
    for data in event.split_terminator("\n\n").map(|it| it.strip_prefix("data: ").unwrap()) {
        assert!(
            data == "[DONE]" || (data.starts_with('{') && !data.contains(['\n', '\r'])),
            "{data}"
        );
    }
}

fn by_ai_sdk(body: &[u8], chat: &mut Chat, paid: &mut Vec<Pay>) {
    let Ok(request) = ai_sdk::ChatRequest::from_slice(body) else { return };
    let mut run = ai_sdk::Run::new(&request, assert_framed);
    take(run.inputs(chat).unwrap_or_default(), chat, paid, |update| run.update(update));
    run.finish();
}

fn by_ag_ui(body: &[u8], chat: &mut Chat, paid: &mut Vec<Pay>) {
    let Ok(request) = ag_ui::RunAgentInput::from_slice(body) else { return };
    let mut run = ag_ui::Run::new(&request, assert_framed).interrupts(body.len().is_multiple_of(2));
    take(run.inputs(chat).unwrap_or_default(), chat, paid, |update| run.update(update));
    run.finish();
}

fn by_a2ui_over_ag_ui(body: &[u8], chat: &mut Chat, paid: &mut Vec<Pay>) {
    let Ok(request) = ag_ui::RunAgentInput::from_slice(body) else { return };
    let mut run = a2ui::AgUiRun::new(&request, a2ui::Session::new(), assert_framed);
    take(run.inputs(chat).unwrap_or_default(), chat, paid, |update| run.update(update));
    run.finish();
}

fn by_a2ui(body: &[u8], chat: &mut Chat, paid: &mut Vec<Pay>) {
    let Ok(a2ui::ClientMessage::Action(action)) = serde_json::from_slice(body) else { return };
    let mut session = a2ui::Session::new();
    if let Ok(a2ui::Reaction::Event(event)) = session.read(chat, &action) {
        take(vec![event.into()], chat, paid, |update| drop(json(session.show(update))));
    }
}

fn by_mcp(body: &[u8], chat: &mut Chat, _: &mut Vec<Pay>) {
    let Ok(request) = serde_json::from_slice::<rmcp::model::CallToolRequestParams>(body) else {
        return;
    };
    let apps = json!({"extensions": {"io.modelcontextprotocol/ui": {"mimeTypes": ["text/html;profile=mcp-app"]}}});
    for capabilities in [apps, json!({"elicitation": {}}), json!({})] {
        let version = serde_json::from_value(json!("2026-07-28")).ok();
        let Some(call) =
            Call::new(&request, Host::new(serde_json::from_value(capabilities).ok(), version))
        else {
            return;
        };
        let mut thread = chat.cards().clone();
        let handled = CardServer::new().run(&call, &mut thread, NOW);
        assert!(handled.is_changed || thread == *chat.cards(), "a change would not be saved");
    }
}
