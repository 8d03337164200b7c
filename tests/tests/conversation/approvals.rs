//! A tool that needs approval runs once, and only after a yes.

use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use kitn_cards::conversation::{ConversationError, ConversationLimits, Handled, Input};
use kitn_cards::testing::{Reply, action, dismiss};
use kitn_cards::turn::{ToolChoice, ToolResult};
use kitn_cards::view::{Block, Phrase, View};
use kitn_cards::{AnswerError, Approval, Card, Conversation, Offer, Tool, ToolSet};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{App, AppCard, AppTool, Pay, confirm, pay};

/// The app, and the id of its approval.
fn asked_for(cents: u32) -> (App, String) {
    let app = App::after(&Reply::new().text("It is free.").call(&pay(cents)).with_id("p"));
    let id = app.chat.pending().next().unwrap().id().to_owned();
    (app, id)
}

fn asked() -> (App, String) {
    asked_for(900)
}

#[test]
fn the_arguments_come_once_and_only_after_a_yes() {
    let (mut app, id) = asked();
    assert_eq!(json!(app.chat.card(&id))["data"]["heading"], "Pay 900?");
    assert!(app.next_call().is_none() && !app.step(&Reply::new()).unwrap());
    assert!(matches!(app.handle(action(&id, "maybe")), Handled::Refused(_)));
    assert_eq!(app.handle(dismiss(&id)), Handled::Refused(AnswerError::NotDismissible));
    assert!(app.chat.resolve(&id, ToolResult::output("paid")).is_err());

    assert_eq!(app.handle(action(&id, "approve")), Handled::Approved);
    app.restart();
    let AppTool::Pay(payment) = app.next_call().unwrap().arguments else { panic!() };
    assert_eq!((payment.cents, payment.account.get().unwrap().as_str()), (900, "SECRET"));
    assert!(matches!(app.handle(action(&id, "approve")), Handled::Other(_)));
    assert_eq!(app.handle(action(&id, "decline")), Handled::Refused(AnswerError::AlreadyAnswered));
    assert!(app.next_call().is_none() && app.chat.running().eq([&*id]));

    app.chat.resolve(&id, ToolResult::output("paid")).unwrap();
    assert!(matches!(
        app.chat.resolve(&id, ToolResult::shown()),
        Err(ConversationError::NotRunning(_))
    ));
    assert_eq!(app.sent(), ["paid"]);
    assert!(
        !json!((&app.updates, Vec::from_iter(app.chat.history()))).to_string().contains("SECRET")
    );
}

