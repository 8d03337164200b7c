//! A tool that needs approval runs once, and only after a yes.

use kitn_cards::AnswerError;
use kitn_cards::conversation::{ConversationError, ConversationLimits, Handled};
use kitn_cards::testing::{Reply, action, dismiss};
use kitn_cards::turn::ToolResult;
use serde_json::json;

use crate::{App, AppTool, confirm, pay};

fn asked() -> App {
    App::after(&Reply::new().text("It is free.").call(&pay(900)).with_id("p"))
}

#[test]
fn the_arguments_come_once_and_only_after_a_yes() {
    let mut app = asked();
    assert_eq!(json!(app.chat.card("p"))["data"]["heading"], "Pay 900?");
    assert!(app.chat.next_call().is_none() && !app.step(&Reply::new()).unwrap());
    assert!(matches!(app.handle(action("p", "maybe")), Handled::Refused(_)));
    assert_eq!(app.handle(dismiss("p")), Handled::Refused(AnswerError::NotDismissible));
    assert!(app.chat.resolve("p", ToolResult::output("paid")).is_err());

    assert_eq!(app.handle(action("p", "approve")), Handled::Approved);
    app.restart();
    let AppTool::Pay(payment) = app.chat.next_call().unwrap().arguments else { panic!() };
    assert_eq!((payment.cents, payment.account.get().unwrap().as_str()), (900, "SECRET"));
    assert!(matches!(app.handle(action("p", "approve")), Handled::Other(_)));
    assert_eq!(app.handle(action("p", "decline")), Handled::Refused(AnswerError::AlreadyAnswered));
    assert!(app.chat.next_call().is_none() && app.chat.running().eq(["p"]));

    app.chat.resolve("p", ToolResult::output("paid")).unwrap();
    assert!(matches!(
        app.chat.resolve("p", ToolResult::shown()),
        Err(ConversationError::NotRunning(_))
    ));
    assert_eq!(app.sent(), ["paid"]);
    assert!(
        !json!((&app.updates, Vec::from_iter(app.chat.history()))).to_string().contains("SECRET")
    );
}

#[test]
fn a_no_an_expiry_or_a_new_message_closes_the_call() {
    type End = fn(&mut App);
    let ends: [(End, &str); 4] = [
        (|app| drop(app.handle(action("p", "decline"))), "declined"),
        (|app| drop(app.handle("Never mind")), "new message"),
        (|app| assert!(app.chat.expire("p", app.now, |_| ())), "in time"),
        (|app| app.now += ConversationLimits::DEFAULT.approval_time, "in time"),
    ];
    for (end, reason) in ends {
        let mut app = asked();
        end(&mut app);
        assert!(matches!(app.handle(action("p", "approve")), Handled::Refused(_)));
        assert!(app.chat.next_call().is_none() && !app.chat.card("p").unwrap().awaits_answer());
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
    assert!(app.chat.next_call().is_none());
}

#[test]
fn two_servers_that_take_one_yes_both_move_the_counter() {
    let (mut first, mut second) = (asked(), asked());
    let stored = first.chat.counter();
    for app in [&mut first, &mut second] {
        app.handle(action("p", "approve"));
        let approved = app.chat.counter();
        assert!(
            app.chat.next_call().is_some() && stored < approved && approved < app.chat.counter()
        );
    }
}

#[test]
fn a_result_that_comes_after_the_user_went_on_is_not_lost() {
    let mut app = asked();
    app.handle(action("p", "approve"));
    app.chat.next_call().unwrap();
    app.handle("Hello?");
    assert!(app.sent()[0].contains("outcome is not known"));
    app.chat.resolve("p", ToolResult::output("paid")).unwrap();
    assert!(app.sent()[0].contains("paid") && app.chat.next_call().is_none());
}
