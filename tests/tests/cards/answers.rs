use kitn_cards::builtin::*;
use kitn_cards::*;
use serde::{Deserialize, Serialize};
use serde_json::{json, to_value};

use crate::{action, event, read, submit};

fn why<S: CardSet>(card: &CardEnvelope<S>, event: &CardEvent) -> String {
    card.answer(event)
        .err()
        .expect("a refusal")
        .to_string()
        .replace("invalid answer:\n  (root).", "")
}

#[test]
fn a_confirm_takes_only_its_own_actions_with_its_own_payloads() {
    let card = read::<Confirm>(
        r#"{"actions":[{"id":"go","label":"Go","payload":null},{"id":"no","label":"No"}]}"#,
    );
    assert_eq!(
        to_value(card.answer(&action("go")).unwrap()).unwrap(),
        json!({"action": "go", "payload": null})
    );
    assert_eq!(card.answer(&action("no")).unwrap().payload, None);
    assert_eq!(why(&card, &action("GO")), "action: \"GO\" is not on offer");
    assert_eq!(card.answer(&submit(json!({}))), Err(AnswerError::NotAnAnswer));
    assert_eq!(
        card.answer(&CardEvent { card_id: "2".into(), ..action("go") }),
        Err(AnswerError::UnknownCard("2".into()))
    );
}

#[test]
fn a_choice_takes_an_enabled_option_and_free_text_only_if_allowed() {
    let choice = Choice::new([
        ChoiceOption::new("a", "A").payload(7),
        ChoiceOption::new("b", "B").disabled(true),
    ]);
    let other = |text: &str| {
        event(json!({"kind": "action", "action": "__other__", "payload": {"text": text}}))
    };
    let closed = CardEnvelope::new("1", choice.clone().allow_other(false));
    assert_eq!(
        closed.answer(&action("a")),
        Ok(ChoiceAnswer::Picked { option: "a".into(), payload: Some(json!(7)) })
    );
    assert!(
        why(&closed, &action("b")).contains("not on offer")
            && why(&closed, &other("x")).contains("not on offer")
    );
    let open = CardEnvelope::new("1", choice.allow_other(true));
    assert_eq!(open.answer(&other(" mine ")), Ok(ChoiceAnswer::Other { text: "mine".into() }));
    assert!(
        why(&open, &other(" ")).contains("not blank")
            && why(&open, &action("__other__")).contains("not blank")
    );
}

#[test]
fn tasks_take_known_distinct_ids_within_bounds_and_locks() {
    let rows = [
        Task::new("a", "A"),
        Task::new("b", "B"),
        Task::new("on", "On").checked(true).disabled(true),
        Task::new("off", "Off").disabled(true),
    ];
    let card = CardEnvelope::new("1", Tasks::new(rows.clone()).min(2).max(2));
    let ticked = |ids: &[&str]| submit(json!({"selected": ids}));
    assert_eq!(card.answer(&ticked(&["on", "b"])).unwrap().selected, ["b", "on"]);
    for (ids, reason) in [
        (&["a", "b"][..], "selected: \"on\" is locked as ticked"),
        (&["on", "off"], "selected: \"off\" is locked as unticked"),
        (&["on", "a", "z"], "selected: \"z\" is not a task of this card"),
        (&["on", "on"], "selected[1]: must be unique, but equals item 0"),
        (&["on"], "selected: must have at least 2, but has 1"),
        (&["on", "a", "b"], "selected: must have at most 2, but has 3"),
    ] {
        assert_eq!(why(&card, &ticked(ids)), reason);
    }
    let progress = CardEnvelope::new("1", Tasks::new(rows).mode(TasksMode::Progress));
    assert_eq!(progress.answer(&ticked(&["on"])), Err(AnswerError::NotAnAnswer));
}

#[derive(Debug, Card, Serialize, Deserialize)]
#[card(answer = Vote, check_answer = Poll::offers)]
struct Poll {
    options: Vec<String>,
}

#[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
struct Vote {
    index: usize,
    #[card(max_length = 3)]
    note: Option<String>,
}

impl Poll {
    fn offers(&self, vote: &Vote) -> Result<(), &'static str> {
        if vote.index < self.options.len() { Ok(()) } else { Err("no such option") }
    }
}