#[test]
fn a_no_an_expiry_or_a_new_message_closes_the_call() {
    type End = fn(&mut App, &str);
    let ends: [(End, &str); 4] = [
        (|app, id| drop(app.handle(action(id, "decline"))), "declined"),
        (|app, _| drop(app.handle("Never mind")), "new message"),
        (|app, id| assert!(app.chat.expire(id, app.now, |_| ())), "in time"),
        (|app, _| app.now += ConversationLimits::DEFAULT.approval_time, "in time"),
    ];
    for (end, reason) in ends {
        let (mut app, id) = asked();
        end(&mut app, &id);
        assert!(matches!(app.handle(action(&id, "approve")), Handled::Refused(_)));
        assert!(app.next_call().is_none() && !app.chat.card(&id).unwrap().awaits_answer());
        let result = app.sent().remove(0);
        assert!(
            result.starts_with(r#"{"status":"not_run""#) && result.contains(reason),
            "{result}"
        );
    }
}

#[test]
fn a_yes_on_the_models_own_card_approves_nothing() {
    let mut app =
        App::after(&Reply::new().call(&pay(900)).with_id("p").call(&confirm()).with_id("p"));
    let lookalike = app.chat.cards().iter().next().unwrap().id.clone();
    assert!(matches!(app.handle(action(&lookalike, "approve")), Handled::Answered(_)));
    assert!(app.next_call().is_none());
}

#[test]
fn two_servers_that_take_one_yes_both_move_the_counter() {
    let ((mut first, id), (mut second, _)) = (asked(), asked());
    let stored = first.chat.counter();
    for app in [&mut first, &mut second] {
        app.handle(action(&id, "approve"));
        let approved = app.chat.counter();
        assert!(app.next_call().is_some() && stored < approved && approved < app.chat.counter());
    }
}

#[test]
fn a_result_that_comes_after_the_user_went_on_is_not_lost() {
    let (mut app, id) = asked();
    app.handle(action(&id, "approve"));
    app.next_call().unwrap();
    app.handle("Hello?");
    assert!(app.sent()[0].contains("outcome is not known"));
    app.chat.resolve(&id, ToolResult::output("paid")).unwrap();
    assert!(app.sent()[0].contains("paid") && app.next_call().is_none());
}

#[test]
fn a_yes_from_a_tab_whose_turn_was_not_saved_approves_nothing() {
    let ((_, seen), (mut saved, _)) = (asked_for(10), asked_for(900));
    let refusal = Handled::Refused(AnswerError::UnknownCard(seen.clone()));
    assert_eq!(saved.handle(action(&seen, "approve")), refusal);
}

#[test]
fn an_approved_call_does_not_wait_for_a_later_message_or_day() {
    for is_late in [false, true] {
        let (mut app, id) = asked();
        app.handle(action(&id, "approve"));
        if is_late {
            app.now += ConversationLimits::DEFAULT.approval_time;
        } else {
            app.now += Duration::from_secs(60);
            app.handle("Stop!");
        }
        assert!(app.next_call().is_none() && app.sent()[0].contains("not_run"));
        assert_says_not_run(&app, &id);
    }
}

#[track_caller]
fn assert_says_not_run(app: &App, id: &str) {
    let card = app.chat.card(id).unwrap();
    assert!(app.updates.contains(&json!({"update": "card", "card": card})));
    assert_eq!(json!(card)["resolution"]["reason"], Approval::NOT_RUN);
    assert_eq!(View::from(card).outcome, [Block::Note(Phrase::NotRun)]);
}

#[test]
fn a_yes_runs_nothing_that_has_left_the_offer() {
    let narrowed = |cents| Offer::new().narrow(Pay::TYPE, "cents", [cents]).unwrap();
    for (offer, reason) in [
        (narrowed(900), None),
        (narrowed(5), Some("cents: must be 5")),
        (Offer::new().without::<Pay>(), Some("there is no tool")),
    ] {
        let (mut app, id) = asked();
        app.handle(action(&id, "approve"));
        let call = app.chat.next_call(&offer, app.now, |update| app.updates.push(json!(update)));
        assert_eq!(call.is_some(), reason.is_none());
        if let Some(reason) = reason {
            assert_says_not_run(&app, &id);
            assert_eq!(app.handle(action(&id, "approve")), Handled::Refused(AnswerError::Expired));
            let result = app.sent().remove(0);
            assert!(result.contains("not_run") && result.contains(reason), "{result}");
        }
    }
}

#[test]
fn the_approved_values_are_checked_in_the_context_of_the_yes() {
    #[derive(Tool, Serialize, Deserialize)]
    #[card(name = "pay", approval, check_in_context = Self::has_price)]
    struct Buy {
        #[card(server)]
        euros: Option<u32>,
    }

    impl Buy {
        fn has_price(&self, price: &u32) -> Result<(), &'static str> {
            self.euros.is_none_or(|euros| euros == *price).then_some(()).ok_or("has a new price")
        }
    }

    let offer = |price: u32| {
        Offer::<AppCard, Buy>::new().context(price).fill_tools(move |buy| buy.euros = Some(price))
    };
    for (price, runs) in [(180, true), (240, false)] {
        let (mut chat, now) = (called(&offer(180), "{}"), App::new().now);
        let yes = action(chat.pending().next().unwrap().id(), "approve");
        chat.handle(yes, now, |_| ()).unwrap();
        assert_eq!(chat.next_call(&offer(price), now, |_| ()).is_some(), runs);
    }
}

/// A conversation in which the model has called `pay` with these arguments.
fn called<T: ToolSet>(offer: &Offer<AppCard, T>, arguments: &str) -> Conversation<AppCard, T> {
    let (App { model, now, .. }, mut chat) = (App::new(), Conversation::new());
    chat.handle("Pay", now, |_| ()).unwrap();
    let mut step = chat.next_request(&model, offer).unwrap().unwrap();
    for packet in Reply::new().raw_call("pay", arguments).stream(model.provider()) {
        step.push(&packet, |_| ());
    }
    step.finish(now, |_| ()).unwrap();
    chat
}

/// Whether a build with the tool `New` runs the call that one with `Old` took and had approved.
fn runs<Old: ToolSet, New: ToolSet>(arguments: &str) -> bool {
    let (stored, now) = (json!(called::<Old>(&Offer::new(), arguments)), App::new().now);
    let mut chat: Conversation<AppCard, New> = serde_json::from_value(stored).unwrap();
    let yes = chat.pending().next().map(|card| action(card.id(), "approve"));
    yes.map(|yes| chat.handle(yes, now, |_| ()).unwrap());
    chat.next_call(&Offer::new(), now, |_| ()).is_some()
}

#[test]
fn a_build_with_another_default_or_a_new_approval_does_not_run_the_call() {
    #[derive(Tool, Serialize, Deserialize)]
    #[card(name = "pay", approval)]
    struct InDollars {
        #[serde(default = "usd", skip_serializing_if = "is_usd")]
        currency: String,
    }

    #[derive(Tool, Serialize, Deserialize)]
    #[card(name = "pay", approval)]
    struct InNothing {
        #[serde(default, skip_serializing_if = "String::is_empty")]
        currency: String,
    }

    #[derive(Tool, Serialize, Deserialize)]
    #[card(name = "pay")]
    struct Unasked {
        currency: String,
    }

    fn usd() -> String {
        "USD".to_owned()
    }

    fn is_usd(currency: &str) -> bool {
        currency == "USD"
    }

    let dollars = r#"{"currency":"USD"}"#;
    assert!(runs::<InDollars, InDollars>(dollars) && runs::<Unasked, Unasked>(dollars));
    assert!(!runs::<InDollars, InNothing>(dollars) && !runs::<Unasked, InDollars>(dollars));
}

