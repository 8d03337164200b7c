//! Cards, corrections, faults and limits.

use kitn_cards::builtin::{Confirm, Link};
use kitn_cards::conversation::{ConversationError, ConversationLimits, Handled};
use kitn_cards::testing::{Reply, action};
use kitn_cards::turn::{AnyProvider, ToolChoice, ToolResult, TurnErrorKind};
use kitn_cards::{AnswerError, CardEnvelope, Conversation, Offer};
use serde_json::json;

use crate::{App, AppCard, AppTool, Search, confirm};

#[test]
fn a_card_is_drafted_shown_refused_and_answered() {
    let mut app = App::after(
        &Reply::new().reasoning("Hm").text("Well").call(&confirm()).with_id("c").usage(7, 3),
    );
    assert_eq!(app.kinds(), ["reasoning", "text", "draft", "card", "usage"]);
    assert!(!app.step(&Reply::new()).unwrap());
    app.handle(action("c", "nope"));
    assert!(matches!(app.handle(action("c", "approve")), Handled::Answered(_)));
    assert_eq!(app.kinds(), ["answer-refused", "answer-recorded"]);
    assert_eq!(app.sent(), [r#"{"status":"answered","answer":{"action":"approve"}}"#]);
    assert_eq!(app.chat.usage().input, 7);
    let history = json!(Vec::from_iter(app.chat.history()));
    assert_eq!((&history[0]["user"], &history[1]["assistant"]), (&"Hi".into(), &"Well".into()));
    assert_eq!(
        (&history[2]["card"]["resolution"]["action"], &history[3]["assistant"]),
        (&"approve".into(), &"OK".into())
    );
}

#[test]
fn cards_are_ignored_or_answered_out_of_order_under_reused_ids() {
    let ask = Reply::new().call(&confirm()).with_id("0");
    let mut app = App::after(&ask);
    app.handle("Something else");
    assert!(app.step(&ask).unwrap());
    let second = app.chat.cards().iter().nth(1).unwrap().id.clone();
    assert!(app.updates.iter().any(|it| it["update"] == "draft" && it["id"] == *second));
    app.handle(action(&second, "decline"));
    assert!(app.sent()[0].contains("decline"));
    app.handle(action("0", "approve"));
    assert_eq!(
        app.sent(),
        [
            r#"{"status":"answered","card_type":"confirm","card_id":"0","answer":{"action":"approve"}}"#
        ]
    );
    assert_eq!(app.chat.history().count(), 6);
}

#[test]
fn the_model_goes_on_after_a_card_that_is_only_shown_and_is_forced_only_once() {
    let mut app = App::new();
    app.model = app.model.tool_choice(ToolChoice::Any);
    app.handle("Hi");
    app.step(&Reply::new().call(&Link::new("https://a.example"))).unwrap();
    assert_eq!(app.last_request["tool_choice"], "required");
    assert_eq!(app.sent(), [r#"{"status":"shown"}"#]);
    assert!(app.last_request.get("tool_choice").is_none() && !app.step(&Reply::new()).unwrap());
}

#[test]
fn invalid_calls_are_retried_a_bounded_number_of_times() {
    let bad = Reply::new().raw_call("kai_confirm", r#"{"heading":"Go on?"}"#);
    let mut app = App::after(&bad);
    assert_eq!(app.kinds()[..2], ["draft", "draft-withdrawn"]);
    assert!(app.step(&Reply::new().raw_call("nope", "{}")).unwrap() && app.step(&bad).unwrap());
    let request = app.last_request.to_string();
    assert!(request.contains("The card was not shown") && request.contains("there is no tool"));
    assert!(matches!(app.step(&bad), Err(ConversationError::TooManyRetries(2))));
    app.handle("Try again");
    assert!(app.step(&bad).unwrap());
}

#[test]
fn a_failed_reply_leaves_nothing_and_the_request_comes_again() {
    let ask = Reply::new().text("Well").call(&confirm()).usage(7, 3);
    for fault in [ask.clone().dropped(), ask.clone().cut_off(), ask.clone().error("busy")] {
        let mut app = App::new();
        app.handle("Hi");
        assert!(matches!(app.step(&fault), Err(ConversationError::Turn(_))));
        assert_eq!(app.kinds()[..3], ["text", "draft", "draft-withdrawn"]);
        let first = app.last_request.take();
        assert!(app.chat.history().count() == 1 && app.step(&ask).unwrap());
        assert_eq!(app.last_request, first);
    }
}

#[test]
fn reasoning_goes_back_only_to_the_model_that_wrote_it() {
    let mut app = App::new();
    let (first, second) =
        (AnyProvider::OpenAiCompatible.model("a"), AnyProvider::OpenAiCompatible.model("b"));
    app.model = first.clone();
    app.handle("Hi");
    app.step(&Reply::new().reasoning("PRIVATE").text("Hello")).unwrap();
    for (model, is_sent) in
        [(second, false), (AnyProvider::Anthropic.model("a"), false), (first, true)]
    {
        app.model = model;
        app.handle("And?");
        app.step(&Reply::new().text("So")).unwrap();
        assert_eq!(app.last_request.to_string().contains("PRIVATE"), is_sent);
    }
}

#[test]
fn the_app_shows_and_revises_cards_of_its_own() {
    let mut app = App::after(&Reply::new().call(&Search { text: "a".into() }).with_id("s"));
    let card = |id, card: Confirm| CardEnvelope::new(id, AppCard::from(card));
    assert!(matches!(
        app.chat.show(card("s", confirm()), |_| ()),
        Err(ConversationError::IdTaken(_))
    ));
    app.chat.show(card("own", confirm()), |_| ()).unwrap();
    app.chat.show(card("own", confirm().body("Revised")), |_| ()).unwrap();
    assert!(matches!(
        app.handle(action("own", "approve")),
        Handled::Refused(AnswerError::Stale(_))
    ));
    assert!(matches!(app.handle(action("own", "approve").with_revision(2)), Handled::Answered(_)));
    let call = app.next_call().unwrap();
    let deep = (0..200).fold(json!(1), |value, _| json!([value]));
    app.chat.resolve(&call.id, ToolResult::output(&deep)).unwrap();
    let sent = app.sent();
    assert!(
        sent[0].starts_with("[[[") && sent[1].contains("Revised") && sent[1].contains("answered")
    );
}

#[test]
fn each_limit_refuses() {
    let limits =
        ConversationLimits { messages: 4, message_bytes: 5, steps: 2, calls: 1, ..<_>::default() };
    let mut app = App { chat: Conversation::new().limits(limits), ..App::new() };
    let mut say = |text: &str| app.chat.handle(text, app.now, |_| ()).map_err(|it| it.to_string());
    assert_eq!(say(" \n"), Err("the message is empty".into()));
    assert_eq!(say("123456"), Err("the message is over 5 bytes".into()));
    say("12345").unwrap();
    let link = Reply::new().call(&Link::new("https://a.example"));
    assert!(matches!(app.step(&link.clone().call(&confirm())), Err(ConversationError::Turn(_))));
    assert!(app.step(&link).unwrap());
    assert!(matches!(app.step(&link), Err(ConversationError::TooManySteps(2))));
    app.handle("a");
    app.handle("b");
    assert!(matches!(app.chat.handle("c", app.now, |_| ()), Err(ConversationError::Full(4))));
}

#[test]
fn a_whole_response_is_read_too_and_a_step_can_cross_threads() {
    let (mut app, offer) = (App::new(), Offer::new());
    app.handle("Hi");
    let step = app.chat.next_request(&app.model.stream(false), &offer).unwrap().unwrap();
    assert!(step.request().body().get("stream").is_none());
    let body = json!({"choices": [{"message": {"content": "Hello"}, "finish_reason": "stop"}]});
    let mut said = Vec::new();
    let finish = || step.response(&body, app.now, |update| said.push(json!(update)));
    std::thread::scope(|scope| scope.spawn(finish).join()).unwrap().unwrap();
    assert_eq!(said, [json!({"update": "text", "text": "Hello"})]);
}

#[test]
fn format_version_1_opens_and_goes_on() {
    let stored = include_str!("conversation-v1.json").trim_end();
    let mut app = App { chat: serde_json::from_str(stored).unwrap(), ..App::new() };
    let with_optional_lists =
        format!(r#"{},"keys":[],"messageIds":[]}}"#, &stored[..stored.len() - 1]);
    assert_eq!(serde_json::to_string(&app.chat).unwrap(), with_optional_lists);
    let packed = rmp_serde::to_vec(&app.chat).unwrap();
    assert_eq!(app.chat, rmp_serde::from_slice(&packed).unwrap());
    assert_eq!(app.handle(action("p", "approve")), Handled::Approved);
    assert!(matches!(app.next_call().unwrap().arguments, AppTool::Pay(pay) if pay.cents == 900));

    let later = stored.replacen(r#""version":1"#, r#""version":2"#, 1);
    let error = serde_json::from_str::<Conversation<AppCard, AppTool>>(&later).unwrap_err();
    assert!(error.to_string().contains("format version 2"));
}

#[test]
fn a_password_reaches_the_app_and_not_the_model() {
    let form = r#"{"type":"object","properties":{"pin":{"type":"string","x-kai-widget":"password"},"name":{"type":"string"}}}"#;
    let mut app = App::after(&Reply::new().raw_call("kai_form", form).with_id("f"));
    let handled =
        app.handle(kitn_cards::testing::submit("f", &json!({"pin": "hunter2", "name": "Ada"})));
    assert!(format!("{handled:?}").contains("hunter2"));
    let sent = app.sent().concat();
    assert!(sent.contains("Ada") && !app.last_request.to_string().contains("hunter2"), "{sent}");
}

#[test]
fn a_password_is_in_no_json_for_the_page() {
    let pin = json!({"type": "string", "x-kai-widget": "password", "pattern": "^.{7}$"});
    let row = json!({"type": "object", "properties": {"pin": pin, "name": {"type": "string"}}});
    let form = json!({"type": "object", "properties": {"rows": {"type": "array", "items": row}}});
    let mut app = App::after(&Reply::new().raw_call("kai_form", form.to_string()).with_id("f"));
    let rows = |pin| json!({"rows": [{"pin": pin, "name": "Ada"}]});
    let mut submit = |pin: &str| app.handle(kitn_cards::testing::submit("f", &rows(json!(pin))));
    let Handled::Refused(error) = submit("hunter2!") else { panic!() };
    assert!(error.to_string().ends_with("rows[0].pin: breaks its rule `pattern`"), "{error}");
    assert!(matches!(submit("hunter2"), Handled::Answered(_)));
    assert!(matches!(submit("hunter2"), Handled::Other(_)));
    assert_eq!(submit("hunter3"), Handled::Refused(AnswerError::AlreadyAnswered));
    assert!(!json!(Vec::from_iter(app.chat.cards().all())).to_string().contains("hunter2"));
    assert_eq!(json!(app.chat.card("f"))["resolution"]["data"], rows(json!("••••••")));
    assert!(
        !json!((&app.updates, Vec::from_iter(app.chat.history()))).to_string().contains("hunter2")
    );
    assert!(format!("{:?}", app.chat.cards().answer("f")).contains("hunter2"));

    // Once its type has left the set, the card still shows no password.
    let later: Conversation<Link> = serde_json::from_value(json!(app.chat)).unwrap();
    assert_eq!(json!(later.card("f"))["resolution"]["data"], rows(json!("••••••")));
}

#[test]
fn a_responses_reply_that_used_all_its_tokens_was_cut_off() {
    for (output, is_whole) in [(7, true), (8, false)] {
        let mut app =
            App { model: AnyProvider::OpenAiResponses.model("m").max_tokens(8), ..App::new() };
        app.handle("Hi");
        match app.step(&Reply::new().text("It costs 1").usage(5, output)) {
            Err(ConversationError::Turn(error)) => {
                assert!(!is_whole && error.kind() == TurnErrorKind::CutOff)
            }
            other => assert!(is_whole && other.unwrap()),
        }
    }
}