#[derive(Debug, CardSet)]
enum AppCard {
    Poll(Poll),
    Link(Link),
}

#[test]
fn a_custom_card_declares_its_answer_and_a_set_has_an_enum_of_them() {
    let card = read::<AppCard>(r#"{"options":["a"]}"#);
    // A link takes no answer, so its variant needs no arm.
    let AppCardAnswer::Poll(vote) = card.answer(&submit(json!({"index": 0}))).unwrap();
    assert_eq!(vote, Vote { index: 0, note: None });
    assert_eq!(to_value(AppCardAnswer::Poll(vote)).unwrap(), json!({"index": 0}));
    assert!(why(&card, &submit(json!({"index": 1}))).contains("no such option"));
    assert!(
        why(&card, &submit(json!({"index": 0, "note": "long"})))
            .starts_with("note: must have at most 3")
    );
    assert_eq!(
        CardEnvelope::new("1", AppCard::Link(Link::new("https://a.b"))).answer(&action("a")),
        Err(AnswerError::NotAnAnswer)
    );
}

#[test]
fn a_card_goes_out_and_its_answer_comes_back_over_ag_ui() {
    let card = read::<Poll>(r#"{"options":["a"]}"#);
    assert_eq!(
        to_value(ag_ui::events(&card, None).unwrap()).unwrap(),
        json!([
            {"type": "TOOL_CALL_START", "toolCallId": "1", "toolCallName": "kai_poll"},
            {"type": "TOOL_CALL_ARGS", "toolCallId": "1", "delta": r#"{"options":["a"]}"#},
            {"type": "TOOL_CALL_END", "toolCallId": "1"},
        ])
    );
    let message = |content: &str| {
        serde_json::from_value::<ag_ui::ToolMessage>(
            json!({"id": "m", "role": "tool", "toolCallId": "1", "content": content}),
        )
        .unwrap()
    };
    let event =
        message(r#"{"kind":"submit","cardId":"forged","data":{"index":0}}"#).to_event().unwrap();
    assert_eq!(card.answer(&event).unwrap().index, 0);
    assert!(message("yes").to_event().is_err());
    let failed = ag_ui::ToolMessage { error: Some("no".into()), ..message("") };
    assert_eq!(failed.to_event().unwrap().kind, EventKind::Error { message: "no".into() });
}

#[test]
fn an_oversized_ag_ui_message_is_refused_unread() {
    let content = " ".repeat(Limits::DEFAULT.bytes + 1);
    let message =
        ag_ui::ToolMessage { id: "m".into(), tool_call_id: "1".into(), content, error: None };
    let Err(AnswerError::Invalid(issues)) = message.to_event() else { panic!("it was read") };
    assert_eq!(issues[0].keyword, Keyword::Limit);
}

#[test]
fn options_at_a_path_that_the_card_lacks_admit_nothing() {
    #[derive(Debug, CardData, Serialize, Deserialize)]
    struct Order {
        #[card("x-kai-options" = "dishs", "x-api-version" = 1, "x-kai-colour" = "red")]
        #[card("x-kit-options" = true, "x-ui-widget" = "slidr", "x-kai-widget" = "map")]
        dish: String,
    }

    #[derive(Card, Serialize, Deserialize)]
    #[card(answer = Order)]
    struct Menu {
        dishes: Vec<String>,
    }

    let menu = CardEnvelope::new("1", Menu { dishes: vec!["soup".into()] });
    for dish in ["soup", "steak", ""] {
        let refusal = menu.answer(&submit(json!({"dish": dish}))).unwrap_err();
        assert!(refusal.to_string().contains("one of the card's `dishs`"), "{refusal}");
    }
}

#[test]
fn a_derived_answers_passwords_are_masked_at_any_depth_and_kept_for_the_app() {
    #[derive(Card, Serialize, Deserialize)]
    #[card(answer = Logins)]
    struct Ask {}

    #[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
    struct Logins {
        by_host: std::collections::BTreeMap<String, Vec<Login>>,
    }

    #[derive(Debug, Clone, PartialEq, CardData, Serialize, Deserialize)]
    #[serde(tag = "kind")]
    enum Login {
        Name {
            value: String,
        },
        Pin {
            #[card("x-kai-widget" = "password")]
            value: u32,
        },
    }

    let data = |pin| json!({"by_host": {"a": [{"kind": "Name", "value": "Ada"}, {"kind": "Pin", "value": pin}]}});
    let mut thread = kitn_cards::CardThread::new();
    thread.upsert(CardEnvelope::new("1", Ask {})).unwrap();
    let event = kitn_cards::testing::submit("1", &data(json!(4711)));
    thread.apply(&event, std::time::UNIX_EPOCH).unwrap();

    let thread: kitn_cards::CardThread<Ask> = serde_json::from_value(json!(thread)).unwrap();
    assert_eq!(json!(thread.get("1"))["resolution"]["data"], data(json!("••••••")));
    assert_eq!(json!(thread.answer("1").unwrap()), data(json!(4711)));
}

#[test]
fn a_browser_can_send_a_large_integer_as_a_string() {
    #[derive(Card, Serialize, Deserialize)]
    #[card(answer = Pick)]
    struct Ask {}

    #[derive(Debug, PartialEq, CardData, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Pick {
        One(u64),
        Many(Vec<u64>),
    }

    let card = CardEnvelope::new("1", Ask {});
    let answer = |data: &str| card.answer(&kitn_cards::testing::submit("1", &json!(data)));
    assert_eq!(answer("18446744073709551615"), Ok(Pick::One(u64::MAX)));
    for refused in ["5", "18446744073709551616", "+9007199254740993", "-9007199254740993"] {
        assert!(answer(refused).is_err(), "{refused}");
    }
}

#[test]
fn a_password_is_masked_whichever_untagged_variant_it_may_be_in() {
    #[derive(Clone, Card, Serialize, Deserialize)]
    #[card(answer = Auth)]
    struct Ask {}

    #[derive(CardData, Serialize, Deserialize)]
    #[serde(untagged)]
    enum Auth {
        Token { login: Token },
        Basic { login: Basic },
        First { then: Box<Auth>, step: u8 },
        Again { then: Box<Auth> },
    }

    #[derive(CardData, Serialize, Deserialize)]
    struct Token {
        token: String,
    }

    #[derive(CardData, Serialize, Deserialize)]
    struct Basic {
        user: String,
        #[card("x-kai-widget" = "password")]
        pass: String,
    }

    let data = |pass| {
        let login = json!({"login": {"user": "Ada", "pass": pass}});
        (0..60).fold(login, |then, _| json!({"then": then, "step": 1}))
    };
    for pass in ["hunter2", "••••••"] {
        let mut thread = kitn_cards::CardThread::new();
        thread.upsert(CardEnvelope::new("1", Ask {})).unwrap();
        let event = kitn_cards::testing::submit("1", &data(pass));
        thread.apply(&event, std::time::UNIX_EPOCH).unwrap();
        assert_eq!(json!(thread.get("1"))["resolution"]["data"], data("••••••"));
        assert_eq!(json!(thread.answer("1").unwrap()), data(pass));

        let mut rebuilt = kitn_cards::CardThread::new();
        rebuilt.upsert(thread.get("1").unwrap().clone()).unwrap();
        assert!(rebuilt.answer("1").is_err_and(|it| it.to_string().contains("password")));
    }
}

#[test]
fn an_empty_option_is_none_and_a_refused_password_is_not_quoted() {
    #[derive(Card, Serialize, Deserialize)]
    #[card(answer = Payment)]
    struct Ask {}

    #[derive(Debug, CardData, Serialize, Deserialize)]
    struct Payment {
        #[serde(default = "five")]
        tip: Option<u32>,
        #[card(as = u32, "x-kai-widget" = "password")]
        pin: Pin,
    }

    #[derive(Debug, CardData, Serialize, Deserialize)]
    #[card("x-kai-widget" = "password")]
    struct Pin(u32);

    fn five() -> Option<u32> {
        Some(5)
    }

    let answer =
        |data| CardEnvelope::new("1", Ask {}).answer(&kitn_cards::testing::submit("1", &data));
    for data in [json!({"pin": 1}), json!({"pin": 1, "tip": null})] {
        assert_eq!(answer(data).unwrap().tip, None);
    }
    let error = answer(json!({"pin": "hunter2", "tip": "lots"})).unwrap_err().to_string();
    assert!(error.contains("lots") && !error.contains("hunter2"), "{error}");
}