#[test]
fn a_set_in_any_order_and_a_random_default_are_no_change() {
    #[derive(Tool, Serialize, Deserialize)]
    #[card(name = "pay", approval)]
    struct Batch {
        payees: std::collections::HashSet<String>,
        #[serde(default = "next_key")]
        key: u32,
    }

    fn next_key() -> u32 {
        static NEXT: AtomicU32 = AtomicU32::new(0);
        NEXT.fetch_add(1, Ordering::Relaxed)
    }

    assert!(runs::<Batch, Batch>(r#"{"payees":["a b","c","d","e f","g","h"]}"#));
}

#[test]
fn the_user_is_not_asked_about_a_value_that_a_restart_would_lose() {
    #[derive(Tool, Serialize, Deserialize)]
    #[card(name = "pay", approval = Self::ask)]
    struct Unstored {
        #[serde(skip)]
        cents: u32,
    }

    impl Unstored {
        fn ask(&self) -> Approval {
            Approval::new(format!("Pay {}?", self.cents))
        }
    }

    let chat = called(&Offer::new().fill_tools(|tool: &mut Unstored| tool.cents = 500), "{}");
    assert!(chat.pending().next().is_none() && json!(chat).to_string().contains("card(server)"));
}

#[test]
fn equal_calls_in_one_turn_ask_once() {
    let mut app = App::after(&Reply::new().call(&pay(9)).call(&pay(9)).call(&pay(5)));
    let ids = Vec::from_iter(app.chat.pending().map(|card| card.id().to_owned()));
    assert_eq!(ids.len(), 2);
    for id in ids {
        app.handle(action(&id, "approve"));
        app.next_call().unwrap();
        app.chat.resolve(&id, ToolResult::output("paid")).unwrap();
    }
    let sent = app.sent();
    assert!(sent[0] == "paid" && sent[1].contains("repeats") && sent[2] == "paid", "{sent:?}");

    app.handle("Once more");
    app.step(&Reply::new().call(&pay(9))).unwrap();
    let again = app.chat.pending().next().unwrap().id().to_owned();

    // A call that never got its result does not stop the user from asking for it again.
    app.handle(action(again, "approve"));
    app.next_call().unwrap();
    app.handle("It failed, so pay again");
    app.step(&Reply::new().call(&pay(9))).unwrap();
    assert_eq!(app.chat.pending().count(), 1);
}

#[test]
fn a_build_that_reads_the_arguments_otherwise_does_not_run_them() {
    #[derive(Tool, Serialize, Deserialize)]
    #[card(name = "pay", approval)]
    struct Renamed {
        #[serde(default)]
        euros: u32,
    }

    let (app, id) = asked();
    let mut chat: Conversation<AppCard, Renamed> = serde_json::from_value(json!(app.chat)).unwrap();
    assert_eq!(chat.handle(action(&id, "approve"), app.now, |_| ()).unwrap(), Handled::Approved);
    assert!(chat.next_call(&Offer::new(), app.now, |_| ()).is_none());
}

#[test]
fn a_forced_tool_is_not_forced_again_after_its_approval() {
    let mut app = App::new();
    app.model = app.model.tool_choice(ToolChoice::Tool("pay"));
    app.handle("Pay");
    let offer = Offer::new().without::<Pay>();
    let error = app.chat.next_request(&app.model, &offer).unwrap_err();
    assert_eq!(error.to_string(), "the tool `pay` is forced, but is not on offer");

    app.step(&Reply::new().call(&pay(1))).unwrap();
    assert!(app.last_request.get("tool_choice").is_some());
    let id = app.chat.pending().next().unwrap().id().to_owned();
    app.handle(action(id, "decline"));
    app.sent();
    assert!(app.last_request.get("tool_choice").is_none());
}

#[test]
fn the_stored_digest_is_the_same_in_every_process_and_release() {
    assert_eq!(json!(asked().0.chat)["open"][0]["asked_about"], 13777931071506290194_u64);
}

#[test]
fn a_yes_stands_beside_a_message_and_its_repeat_changes_nothing() {
    let (mut app, id) = asked();
    app.handle(Input::from(action(&id, "approve")).once("first"));
    app.handle("And thanks.");
    assert!(app.next_call().is_some());
    let counter = app.chat.counter();
    app.handle(Input::from(action(&id, "approve")).once("second"));
    assert_eq!(app.chat.counter(), counter);
}
