//! Seeded conversations, with faults. Every request is checked as it is sent.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use fastrand::Rng;
use kitn_cards::builtin::Link;
use kitn_cards::conversation::{Handled, Item};
use kitn_cards::testing::{Reply, action, dismiss};
use kitn_cards::turn::{AnyProvider, ToolResult};
use serde_json::json;

use crate::{App, AppTool, Search, confirm, pay};

fn reply(random: &mut Rng) -> Reply {
    let mut reply =
        Reply::new().reasoning(["", "Hm"][random.usize(..2)]).text(["", "So"][random.usize(..2)]);
    for _ in 0..random.usize(..4) {
        reply = match random.usize(..8) {
            0 | 1 => reply.call(&confirm()),
            2 => reply.call(&Link::new("https://a.example")),
            3 => reply.call(&Search { text: "a".into() }),
            4 | 5 => reply.call(&pay(random.u32(..4))),
            6 => reply.raw_call("kai_confirm", r#"{"heading":"?"}"#),
            _ => reply.raw_call("tools.no such<|end|>", "{'a': 1}"),
        };
        let ids = ["0", "0", "call_1", "call_2_1", "functions.f:0", "", "é", &"x".repeat(70)]
            .map(String::from);
        reply = reply.with_id(random.choice(ids).unwrap());
    }
    match random.usize(..12) {
        0 => reply.dropped(),
        1 => reply.cut_off(),
        2 => reply.error("busy"),
        _ => reply,
    }
}

#[test]
fn every_request_suits_its_provider_and_every_payment_had_one_yes() {
    let (mut requests, mut payments) = (0, 0);
    for seed in 0..60 {
        let (mut random, mut app) = (Rng::with_seed(seed), App::new());
        let (mut approved, mut given) = (HashSet::new(), HashSet::new());
        for _ in 0..40 {
            let cards = app.chat.history().filter_map(|item| match item {
                Item::Card(card) => Some(card.id().to_owned()),
                _ => None,
            });
            let recent = Vec::from_iter(cards).into_iter().rev().take(3);
            let id = random.choice(Vec::from_iter(recent)).unwrap_or_default();
            let (before, counter) = (json!(app.chat), app.chat.counter());
            match random.usize(..16) {
                0 | 1 => drop(app.handle("Hello")),
                2..=5 => {
                    let event =
                        action(&id, ["approve", "approve", "decline", "nope"][random.usize(..4)]);
                    if app.handle(event) == Handled::Approved {
                        assert!(approved.insert(id), "{seed}");
                    }
                }
                6 => drop(app.handle(dismiss(&id))),
                7 => app.now += Duration::from_secs(50_000),
                8..=10 => {
                    while let Some(call) = app.next_call() {
                        let is_payment = matches!(call.arguments, AppTool::Pay(_));
                        assert_eq!(is_payment, approved.contains(&call.id), "{seed}");
                        assert!(given.insert(call.id), "{seed}");
                        payments += usize::from(is_payment);
                    }
                    let running = Vec::from_iter(app.chat.running().map(str::to_owned));
                    for id in running.iter().filter(|_| random.usize(..4) > 0) {
                        app.chat.resolve(id, ToolResult::output("")).unwrap();
                    }
                }
                _ => {
                    app.model = random
                        .choice(AnyProvider::ALL)
                        .unwrap()
                        .model("m")
                        .system("S")
                        .max_tokens(9);
                    requests += usize::from(app.step(&reply(&mut random)).is_ok_and(|sent| sent));
                }
            }
            assert_eq!(json!(app.chat) == before, app.chat.counter() == counter, "{seed}");
        }
        assert_screen_matches_history(&app);
    }
    assert!(requests > 80 && payments > 5, "{requests} requests, {payments} payments");
}

/// A page that followed the updates has no draft left, and the cards that a reload would show.
fn assert_screen_matches_history(app: &App) {
    let mut screen = HashMap::new();
    for update in &app.updates {
        match (update["update"].as_str().unwrap(), update["id"].as_str(), &update["card"]) {
            ("draft", Some(id), _) => {
                assert!(screen.insert(id, &update["id"]).is_none_or(|it| it == id))
            }
            ("draft-withdrawn", Some(id), _) => assert_eq!(screen.remove(id).unwrap(), id),
            ("card" | "answer-recorded", _, card) => {
                _ = screen.insert(card["id"].as_str().unwrap(), card)
            }
            _ => {}
        }
    }
    for item in app.chat.history() {
        if let Item::Card(card) = item {
            assert_eq!(screen.remove(card.id()), Some(&json!(card)));
        }
    }
    assert!(screen.is_empty(), "{screen:?}");
}
